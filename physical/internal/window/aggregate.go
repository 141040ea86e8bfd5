package window

import (
	"cmp"
	"math/bits"
	"slices"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/expr/kernel"
)

// An aggregator computes any aggregate over any frames, with nothing but the accumulator's Update and Merge.
//
// The ends of a batch's frames cut the sorted rows into segments, each of which is aggregated once. A binary
// tree of merged states is built over the segments, and a frame merges the few nodes that cover it:
//
//	level 2   [       0       ]
//	level 1   [   0   |   1   |   2   ]
//	segments  [ 0 | 1 | 2 | 3 | 4 | 5 ]
//	frame         [ 1 |   1   | 4 ]
//
// A long segment is merged from summaries of whole blocks of rows, which are kept from batch to batch.
// Frames that start with their partition keep only the states of their first segment and last frame.
//
// An aggregate may know a shorter way: see kernel.Slide and kernel.Cumulator.
type aggregator struct {
	*evaluator
	call       *Call
	findFrames func() rowRanges
	frames     rowRanges // of the current batch
	levels     []kernel.Accumulator
	result     kernel.Accumulator
	// emptyBytes is what the segments' accumulator held before they were filled.
	emptyBytes int64

	// A step may be repeated, and then has no use for the later prefix.
	firstPrefix, lastPrefix prefix

	blockRows  int64
	summaries  kernel.Accumulator // a group for each block
	summarized []bool
	// summarizing is still set after a step that was abandoned in the middle of a summary.
	summarizing bool

	// The last step's one frame and its result, if all its rows had the same.
	repeated      [2]int64
	repeatedValue *columnar.Vector
}

func (e *evaluator) newAggregate(call *Call) function {
	frames := e.newFrameFinder(call.Frame)
	if call.Frame.isRunning() && e.sumsDoubles(call) {
		return (&runningSum{evaluator: e, call: call, frames: frames}).evaluate
	}
	// Long values go a few rows to a step, and each step reads up to two blocks.
	const leastBlockRows, blockBytes = 64, 16 << 20
	blockRows := max(leastBlockRows, min(int64(e.task.BatchRows), blockBytes/e.sorted.bytesPerRow()))
	g := &aggregator{
		evaluator: e, call: call, findFrames: frames, blockRows: blockRows,
		result: call.Aggregate.New(), summaries: call.Aggregate.New(),
	}
	e.aggregators = append(e.aggregators, g)
	return func() results {
		g.frames = g.findFrames()
		return g.results
	}
}

// newAccumulator lets the state of a whole partition spill. Frames that overlap would write the same values again and again.
func (g *aggregator) newAccumulator() kernel.Accumulator {
	if g.call.Frame.isWholePartition() {
		return g.call.Aggregate.NewSpilling(g.largeGroups)
	}
	return g.call.Aggregate.New()
}

func (g *aggregator) size() int64 {
	bytes := g.result.Size() + g.summaries.Size()
	for _, level := range g.levels {
		bytes += level.Size()
	}
	if g.repeatedValue != nil {
		bytes += g.repeatedValue.Size()
	}
	return bytes + g.firstPrefix.size() + g.lastPrefix.size()
}

// bytesPerHeldValue is what a state that grows takes for each row, with the copies in the tree and the result.
const bytesPerHeldValue = 64

// stepEnd returns the row of the batch, at most to, before which a step from the given row should end.
// States that grow with their frames would otherwise be built again and again for steps that are then abandoned.
func (g *aggregator) stepEnd(from, to int) int {
	if !g.call.Aggregate.Growing || g.slides(g.frames.slice(from, to)) {
		return to
	}
	starts, ends := g.frames.starts, g.frames.ends
	values, most := ends[from]-starts[from], g.arena.Budget().WorkingBytes()/bytesPerHeldValue
	for row := from + 1; row < to; row++ {
		if starts[row] == starts[row-1] && ends[row] == ends[row-1] {
			continue
		}
		values += ends[row] - starts[row]
		if values > most {
			return row
		}
	}
	return to
}

