package io

import (
	"context"
	"math"

	"github.com/glintdf/glint/columnar"
)

// Statistics describe a table to the cost model. They are estimates, and no
// result depends on them.
type Statistics struct {
	Rows    int64
	Columns []ColumnStatistics
}

// ColumnStatistics describe one column. A zero field means unknown.
type ColumnStatistics struct {
	// Min and Max have one row each.
	Min, Max *columnar.Vector
	Nulls    int64
	Distinct int64
	// Width is the average bytes of a string or nested value.
	Width float64
}

// Described is a Table that knows about its contents without a full scan.
type Described interface {
	// Statistics describes the table and the columns at the given positions.
	Statistics(ctx context.Context, positions []int) (Statistics, error)
}

// CombineStatistics describes the table that is the given parts one after
// another. Each part has the same columns.
func CombineStatistics(parts []Statistics, columns int) Statistics {
	whole := Statistics{Columns: make([]ColumnStatistics, columns)}
	for _, part := range parts {
		whole.Rows += part.Rows
	}
	for c := range whole.Columns {
		whole.Columns[c] = combineColumn(parts, c, whole.Rows)
	}
	return whole
}

func combineColumn(parts []Statistics, c int, rows int64) (whole ColumnStatistics) {
	var sum, most, rowsOfMost int64
	ascending := true
	for _, part := range parts {
		column := part.Columns[c]
		whole.Nulls += column.Nulls
		whole.Width += column.Width * float64(part.Rows) / float64(max(rows, 1))
		if sum += column.Distinct; column.Distinct > most {
			most, rowsOfMost = column.Distinct, part.Rows-column.Nulls
		}
		if column.Min == nil || column.Max == nil {
			ascending = ascending && column.Nulls == part.Rows
			continue
		}
		ascending = ascending && (whole.Max == nil || columnar.Compare(whole.Max, 0, column.Min, 0) <= 0)
		if whole.Min == nil || columnar.Compare(column.Min, 0, whole.Min, 0) < 0 {
			whole.Min = column.Min
		}
		if whole.Max == nil || columnar.Compare(column.Max, 0, whole.Max, 0) > 0 {
			whole.Max = column.Max
		}
	}
	if whole.Distinct = sum; !ascending {
		whole.Distinct = population(most, rowsOfMost, sum)
	}
	switch {
	case whole.Min == nil:
	case columnar.Compare(whole.Min, 0, whole.Max, 0) == 0:
		whole.Distinct = 1
	case whole.Min.Type.Storage().IsInteger():
		span := float64(whole.Max.Int64(0)) - float64(whole.Min.Int64(0)) + 1
		whole.Distinct = int64(min(float64(whole.Distinct), span))
	}
	return whole
}

// population returns how many equally likely values, up to limit, there must be
// for a sample of so many rows to show so many distinct ones.
func population(distinct, rows, limit int64) int64 {
	low, high := distinct, limit
	for low < high {
		size := low + (high-low)/2
		if expected := -float64(size) * math.Expm1(-float64(rows)/float64(size)); expected+0.5 < float64(distinct) {
			low = size + 1
		} else {
			high = size
		}
	}
	return low
}
