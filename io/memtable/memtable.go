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

// New returns the table of the given batches, which must have frozen columns and no selection.
func New(schema columnar.Schema, batches []*columnar.Batch) *Table { return &Table{schema, batches} }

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