func (g *aggregator) results(from, to int) (*columnar.Vector, error) {
	a := g.arena
	frames, frameOf := distinctFrames(a, g.frames.slice(from, to))
	if len(frames.starts) == 1 {
		if err := g.aggregateRepeated(frames); err != nil {
			return nil, err
		}
		return g.repeatedValue.Repeat(a, 0, to-from), nil
	}
	values, err := g.aggregate(frames)
	if err != nil || len(frames.starts) == to-from {
		return values, err
	}
	return columnar.NewDictionary(a, values.Flatten(a), frameOf), nil
}

// aggregateRepeated makes repeatedValue the result for a single frame.
func (g *aggregator) aggregateRepeated(frame rowRanges) error {
	only := [2]int64{frame.starts[0], frame.ends[0]}
	if g.repeatedValue != nil && g.repeated == only {
		return nil
	}
	g.repeatedValue = nil
	shared := g.sharedResults
	if !g.call.Frame.isWholePartition() {
		shared = nil
	}
	value, err := shared.get(g.task.Context, partitionCall{g.call, only[0], only[1]}, func() (*columnar.Vector, error) { return g.aggregateOne(frame) })
	g.repeated, g.repeatedValue = only, value
	return err
}

// aggregateOne returns a copy of the result for a single frame.
func (g *aggregator) aggregateOne(frame rowRanges) (value *columnar.Vector, err error) {
	defer g.arena.Release(g.arena.Mark())
	// Fewer rows would have the same frame, so this is a step of its own that cannot shrink.
	_, err = new(columnar.Stepper).Step(g.arena, 1, func(int) error {
		values, err := g.aggregate(frame)
		if err == nil {
			value = values.Scalar(0)
		}
		return err
	})
	if g.size() > g.arena.Budget().WorkingBytes() {
		g.levels, g.result = nil, g.call.Aggregate.New()
	}
	return value, err
}

// distinctFrames drops the frames that equal the one before, and tells where each row's frame went.
func distinctFrames(a *columnar.Arena, frames rowRanges) (rowRanges, []int32) {
	n := len(frames.starts)
	starts, ends, frameOf := columnar.Alloc[int64](a, n), columnar.Alloc[int64](a, n), columnar.Alloc[int32](a, n)
	last, lastStart, lastEnd := -1, int64(-1), int64(-1)
	for i, start := range frames.starts {
		end := frames.ends[i]
		last += columnar.Bit((start^lastStart)|(end^lastEnd) != 0)
		starts[last], ends[last], frameOf[i] = start, end, int32(last)
		lastStart, lastEnd = start, end
	}
	return rowRanges{starts[:last+1], ends[:last+1]}, frameOf
}

// splitIntoSegments returns the distinct ends of the frames, in order, and each frame as a range of the segments between them.
func splitIntoSegments(a *columnar.Arena, frames rowRanges) (boundaries []int64, firsts, limits []int32) {
	n := len(frames.starts)
	boundaries, firsts, limits = columnar.Alloc[int64](a, 2*n), columnar.Alloc[int32](a, n), columnar.Alloc[int32](a, n)
	boundaries[0] = frames.starts[0]
	last, started := 0, 0
	for i, end := range frames.ends {
		for ; started < n && frames.starts[started] <= end; started++ {
			last += columnar.Bit(frames.starts[started] != boundaries[last])
			boundaries[last], firsts[started] = frames.starts[started], int32(last)
		}
		last += columnar.Bit(end != boundaries[last])
		boundaries[last], limits[i] = end, int32(last)
	}
	return boundaries[:last+1], firsts, limits
}

func (g *aggregator) aggregate(frames rowRanges) (*columnar.Vector, error) {
	a := g.arena
	if g.slides(frames) {
		return g.slide(frames), nil
	}
	boundaries, firsts, limits := splitIntoSegments(a, frames)
	segments := g.level(0, len(boundaries)-1)
	if err := g.fillSegments(segments, boundaries); err != nil {
		return nil, err
	}
	if g.cumulate(segments, firsts, limits) {
		last := len(firsts) - 1
		if g.call.Frame.isRunning() && last > 0 {
			g.lastPrefix = newPrefix(a, segments, last, frames.starts[last], frames.ends[last])
		}
		return segments.Result(a, 0, len(firsts))
	}
	height := treeHeight(firsts, limits)
	nodes, levelStarts, err := g.buildTree(len(boundaries)-1, height)
	if err != nil {
		return nil, err
	}

	g.result.Resize(0)
	g.result.Resize(len(firsts))
	// Nodes are merged from left to right, which is the order that aggregates such as first need.
	const pending = 4096
	groups, picked, count := columnar.Alloc[int32](a, pending), columnar.Alloc[int32](a, pending), 0
	for frame, segment := range firsts {
		for limit := limits[frame]; segment < limit; count++ {
			if count == pending {
				err, count = cmp.Or(err, g.merge(g.result, groups, nodes, picked)), 0
			}
			level := min(bits.TrailingZeros32(uint32(segment)|1<<height), bits.Len32(uint32(limit-segment))-1) & 31
			groups[count], picked[count] = int32(frame), levelStarts[level]+segment>>level
			segment += 1 << level
		}
	}
	if err = cmp.Or(err, g.merge(g.result, groups[:count], nodes, picked[:count])); err != nil {
		return nil, err
	}
	return g.result.Result(a, 0, len(firsts))
}

