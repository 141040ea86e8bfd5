package shuffle

import (
	"slices"
	"sort"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/columnar/rowkey"
)

// runs cuts a partition of a sorted shuffle into its sorted runs.
func (s Section) runs() []Section {
	return s.cut(func(last Section, next *piece) bool { return last.pieces[0].run != next.run })
}

// A merger merges sorted runs a block at a time rather than a row at a time. No row after the least of
// the current blocks' last keys is needed yet, and all rows up to it are at hand, so each step takes
// those from every run and radix-sorts them.
type merger struct {
	shuffle *Shuffle
	runs    []Section // until the first step
	cursors []*cursor
	interim *task // holds longer runs, if there were too many to merge at once
}

// A cursor is a position in a run.
type cursor struct {
	*stream
	chunk    *columnar.Batch
	keys     rowkey.Keys
	position int
}

func (m *merger) nextChunk(a *columnar.Arena) (*columnar.Batch, error) {
	if m.runs != nil {
		if err := m.start(a); err != nil {
			return nil, err
		}
	}
	if err := m.refill(); err != nil || len(m.cursors) == 0 {
		return nil, err
	}
	options := m.shuffle.options
	least := slices.MinFunc(m.cursors, func(x, y *cursor) int { return x.keys.Compare(x.chunk.Len-1, y.keys, y.chunk.Len-1) })
	var parts []*columnar.Batch
	for _, c := range m.cursors {
		from := c.position
		c.position += sort.Search(c.chunk.Len-from, func(i int) bool { return c.keys.Compare(from+i, least.keys, least.chunk.Len-1) > 0 })
		if c.position > from {
			parts = append(parts, c.chunk.Slice(a, from, c.position))
		}
	}
	if len(parts) == 1 {
		return parts[0], nil
	}
	batch := concatBatches(a, options.Types, parts)
	keys := rowkey.Of(a, batch, options.Order)
	if options.Combine == nil {
		return batch.Select(a, keys.Sort(a)), nil
	}
	// A key occurs once in each run, so none of these occurs again.
	rows, ties := keys.SortWithTies(a)
	return options.Combine(a, batch.Select(a, rows), rowkey.Groups(a, ties, len(options.Order)))
}

func concatBatches(a *columnar.Arena, types []*columnar.Type, parts []*columnar.Batch) *columnar.Batch {
	batch, vectors := a.Batch(len(types), 0), a.Vectors(len(parts))
	for column, t := range types {
		for i, part := range parts {
			vectors[i] = part.Columns[column]
		}
		batch.Columns[column] = columnar.Concat(a, t, vectors)
	}
	batch.Len = batch.Columns[0].Len
	return batch
}

// start opens the runs, after merging groups of them into longer ones until a block of each fits in memory.
func (m *merger) start(a *columnar.Arena) error {
	s, runs := m.shuffle, m.runs
	m.runs = nil
	// A run needs its block, two windows, and as much again when it is sorted.
	fanIn := max(4, int(s.account.Scope().WorkerBudget()/int64(8*s.blockBytes)))
	for len(runs) > fanIn {
		group := min(fanIn, len(runs)-fanIn+1)
		longer, err := m.rewrite(a, runs[:group])
		if err != nil {
			return err
		}
		runs = append(runs[group:], longer)
	}
	for _, run := range runs {
		m.cursors = append(m.cursors, &cursor{stream: run.stream(min(s.fetchBytes(), int64(s.blockBytes)))})
	}
	return nil
}

func (m *merger) rewrite(a *columnar.Arena, runs []Section) (Section, error) {
	if m.interim == nil {
		m.interim = m.shuffle.newTask()
	}
	inner, first := &merger{shuffle: m.shuffle, runs: slices.Clip(runs)}, len(m.interim.pieces)
	defer inner.close()
	for mark := a.Mark(); ; a.Release(mark) {
		chunk, err := inner.nextChunk(a)
		if chunk == nil || err != nil {
			longer := Section{shuffle: m.shuffle}
			longer.add(m.interim.pieces[first:]...)
			return longer, err
		}
		m.interim.packBatch(a, chunk, 0, 0)
		if err := m.interim.settle(); err != nil {
			return Section{}, err
		}
	}
}

// refill gives each cursor that has used up its block the next one, and drops those at their end.
func (m *merger) refill() error {
	for _, c := range m.cursors {
		if c.chunk != nil && c.position < c.chunk.Len {
			continue
		}
		// A cursor allocates little more than headers, which do not deserve an arena's chunks.
		var err error
		if c.chunk, err = c.nextChunk(nil); err != nil {
			return err
		}
		c.position = 0
		if c.chunk == nil {
			c.close()
		} else {
			c.keys = rowkey.Of(nil, c.chunk, m.shuffle.options.Order)
		}
	}
	m.cursors = slices.DeleteFunc(m.cursors, func(c *cursor) bool { return c.chunk == nil })
	return nil
}

func (m *merger) close() {
	for _, c := range m.cursors {
		c.close()
	}
	if m.interim != nil {
		m.shuffle.closeTask(m.interim)
	}
}
