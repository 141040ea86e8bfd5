package frame_test

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/frame"
	"github.com/glintdf/glint/frame/engine"
	"github.com/glintdf/glint/internal/memory"
	"github.com/glintdf/glint/shuffle/shuffletest"
	"github.com/glintdf/glint/sqlerr"
)

var rounds = flag.Int("rounds", 5, "jobs for each goroutine of TestOneSessionUnderLoad")

const goroutines, loadRows = 32, 3000

// A client is one goroutine's share of the load. The views parquet_rows, json_rows and cached_rows all have the ids
// from 0 to loadRows-1, with k = id % 7 and a string s.
type client struct {
	*frame.Session
	random *rand.Rand
	name   string // also that of its own view and table
	folder string
}

func (c *client) source() string {
	return []string{"parquet_rows", "json_rows", "cached_rows"}[c.random.IntN(3)]
}

func expectNumber(ctx context.Context, df *frame.DataFrame, want int64) error {
	var got []int64
	err := df.Collect(ctx, &got)
	if err == nil && !slices.Equal(got, []int64{want}) {
		return fmt.Errorf("got %v, want %d", got, want)
	}
	return err
}

const idSum = loadRows * (loadRows - 1) / 2

func expectAllIDs(ctx context.Context, df *frame.DataFrame) error {
	return expectNumber(ctx, df.Select("sum(id)"), idSum)
}

// query returns the job of a query over t that has one number for its result.
func query(text string, want int64) func(context.Context, *client) error {
	return func(ctx context.Context, c *client) error {
		return expectNumber(ctx, c.SQL("WITH t AS (TABLE "+c.source()+") "+text), want)
	}
}

var jobs = []struct {
	name string
	run  func(context.Context, *client) error
}{
	{"broadcast join", query("SELECT count(a.s || b.s) FROM t a JOIN t b ON a.k = b.id", loadRows)},
	{"shuffled join", query("SELECT /*+ SHUFFLE_HASH(b) */ count(a.s || b.s) FROM t a FULL JOIN t b USING (id)", loadRows)},
	{"merge join", query("SELECT /*+ MERGE(b) */ count(a.s || b.s) FROM t a JOIN t b USING (id)", loadRows)},
	{"nested loop", query("SELECT count(a.s) FROM t a JOIN t b ON a.id + b.id < 2 WHERE b.id < 50", 3)},
	{"subquery", query("SELECT count(*) FROM t a WHERE id = (SELECT max(id) FROM t b WHERE a.k = b.k)", 7)},
	{"aggregate", query("SELECT sum(n * n) FROM (SELECT count(DISTINCT s) n FROM t GROUP BY id div 3)", 3*loadRows)},
	{"growing states", query("SELECT sum(size(l)) FROM (SELECT collect_list(s) l FROM t GROUP BY id % 100)", loadRows)},
	{"sort", query(fmt.Sprint("SELECT id FROM t ORDER BY s DESC OFFSET ", loadRows-1), 0)},
	{"window", query("SELECT sum(d) FROM (SELECT id - lag(id) OVER (PARTITION BY k ORDER BY id) d, s FROM t) WHERE s > ''", 7*(loadRows-7))},
	{"failure", func(ctx context.Context, c *client) error {
		err := c.Table(c.source()).OrderBy("s").Select("1 / (id - 2000)").Run(ctx)
		if err == nil {
			return errors.New("the division by zero succeeded")
		}
		if errors.Is(err, sqlerr.DivideByZero) {
			return nil
		}
		return err
	}},
	{"loop left early", func(ctx context.Context, c *client) error {
		want, last := int64(loadRows-1), c.random.Int64N(loadRows)
		for id, err := range frame.Rows[int64](ctx, c.Table(c.source()).OrderBy(col("id").Desc()).Select("id")) {
			if err == nil && id != want {
				return fmt.Errorf("got row %d, want %d", id, want)
			}
			if want--; err != nil || id == last {
				return err
			}
		}
		return errors.New("the rows ended early")
	}},
	{"records left early", func(ctx context.Context, c *client) error {
		records, err := c.Table(c.source()).Repartition(5, "k").Records(ctx)
		if err != nil {
			return err
		}
		defer records.Release()
		records.Next()
		return records.Err()
	}},
	{"cache and uncache", func(ctx context.Context, c *client) error {
		df := c.Table(c.source()).Filter("k >= 0").Cache() // Several clients share each entry.
		return errors.Join(expectAllIDs(ctx, df), expectAllIDs(ctx, df), df.Unpersist())
	}},
	{"refresh", func(ctx context.Context, c *client) error { return c.Exec(ctx, "REFRESH TABLE cached_rows") }},
	{"view", func(ctx context.Context, c *client) error {
		if err := c.Table(c.source()).Distinct().CreateOrReplaceTempView(ctx, "v_"+c.name); err != nil {
			return err
		}
		return expectAllIDs(ctx, c.Table("v_"+c.name))
	}},
	{"write", func(ctx context.Context, c *client) error {
		format := []string{"parquet", "csv", "json", "arrow"}[c.random.IntN(4)]
		path := filepath.Join(c.folder, c.name+"_"+format)
		if err := c.Table(c.source()).WithColumn("s", expr.Trim("s")).Write().Mode(frame.Overwrite).PartitionBy("k").Save(ctx, format, path); err != nil {
			return err
		}
		return expectAllIDs(ctx, c.Read().Load(format, path))
	}},
	{"shared table", func(ctx context.Context, c *client) error {
		if err := c.Table(c.source()).Write().Mode(frame.Overwrite).InsertInto(ctx, "shared"); err != nil {
			return err
		}
		return expectAllIDs(ctx, c.Table("shared"))
	}},
}

