package difftest

import (
	"context"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"testing"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/columnar/temporal"
	"github.com/glintdf/glint/frame"
	"github.com/glintdf/glint/frame/engine"
	"github.com/glintdf/glint/internal/display"
	"github.com/glintdf/glint/internal/simd"
	"github.com/glintdf/glint/io"
	"github.com/glintdf/glint/io/files"
	"github.com/glintdf/glint/io/memtable"
)

// A mode is a way of running queries that must not change their answers.
type mode struct {
	name string
	// storage is where the tables are: memory, boasting, cache or a file format.
	storage string
	// settings lists keys and values, given the rows of the largest table.
	settings func(rows int) []any
	// hinted modes ask for another join strategy with each query.
	fluent, hinted, noAssembly bool
}

// plain is the mode that does the least, and that the others are compared with.
var plain = mode{name: "plain", storage: "memory", noAssembly: true, settings: func(int) []any {
	return []any{"glint.optimizer.enabled", false, "glint.optimizer.runtimeFilters", false, "glint.threads", 1}
}}

var modes = []mode{
	{name: "default", storage: "parquet", settings: func(int) []any { return nil }},
	{name: "fluent, in tiny batches", storage: "cache", fluent: true, hinted: true, settings: func(rows int) []any {
		return []any{"glint.batch.rows", min(2+rows/40, 1000), "glint.threads", 3}
	}},
	{name: "spilling", storage: "json", hinted: true, settings: func(rows int) []any {
		return []any{"glint.spill.threshold", 1 + rows*min(rows/400, 16), "spark.sql.autoBroadcastJoinThreshold", -1, "spark.sql.shuffle.partitions", 2}
	}},
	{name: "without runtime filters", storage: "parquet", settings: func(int) []any {
		return []any{"glint.optimizer.runtimeFilters", false}
	}},
	{name: "on 64 threads", storage: "memory", settings: func(rows int) []any {
		return []any{"glint.batch.rows", 3 + rows/64, "glint.threads", 64}
	}},
	{name: "misled by statistics", storage: "boasting", hinted: true, settings: func(rows int) []any {
		return []any{"glint.threads", 1, "glint.aggregate.hash", rows%4 != 0}
	}},
}

var hints = []string{"MERGE", "SHUFFLE_HASH", "", "BROADCAST", "SHUFFLE_REPLICATE_NL"}

// A runner is a session in one mode.
type runner struct {
	mode
	testing.TB
	session *frame.Session
	engine  *engine.Session
	folder  string
	loaded  *dataset
	zone    *temporal.Zone
	cached  []*frame.DataFrame
}

func newRunner(t testing.TB, m mode, options ...frame.Option) *runner {
	r := &runner{mode: m, TB: t, folder: t.TempDir()}
	keepEngine := frame.Option(engine.NewOption(func(e *engine.Session) error {
		r.engine = e
		return nil
	}))
	var err error
	r.session, err = frame.NewSession(append(options, keepEngine, frame.SpillDir(r.folder))...)
	r.must(err)
	t.Cleanup(func() { r.must(r.session.Close()) })
	return r
}

func (r *runner) must(err error) {
	r.Helper()
	if err != nil {
		r.Fatalf("%s: %.2000v", r.name, err)
	}
}

// load makes views of a dataset's tables.
func (r *runner) load(d *dataset) {
	if r.loaded == d {
		return
	}
	var known bool
	if r.zone, known = temporal.LoadZone(d.zone); !known {
		r.Fatalf("there is no zone %s", d.zone)
	}
	r.must(r.session.Set("spark.sql.session.timeZone", d.zone))
	for pair := range slices.Chunk(r.settings(d.tables[0].size), 2) {
		r.must(r.session.Set(fmt.Sprint(pair[0]), fmt.Sprint(pair[1])))
	}
	for _, df := range r.cached {
		r.must(df.Unpersist())
	}
	r.loaded, r.cached = d, nil
	for i := range d.tables {
		r.must(r.store(&d.tables[i], rand.New(rand.NewPCG(d.seed, uint64(i)))).CreateOrReplaceTempView(r.Context(), d.tables[i].name))
	}
}

