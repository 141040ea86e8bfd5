package files

import (
	"context"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/io"
)

const (
	// sampledFiles bounds the time that describing a table takes.
	sampledFiles = 64
	// guessedRowBytes sizes the files of formats that cannot describe themselves.
	guessedRowBytes = 100
)

// Statistics implements io.Described, from an even sample of the files.
func (t *Table) Statistics(ctx context.Context, positions []int) (io.Statistics, error) {
	wanted := make(columnar.Schema, len(positions))
	for i, position := range positions {
		wanted[i] = t.field(position)
	}
	samples := make([]io.Statistics, min(len(t.entries), sampledFiles))
	err := inParallel(ctx, len(samples), t.source.atOnce(1), func(i int) error {
		index := i * (len(t.entries) - 1) / max(len(samples)-1, 1)
		return t.source.use(ctx, t.entries[index], func(file File) (err error) {
			samples[i], err = t.describe(index, file, positions, wanted)
			return err
		})
	})
	if err != nil {
		return io.Statistics{}, err
	}
	whole := io.CombineStatistics(samples, len(positions))
	if len(samples) < len(t.entries) {
		scale := func(n int64) int64 { return n * int64(len(t.entries)) / sampledFiles }
		for i := range whole.Columns {
			column := &whole.Columns[i]
			if column.Nulls = scale(column.Nulls); column.Distinct > whole.Rows/2 {
				column.Distinct = scale(column.Distinct)
			}
		}
		whole.Rows = scale(whole.Rows)
	}
	return whole, nil
}

func (t *Table) describe(index int, file File, positions []int, wanted columnar.Schema) (io.Statistics, error) {
	b, err := t.bind(index, positions, wanted)
	if err != nil {
		return io.Statistics{}, err
	}
	var own io.Statistics
	if described, ok := t.entries[index].part.(Described); ok {
		if own, err = described.Statistics(file, b.positions); err != nil {
			return io.Statistics{}, err
		}
	}
	if own.Rows == 0 && own.Columns == nil {
		own.Rows = file.Size/guessedRowBytes + 1
	}
	columns := make([]io.ColumnStatistics, len(positions))
	for i, column := range b.columns {
		switch value := column.constant; {
		case value != nil && value.IsNull(0):
			columns[i].Nulls = own.Rows
		case value != nil:
			columns[i] = io.ColumnStatistics{Min: value, Max: value, Distinct: 1}
		case column.adapter != nil && column.index < len(own.Columns):
			if columns[i] = own.Columns[column.index]; !column.same {
				columns[i].Min, columns[i].Max = nil, nil
			}
		}
	}
	return io.Statistics{Rows: own.Rows, Columns: columns}, nil
}
