package grouping

import "github.com/glintdf/glint/columnar"

// An ascent numbers keys without any index, for as long as each one either repeats the key before it or
// has a greater integer in its first column. Tables that were written in order of an ID or a time are so.
type ascent struct {
	ended bool
	rows  int   // so far
	last  int64 // the first column of the last key
}

// find is Table.Find, but returns nil if the keys end the ascent.
func (s *ascent) find(a *columnar.Arena, stored *columnar.BatchBuilder, keys *columnar.Batch) []int32 {
	leading := keys.Columns[0]
	if !leading.Type.Storage().IsInteger() || keys.Len == 0 {
		return nil
	}
	leading = leading.Flatten(a)
	if leading.Valid != nil && leading.Valid.Count(keys.Len) < keys.Len {
		return nil
	}
	starts := runStarts(a, keys)
	if stored.Len > 0 && holds(a, stored, stored.Len-1, keys, 0) {
		starts[0] = false
	}
	firsts := columnar.Where(a, starts)
	if len(firsts) > 0 {
		values := leading.Take(a, firsts).Int64s(a)
		if stored.Len > 0 && values[0] <= s.last || !isIncreasing(values) {
			return nil
		}
		s.last = values[len(values)-1]
	}
	numbers := numberRuns(a, starts, stored.Len)
	stored.Append(keys.Select(a, firsts))
	s.rows += keys.Len
	return numbers
}

func isIncreasing(values []int64) bool {
	for i := 1; i < len(values); i++ {
		if values[i] <= values[i-1] {
			return false
		}
	}
	return true
}
