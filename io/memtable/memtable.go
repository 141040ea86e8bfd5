// Package memtable presents batches that are held in memory as a table.
package memtable

import (
	"context"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/io"
)

// MorselRows is the length at which batches are best made: each is one worker's share at a time.
const MorselRows = 1 << 16

// A Table is an io.Table over batches that never change.
type Table struct {
	schema  columnar.Schema
	batches []*columnar.Batch
}

// New returns the table of the given batches, whose columns must never change.
func New(schema columnar.Schema, batches ...*columnar.Batch) *Table { return &Table{schema, batches} }

// Schema implements io.Table.
func (t *Table) Schema() columnar.Schema { return t.schema }

// Statistics implements io.Described.
func (t *Table) Statistics(_ context.Context, positions []int) (io.Statistics, error) {
	stats := io.Statistics{Columns: make([]io.ColumnStatistics, len(positions))}
	for _, batch := range t.batches {
		stats.Rows += int64(batch.Len)
	}
	return stats, nil
}

// Scan implements io.Table.
func (t *Table) Scan(_ context.Context, request io.Request) (io.Scan, error) {
	return &scan{request: request, unclaimed: t.batches, morsels: len(t.batches)}, nil
}

type scan struct {
	request   io.Request
	unclaimed []*columnar.Batch
	morsels   int
	claimed   int64 // rows
}

func (s *scan) Morsels() int         { return s.morsels }
func (s *scan) NewReader() io.Reader { return &reader{scan: s} }
func (s *scan) Close() error         { return nil }

type reader struct {
	*scan
	morsel   *columnar.Batch
	first    int64 // the morsel's first row in the table
	from, to int
}

func (r *reader) Claim() (bool, error) {
	if len(r.unclaimed) == 0 {
		return false, nil
	}
	r.morsel, r.unclaimed, r.to = r.unclaimed[0], r.unclaimed[1:], 0
	r.first = r.claimed
	r.claimed += int64(r.morsel.Len)
	return true, nil
}

func (r *reader) Position() io.Position { return io.Position{Row: r.first + int64(r.from)} }

func (r *reader) Next(*columnar.Arena) (int, error) {
	r.from, r.to = r.to, min(r.to+r.request.BatchRows, r.morsel.Len)
	return r.to - r.from, nil
}

func (r *reader) Column(a *columnar.Arena, i int, selection []int32) (*columnar.Vector, error) {
	v := r.morsel.Columns[r.request.Positions[i]].Slice(a, r.from, r.to)
	if selection != nil {
		v = v.Take(a, selection)
	}
	return io.Prune(a, v, r.request.Schema[i].Type), nil
}

func (r *reader) Size() int64 { return 0 }
