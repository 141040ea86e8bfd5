package window

import (
	"github.com/glintdf/glint/columnar"
)

// sumsDoubles reports whether a call is the commonest of window aggregates, which avg also comes down to.
func (e *evaluator) sumsDoubles(call *Call) bool {
	return call.Name == "sum" && e.Input.Types()[call.Args[0]].Kind == columnar.KindDouble
}

// addends returns rows from to to-1 of a sum's argument, with 0 for those that do not count, and how
// many count before each and before the end.
func (e *evaluator) addends(call *Call, from, to int64) (values []float64, counts []int32) {
	a := e.arena
	args, keep := e.arguments(call, from, to)
	given := columnar.Values[float64](args[0])
	counted := call.Aggregate.Wanted(a, args, keep, len(given))
	if counted == nil {
		return given, a.Sequence(0, len(given)+1)
	}
	values, counts = columnar.Zeros[float64](a, len(given)), columnar.Zeros[int32](a, len(given)+1)
	for _, row := range counted.Indices(a, len(given), true) {
		values[row], counts[row+1] = given[row], 1
	}
	var count int32
	for i, one := range counts {
		count += one
		counts[i] = count
	}
	return values, counts
}

// A runningSum sums doubles over frames that start with their partition. It adds them one by one, since
// a tree would round differently from row to row: a total could then move at a row that adds nothing.
type runningSum struct {
	*evaluator
	call   *Call
	frames func() rowRanges

	// The total is of rows start to position-1.
	start, position int64
	total           float64
	present         bool
}

func (r *runningSum) evaluate() results {
	a, frames := r.arena, r.frames()
	out := columnar.New(a, columnar.Double, r.rows())
	out.Valid = a.AllValid(out.Len)
	sums := columnar.Values[float64](out)

	var values []float64
	var counts []int32
	var first, limit int64 // the rows that values holds
	mark := a.Mark()
	defer a.Release(mark)
	for i, end := range frames.ends {
		if start := frames.starts[i]; start != r.start {
			r.start, r.position, r.total, r.present = start, start, 0, false
		}
		for ; r.position < end; r.position++ {
			if r.position >= limit {
				a.Release(mark)
				first, limit = r.position, min(r.position+scanRows, frames.ends[len(sums)-1])
				values, counts = r.addends(r.call, first, limit)
			}
			at := r.position - first
			r.total, r.present = r.total+values[at], r.present || counts[at+1] > counts[at]
		}
		if sums[i] = r.total; !r.present {
			out.Valid.Clear(i)
		}
	}
	return r.computed(out)
}

// slidingSums sums doubles over frames that together span few rows, with three additions a row. It never
// subtracts, which would lose digits and be undone by infinities. Instead a frame is a suffix of the rows
// before a pivot plus the rows since, and the pivot jumps ahead when the frames have passed it.
func (e *evaluator) slidingSums(call *Call, frames rowRanges) *columnar.Vector {
	a, first := e.arena, frames.starts[0]
	values, counts := e.addends(call, first, frames.ends[len(frames.ends)-1])
	out := columnar.New(a, columnar.Double, len(frames.starts))
	sums, suffixes := columnar.Values[float64](out), columnar.Alloc[float64](a, len(values)+1)
	pivot, position, since := int64(-1), int64(0), 0.0
	for i := range sums {
		start, end := frames.starts[i]-first, frames.ends[i]-first
		if start > pivot {
			pivot, position, since, suffixes[end] = end, end, 0, 0
			for row, suffix := end-1, 0.0; row >= start; row-- {
				suffix += values[row]
				suffixes[row] = suffix
			}
		}
		for ; position < end; position++ {
			since += values[position]
		}
		if sums[i] = suffixes[start] + since; counts[start] == counts[end] {
			out.SetNull(a, i)
		}
	}
	return out
}
