package frame_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"golang.org/x/sync/errgroup"

	"github.com/glintdf/glint/frame"
	"github.com/glintdf/glint/shuffle/shuffletest"
	"github.com/glintdf/glint/sqlerr"
)

// spillingQueries each return one number, over a table t of ids 0 to 299 with k = id % 7.
var spillingQueries = map[string]struct {
	text string
	want int64
}{
	"sort":        {"SELECT id FROM t ORDER BY s DESC, id OFFSET 299", 0},
	"aggregate":   {"SELECT sum(n * n) FROM (SELECT count(*) n FROM t GROUP BY id div 3, length(s) > 0)", 900},
	"collect":     {"SELECT sum(size(l)) FROM (SELECT collect_list(s) l FROM t GROUP BY k)", 300},
	"hash join":   {"SELECT count(a.s) FROM t a JOIN t b ON a.id = b.k", 300},
	"merge join":  {"SELECT /*+ MERGE(b) */ count(a.s) FROM t a JOIN t b ON a.id = b.k", 300},
	"nested loop": {"SELECT count(*) FROM t a JOIN t b ON a.id + b.id < 2", 3},
	"window":      {"SELECT sum(d) FROM (SELECT id - lag(id) OVER (PARTITION BY k ORDER BY id) d FROM t)", 7 * 293},
	"repartition": {"SELECT sum(id) FROM (SELECT /*+ REPARTITION_BY_RANGE(3, s) */ * FROM t)", 299 * 150},
}

func TestEachSpillOperationFailsInTurn(t *testing.T) {
	expectNoLeak(t)
	dir := t.TempDir()
	s := newSession(t, frame.Threads(2), frame.SpillDir(dir), frame.Config("glint.spill.threshold", "1k"),
		frame.Config("glint.batch.rows", "100"), frame.Config("spark.sql.shuffle.partitions", "2"))
	must(t, s.Exec(t.Context(), "CREATE TEMP VIEW t AS SELECT id, id % 7 k, 'a string of some length ' || id s FROM range(300)"))
	for name, query := range spillingQueries {
		t.Run(name, func(t *testing.T) {
			run := func(disk *shuffletest.Disk) error {
				var got []int64
				err := s.SQL(query.text).Collect(disk.Context(t.Context()), &got)
				if err == nil && !slices.Equal(got, []int64{query.want}) || err != nil && !errors.Is(err, sqlerr.SpillFailed) || disk.Open.Load() > 0 {
					t.Fatalf("failing operation %d gave %v and error %v, and left %d files open", disk.FailAt, got, err, disk.Open.Load())
				}
				return err
			}
			var sound shuffletest.Disk
			must(t, run(&sound))
			failures := 0
			for at := range sound.Operations.Load() {
				if run(&shuffletest.Disk{FailAt: at + 1, Damage: at%3 == 0}) != nil {
					failures++
				}
			}
			if failures == 0 || len(entries(t, dir)) > 0 {
				t.Errorf("%d runs failed, and %d files remain", failures, len(entries(t, dir)))
			}
		})
	}
}

func TestWorkLargerThanTheLimit(t *testing.T) {
	s := newSession(t, frame.Threads(2), frame.MemoryLimit(8<<20), frame.Config("glint.batch.rows", "256"))
	for name, query := range map[string]struct {
		text   string
		want   int64
		spills bool
	}{
		"large states": {"SELECT sum(length(m)) FROM (SELECT max(repeat('x', 1000) || id % 10) m FROM range(40000) GROUP BY id div 2)", 20000 * 1001, true},
		"growing states": {
			"SELECT sum(length(l[1])) FROM (SELECT collect_list(repeat('x', 1000) || id % 10) l FROM range(40000) GROUP BY id div 2)", 20000 * 1001, true,
		},
		"one hot key": {
			`SELECT /*+ SHUFFLE_HASH(b) */ sum(length(a.s || b.s))
			FROM (SELECT id div 9 k, '' || id s FROM range(2)) a JOIN (SELECT id div 99999 k, repeat('x', 1000) || id % 10 s FROM range(40000)) b USING (k)`,
			80000 * 1002, true,
		},
		"one hot key, merged": {
			`SELECT /*+ MERGE(b) */ sum(length(a.s || b.s))
			FROM (SELECT id div 9 k, '' || id s FROM range(2)) a JOIN (SELECT id div 99999 k, repeat('x', 1000) || id % 10 s FROM range(40000)) b USING (k)`,
			80000 * 1002, true,
		},
		"top ten": {"SELECT sum(id) FROM (SELECT id FROM range(3000000) ORDER BY id DESC LIMIT 10)", 29999945, false},
	} {
		t.Run(name, func(t *testing.T) {
			var disk shuffletest.Disk
			var got []int64
			must(t, s.SQL(query.text).Collect(disk.Context(t.Context()), &got))
			if !slices.Equal(got, []int64{query.want}) || (disk.Created.Load() > 0) != query.spills {
				t.Errorf("got %v with %d spill files, want %d", got, disk.Created.Load(), query.want)
			}
		})
	}
}

func TestConcurrentQueriesShareTheLimit(t *testing.T) {
	s := newSession(t, frame.Threads(2), frame.MemoryLimit(8<<20))
	var queries errgroup.Group
	for i := range int64(4) {
		queries.Go(func() error {
			var got []int64
			n := 200_000 + i
			err := s.SQL("SELECT max(r) FROM (SELECT row_number() OVER (ORDER BY hash(id), id) r FROM range(?))", n).Collect(t.Context(), &got)
			if err == nil && !slices.Equal(got, []int64{n}) {
				return fmt.Errorf("got %v, want %d", got, n)
			}
			return err
		})
	}
	must(t, queries.Wait())
}

func TestLimitTooSmallForOneBatchSaysSo(t *testing.T) {
	s := newSession(t, frame.MemoryLimit(1<<10))
	err := s.SQL("SELECT * FROM range(10000) ORDER BY -id").Run(t.Context())
	if !errors.Is(err, sqlerr.OutOfMemory) || !strings.Contains(err.Error(), "glint.memory.limit") {
		t.Fatal(err)
	}
}
