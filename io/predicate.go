package io

import (
	"sort"

	"github.com/glintdf/glint/columnar"
)

// An Op is the test that a Predicate makes.
type Op uint8

// The tests. None but IsNull is met by a null.
const (
	In Op = iota // equality is In with one value
	Less
	LessOrEqual
	Greater
	GreaterOrEqual
	IsNull
	IsNotNull
)

// MostListedValues is the most keys of a join that the engine gives a table one by one, in a Predicate.
const MostListedValues = 128

// A Predicate tests one column that is not nested against constants, in the
// order of columnar.Compare.
type Predicate struct {
	// Column is an index into Request.Schema.
	Column int
	Op     Op
	// Values is frozen, has the column's type and no null. For In it is sorted;
	// for a comparison it has one row; for a null test it is nil.
	Values *columnar.Vector
}

// A Range tests a column that is stored as integers, such as a date. No null passes.
type Range struct {
	// Column is an index into Request.Schema.
	Column int
	// Lo and Hi are inclusive. If Lo is above Hi, the range is empty.
	Lo, Hi int64
	// Outside makes the values pass that are not in the range.
	Outside bool
}

// A Zone is what is known for certain about a column in a run of rows. The zero
// value knows nothing.
type Zone struct {
	// Min and Max, each one row or nil, bound the values that are not null.
	Min, Max          *columnar.Vector
	NoNulls, AllNulls bool
}

// ZoneOf returns the zone of rows that all have one value, which may be null.
func ZoneOf(value *columnar.Vector) Zone {
	if value.IsNull(0) {
		return Zone{AllNulls: true}
	}
	return Zone{Min: value, Max: value, NoNulls: true}
}

// MayMatch is false only if no row of the zone meets the predicate.
func (p Predicate) MayMatch(z Zone) bool {
	if p.Op == IsNull {
		return !z.NoNulls
	}
	if z.AllNulls {
		return false
	}
	switch p.Op {
	case In:
		first := sort.Search(p.Values.Len, func(i int) bool {
			return z.Min == nil || columnar.Compare(p.Values, i, z.Min, 0) >= 0
		})
		return first < p.Values.Len && (z.Max == nil || columnar.Compare(p.Values, first, z.Max, 0) <= 0)
	case Less, LessOrEqual:
		return z.Min == nil || columnar.Compare(z.Min, 0, p.Values, 0) < columnar.Bit(p.Op == LessOrEqual)
	case Greater, GreaterOrEqual:
		return z.Max == nil || columnar.Compare(p.Values, 0, z.Max, 0) < columnar.Bit(p.Op == GreaterOrEqual)
	default:
		return true
	}
}