// cumulate tries to make the state of segment i that of frame i, which takes no tree. A whole partition is just its
// segment, and a running frame is the frame before and its segment.
func (g *aggregator) cumulate(segments kernel.Accumulator, firsts, limits []int32) bool {
	continues := columnar.Alloc[bool](g.arena, len(firsts))
	for i, first := range firsts {
		continues[i] = first != int32(i)
		if limits[i] != int32(i+1) || continues[i] && (i == 0 || first != firsts[i-1]) {
			return false
		}
	}
	if !slices.Contains(continues, true) {
		return true
	}
	cumulator, ok := segments.(kernel.Cumulator)
	if ok {
		cumulator.Cumulate(continues)
	}
	return ok
}

// treeHeight returns the levels above the segments that are worth building.
func treeHeight(firsts, limits []int32) int {
	total, widest := 0, int32(0)
	for i, first := range firsts {
		total, widest = total+int(limits[i]-first), max(widest, limits[i]-first)
	}
	// Narrow frames are best merged from left to right, which also takes floating-point numbers in the order that Spark does.
	const mergesPerFrame, fewMerges = 8, 2048
	if total <= max(fewMerges, mergesPerFrame*len(firsts)) {
		return 0
	}
	return bits.Len32(uint32(widest)) - 1
}

// level returns the accumulator of a level of the tree, with n empty groups.
func (g *aggregator) level(level, n int) kernel.Accumulator {
	if level == len(g.levels) {
		g.levels = append(g.levels, g.newAccumulator())
	}
	g.levels[level].Resize(0)
	g.levels[level].Resize(n)
	return g.levels[level]
}

// buildTree returns the states of all nodes, level after level, and where each level starts.
func (g *aggregator) buildTree(segments, height int) (nodes []*columnar.Vector, levelStarts *[32]int32, err error) {
	a, levelStarts := g.arena, new([32]int32)
	states := [][]*columnar.Vector{g.levels[0].State(a, 0, segments)}
	if height == 0 {
		return states[0], levelStarts, nil
	}
	parents := columnar.Alloc[int32](a, segments)
	for i := range parents {
		parents[i] = int32(i / 2)
	}
	for level := 1; level <= height; level++ {
		below := segments >> (level - 1)
		levelStarts[level] = levelStarts[level-1] + int32(below)
		above := g.level(level, (below+1)/2)
		if err := above.Merge(a, parents[:below], states[level-1]); err != nil {
			return nil, nil, err
		}
		states = append(states, above.State(a, 0, below/2))
	}
	nodes, parts := a.Vectors(len(states[0])), a.Vectors(len(states))
	for column, t := range g.call.Aggregate.State {
		for level, state := range states {
			parts[level] = state[column]
		}
		nodes[column] = columnar.Concat(a, t, parts)
	}
	return nodes, levelStarts, nil
}

// merge adds row rows[i] of states to group groups[i].
func (g *aggregator) merge(into kernel.Accumulator, groups []int32, states []*columnar.Vector, rows []int32) error {
	if len(rows) == 0 {
		return nil
	}
	a := g.arena
	mark, before := a.Mark(), into.Size()
	err := into.Merge(a, groups, columnar.TakeAll(a, states, rows))
	a.Release(mark)
	a.Charge(int(max(0, into.Size()-before)))
	return cmp.Or(g.worker.Err(), err)
}
