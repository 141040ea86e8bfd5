package columnar

import (
	"math"

	"github.com/glintdf/glint/internal/simd"
)

// TrueRows returns the rows of a boolean vector that are true, and not null.
func (v *Vector) TrueRows(a *Arena) []int32 { return v.RowsEqualTo(a, true) }

// RowsEqualTo returns the rows of a boolean vector that hold want, and not null.
func (v *Vector) RowsEqualTo(a *Arena, want bool) []int32 {
	v = v.Flatten(a)
	flags := Values[bool](v)
	if !want {
		negated := Alloc[bool](a, len(flags))
		simd.Not(negated, flags)
		flags = negated
	}
	rows := Where(a, flags)
	if v.Valid == nil {
		return rows
	}
	kept := 0
	for _, row := range rows {
		rows[kept] = row
		kept += Bit(v.Valid.Get(int(row)))
	}
	return rows[:kept]
}

// Where returns the positions of the true flags.
func Where(a *Arena, flags []bool) []int32 {
	return simd.TrueIndices(Alloc[int32](a, len(flags)), flags)
}

// Complement returns, in ascending order, the numbers below n that are not in rows.
func Complement(a *Arena, rows []int32, n int) []int32 {
	flags := Filled(a, n, true)
	for _, row := range rows {
		flags[row] = false
	}
	return Where(a, flags)
}

// Filled returns n copies of value.
func Filled[T Fixed](a *Arena, n int, value T) []T {
	values := Alloc[T](a, n)
	Fill(values, value)
	return values
}

// Fill sets every element to value, at the speed of copy.
func Fill[T Fixed](values []T, value T) {
	done := min(len(values), 16)
	for i := range done {
		values[i] = value
	}
	for done < len(values) {
		done += copy(values[done:], values[:min(done, 4096)])
	}
}

// IntegerRange returns the least and greatest value, nulls aside, of a flat vector
// with integer storage. If there is none, lo is above hi.
func (v *Vector) IntegerRange(a *Arena) (lo, hi int64) {
	if valid := v.Validity(a); valid != nil {
		v = v.Take(a, valid.Indices(a, v.Len, true))
	}
	switch {
	case v.Len == 0:
		return math.MaxInt64, math.MinInt64
	case v.Type.Storage() == StoreInt32:
		lo, hi := simd.MinMax32(Values[int32](v))
		return int64(lo), int64(hi)
	default:
		return simd.MinMax64(v.Int64s(a))
	}
}
