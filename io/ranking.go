package io

import "github.com/glintdf/glint/columnar"

// A Ranking says that a query wants the rows with the least or the greatest values of a column, in any order.
// Its predicates tighten as it finds such rows, so a table can skip more if it starts where they are.
// A small table should keep its order, which then decides ties.
type Ranking struct {
	// Column is an index into the request's columns.
	Column     int
	Descending bool
}

// Prefers reports whether one run of rows is known to have a better value than another.
func (r Ranking) Prefers(one, other Zone) bool {
	x, y, better := one.Min, other.Min, -1
	if r.Descending {
		x, y, better = one.Max, other.Max, +1
	}
	return x != nil && y != nil && columnar.Compare(x, 0, y, 0) == better
}
