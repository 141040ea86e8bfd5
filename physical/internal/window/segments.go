package window

import (
	"cmp"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/expr/kernel"
)

// fillSegments aggregates the rows between each two boundaries into one group.
func (g *aggregator) fillSegments(segments kernel.Accumulator, boundaries []int64) error {
	a, segment := g.arena, int32(0)
	g.emptyBytes = segments.Size()
	row, end := boundaries[0], boundaries[len(boundaries)-1]
	if p := g.longestPrefix(boundaries); p != nil {
		if err := segments.Merge(a, columnar.Zeros[int32](a, 1), p.state); err != nil {
			return err
		}
		row = p.end
	}
	// Frames that start with their partition would use each summary only once.
	summarize := g.call.Frame.Start.Kind != expr.UnboundedPreceding
	for mark := a.Mark(); row < end; a.Release(mark) {
		for boundaries[segment+1] <= row {
			segment++
		}
		if first, limit := row/g.blockRows, boundaries[segment+1]/g.blockRows; summarize && row%g.blockRows == 0 && first < limit {
			limit = min(limit, first+scanRows)
			if err := g.mergeBlocks(segments, segment, int(first), int(limit)); err != nil {
				return err
			}
			row = limit * g.blockRows
			continue
		}
		groups := columnar.Alloc[int32](a, int(min(end, (row/g.blockRows+1)*g.blockRows)-row))
		for i := range groups {
			segment += int32(columnar.Bit(boundaries[segment+1] == row+int64(i)))
			groups[i] = segment
		}
		if err := g.feed(segments, groups, row); err != nil {
			return err
		}
		row += int64(len(groups))
	}
	if g.call.Frame.isRunning() && len(boundaries) > 1 {
		g.firstPrefix = newPrefix(a, segments, 0, boundaries[0], boundaries[1])
	}
	return nil
}

// A prefix is the state of rows start to end-1, with which the next step's frames may begin.
type prefix struct {
	start, end int64
	state      []*columnar.Vector
}

func newPrefix(a *columnar.Arena, states kernel.Accumulator, group int, start, end int64) prefix {
	state := &columnar.Batch{Columns: states.State(a, group, group+1), Len: 1}
	return prefix{start, end, state.Clone().Columns}
}

func (p *prefix) size() int64 { return (&columnar.Batch{Columns: p.state}).Size() }

// longestPrefix returns the one that covers most of the first segment, or nil.
func (g *aggregator) longestPrefix(boundaries []int64) (longest *prefix) {
	for _, p := range []*prefix{&g.firstPrefix, &g.lastPrefix} {
		fits := p.state != nil && len(boundaries) > 1 && p.start == boundaries[0] && p.end <= boundaries[1]
		if fits && (longest == nil || p.end > longest.end) {
			longest = p
		}
	}
	return longest
}

// mergeBlocks adds blocks first to limit-1 to a group, summarizing those that are new.
func (g *aggregator) mergeBlocks(into kernel.Accumulator, group int32, first, limit int) error {
	a := g.arena
	if g.summarizing {
		g.summaries, g.summarized = g.call.Aggregate.New(), nil
	}
	if limit > len(g.summarized) {
		g.summarized = kernel.Resized(g.summarized, limit)
		g.summaries.Resize(limit)
	}
	for block, mark := first, a.Mark(); block < limit; block++ {
		if g.summarized[block] {
			continue
		}
		g.summarizing = true
		if err := g.feed(g.summaries, columnar.Filled(a, int(g.blockRows), int32(block)), int64(block)*g.blockRows); err != nil {
			return err
		}
		g.summarized[block], g.summarizing = true, false
		a.Release(mark)
	}
	return into.Merge(a, columnar.Filled(a, limit-first, group), g.summaries.State(a, first, limit))
}

// feed adds the rows from one on to the given groups.
func (g *aggregator) feed(into kernel.Accumulator, groups []int32, from int64) error {
	a := g.arena
	for mark := a.Mark(); len(groups) > 0; a.Release(mark) {
		to := g.sorted.reach(a, from, from+int64(len(groups)))
		args, keep := g.arguments(g.call, from, to)
		if err := cmp.Or(g.worker.Err(), g.sorted.err(), g.call.Aggregate.Feed(a, into, groups[:to-from], args, keep)); err != nil {
			return err
		}
		groups, from = groups[to-from:], to
		if into != g.summaries && a.CanRetry() {
			a.Charge(int(max(0, into.Size()-g.emptyBytes)))
		}
		// The other states are counted after the step. This one may pass the limit before then.
		if needed := into.Size() + g.sorted.size(); needed > g.reserved.Size() {
			if err := g.reserved.Resize(needed); err != nil {
				return err
			}
		}
	}
	return nil
}

// arguments returns some rows of an aggregate's arguments, and of its filter or else nil.
func (e *evaluator) arguments(call *Call, from, to int64) (args []*columnar.Vector, keep *columnar.Vector) {
	args = e.arena.Vectors(len(call.Args))
	for i, column := range call.Args {
		args[i] = e.sorted.slice(e.arena, column, from, to)
	}
	for _, column := range call.Filter {
		keep = e.sorted.slice(e.arena, column, from, to)
	}
	return args, keep
}
