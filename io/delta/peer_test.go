package delta_test

import (
	"bufio"
	"flag"
	"fmt"
	"io"
	"maps"
	"math/rand/v2"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
)

var peerSeeds = flag.Int("seeds", 2, "how many random runs to share with delta-rs")

// peer returns a function that has delta-rs evaluate a line of testdata/peer.py on the site's table.
func (s site) peer() func(format string, args ...any) string {
	python := os.Getenv("GLINT_TEST_DELTALAKE")
	if python == "" {
		s.t.Skip("run under .ci/with-deltalake")
	}
	child := exec.Command(python, "testdata/peer.py", s.dir)
	child.Stderr = os.Stderr
	in, err := child.StdinPipe()
	s.must(err)
	out, err := child.StdoutPipe()
	s.must(err)
	s.must(child.Start())
	s.t.Cleanup(func() {
		_ = in.Close()
		_ = child.Wait() // It has printed any failure.
	})
	lines := bufio.NewReader(out)
	return func(format string, args ...any) string {
		_, _ = io.WriteString(in, fmt.Sprintf(format, args...)+"\n")
		line, err := lines.ReadString('\n')
		if err != nil {
			s.t.Errorf("delta-rs failed at "+format, args...)
		}
		return strings.TrimSuffix(line, "\n")
	}
}

const createShared = "CREATE TABLE $t (id BIGINT NOT NULL, n BIGINT) USING delta PARTITIONED BY (p STRING) TBLPROPERTIES (delta.checkpointInterval = 4)"

// Ids from 100 up get a partition that needs escaping. The random statements stay below, because
// delta-rs's MERGE duplicates the rows of such partitions, even in a table that it alone wrote.
func source(pairs string) string {
	return "SELECT id, n, if(id < 100, 'q', 'a é+/') || id % 3 p FROM VALUES " + pairs + " AS v(id, n)"
}

func TestRandomStatementsFromBothEngines(t *testing.T) {
	for seed := range uint64(*peerSeeds) {
		s, r, model := newSite(t), rand.New(rand.NewPCG(seed, 18)), map[int]int{}
		peer := s.peer()
		s.gives(createShared, "")
		for step := range 24 {
			low := r.IntN(30)
			inRange, where := func(id, _ int) bool { return low <= id && id < low+8 }, fmt.Sprintf("id >= %d AND id < %d", low, low+8)
			var ours, theirs string
			switch kind := r.IntN(7); {
			case kind < 3 || step == 0:
				var pairs []string
				for _, id := range r.Perm(30)[:6] {
					model[id] = r.IntN(100)
					pairs = append(pairs, fmt.Sprintf("(%d, %d)", id, model[id]))
				}
				ours = "MERGE INTO $t t USING (" + source(strings.Join(pairs, ", ")) + ") s ON t.id = s.id WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT *"
				theirs = "upsert([" + strings.Join(pairs, ", ") + "])"
			case kind == 3:
				maps.DeleteFunc(model, inRange)
				ours, theirs = "DELETE FROM $t WHERE "+where, "DeltaTable(path).delete('"+where+"')"
			case kind == 4:
				for id := range model {
					if inRange(id, 0) {
						model[id]++
					}
				}
				ours, theirs = "UPDATE $t SET n = n + 1 WHERE "+where, "DeltaTable(path).update({'n': 'n + 1'}, predicate='"+where+"')"
			case kind == 5:
				ours, theirs = "OPTIMIZE $t", "DeltaTable(path).optimize.compact()"
			default:
				ours, theirs = "INSERT OVERWRITE $t SELECT * FROM $t", "DeltaTable(path).create_checkpoint()"
			}
			if r.IntN(2) == 0 {
				peer("%s", theirs)
			} else {
				_, err := s.run(ours)
				s.must(err)
			}
			var want []string
			for _, id := range slices.Sorted(maps.Keys(model)) {
				want = append(want, fmt.Sprintf("%d %d q%d", id, model[id], id%3))
			}
			s.gives("SELECT id, n, p FROM $t ORDER BY id", strings.Join(want, "|"))
			if got := peer("query('SELECT id, n, p FROM t ORDER BY id')"); got != strings.Join(want, "|") {
				t.Fatalf("seed %d: after %s, delta-rs reads %s and not %s", seed, ours, got, want)
			}
		}
	}
}

func TestBothEnginesAtOnce(t *testing.T) {
	const rounds = 10
	s := newSite(t)
	peer := s.peer()
	s.gives(createShared, "")
	s.gives("INSERT INTO $t "+source("(999, 0)"), "")
	peer("None")
	var theirs sync.WaitGroup
	theirs.Go(func() {
		for round := range rounds {
			peer("append([(%d, 1)])", 100+round)
			peer("DeltaTable(path).update({'n': 'n + 1'}, predicate='id = 999')")
		}
	})
	defer theirs.Wait()
	for round := range rounds {
		s.gives("INSERT INTO $t "+source(fmt.Sprintf("(%d, 1)", 200+round)), "")
		s.gives("UPDATE $t SET n = n + 1 WHERE id = 999", "1")
		time.Sleep(40 * time.Millisecond) // about what a round takes the other engine
	}
	theirs.Wait()
	s.gives("SELECT count(*), sum(n) FROM $t", fmt.Sprint(1+2*rounds, 4*rounds))
}

// Delta-rs skips files by their statistics, so a wrong bound would lose the row.
func TestDeltaRsFindsEveryTypeByItsStatistics(t *testing.T) {
	s := newSite(t)
	peer := s.peer()
	const values = `1Y y, 1.25 d, 'é' s, DATE'2024-02-29' day, TIMESTAMP'2024-02-29 12:00:00.000123' ts, TIMESTAMP_NTZ'2024-02-29 12:00:00.5' ntz, true b, 0.1D x`
	for _, partitioning := range []string{"", "PARTITIONED BY (y, d, s, day, ts, ntz, b, x)"} {
		s.gives("CREATE OR REPLACE TABLE $t USING delta "+partitioning+" AS SELECT array(named_struct('a', map('k', 1))) nested, "+values, "")
		const where = ` WHERE y = 1 AND d = 1.25 AND s = 'é' AND day = DATE '2024-02-29' AND ts = TIMESTAMP '2024-02-29 12:00:00.000123' AND b AND x = 0.1` +
			` AND ntz = '2024-02-29 12:00:00.5'`
		s.gives("SELECT count(*) FROM $t"+where, "1")
		if got := peer("query(%q)", "SELECT nested FROM t"+where); got != "[{'a': [('k', 1)]}]" {
			t.Errorf("%s: delta-rs reads %q", partitioning, got)
		}
	}
}