// work runs random jobs, and cancels half of them after anything from a microsecond to a second.
func (c *client) work(ctx context.Context) error {
	for range *rounds {
		job := jobs[c.random.IntN(len(jobs))]
		ctx, cancel := context.WithCancel(ctx)
		if c.random.IntN(2) == 0 {
			defer time.AfterFunc(time.Microsecond<<c.random.IntN(21), cancel).Stop()
		}
		err := job.run(ctx, c)
		cancelled := ctx.Err() != nil && errors.Is(err, context.Canceled)
		if cancel(); err != nil && !cancelled {
			return fmt.Errorf("%s, %s: %w", c.name, job.name, err)
		}
	}
	return nil
}

func TestOneSessionUnderLoad(t *testing.T) {
	t.Run("each operator spills", func(t *testing.T) { load(t, 30, frame.Config("glint.spill.threshold", "32k")) })
	t.Run("queries make each other spill", func(t *testing.T) { load(t, 1000, frame.MemoryLimit(24<<20)) })
}

// load pads the strings to a width only after they are read, so that operators hold more than scans do.
func load(t *testing.T, width int, pressure frame.Option) {
	expectNoLeak(t)
	folder, spillDir := t.TempDir(), t.TempDir()
	var pool *memory.Pool
	s := newSession(t, frame.Threads(3), pressure, frame.SpillDir(spillDir), frame.Warehouse(filepath.Join(folder, "warehouse")),
		frame.Config("glint.batch.rows", "256"),
		frame.Option(engine.NewOption(func(e *engine.Session) error {
			pool = e.Pool()
			return nil
		})))
	ctx, parquet, json := t.Context(), filepath.Join(folder, "rows.parquet"), filepath.Join(folder, "rows.json")
	rows := s.Range(0, loadRows).Select("id", "id % 7 AS k", "'a string of some length ' || id AS s")
	padded := func(df *frame.DataFrame) *frame.DataFrame { return df.WithColumn("s", expr.RPad("s", width)) }
	must(t, errors.Join(
		rows.Write().Option("rowGroupRows", 500).Parquet(ctx, parquet), padded(s.ReadParquet(parquet)).CreateTempView(ctx, "parquet_rows"),
		rows.Write().JSON(ctx, json), padded(s.ReadJSON(json)).CreateTempView(ctx, "json_rows"),
		rows.Write().SaveAsTable(ctx, "shared"), padded(rows.Cache()).CreateTempView(ctx, "cached_rows")))

	var disk shuffletest.Disk
	var clients errgroup.Group
	for i := range uint64(goroutines) {
		c := &client{s, rand.New(rand.NewPCG(i, uint64(*rounds))), fmt.Sprint("client", i), folder}
		clients.Go(func() error { return c.work(disk.Context(ctx)) })
	}
	must(t, clients.Wait())
	must(t, s.Exec(ctx, "CLEAR CACHE"))

	if pool.Used() != 0 {
		t.Errorf("%d bytes are still reserved", pool.Used())
	}
	if left := entries(t, spillDir); len(left) > 0 || disk.Open.Load() > 0 || disk.Created.Load() == 0 {
		t.Errorf("of %d spill files, %d are open and %d remain", disk.Created.Load(), disk.Open.Load(), len(left))
	}
	if open := openFilesIn(t, filepath.Dir(folder)); len(open) > 0 {
		t.Errorf("files are still open: %q", open)
	}
	must(t, filepath.WalkDir(folder, func(path string, _ fs.DirEntry, err error) error {
		if strings.HasSuffix(path, ".glint") || filepath.Base(filepath.Dir(path)) == "stages" {
			t.Errorf("an unfinished write remains: %s", path)
		}
		return err
	}))
}

// openFilesIn lists the process's open files under a folder, those without a name too. Only Linux tells them.
func openFilesIn(t *testing.T, folder string) (open []string) {
	if runtime.GOOS != "linux" {
		return nil
	}
	const descriptors = "/proc/self/fd"
	for _, entry := range entries(t, descriptors) {
		if path, err := os.Readlink(filepath.Join(descriptors, entry.Name())); err == nil && strings.HasPrefix(path, folder) {
			open = append(open, path)
		}
	}
	return open
}
