package window

import (
	"github.com/glintdf/glint/columnar"
)

// newOffset returns lead, or with a negative offset lag.
func (e *evaluator) newOffset(call *Call, offset int64) function {
	step := e.newStepper(call.Args[0], call.IgnoreNulls && offset != 0)
	return func() (*columnar.Vector, error) {
		rows := columnar.Alloc[int64](e.arena, e.rows())
		// Going forward starts after the row, which may itself be null.
		forward := int64(columnar.Bit(offset > 0))
		for i := range rows {
			rows[i] = e.from + int64(i) + forward
		}
		step(rows, offset-forward)
		var fallback *columnar.Vector
		if len(call.Args) > 1 {
			fallback = e.sheet.slice(e.arena, call.Args[1], e.from, e.to)
		}
		return e.pick(call, rows, e.partitions(), fallback), nil
	}
}

func (e *evaluator) newNthValue(call *Call) function {
	frames, step := e.newFramer(call.Frame), e.newStepper(call.Args[0], call.IgnoreNulls)
	return func() (*columnar.Vector, error) {
		within := frames()
		rows := columnar.Alloc[int64](e.arena, e.rows())
		copy(rows, within.starts)
		step(rows, call.N-1)
		return e.pick(call, rows, within, nil), nil
	}
}

// newStepper returns a function that moves each row, in a sequence that never decreases, by a count
// of rows or of values that are not null. A row may end up outside the sheet.
func (e *evaluator) newStepper(column int, ignoreNulls bool) func(rows []int64, count int64) {
	if !ignoreNulls {
		return func(rows []int64, count int64) {
			for i := range rows {
				rows[i] += count
			}
		}
	}
	origin, target := notNull(e.sheet, column), notNull(e.sheet, column)
	return func(rows []int64, count int64) {
		for i, row := range rows {
			if rows[i] = origin.countBefore(e.arena, row) + count; rows[i] >= 0 {
				rows[i] = target.nth(e.arena, rows[i])
			}
		}
	}
}

// pick returns the call's value at each of rows that lies within its span, and elsewhere the fallback,
// or null if that is nil. The rows never decrease.
func (e *evaluator) pick(call *Call, rows []int64, within spans, fallback *columnar.Vector) *columnar.Vector {
	a := e.arena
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
		// Rows that lie close together come from one slice of the sheet.
		const widestGap = 64
		first := rows[found[0]]
		last, offsets := first, scratch[:0]
		for _, i := range found {
			if rows[i] > last+widestGap || rows[i] > first+2*scanRows {
				break
			}
			last, offsets = rows[i], append(offsets, int32(rows[i]-first))
		}
		parts = append(parts, e.sheet.slice(a, call.Args[0], first, last+1).Take(a, offsets))
		targets, found = append(targets, found[:len(offsets)]), found[len(offsets):]
	}
	if fallback != nil {
		parts, targets = append(parts, fallback.Take(a, missing)), append(targets, missing)
	}
	return columnar.Interleave(a, call.Type, len(rows), parts, targets)
}
