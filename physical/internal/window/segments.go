package window

import (
	"cmp"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/expr/kernel"
)

// fillSegments aggregates the rows between each two cuts into one group.
func (g *aggregator) fillSegments(segments kernel.Accumulator, cuts []int64) error {
	a, segment := g.arena, int32(0)
	// The frames of whole partitions never overlap, so summaries would be used only once.
	summarize := !g.call.Frame.isWholePartition()
	for row, end, mark := cuts[0], cuts[len(cuts)-1], a.Mark(); row < end; a.Release(mark) {
		for cuts[segment+1] <= row {
			segment++
		}
		if first, limit := row/g.blockRows, cuts[segment+1]/g.blockRows; summarize && row%g.blockRows == 0 && first < limit {
			limit = min(limit, first+scanRows)
			if err := g.mergeBlocks(segments, segment, int(first), int(limit)); err != nil {
				return err
			}
			row = limit * g.blockRows
			continue
		}
		groups := columnar.Alloc[int32](a, int(min(end, (row/g.blockRows+1)*g.blockRows)-row))
		for i := range groups {
			segment += int32(columnar.Bit(cuts[segment+1] == row+int64(i)))
			groups[i] = segment
		}
		if err := g.feed(segments, groups, row); err != nil {
			return err
		}
		row += int64(len(groups))
	}
	return nil
}

// mergeBlocks adds blocks first to limit-1 to a group, summarizing those that are new.
func (g *aggregator) mergeBlocks(into kernel.Accumulator, group int32, first, limit int) error {
	a := g.arena
	if limit > len(g.summarized) {
		g.summarized = kernel.Resized(g.summarized, limit)
		g.summaries.Resize(limit)
	}
	for block, mark := first, a.Mark(); block < limit; block++ {
		if g.summarized[block] {
			continue
		}
		g.summarized[block] = true
		if err := g.feed(g.summaries, columnar.Filled(a, int(g.blockRows), int32(block)), int64(block)*g.blockRows); err != nil {
			return err
		}
		a.Release(mark)
	}
	return into.Merge(a, columnar.Filled(a, limit-first, group), g.summaries.State(a, first, limit))
}

// feed adds the rows from one on to the given groups.
func (g *aggregator) feed(into kernel.Accumulator, groups []int32, from int64) error {
	args, keep := g.arguments(g.call, from, from+int64(len(groups)))
	if err := cmp.Or(g.worker.Err(), g.sheet.err(), g.call.Aggregate.Feed(g.arena, into, groups, args, keep)); err != nil {
		return err
	}
	if needed := g.held + into.Size(); needed > g.reserved.Size() {
		return g.reserved.Resize(needed)
	}
	return nil
}

// arguments returns some rows of an aggregate's arguments, and of its filter or else nil.
func (e *evaluator) arguments(call *Call, from, to int64) (args []*columnar.Vector, keep *columnar.Vector) {
	args = e.arena.Vectors(len(call.Args))
	for i, column := range call.Args {
		args[i] = e.sheet.slice(e.arena, column, from, to)
	}
	for _, column := range call.Filter {
		keep = e.sheet.slice(e.arena, column, from, to)
	}
	return args, keep
}
