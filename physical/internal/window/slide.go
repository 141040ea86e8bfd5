package window

import "github.com/glintdf/glint/columnar"

// slides reports whether the aggregate has its own way with frames that overlap, and these span few enough rows to read at once.
func (g *aggregator) slides(frames rowRanges) bool {
	last := len(frames.starts) - 1
	if g.call.Aggregate.Slide == nil || last == 0 || g.call.Frame.isWholePartition() {
		return false
	}
	// Wider frames of a small state are better served by the summaries of blocks.
	most := int64(8 * scanRows)
	if g.call.Aggregate.Growing {
		most = g.arena.Budget().WorkingBytes() / (2 * bytesPerHeldValue)
	}
	from, to := frames.starts[0], frames.ends[last]
	return from < to && to-from <= most && g.sorted.reach(g.arena, from, to) == to
}

func (g *aggregator) slide(frames rowRanges) *columnar.Vector {
	a, first := g.arena, frames.starts[0]
	args, countsBefore := g.counted(g.call, first, frames.ends[len(frames.ends)-1])
	starts, ends := columnar.Alloc[int32](a, len(frames.starts)), columnar.Alloc[int32](a, len(frames.ends))
	for i, start := range frames.starts {
		starts[i], ends[i] = countsBefore[start-first], countsBefore[frames.ends[i]-first]
	}
	return g.call.Aggregate.Slide(a, args, starts, ends)
}

// counted returns an aggregate's arguments in those of rows from to to-1 that count, and how many count before
// each of the rows and before the end.
func (e *evaluator) counted(call *Call, from, to int64) (args []*columnar.Vector, countsBefore []int32) {
	a, n := e.arena, int(to-from)
	args, keep := e.arguments(call, from, to)
	wanted := call.Aggregate.Wanted(a, args, keep, n)
	if wanted == nil {
		return args, a.Sequence(0, n+1)
	}
	countsBefore = columnar.Alloc[int32](a, n+1)
	var count int32
	for row := range n {
		countsBefore[row] = count
		count += int32(columnar.Bit(wanted.Get(row)))
	}
	countsBefore[n] = count
	return columnar.TakeAll(a, args, wanted.Indices(a, n, true)), countsBefore
}