// store cuts a table into a few batches or files.
func (r *runner) store(t *table, random *rand.Rand) *frame.DataFrame {
	if t.batch == nil {
		q, err := r.analyze(r.session.SQL(t.query(everyColumn)))
		r.must(err)
		t.schema = q.Schema()
		rows := columnar.NewBatchBuilder(t.schema.Types())
		r.must(q.ForEachBatch(func(batch *columnar.Batch) error {
			rows.Append(batch)
			return nil
		}))
		t.batch = rows.Finish()
	}
	var parts []*columnar.Batch
	n := 1 + random.IntN(3)
	if r.loaded.whole {
		n = 1
	}
	for i := range n {
		parts = append(parts, t.batch.Slice(nil, i*t.batch.Len/n, (i+1)*t.batch.Len/n).Clone())
	}
	table := memtable.New(t.schema, parts...)
	switch r.storage {
	case "memory":
		return r.session.FromTable(t.name, table)
	case "boasting":
		return r.session.FromTable(t.name, boasting{table, random.Uint64()})
	case "cache":
		r.cached = append(r.cached, r.session.FromTable(t.name, table).Cache())
		return r.cached[len(r.cached)-1]
	}
	path, mode := filepath.Join(r.folder, t.name), frame.Overwrite
	for _, part := range parts {
		r.must(r.session.FromTable(t.name, memtable.New(t.schema, part)).Write().Mode(mode).Save(r.Context(), r.storage, path))
		mode = frame.Append
	}
	// Opening the files once spares each query the cost of their footers.
	opened, err := r.engine.Access().Open(r.Context(), r.storage, files.Paths(path), t.schema, nil)
	r.must(err)
	return r.session.FromTable(t.name, opened)
}

// A boasting table claims the statistics of a large one, so that the rules that depend on estimates have their turn.
type boasting struct {
	*memtable.Table
	seed uint64
}

// Statistics implements io.Described.
func (b boasting) Statistics(_ context.Context, positions []int) (io.Statistics, error) {
	statistics := io.Statistics{Rows: 100 << (b.seed % 20)}
	for _, position := range positions {
		fewer := min(uint64(position), b.seed>>position%16)
		statistics.Columns = append(statistics.Columns, io.ColumnStatistics{Distinct: max(statistics.Rows>>(2*fewer), 2)})
	}
	return statistics, nil
}

// frame builds a query. The turn chooses the hint.
func (r *runner) frame(d *dataset, q *query, turn int) *frame.DataFrame {
	r.load(d)
	hint := ""
	if r.hinted {
		hint = hints[turn%len(hints)]
	}
	if hint == "SHUFFLE_REPLICATE_NL" && d.tables[0].size > 1000 {
		hint = ""
	}
	if r.fluent {
		return newBuilder(r.session, hint).query(q)
	}
	return r.session.SQL(printer{hint: hint}.statement(q))
}

func (r *runner) analyze(df *frame.DataFrame) (*engine.Query, error) {
	plan, err := df.Plan()
	if err != nil {
		return nil, err
	}
	return r.engine.Analyze(r.Context(), plan)
}

func (r *runner) run(df *frame.DataFrame) (a answer) {
	if r.noAssembly {
		defer simd.WithoutAssembly()()
	}
	q, err := r.analyze(df)
	if err != nil {
		return failure(err)
	}
	for _, field := range q.Schema() {
		a.Types = append(a.Types, field.Type.String())
	}
	var line []byte
	err = q.ForEachBatch(func(batch *columnar.Batch) error {
		for row := range batch.Len {
			line = line[:0]
			for _, column := range batch.Columns {
				line = append(display.Hive.Append(line, column, row, r.zone), '\t')
			}
			a.Rows = append(a.Rows, string(line[:len(line)-1]))
		}
		return nil
	})
	if err != nil {
		return failure(err)
	}
	return a
}
