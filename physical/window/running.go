package window

import (
	"github.com/glintdf/glint/columnar"
)

// A runningSum is the sum of doubles over frames that start with their partition. It adds
// them one by one, since a tree would round differently from row to row: a running total could then
// move at a row that adds nothing.
type runningSum struct {
	*evaluator
	call   *Call
	frames func() spans

	// The total is of rows start to position-1.
	start, position int64
	total           float64
	count           int64
}

func (r *runningSum) evaluate() (*columnar.Vector, error) {
	a, frames := r.arena, r.frames()
	out := columnar.New(a, columnar.Double, r.rows())
	out.Valid = a.AllValid(out.Len)
	results := columnar.Values[float64](out)

	var values []float64 // from position on
	var counted []bool
	mark := a.Mark()
	defer a.Release(mark)
	for i, end := range frames.ends {
		if start := frames.starts[i]; start != r.start {
			skipped := min(int(start-r.position), len(values))
			values, counted = values[skipped:], counted[skipped:]
			r.start, r.position, r.total, r.count = start, start, 0, 0
		}
		for ; r.position < end; r.position++ {
			if len(values) == 0 {
				a.Release(mark)
				values, counted = r.read(min(r.position+scanRows, frames.ends[len(results)-1]))
			}
			if counted[0] {
				r.total, r.count = r.total+values[0], r.count+1
			}
			values, counted = values[1:], counted[1:]
		}
		if results[i] = r.total; r.count == 0 {
			out.Valid.Clear(i)
		}
	}
	return out, nil
}

// read returns the values from the position to a row, and which of them count.
func (r *runningSum) read(to int64) (values []float64, counted []bool) {
	args, keep := r.arguments(r.call, r.position, to)
	counted = columnar.Filled(r.arena, args[0].Len, keep == nil)
	if keep != nil {
		for _, row := range keep.TrueRows(r.arena) {
			counted[row] = true
		}
	}
	if valid := args[0].Valid; valid != nil {
		for _, row := range valid.Indices(r.arena, len(counted), false) {
			counted[row] = false
		}
	}
	return columnar.Values[float64](args[0]), counted
}
