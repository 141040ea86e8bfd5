package delta_test

import (
	"bufio"
	"context"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/glintdf/glint/frame"
)

var seeds = flag.Int("seeds", 1, "how many random runs to compare with the model")

const (
	sharedColumns = " (id BIGINT NOT NULL, n BIGINT) USING delta PARTITIONED BY (p STRING) TBLPROPERTIES (delta.checkpointInterval = 4)"
	createShared  = "CREATE TABLE $t" + sharedColumns
)

// source is a query of some pairs of id and n. Ids from 100 up get a partition that needs escaping.
func source(pairs string) string {
	return "SELECT id, n, if(id < 100, 'q', 'a é+/') || id % 3 p FROM VALUES " + pairs + " AS v(id, n)"
}

// A model has the n of each id that a table should hold.
type model map[int]int

func (m model) String() string {
	var rows []string
	for _, id := range slices.Sorted(maps.Keys(m)) {
		rows = append(rows, fmt.Sprintf("%d %d q%d", id, m[id], id%3))
	}
	return strings.Join(rows, "|")
}

// A change is a statement in the words of each engine.
type change struct{ sql, python string }

// change applies a random statement about the ids that leave a remainder when they are divided by step.
func (m model) change(r *rand.Rand, remainder, step int) change {
	const ids, span = 15, 8
	low := r.IntN(ids * step)
	where := fmt.Sprintf("id >= %d AND id < %d AND id %% %d = %d", low, low+span, step, remainder)
	isPicked := func(id, _ int) bool { return low <= id && id < low+span }
	switch kind := r.IntN(8); {
	case kind < 4 || len(m) == 0:
		var pairs []string
		for _, i := range r.Perm(ids)[:5] {
			id := i*step + remainder
			m[id] = r.IntN(100)
			pairs = append(pairs, fmt.Sprintf("(%d, %d)", id, m[id]))
		}
		list := strings.Join(pairs, ", ")
		const clauses = " ON t.id = s.id WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT *"
		return change{"MERGE INTO $t t USING (" + source(list) + ") s" + clauses, "upsert([" + list + "])"}
	case kind == 4:
		maps.DeleteFunc(m, isPicked)
		return change{"DELETE FROM $t WHERE " + where, "DeltaTable(path).delete('" + where + "')"}
	case kind == 5:
		for id, n := range m {
			if isPicked(id, n) {
				m[id]++
			}
		}
		return change{"UPDATE $t SET n = n + 1 WHERE " + where, "increment('" + where + "')"}
	case kind == 6:
		return change{"OPTIMIZE $t", "DeltaTable(path).optimize.compact()"}
	default:
		return change{"INSERT OVERWRITE $t SELECT * FROM $t", "DeltaTable(path).create_checkpoint()"}
	}
}

func TestRandomStatementsFromBothEnginesInTurn(t *testing.T) {
	for seed := range uint64(*seeds) {
		s, r, rows := newSite(t), rand.New(rand.NewPCG(seed, 18)), model{}
		peer := s.deltaRS()
		s.gives(createShared, "")
		for range 40 {
			var err error
			if c := rows.change(r, 0, 1); r.IntN(2) == 0 {
				_, err = peer.ask(c.python)
			} else {
				_, err = s.run(c.sql)
			}
			s.must(err)
			s.gives("SELECT id, n, p FROM $t ORDER BY id", rows.String())
			s.deltaRSGives(peer, "SELECT id, n, p FROM t ORDER BY id", rows.String())
		}
	}
}

// servedWarehouse makes the test program a process that runs each line as SQL.
const servedWarehouse = "GLINT_TEST_SERVED_WAREHOUSE"

func TestMain(m *testing.M) {
	if dir := os.Getenv(servedWarehouse); dir != "" {
		panic(serveSQL(dir))
	}
	m.Run()
}

func serveSQL(warehouse string) error {
	s, err := frame.NewSession(frame.Warehouse(warehouse))
	for lines := bufio.NewScanner(os.Stdin); err == nil; {
		fmt.Println("ready")
		if !lines.Scan() {
			return fmt.Errorf("the test has gone: %w", lines.Err())
		}
		err = s.Exec(context.Background(), lines.Text())
	}
	return err
}

// A writer is one of two engines that share a table. It changes only the ids of its own parity, so its model is right
// in whatever order their commits come. The files have the ids of both, so most commits meet a conflict.
type writer struct {
	site
	parity  int
	random  *rand.Rand
	rows    model
	start   func() *process
	words   func(change) string
	process *process
}

// runAndKill sends statements until it has killed the process, some way into one. What that one did must be there wholly or not at all.
func (w *writer) runAndKill(table string) error {
	const statements = 6
	var took time.Duration
	for range statements {
		began, line := time.Now(), w.words(w.rows.change(w.random, w.parity, 2))
		if _, err := w.process.ask(line); err != nil {
			return fmt.Errorf("%s: %w", line, err)
		}
		took = time.Since(began)
	}
	before, line := maps.Clone(w.rows), w.words(w.rows.change(w.random, w.parity, 2))
	killed := make(chan struct{})
	time.AfterFunc(time.Duration(w.random.Float64()*float64(took)), func() {
		_ = w.process.Process.Kill()
		close(killed)
	})
	_, unacknowledged := w.process.ask(line)
	<-killed
	w.process.kill()
	got, err := w.run(fmt.Sprintf("SELECT id, n, p FROM %s WHERE id %% 2 = %d ORDER BY id", table, w.parity))
	if unacknowledged != nil && got == before.String() {
		w.rows = before
	}
	if err != nil || got != w.rows.String() {
		return fmt.Errorf("after a kill in %s\ngot  %q, %w\nwant %q", line, got, err, w.rows)
	}
	return nil
}

func TestRandomStatementsAtOnceFromWritersThatAreKilled(t *testing.T) {
	for _, kind := range []string{"warehouse", "delta", "delta-rs"} {
		for seed := range uint64(*seeds) {
			t.Run(fmt.Sprint(kind, "/", seed), func(t *testing.T) { shareATable(newSite(t), kind, seed) })
		}
	}
}

func shareATable(s site, kind string, seed uint64) {
	const rounds = 3
	table := "delta.`" + s.dir + "`"
	if kind == "warehouse" {
		table = "t"
	}
	s.gives("CREATE TABLE "+table+sharedColumns, "")
	glint := func() *process {
		command := exec.Command(os.Args[0])
		command.Env = append(os.Environ(), servedWarehouse+"="+s.warehouse)
		return s.start(command)
	}
	inSQL := func(c change) string { return strings.ReplaceAll(c.sql, "$t", table) }
	var writers [2]writer
	for i := range writers {
		writers[i] = writer{site: s, parity: i, random: rand.New(rand.NewPCG(seed, uint64(i))), rows: model{}, start: glint, words: inSQL}
	}
	if kind == "delta-rs" {
		writers[0].start, writers[0].words = s.deltaRS, func(c change) string { return c.python }
	}
	all := model{}
	for range rounds {
		for i := range writers {
			writers[i].process = writers[i].start()
		}
		var running errgroup.Group
		for i := range writers {
			running.Go(func() error { return writers[i].runAndKill(table) })
		}
		s.must(running.Wait())
		all = maps.Clone(writers[0].rows)
		maps.Copy(all, writers[1].rows)
		s.gives("SELECT id, n, p FROM "+table+" ORDER BY id", all.String())
	}
	if kind == "delta-rs" {
		s.deltaRSGives(s.deltaRS(), "SELECT id, n, p FROM t ORDER BY id", all.String())
	}
}
