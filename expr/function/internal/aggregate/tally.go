package aggregate

import (
	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/expr/kernel"
	"github.com/glintdf/glint/internal/grouping"
	"github.com/glintdf/glint/sqlerr"
)

// tallying returns the kernel that counts the distinct values of type t in each
// group, or adds up their weights if there is a second argument. finish is given
// each group's values as an array, and the counts of the arrays' elements.
func tallying(t *columnar.Type, finish func(a *columnar.Arena, lists *columnar.Vector, counts []int64) *columnar.Vector) *kernel.Aggregate {
	state := []*columnar.Type{columnar.Array(t), columnar.Array(columnar.BigInt)}
	return &kernel.Aggregate{State: state, Growing: true, New: func() kernel.Accumulator {
		return &tally{state: state, finish: finish, pairs: newPairs(t)}
	}}
}

// A tally counts the pairs of a group and a value.
type tally struct {
	state  []*columnar.Type
	finish func(*columnar.Arena, *columnar.Vector, []int64) *columnar.Vector

	pairs   *grouping.Table
	counts  []int64    // by pair
	members bag[int32] // each group's pairs
}

func newPairs(value *columnar.Type) *grouping.Table {
	return grouping.NewTable([]*columnar.Type{value, columnar.Int})
}

func (t *tally) Size() int64 { return t.pairs.Size() + t.members.Size() + 8*int64(cap(t.counts)) }

func (t *tally) count(g int) int { return t.members.count(g) }

// values returns the value of each pair.
func (t *tally) values(a *columnar.Arena) *columnar.Vector {
	return t.pairs.Keys(a, 0, t.pairs.Len()).Columns[0]
}

func (t *tally) Resize(n int) {
	t.members.Resize(n)
	if n == 0 {
		t.pairs.Reset()
		t.counts = t.counts[:0]
	}
}

// add counts each row of v, with its weight unless those are nil.
func (t *tally) add(a *columnar.Arena, groups []int32, v *columnar.Vector, weights []int64) {
	if len(groups) == 0 {
		return
	}
	known := t.pairs.Len()
	numbers := t.pairs.Find(a, &columnar.Batch{Columns: []*columnar.Vector{v, columnar.Of(a, columnar.Int, groups)}, Len: len(groups)})
	t.counts = kernel.Resized(t.counts, t.pairs.Len())
	for row, pair := range numbers {
		weight := int64(1)
		if weights != nil {
			weight = weights[row]
		}
		t.counts[pair] += weight
	}
	owners := t.pairs.Keys(a, known, t.pairs.Len()).Columns[1].Flatten(a)
	t.members.add(columnar.Values[int32](owners), a.Sequence(known, t.pairs.Len()))
}

func (t *tally) Update(a *columnar.Arena, groups []int32, args []*columnar.Vector) error {
	var weights []int64
	if len(args) > 1 {
		weights = args[1].Int64s(a)
	}
	for _, weight := range weights {
		if weight < 0 {
			return sqlerr.New("NEGATIVE_VALUES_IN_FREQUENCY_EXPRESSION", "A frequency cannot be negative, but one is %d.", weight)
		}
	}
	t.add(a, groups, args[0], weights)
	return nil
}

func (t *tally) Merge(a *columnar.Arena, groups []int32, state []*columnar.Vector) error {
	lists := state[0].Flatten(a)
	values := lists.Elements(a)
	owners := columnar.Alloc[int32](a, values.Len)[:0]
	for i, g := range groups {
		for range lists.Offsets[i+1] - lists.Offsets[i] {
			owners = append(owners, g)
		}
	}
	t.add(a, owners, values, state[1].Flatten(a).Elements(a).Int64s(a))
	return nil
}

func (t *tally) State(a *columnar.Arena, from, to int) []*columnar.Vector {
	offsets, members := t.members.lists(a, from, to)
	counts := columnar.Gather(a, t.counts, members)
	return []*columnar.Vector{
		columnar.NewList(a, t.state[0], offsets, t.values(a).Take(a, members).Flatten(a)),
		columnar.NewList(a, t.state[1], offsets, columnar.Of(a, columnar.BigInt, counts)),
	}
}

func (t *tally) Result(a *columnar.Arena, from, to int) (*columnar.Vector, error) {
	state := t.State(a, from, to)
	return t.finish(a, state[0], state[1].Children[0].Int64s(a)), nil
}
