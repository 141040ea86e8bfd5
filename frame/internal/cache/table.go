// Package cache keeps the rows of chosen plans, compressed, for later queries.
//
// A [Registry] knows which plans were chosen and what their rows depend on. A
// [Table] holds the rows in a shuffle of its own, which counts against the
// session's pool and moves to disk under pressure.
package cache

import (
	"context"
	"errors"
	"sync"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/frame/internal/cache/compressed"
	"github.com/glintdf/glint/internal/config"
	"github.com/glintdf/glint/internal/memory"
	"github.com/glintdf/glint/io"
	"github.com/glintdf/glint/shuffle"
)

// A Table is the rows of one analysis of a cached plan. They are computed when it
// is first acquired, and freed once it is retired and no query holds it.
type Table struct {
	schema   columnar.Schema
	settings *config.Settings
	pool     *memory.Pool
	compute  func(context.Context, io.Sink) error
	filling  chan struct{} // a lock that a context can interrupt

	mu      sync.Mutex
	stored  *store
	users   int
	retired bool
}

// NewTable returns a table whose rows compute will write.
func NewTable(schema columnar.Schema, settings *config.Settings, pool *memory.Pool, compute func(context.Context, io.Sink) error) *Table {
	return &Table{schema: schema, settings: settings, pool: pool, compute: compute, filling: make(chan struct{}, 1)}
}

// Schema implements io.Table.
func (t *Table) Schema() columnar.Schema { return t.schema }

// Acquire makes the table readable. Whatever it returns, Close must follow.
func (t *Table) Acquire(ctx context.Context) error {
	t.mu.Lock()
	t.users++
	t.mu.Unlock()
	select {
	case t.filling <- struct{}{}:
		defer func() { <-t.filling }()
	case <-ctx.Done():
		return ctx.Err()
	}
	if t.store() != nil {
		return nil
	}
	return t.compute(ctx, sink{t})
}

// Close undoes one Acquire.
func (t *Table) Close() error { return t.change(func() { t.users-- }) }

func (t *Table) retire() error { return t.change(func() { t.retired = true }) }

func (t *Table) change(change func()) error {
	t.mu.Lock()
	defer t.mu.Unlock()
	if change(); !t.retired || t.users > 0 || t.stored == nil {
		return nil
	}
	stored := t.stored
	t.stored = nil
	return stored.scope.Close()
}

// begun reports whether the rows have been computed, or are about to be.
func (t *Table) begun() bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.stored != nil || t.users > 0
}

func (t *Table) store() *store {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.stored
}

// Statistics implements io.Described.
func (t *Table) Statistics(_ context.Context, positions []int) (io.Statistics, error) {
	stats := io.Statistics{Columns: make([]io.ColumnStatistics, len(positions))}
	if s := t.store(); s != nil {
		stats.Rows = s.rows
		for i, position := range positions {
			stats.Columns[i] = s.columns[position]
		}
	}
	return stats, nil
}

// Summary implements io.Summarized.
func (t *Table) Summary(position int) (io.Summary, bool) {
	s := t.store()
	if s == nil {
		return io.Summary{}, false
	}
	column := s.columns[position]
	summary := io.Summary{Rows: s.rows, Nulls: column.Nulls}
	if t.schema[position].Type.Storage().IsInteger() {
		summary.Min, summary.Max = column.Min, column.Max
	}
	return summary, true
}

// Dictionary implements io.Coded.
func (t *Table) Dictionary(position int) *columnar.Vector {
	if s := t.store(); s != nil {
		return s.dictionaries[position].Complete()
	}
	return nil
}

// Scan implements io.Table. The table must have been acquired.
func (t *Table) Scan(_ context.Context, request io.Request) (io.Scan, error) {
	s := t.store()
	if s == nil {
		return nil, errors.New("cache: scan of a table that is not acquired")
	}
	return s.newScan(request), nil
}

// A store is a table's rows. Partition chunk*width+column of its shuffle has one
// binary value: the bytes of that column's run.
type store struct {
	scope   *memory.Scope
	account *memory.Account
	runs    *shuffle.Shuffle
	chunks  []chunk
	columns []io.ColumnStatistics
	rows    int64

	dictionaries []*compressed.Dictionary // by column
}

// A chunk is consecutive rows, and one morsel of a scan.
type chunk struct {
	rows int
	runs []run
}

type run struct {
	*compressed.Column
	zone  io.Zone
	nulls int
	// outside is about how many bytes the decoded rows have in long strings and nested values.
	outside int64
}

func (s *store) partition(chunk, column int) int { return chunk*len(s.columns) + column }
