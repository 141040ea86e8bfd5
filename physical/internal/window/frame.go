package window

import (
	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/columnar/rowkey"
	"github.com/glintdf/glint/expr"
)

// newFrameFinder returns a function that gives the frame of each row of the current batch.
func (e *evaluator) newFrameFinder(frame Frame) func() rowRanges {
	start, end := e.newBound(frame.Start, frame.Range, 0), e.newBound(frame.End, frame.Range, 1)
	return func() rowRanges {
		starts, ends := start(), columnar.Alloc[int64](e.arena, e.rows())
		for i, position := range end() {
			ends[i] = max(position, starts[i])
		}
		return rowRanges{starts, ends}
	}
}

// newBound returns a function that gives, for each row of the batch, the first row at a bound, or with
// past set to 1 the first row after it.
func (e *evaluator) newBound(bound Bound, isRange bool, past int) func() []int64 {
	switch {
	case bound.Kind == expr.UnboundedPreceding:
		return func() []int64 { return e.partitions().starts }
	case bound.Kind == expr.UnboundedFollowing:
		return func() []int64 { return e.partitions().ends }
	case !isRange:
		// Capping the count keeps the sum below from overflowing.
		offset := max(-e.sorted.len(), min(bound.Rows, e.sorted.len()))
		if bound.Kind == expr.Preceding {
			offset = -offset
		}
		return func() []int64 {
			partitions, out := e.partitions(), columnar.Alloc[int64](e.arena, e.rows())
			for i := range out {
				out[i] = max(partitions.starts[i], min(e.from+int64(i+past)+offset, partitions.ends[i]))
			}
			return out
		}
	case bound.Kind != expr.CurrentRow:
		return (&rangeBound{evaluator: e, column: bound.Column, past: past}).positions
	case past == 0:
		return func() []int64 { return e.peers().starts }
	default:
		return func() []int64 { return e.peers().ends }
	}
}

// A rangeBound follows the rows whose sort key reaches a value that moves with the current row. A null
// key's value is null too, which makes its frame the other nulls.
type rangeBound struct {
	*evaluator
	column, past int
	position     int64
}

func (b *rangeBound) positions() []int64 {
	a, partitions, out := b.arena, b.partitions(), columnar.Alloc[int64](b.arena, b.rows())
	limits := b.keys(b.column, b.from, b.to)
	limitWords := limits.Summaries(a)
	var keys rowkey.Keys
	var words []uint64
	var first, end int64 // of keys
	position, mark := b.position, a.Mark()
	defer a.Release(mark)
	for i, limit := range limitWords {
		for position = max(position, partitions.starts[i]); position < partitions.ends[i]; position++ {
			if position >= end {
				a.Release(mark)
				first, end = position, min(position+scanRows, position+int64(2*len(out)), b.sorted.len())
				keys = b.keys(b.OrderBy[0].Column, first, end)
				words = keys.Summaries(a)
			}
			word := words[position-first]
			if word > limit || word == limit && keys.Compare(int(position-first), limits, i) >= b.past {
				break
			}
		}
		out[i] = position
	}
	b.position = position
	return out
}

func (b *rangeBound) keys(column int, from, to int64) rowkey.Keys {
	values, order := b.sorted.slice(b.arena, column, from, to), b.OrderBy[0]
	order.Column = 0
	return rowkey.Of(b.arena, &columnar.Batch{Columns: []*columnar.Vector{values}, Len: values.Len}, []rowkey.Order{order})
}

func (f Frame) isWholePartition() bool {
	return f.Start.Kind == expr.UnboundedPreceding && f.End.Kind == expr.UnboundedFollowing
}

// isRunning reports whether each frame is the one before and perhaps more rows.
func (f Frame) isRunning() bool {
	return f.Start.Kind == expr.UnboundedPreceding && f.End.Kind != expr.UnboundedFollowing
}
