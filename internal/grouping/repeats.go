package grouping

import (
	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/internal/simd"
)

// A repeatSkipper looks up only the first of neighbouring rows with one key. Logs and sorted tables
// have many such runs, and so has a column in which one value is the rule.
type repeatSkipper struct {
	rest int // batches to pass on whole, since the last had few repeats
}

// find returns what lookUp would for all the keys.
func (s *repeatSkipper) find(a *columnar.Arena, keys *columnar.Batch, lookUp func(*columnar.Batch) []int32) []int32 {
	const restBatches = 16
	if s.rest > 0 || keys.Len < 2 {
		s.rest = max(0, s.rest-1)
		return lookUp(keys)
	}
	starts := runStarts(a, keys)
	firsts := columnar.Where(a, starts)
	if 2*len(firsts) > keys.Len {
		s.rest = restBatches
		return lookUp(keys)
	}
	byRun := lookUp(keys.Select(a, firsts).Dense(a))
	return columnar.Gather(a, byRun, numberRuns(a, starts, 0))
}

// runStarts flags the first row, and each that may have another key than the one before.
func runStarts(a *columnar.Arena, keys *columnar.Batch) []bool {
	starts := columnar.Zeros[bool](a, keys.Len)
	starts[0] = true
	for _, v := range keys.Columns {
		markChanges(a, starts, v)
	}
	return starts
}

// numberRuns gives each row the number of its run. The first run that starts gets next.
func numberRuns(a *columnar.Arena, starts []bool, next int) []int32 {
	numbers := columnar.Alloc[int32](a, len(starts))[:len(starts)]
	run := next - 1
	for row, isStart := range starts {
		run += columnar.Bit(isStart)
		numbers[row] = int32(run)
	}
	return numbers
}

// markChanges sets the flag of each row whose value may differ from the one before. It compares only bits.
func markChanges(a *columnar.Arena, changes []bool, v *columnar.Vector) {
	same := columnar.Alloc[bool](a, v.Len-1)
	switch {
	case v.Form == columnar.Constant:
		return
	case v.Form == columnar.Dictionary:
		equalNeighbours(same, v.Codes)
	case v.Type.IsNested():
		clear(same)
	case v.Type.Width() == 1:
		equalNeighbours(same, columnar.Values[int8](v))
	case v.Type.Width() == 2:
		equalNeighbours(same, columnar.Values[int16](v))
	case v.Type.Width() == 4:
		equalNeighbours(same, columnar.Values[int32](v))
	case v.Type.Width() == 8:
		equalNeighbours(same, columnar.Values[int64](v))
	default:
		views := columnar.Values[columnar.View](v)
		for i, view := range views[1:] {
			same[i] = (view.Head^views[i].Head)|(view.Tail^views[i].Tail) == 0
		}
	}
	simd.Not(same, same)
	simd.Or(changes[1:], changes[1:], same)
	if v.Valid != nil {
		for _, row := range v.Valid.Indices(a, v.Len, false) {
			changes[row], changes[min(int(row)+1, v.Len-1)] = true, true
		}
	}
}

func equalNeighbours[T simd.Integer](same []bool, values []T) {
	simd.Equal(same, values[1:], values[:len(same)])
}
