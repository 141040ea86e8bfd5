package cost

import (
	"context"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/columnar/decimal"
	"github.com/glintdf/glint/io"
	"github.com/glintdf/glint/logical"
	"github.com/glintdf/glint/optimizer/internal/rewrite"
)

// unknownRows is the size assumed of a table that does not tell. It is large, so
// that a table known to be small is the one held in memory.
const unknownRows = 1e6

// tables remembers statistics, which many scans of one table share.
type tables struct {
	ctx   context.Context
	known []*table
}

type table struct {
	source  io.Table
	rows    float64
	columns map[int]io.ColumnStatistics
}

func (t *tables) of(scan *logical.Scan) *table {
	for _, known := range t.known {
		if rewrite.SameTable(known.source, scan.Table) {
			return known
		}
	}
	found := &table{source: scan.Table, rows: unknownRows, columns: map[int]io.ColumnStatistics{}}
	if statistics, ok := t.fetch(scan.Table); ok {
		found.rows = max(float64(statistics.Rows), 1)
	}
	t.known = append(t.known, found)
	return found
}

// fetch drops an error: no result depends on statistics, and the scan will meet it again.
func (t *tables) fetch(source io.Table, positions ...int) (io.Statistics, bool) {
	described, ok := source.(io.Described)
	if !ok {
		return io.Statistics{}, false
	}
	statistics, err := described.Statistics(t.ctx, positions)
	return statistics, err == nil && len(statistics.Columns) >= len(positions)
}

// column describes column i of a scan.
func (t *tables) column(scan *logical.Scan, i int) *Column {
	table, position := t.of(scan), scan.Positions[i]
	known, ok := table.columns[position]
	if !ok && !scan.Columns[i].DataType.IsNested() {
		if statistics, ok := t.fetch(scan.Table, position); ok {
			known = statistics.Columns[0]
		}
		table.columns[position] = known
	}
	column := unknownColumn(scan, table.rows, scan.Columns[i].DataType)
	column.nulls = min(float64(known.Nulls)/table.rows, 1)
	low, hasLow := number(known.Min, 0)
	high, hasHigh := number(known.Max, 0)
	if column.ranged = hasLow && hasHigh && low <= high; column.ranged {
		column.low, column.high = low, high
	}
	if known.Distinct > 0 {
		column.Distinct, column.guessed = min(float64(known.Distinct), table.rows), false
	} else if column.ranged && !known.Min.Type.IsFloating() {
		column.Distinct, column.guessed = min(high-low+1, table.rows), false
	}
	column.domain = column.Distinct
	column.repeats = !column.guessed && column.Distinct < nearly*table.rows
	return column
}

// number places row i of a vector, which may be nil, on a line. Decimals are unscaled.
func number(v *columnar.Vector, i int) (float64, bool) {
	if v == nil || v.IsNull(i) {
		return 0, false
	}
	var x float64
	switch storage := v.Type.Storage(); {
	case storage.IsInteger():
		x = float64(v.Int64(i))
	case storage == columnar.StoreInt128:
		x = columnar.At[decimal.Int128](v, i).Float64(0)
	case storage == columnar.StoreFloat32:
		x = float64(columnar.At[float32](v, i))
	case storage == columnar.StoreFloat64:
		x = columnar.At[float64](v, i)
	default:
		return 0, false
	}
	return x, -MaxRows < x && x < MaxRows
}

// Width returns the bytes that a value of a type is expected to take.
func Width(t *columnar.Type) float64 {
	const textBeyondView = 16
	width := float64(t.Width())
	switch t.Storage() {
	case columnar.StoreView:
		width += textBeyondView
	case columnar.StoreList:
		width += 4 + elementsPerList*Width(t.Elem)
	case columnar.StoreStruct:
		for _, field := range t.Fields {
			width += Width(field.Type)
		}
	}
	return width
}
