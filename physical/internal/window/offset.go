package window

import (
	"github.com/glintdf/glint/columnar"
)

// newOffset returns lead, or with a negative offset lag.
func (e *evaluator) newOffset(call *Call, offset int64) function {
	find := e.newOffsetFinder(call, offset)
	return func() results {
		rows := find()
		within := e.partitions()
		return func(from, to int) (*columnar.Vector, error) {
			var fallback *columnar.Vector
			if len(call.Args) > 1 {
				fallback = e.sorted.slice(e.arena, call.Args[1], e.from+int64(from), e.from+int64(to))
			}
			return e.valuesAt(call, rows[from:to], within.slice(from, to), fallback), nil
		}
	}
}

// newOffsetFinder returns a function that gives, for each row of the batch, the row at an offset from it.
func (e *evaluator) newOffsetFinder(call *Call, offset int64) func() []int64 {
	// Fills take the nearest value, which needs no counting.
	switch values := notNull(e.sorted, call.Args[0]); {
	case call.IgnoreNulls && offset == -1:
		return func() []int64 { return values.around(e.arena, e.from-1, e.to-1).starts }
	case call.IgnoreNulls && offset == +1:
		return func() []int64 { return values.around(e.arena, e.from, e.to).ends }
	}
	move := e.newRowMover(call.Args[0], call.IgnoreNulls && offset != 0)
	// Going forward starts after the row, which may itself be null.
	forward := int64(columnar.Bit(offset > 0))
	return func() []int64 {
		rows := columnar.Alloc[int64](e.arena, e.rows())
		for i := range rows {
			rows[i] = e.from + int64(i) + forward
		}
		move(rows, offset-forward)
		return rows
	}
}

func (e *evaluator) newNthValue(call *Call) function {
	frames, move := e.newFrameFinder(call.Frame), e.newRowMover(call.Args[0], call.IgnoreNulls)
	return func() results {
		within := frames()
		rows := columnar.Alloc[int64](e.arena, e.rows())
		copy(rows, within.starts)
		move(rows, call.N-1)
		return func(from, to int) (*columnar.Vector, error) {
			return e.valuesAt(call, rows[from:to], within.slice(from, to), nil), nil
		}
	}
}

// newRowMover returns a function that moves each row, in a sequence that never decreases, by a count
// of rows or of values that are not null. A row may end up outside the sorted rows.
func (e *evaluator) newRowMover(column int, ignoreNulls bool) func(rows []int64, count int64) {
	if !ignoreNulls {
		return func(rows []int64, count int64) {
			for i := range rows {
				rows[i] += count
			}
		}
	}
	origin, target := notNull(e.sorted, column), notNull(e.sorted, column)
	return func(rows []int64, count int64) {
		for i, row := range rows {
			if rows[i] = origin.countBefore(e.arena, row) + count; rows[i] >= 0 {
				rows[i] = target.nth(e.arena, rows[i])
			}
		}
	}
}

// valuesAt returns the call's value at each of rows that lies within its range, and elsewhere the fallback,
// or null if that is nil. The rows never decrease.
func (e *evaluator) valuesAt(call *Call, rows []int64, within rowRanges, fallback *columnar.Vector) *columnar.Vector {
	a := e.arena
	first, last := max(0, rows[0]), min(rows[len(rows)-1], e.sorted.len()-1)
	if fallback == nil && first <= last && last-first < 2*int64(len(rows)) {
		return takeWithin(a, e.sorted.slice(a, call.Args[0], first, last+1), first, rows, within)
	}
	found, missing := columnar.Alloc[int32](a, len(rows))[:0], columnar.Alloc[int32](a, len(rows))[:0]
	for i, row := range rows {
		if within.starts[i] <= row && row < within.ends[i] {
			found = append(found, int32(i))
		} else {
			missing = append(missing, int32(i))
		}
	}
	var parts []*columnar.Vector
	var targets [][]int32
	scratch := columnar.Alloc[int32](a, len(found))
	for len(found) > 0 {
		// Rows that lie close together come from one slice of the sorted rows.
		const widestGap = 64
		first := rows[found[0]]
		last, offsets := first, scratch[:0]
		for _, i := range found {
			if rows[i] > last+widestGap || rows[i] > first+2*scanRows {
				break
			}
			last, offsets = rows[i], append(offsets, int32(rows[i]-first))
		}
		parts = append(parts, e.sorted.slice(a, call.Args[0], first, last+1).Take(a, offsets))
		targets, found = append(targets, found[:len(offsets)]), found[len(offsets):]
	}
	if fallback != nil {
		parts, targets = append(parts, fallback.Take(a, missing)), append(targets, missing)
	}
	return columnar.Interleave(a, call.Type, len(rows), parts, targets)
}

// takeWithin is valuesAt without a fallback, for rows that lie close together. The values start at the row first.
func takeWithin(a *columnar.Arena, values *columnar.Vector, first int64, rows []int64, within rowRanges) *columnar.Vector {
	offsets, valid := columnar.Alloc[int32](a, len(rows)), a.AllValid(len(rows))
	starts, ends := within.starts[:len(rows)], within.ends[:len(rows)]
	for i, row := range rows {
		offsets[i] = int32(row - first)
		if row < starts[i] || row >= ends[i] {
			offsets[i] = 0
			valid.Clear(i)
		}
	}
	return values.Take(a, offsets).Flatten(a).Masked(a, valid)
}
