package optimizer_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/frame/engine"
	"github.com/glintdf/glint/internal/vectortest"
	"github.com/glintdf/glint/io"
	"github.com/glintdf/glint/io/memtable"
	"github.com/glintdf/glint/logical"
	"github.com/glintdf/glint/logical/catalog"
	"github.com/glintdf/glint/sql"
)

// A boasting table has a few rows, and claims the statistics of a large one. Plans
// are then those for real sizes, yet run at once.
type boasting struct {
	*memtable.Table
	rows     int64
	distinct []int64
	asked    int
}

func (b *boasting) Statistics(_ context.Context, positions []int) (io.Statistics, error) {
	b.asked++
	statistics := io.Statistics{Rows: b.rows}
	for _, i := range positions {
		column := io.ColumnStatistics{Distinct: b.distinct[i]}
		if t := b.Schema()[i].Type; t.IsInteger() {
			column.Min, column.Max = columnar.IntScalar(t, 1), columnar.IntScalar(t, b.distinct[i])
		}
		statistics.Columns = append(statistics.Columns, column)
	}
	return statistics, nil
}

// A session runs queries with the optimizer on and off, and checks the plan after each rule.
type session struct {
	testing.TB
	*engine.Session
	random *rand.Rand
	tables map[string]*boasting
	// optimized is the latest plan that a rule made.
	optimized logical.Plan
}

func newSession(t testing.TB, seed int) *session {
	s := &session{TB: t, Session: engine.New(), random: vectortest.New(seed).Rand, tables: map[string]*boasting{}}
	s.Runtime.Trace = func(batch, rule string, before, after logical.Plan) {
		s.optimized = after
		if batch != "resolution" {
			if err := checkRewrite(before, after); err != nil {
				t.Fatalf("after %q: %v\n%s\n%s", rule, err, logical.Format(before), logical.Format(after))
			}
		}
	}
	s.set("glint.threads", "1")
	return s
}

func (s *session) set(key, value string) { s.check(s.Set(key, value)) }

func (s *session) check(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

// define makes a table of the rows of a query, with the given statistics.
func (s *session) define(name, query string, rows int64, distinct ...int64) {
	s.Helper()
	q := s.analyze(query)
	batches, err := q.Collect()
	s.check(err)
	table := &boasting{Table: memtable.New(q.Schema(), batches...), rows: rows, distinct: distinct}
	s.tables[name] = table
	read := &logical.Read{Format: name, Open: func(context.Context) (io.Table, error) { return table, nil }}
	s.check(s.Catalog.CreateView(&catalog.View{Name: name, Plan: read}, true))
}

// numbers returns a query of random small integers and nulls.
func (s *session) numbers(rows int, columns ...string) string {
	tuples := make([]string, rows+1)
	for i := range tuples {
		cells := make([]string, len(columns))
		for c := range cells {
			if cells[c] = fmt.Sprint(s.random.IntN(4)); s.random.IntN(6) == 0 {
				cells[c] = "int(NULL)"
			}
		}
		tuples[i] = "(" + strings.Join(cells, ", ") + ")"
	}
	return fmt.Sprintf("SELECT * FROM VALUES %s AS t(%s) LIMIT %d", strings.Join(tuples, ", "), strings.Join(columns, ", "), rows)
}

func (s *session) analyze(query string) *engine.Query {
	s.Helper()
	plan, err := sql.Parse(query, sql.Options{})
	if err != nil {
		s.Fatalf("%s\n%v", query, err)
	}
	q, err := s.Analyze(s.Context(), plan)
	if err != nil {
		s.Fatalf("%s\n%v", query, err)
	}
	return q
}

// try returns the sorted rows of a query.
func (s *session) try(query string, optimize bool) ([]string, error) {
	s.Helper()
	s.set("glint.optimizer.enabled", fmt.Sprint(optimize))
	var rows []string
	err := s.analyze(query).ForEachBatch(func(batch *columnar.Batch) error {
		rows = append(rows, vectortest.Rows(batch)...)
		return nil
	})
	slices.Sort(rows)
	return rows, err
}

func (s *session) rows(query string, optimize bool) []string {
	s.Helper()
	rows, err := s.try(query, optimize)
	if err != nil {
		s.Fatalf("%s\n%v\n%s", query, err, logical.Format(s.optimized))
	}
	return rows
}

// expect checks the rows of a query with the optimizer on.
func (s *session) expect(query string, want []string) {
	s.Helper()
	slices.Sort(want)
	if got := s.rows(query, true); !slices.Equal(got, want) {
		s.Fatalf("%s\ngot  %q\nwant %q\n%s", query, got, want, logical.Format(s.optimized))
	}
}
