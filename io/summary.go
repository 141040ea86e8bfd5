package io

import "github.com/glintdf/glint/columnar"

// A Summary is what is known exactly about a column, so that min, max and count
// need not read it.
type Summary struct {
	Rows, Nulls int64
	// Min and Max are frozen, have one row each, and occur in the column. They are nil
	// if they are unknown, or if every row is null.
	Min, Max *columnar.Vector
}

// Summarized is a Table that can sum up some columns without a scan.
type Summarized interface {
	// Summary describes the column at a position, if it can.
	Summary(position int) (Summary, bool)
}

// Add returns the summary of the rows of both.
func (s Summary) Add(next Summary) Summary {
	sum := Summary{Rows: s.Rows + next.Rows, Nulls: s.Nulls + next.Nulls}
	switch {
	case next.Nulls == next.Rows:
		sum.Min, sum.Max = s.Min, s.Max
	case s.Nulls == s.Rows:
		sum.Min, sum.Max = next.Min, next.Max
	case s.Min != nil && next.Min != nil:
		if sum.Min, sum.Max = s.Min, s.Max; columnar.Compare(next.Min, 0, s.Min, 0) < 0 {
			sum.Min = next.Min
		}
		if columnar.Compare(next.Max, 0, s.Max, 0) > 0 {
			sum.Max = next.Max
		}
	}
	return sum
}
