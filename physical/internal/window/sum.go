package window

import (
	"github.com/glintdf/glint/columnar"
)

// sumsDoubles reports whether a call is the commonest of window aggregates, which avg also comes down to.
func (e *evaluator) sumsDoubles(call *Call) bool {
	return call.Name == "sum" && e.Input.Types()[call.Args[0]].Kind == columnar.KindDouble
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
				var args []*columnar.Vector
				args, counts = r.counted(r.call, first, limit)
				values = columnar.Values[float64](args[0])
			}
			if at := r.position - first; counts[at+1] > counts[at] {
				r.total += values[counts[at]]
				r.present = true
			}
		}
		if sums[i] = r.total; !r.present {
			out.Valid.Clear(i)
		}
	}
	return r.computed(out)
}
