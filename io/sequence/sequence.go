// Package sequence is the table behind range(): evenly spaced integers.
package sequence

import (
	"context"
	"fmt"
	"math"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/io"
)

const morselRows = 1 << 17

// A Table has one bigint column, id.
type Table struct {
	start, end, step int64
	rows             int64
}

// New returns the numbers from start, step apart, that lie before end. The step
// must not be 0.
func New(start, end, step int64) *Table {
	t := &Table{start: start, end: end, step: step}
	distance, stride := uint64(end-start), uint64(step)
	if step < 0 {
		distance, stride = -distance, -stride
	}
	if end != start && (end > start) == (step > 0) {
		t.rows = int64(min((distance-1)/stride, math.MaxInt64-1) + 1)
	}
	return t
}

func (t *Table) String() string { return fmt.Sprintf("range(%d, %d, %d)", t.start, t.end, t.step) }

// Schema implements io.Table.
func (t *Table) Schema() columnar.Schema { return columnar.Schema{{Name: "id", Type: columnar.BigInt}} }

// Statistics implements io.Described.
func (t *Table) Statistics(_ context.Context, positions []int) (io.Statistics, error) {
	stats := io.Statistics{Rows: t.rows, Columns: make([]io.ColumnStatistics, len(positions))}
	if t.rows == 0 {
		return stats, nil
	}
	last := t.start + (t.rows-1)*t.step
	for i := range stats.Columns {
		stats.Columns[i] = io.ColumnStatistics{
			Min:      columnar.Scalar(columnar.BigInt, min(t.start, last)),
			Max:      columnar.Scalar(columnar.BigInt, max(t.start, last)),
			Distinct: t.rows,
		}
	}
	return stats, nil
}

// Scan implements io.Table.
func (t *Table) Scan(_ context.Context, request io.Request) (io.Scan, error) {
	return &scan{Table: t, batchRows: int64(request.BatchRows)}, nil
}

type scan struct {
	*Table
	batchRows, claimed int64
}

func (s *scan) Morsels() int         { return int(s.rows/morselRows) + 1 }
func (s *scan) NewReader() io.Reader { return &reader{scan: s} }
func (s *scan) Close() error         { return nil }

// A reader's batch is rows from to to-1, in a morsel that ends before row limit.
type reader struct {
	*scan
	from, to, limit int64
}

func (r *reader) Claim() (bool, error) {
	r.to = r.claimed
	r.claimed += min(morselRows, r.rows-r.claimed)
	r.limit = r.claimed
	return r.to < r.limit, nil
}

func (r *reader) Next(*columnar.Arena) (int, error) {
	r.from = r.to
	r.to += min(r.batchRows, r.limit-r.to)
	return int(r.to - r.from), nil
}

func (r *reader) Column(a *columnar.Arena, _ int, selection []int32) (*columnar.Vector, error) {
	if selection == nil {
		selection = a.Sequence(0, int(r.to-r.from))
	}
	ids, first, step := columnar.Alloc[int64](a, len(selection)), r.start+r.from*r.step, r.step
	for i, row := range selection {
		ids[i] = first + int64(row)*step
	}
	return columnar.Of(a, columnar.BigInt, ids), nil
}

func (r *reader) Position() io.Position { return io.Position{Row: r.from} }

func (r *reader) Size() int64 { return 0 }
