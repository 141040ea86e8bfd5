package aggregate

import (
	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/columnar/rowkey"
	"github.com/glintdf/glint/expr/kernel"
)

// choices keep one value of any type for each group.
type choices struct {
	// values starts with a null, which stands for no value. Values that were
	// replaced stay in it until they take up most of it.
	values    *columnar.Builder
	at        []int32 // each group's row of values; during an update, ^row of the batch
	compactAt int64
}

func newChoices(t *columnar.Type) choices {
	c := choices{values: columnar.NewBuilder(t)}
	c.values.AppendNull()
	return c
}

func (c *choices) Size() int64 { return 4*int64(cap(c.at)) + c.values.Size() }

func (c *choices) Resize(n int) {
	c.at = kernel.Resized(c.at, n)
	if n == 0 {
		c.values.Reset()
		c.values.AppendNull()
	}
}

// keep ends an update: it copies the rows of v that the changed groups have chosen.
func (c *choices) keep(a *columnar.Arena, v *columnar.Vector, changed []int32) {
	rows, first := columnar.Alloc[int32](a, len(changed)), c.values.Len()
	for i, g := range changed {
		rows[i] = ^c.at[g]
		c.at[g] = int32(first + i)
	}
	c.values.AppendRows(v, rows)
	if c.values.Len() > len(c.at)*5/4+1 && c.values.Vector(a).Size() > c.compactAt {
		c.compact(a)
	}
}

// compact keeps the builder's memory, since it will fill up again.
func (c *choices) compact(a *columnar.Arena) {
	rows := make([]int32, 1, 1+len(c.at))
	for g, at := range c.at {
		if at != 0 {
			c.at[g] = int32(len(rows))
			rows = append(rows, at)
		}
	}
	chosen := columnar.NewBuilder(c.values.Type())
	chosen.AppendRows(c.values.Vector(a), rows)
	c.values.Reset()
	c.values.AppendVector(chosen.Vector(a))
	c.compactAt = 2*c.values.Vector(a).Size() + 64<<10
}

func (c *choices) State(a *columnar.Arena, from, to int) []*columnar.Vector {
	return []*columnar.Vector{c.values.Vector(a).Take(a, c.at[from:to])}
}

func (c *choices) Result(a *columnar.Arena, from, to int) (*columnar.Vector, error) {
	return c.State(a, from, to)[0], nil
}

// A preference reports whether row i of v should replace row j of held.
type preference func(v *columnar.Vector, i int, held *columnar.Vector, j int) bool

// A rankFunc gives each row of a flat vector a word. The lower word is preferred, and equal words say nothing.
type rankFunc func(a *columnar.Arena, v *columnar.Vector) []uint64

// furthestFirst ranks values by how far they lie in a direction, going by their first bytes.
func furthestFirst(direction int) rankFunc {
	order := []rowkey.Order{{Descending: direction > 0}}
	return func(a *columnar.Arena, v *columnar.Vector) []uint64 {
		if v.Type.IsNested() {
			return columnar.Zeros[uint64](a, v.Len)
		}
		return rowkey.Of(a, &columnar.Batch{Columns: []*columnar.Vector{v}, Len: v.Len}, order).Summaries(a)
	}
}

// A chooser keeps the value of each group that it prefers. Ranks spare most rows the call of the preference.
type chooser struct {
	choices
	rank   rankFunc
	prefer preference
	ranks  []uint64 // of each group's value
}

func (c *chooser) Size() int64 { return c.choices.Size() + 8*int64(cap(c.ranks)) }

func (c *chooser) Resize(n int) {
	c.choices.Resize(n)
	c.ranks = kernel.Resized(c.ranks, n)
}

func (c *chooser) Update(a *columnar.Arena, groups []int32, args []*columnar.Vector) error {
	v, held := args[0].Flatten(a), c.values.Vector(a)
	changed := columnar.Alloc[int32](a, len(groups))[:0]
	ranks := c.rank(a, v)
	if held.Type.Storage() == columnar.StoreView && len(c.at) > fewGroups {
		c.prefetchTies(a, held, groups, ranks)
	}
	for i, rank := range ranks {
		g := groups[i]
		at := c.at[g]
		switch {
		case at == 0 || rank < c.ranks[g]:
		case rank > c.ranks[g], at < 0 && !c.prefer(v, i, v, int(^at)), at > 0 && !c.prefer(v, i, held, int(at)):
			continue
		}
		c.at[g], c.ranks[g] = ^int32(i), rank
		if at >= 0 {
			changed = append(changed, g)
		}
	}
	c.keep(a, v, changed)
	return nil
}

// prefetchTies readies the held strings that rows will be compared with, as all are if they start alike.
func (c *chooser) prefetchTies(a *columnar.Arena, held *columnar.Vector, groups []int32, ranks []uint64) {
	ties := columnar.Alloc[bool](a, len(groups))
	for i, rank := range columnar.Gather(a, c.ranks, groups) {
		ties[i] = rank == ranks[i]
	}
	rows := columnar.Gather(a, c.at, columnar.Gather(a, groups, columnar.Where(a, ties)))
	columnar.PrefetchText(columnar.Gather(a, columnar.Values[columnar.View](held), rows), held.Buffers)
}

func (c *chooser) Merge(a *columnar.Arena, groups []int32, state []*columnar.Vector) error {
	return mergeByUpdate(a, c, groups, state[0])
}
