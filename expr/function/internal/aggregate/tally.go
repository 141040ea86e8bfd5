package aggregate

import (
	"math/bits"
	"unsafe"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/expr/kernel"
	"github.com/glintdf/glint/sqlerr"
)

// tallying returns the kernel that counts the distinct values of type t in each
// group, or adds up their weights if there is a second argument. finish is given
// each group's values as an array, and the counts of the arrays' elements.
func tallying(t *columnar.Type, finish func(a *columnar.Arena, lists *columnar.Vector, counts []int64) *columnar.Vector) *kernel.Aggregate {
	state := []*columnar.Type{columnar.Array(t), columnar.Array(columnar.BigInt)}
	return &kernel.Aggregate{State: state, Growing: true, New: func() kernel.Accumulator {
		return &tally{state: state, finish: finish, values: columnar.NewBuilder(t)}
	}}
}

// A tally is one hash table of the pairs of a group and a value.
type tally struct {
	state  []*columnar.Type
	finish func(*columnar.Arena, *columnar.Vector, []int64) *columnar.Vector

	values  *columnar.Builder
	entries []entry // one for each row of values
	slots   []int32 // open addressing; an entry's number plus one
	members bag[int32]
}

type entry struct {
	hash  uint32
	group int32
	count int64
}

func (t *tally) Size() int64 {
	return t.values.Size() + t.members.Size() + int64(cap(t.entries)*int(unsafe.Sizeof(entry{}))+4*cap(t.slots))
}

func (t *tally) count(g int) int { return t.members.count(g) }

func (t *tally) Resize(n int) {
	if t.members.Resize(n); n == 0 {
		t.values.Reset()
		t.entries, t.slots = t.entries[:0], t.slots[:0]
	}
}

// reserve keeps the table at most half full with n more entries.
func (t *tally) reserve(n int) {
	need := 2 * (len(t.entries) + n)
	if need <= len(t.slots) {
		return
	}
	t.slots = kernel.Resized(t.slots[:0], 1<<bits.Len(uint(need)))
	mask := uint32(len(t.slots) - 1)
	for e, entry := range t.entries {
		i := entry.hash
		for t.slots[i&mask] != 0 {
			i++
		}
		t.slots[i&mask] = int32(e + 1)
	}
}

// add counts each row of v, with its weight unless those are nil.
func (t *tally) add(a *columnar.Arena, groups []int32, v *columnar.Vector, weights []int64) {
	t.reserve(len(groups))
	held, mask := t.values.Vector(a), uint32(len(t.slots)-1)
	fresh := columnar.Alloc[int32](a, len(groups))[:0] // rows of v, which will follow held
	equal := func(e, row int) bool {
		if e < held.Len {
			return columnar.Compare(held, e, v, row) == 0
		}
		return columnar.Compare(v, int(fresh[e-held.Len]), v, row) == 0
	}
	for row, wide := range columnar.Hash(a, []*columnar.Vector{v, columnar.Of(a, columnar.Int, groups)}, len(groups)) {
		hash, weight := uint32(wide), int64(1)
		if weights != nil {
			weight = weights[row]
		}
		for i := hash; ; i++ {
			e := int(t.slots[i&mask]) - 1
			if e < 0 {
				t.entries, fresh = append(t.entries, entry{hash, groups[row], weight}), append(fresh, int32(row))
				t.slots[i&mask] = int32(len(t.entries))
				break
			}
			if entry := &t.entries[e]; entry.hash == hash && entry.group == groups[row] && equal(e, row) {
				entry.count += weight
				break
			}
		}
	}
	t.members.add(columnar.Gather(a, groups, fresh), a.Sequence(held.Len, len(t.entries)))
	t.values.AppendRows(v, fresh)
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
	counts := columnar.Alloc[int64](a, len(members))
	for i, e := range members {
		counts[i] = t.entries[e].count
	}
	return []*columnar.Vector{
		columnar.NewList(a, t.state[0], offsets, t.values.Vector(a).Take(a, members)),
		columnar.NewList(a, t.state[1], offsets, columnar.Of(a, columnar.BigInt, counts)),
	}
}

func (t *tally) Result(a *columnar.Arena, from, to int) (*columnar.Vector, error) {
	state := t.State(a, from, to)
	return t.finish(a, state[0], state[1].Children[0].Int64s(a)), nil
}
