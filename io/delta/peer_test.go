package delta_test

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"
)

// A process answers each line that it is sent with one line.
type process struct {
	*exec.Cmd
	in  io.WriteCloser
	out *bufio.Reader
}

// start returns once the process is ready.
func (s site) start(command *exec.Cmd) *process {
	command.Stderr = os.Stderr
	in, err := command.StdinPipe()
	s.must(err)
	out, err := command.StdoutPipe()
	s.must(err)
	s.must(command.Start())
	p := &process{command, in, bufio.NewReader(out)}
	s.t.Cleanup(p.kill)
	_, err = p.out.ReadString('\n')
	s.must(err)
	return p
}

// ask fails if the process has ended. Unless it was killed, it has then printed why.
func (p *process) ask(line string) (string, error) {
	_, _ = fmt.Fprintln(p.in, line)
	answer, err := p.out.ReadString('\n')
	return strings.TrimSuffix(answer, "\n"), err
}

func (p *process) kill() {
	_ = p.Process.Kill()
	_ = p.Wait()
}

// deltaRS returns a process that evaluates lines of testdata/peer.py on the site's table.
func (s site) deltaRS() *process {
	python := os.Getenv("GLINT_TEST_DELTALAKE")
	if python == "" {
		s.t.Skip("run under .ci/with-deltalake")
	}
	return s.start(exec.Command(python, "testdata/peer.py", s.dir))
}

func (s site) deltaRSGives(peer *process, query, want string) {
	s.t.Helper()
	if got, err := peer.ask(fmt.Sprintf("query(%q)", query)); err != nil || got != want {
		s.t.Fatalf("%s\ndelta-rs got %q, %v\nwant         %q", query, got, err, want)
	}
}

// Only appends write to partitions that need escaping, because delta-rs's MERGE duplicates the rows of those,
// even in a table that it alone wrote.
func TestBothEnginesChangeOneRow(t *testing.T) {
	const rounds = 10
	s := newSite(t)
	peer := s.deltaRS()
	s.gives(createShared, "")
	s.gives("INSERT INTO $t "+source("(999, 0)"), "")
	var theirs errgroup.Group
	theirs.Go(func() error {
		for round := range rounds {
			_, appendErr := peer.ask(fmt.Sprintf("append([(%d, 1)])", 100+round))
			_, updateErr := peer.ask("increment('id = 999')")
			if err := cmp.Or(appendErr, updateErr); err != nil {
				return err
			}
		}
		return nil
	})
	for round := range rounds {
		s.gives("INSERT INTO $t "+source(fmt.Sprintf("(%d, 1)", 200+round)), "")
		s.gives("UPDATE $t SET n = n + 1 WHERE id = 999", "1")
		time.Sleep(40 * time.Millisecond) // about what a round takes the other engine
	}
	s.must(theirs.Wait())
	s.gives("SELECT count(*), sum(n) FROM $t", fmt.Sprint(1+2*rounds, 4*rounds))
}

// Delta-rs skips files by their statistics, so a wrong bound would lose the row.
func TestDeltaRsFindsEveryTypeByItsStatistics(t *testing.T) {
	s := newSite(t)
	peer := s.deltaRS()
	const values = `1Y y, 1.25 d, 'é' s, DATE'2024-02-29' day, TIMESTAMP'2024-02-29 12:00:00.000123' ts, TIMESTAMP_NTZ'2024-02-29 12:00:00.5' ntz, true b, 0.1D x`
	for _, partitioning := range []string{"", "PARTITIONED BY (y, d, s, day, ts, ntz, b, x)"} {
		s.gives("CREATE OR REPLACE TABLE $t USING delta "+partitioning+" AS SELECT array(named_struct('a', map('k', 1))) nested, "+values, "")
		const where = ` WHERE y = 1 AND d = 1.25 AND s = 'é' AND day = DATE '2024-02-29' AND ts = TIMESTAMP '2024-02-29 12:00:00.000123' AND b AND x = 0.1` +
			` AND ntz = '2024-02-29 12:00:00.5'`
		s.gives("SELECT count(*) FROM $t"+where, "1")
		s.deltaRSGives(peer, "SELECT nested FROM t"+where, "[{'a': [('k', 1)]}]")
	}
}

func TestDeltaRsSharesATableWhoseTypesWereInferred(t *testing.T) {
	s := newSite(t)
	peer := s.deltaRS()
	s.appendDrift()
	s.deltaRSGives(peer, "SELECT score, tags FROM t WHERE id > 1 ORDER BY id", "None []|5 [7]")
	s.gives("CREATE OR REPLACE TABLE $t USING delta AS "+source("(1L, 1L)"), "")
	_, err := peer.ask("append([(2, 2)])")
	s.must(err)
	s.gives("SELECT * FROM $t ORDER BY id", "1 1 q1|2 2 q2")
}

func TestDeltaRsReadsMappedColumns(t *testing.T) {
	s := newSite(t)
	peer := s.deltaRS()
	s.renameAndDrop()
	s.gives("ALTER TABLE $t DROP COLUMN l", "") // Delta-rs does not map the fields in an array.
	s.deltaRSGives(peer, "SELECT * FROM t ORDER BY a", "2 3 None None q|20 30 70 80 r")
	s.gives("CREATE OR REPLACE TABLE $t PARTITIONED BY (p) AS SELECT a, b, p FROM $t", "")
	s.deltaRSGives(peer, "SELECT * FROM t WHERE b = 70 AND p = 'r'", "20 70 r")
}
