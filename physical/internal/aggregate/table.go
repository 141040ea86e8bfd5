package aggregate

import (
	"slices"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/expr/kernel"
	"github.com/glintdf/glint/internal/grouping"
)

// A layout is what one aggregation computes. Every batch that it reads or writes
// starts with the keys.
type layout struct {
	keys    []*columnar.Type
	kernels []*kernel.Aggregate
	feeds   []feed
	// largeGroups takes the values of groups that are too large for a table.
	largeGroups kernel.RunStore
}

// A feed is one stream of input rows, which updates some of the aggregates.
type feed struct {
	types []*columnar.Type
	calls []feedCall
}

type feedCall struct {
	aggregate int
	args      []int
	filter    int
}

// stateTypes returns the columns of a batch of partial results.
func (l *layout) stateTypes() []*columnar.Type {
	types := append([]*columnar.Type(nil), l.keys...)
	for _, k := range l.kernels {
		types = append(types, k.State...)
	}
	return types
}

func (l *layout) grows() bool {
	for _, k := range l.kernels {
		if k.Growing {
			return true
		}
	}
	return false
}

// collects reports whether some state is a list of its group's values, which a table makes little smaller.
func (l *layout) collects() bool {
	return slices.ContainsFunc(l.kernels, func(k *kernel.Aggregate) bool { return k.Growing && k.State[0].Elem != nil })
}

// keysOf returns the keys of a batch without a selection, in a list of their own.
func (l *layout) keysOf(a *columnar.Arena, batch *columnar.Batch) *columnar.Batch {
	keys := a.Batch(len(l.keys), batch.Len)
	copy(keys.Columns, batch.Columns)
	return keys
}

// A table holds groups and their accumulators.
type table struct {
	*layout
	groups       *grouping.Table
	accumulators []kernel.Accumulator
	// sorted promises that rows arrive in order of key.
	sorted bool
}

func (l *layout) newTable() *table {
	t := &table{layout: l, groups: grouping.NewTable(l.keys)}
	for _, k := range l.kernels {
		t.accumulators = append(t.accumulators, k.NewSpilling(l.largeGroups))
	}
	return t
}

func (t *table) len() int { return t.groups.Len() }

func (t *table) size() int64 {
	size := t.groups.Size()
	for _, acc := range t.accumulators {
		size += acc.Size()
	}
	return size
}

func (t *table) reset() {
	t.groups.Reset()
	for _, acc := range t.accumulators {
		acc.Resize(0)
	}
}

// locate returns the group of each row of a batch without a selection.
func (t *table) locate(a *columnar.Arena, batch *columnar.Batch) (numbers []int32) {
	if keys := t.keysOf(a, batch); t.sorted {
		numbers = t.groups.FindSorted(a, keys)
	} else {
		numbers = t.groups.Find(a, keys)
	}
	for _, acc := range t.accumulators {
		acc.Resize(t.len())
	}
	return numbers
}

// partialResults, in place of a feed's number, stands for rows of stateTypes.
const partialResults = -1

// add takes in a batch without a selection, and returns each row's group.
func (t *table) add(a *columnar.Arena, feed int, batch *columnar.Batch) ([]int32, error) {
	numbers := t.locate(a, batch)
	if feed == partialResults {
		return numbers, t.merge(a, numbers, batch.Columns[len(t.keys):])
	}
	for _, call := range t.feeds[feed].calls {
		var keep *columnar.Vector
		if call.filter != NoFilter {
			keep = batch.Columns[call.filter]
		}
		mark := a.Mark()
		err := t.kernels[call.aggregate].Feed(a, t.accumulators[call.aggregate], numbers, batch.Pick(a, call.args).Columns, keep)
		if err != nil {
			return nil, err
		}
		a.Release(mark)
	}
	return numbers, nil
}

func (t *table) merge(a *columnar.Arena, numbers []int32, states []*columnar.Vector) error {
	for i, acc := range t.accumulators {
		n := len(t.kernels[i].State)
		if err := acc.Merge(a, numbers, states[:n]); err != nil {
			return err
		}
		states = states[n:]
	}
	return nil
}

// states returns the keys and partial results of groups from to to-1.
func (t *table) states(a *columnar.Arena, from, to int) *columnar.Batch {
	batch := t.groups.Keys(a, from, to)
	for _, acc := range t.accumulators {
		batch.Columns = append(batch.Columns, acc.State(a, from, to)...)
	}
	return batch
}

// A groupRange is a table's groups from to to-1.
type groupRange struct {
	table    *table
	from, to int
}

func (t *table) all() groupRange { return groupRange{t, 0, t.len()} }

func (r groupRange) len() int { return r.to - r.from }

// take removes the first n groups, and returns them.
func (r *groupRange) take(n int) groupRange {
	r.from += n
	return groupRange{r.table, r.from - n, r.from}
}

// eachStates calls use with the partial results, in batches of bounded size.
func (r groupRange) eachStates(a *columnar.Arena, use func(*columnar.Batch) error) error {
	const mostRows, mostBytes = 4096, 1 << 20
	t := r.table
	step := int(max(1, min(mostRows, mostBytes*int64(t.len())/max(1, t.size()))))
	for from := r.from; from < r.to; from += step {
		mark := a.Mark()
		if err := use(t.states(a, from, min(from+step, r.to))); err != nil {
			return err
		}
		a.Release(mark)
	}
	return nil
}

// results returns the keys and final results of groups from to to-1.
func (t *table) results(a *columnar.Arena, from, to int) (*columnar.Batch, error) {
	batch := t.groups.Keys(a, from, to)
	for i, key := range batch.Columns {
		switch key.Type.Storage() {
		case columnar.StoreFloat32:
			batch.Columns[i] = canonical[float32](a, key)
		case columnar.StoreFloat64:
			batch.Columns[i] = canonical[float64](a, key)
		default:
		}
	}
	for _, acc := range t.accumulators {
		result, err := acc.Result(a, from, to)
		if err != nil {
			return nil, err
		}
		batch.Columns = append(batch.Columns, result)
	}
	return batch, nil
}

// canonical makes the key of a group of zeros 0.0, whichever came first.
func canonical[T columnar.Floating](a *columnar.Arena, key *columnar.Vector) *columnar.Vector {
	key = key.Flatten(a)
	values := columnar.Alloc[T](a, key.Len)
	for i, x := range columnar.Values[T](key) {
		values[i] = columnar.Canonical(x)
	}
	return columnar.Of(a, key.Type, values).Masked(a, key.Valid)
}
