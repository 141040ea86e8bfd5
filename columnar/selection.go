package columnar

import "github.com/glintdf/glint/internal/simd"

// TrueRows returns the rows of a boolean vector that are true, and not null.
func (v *Vector) TrueRows(a *Arena) []int32 { return v.RowsEqualTo(a, true) }

// RowsEqualTo returns the rows of a boolean vector that hold want, and not null.
func (v *Vector) RowsEqualTo(a *Arena, want bool) []int32 {
	v = v.Flatten(a)
	flags := Values[bool](v)
	if !want {
		negated := Alloc[bool](a, len(flags))[:len(flags)]
		for i, flag := range flags {
			negated[i] = !flag
		}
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
	done := min(n, 16)
	for i := range done {
		values[i] = value
	}
	for done < n {
		done += copy(values[done:], values[:done])
	}
	return values
}
