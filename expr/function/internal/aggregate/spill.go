package aggregate

import (
	"slices"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/expr/kernel"
)

// A multiset is an accumulator whose state is arrays of equal length: a group's values
// in no order, and perhaps how often each occurs.
type multiset interface {
	kernel.Accumulator
	// count returns the length of a group's arrays.
	count(g int) int
}

// A groupScan calls use with the elements of a group's state, a batch at a time. It can be run many times.
type groupScan func(use func(elements *columnar.Batch) error) error

// A spilledFinisher returns, as one row, the result of a group that need not fit in memory.
type spilledFinisher func(a *columnar.Arena, store kernel.RunStore, scan groupScan) (*columnar.Vector, error)

// spillable returns the aggregate of a multiset whose largest groups can move to the
// operator's store. Its state has one more column, the run of the values that have moved.
func spillable(inMemory *kernel.Aggregate, finish spilledFinisher) *kernel.Aggregate {
	create := func() multiset { return inMemory.New().(multiset) }
	return &kernel.Aggregate{
		State:   append(slices.Clip(inMemory.State), columnar.BigInt),
		New:     func() kernel.Accumulator { return &spiller{held: create(), create: create, finish: finish} },
		Growing: true,
		Slide:   inMemory.Slide,
	}
}

// laterRunBytes is all that is worth holding once a group has spilled. Each spill leaves twice that in garbage.
const laterRunBytes = 2 << 20

// A spiller has each group's values partly in memory and partly in a run.
type spiller struct {
	held   multiset
	create func() multiset
	finish spilledFinisher

	store kernel.RunStore // nil if the operator has none
	runs  []kernel.Run    // by group
	// lookAt is the size past which to look for large groups.
	lookAt     int64
	hasSpilled bool
}

func (s *spiller) SpillTo(store kernel.RunStore) { s.store = store }

func (s *spiller) Size() int64 { return s.held.Size() + 8*int64(cap(s.runs)) }

func (s *spiller) Resize(n int) {
	s.held.Resize(n)
	s.runs = kernel.Resized(s.runs, n)
	if n == 0 {
		s.lookAt, s.hasSpilled = 0, false
	}
}

func (s *spiller) Update(a *columnar.Arena, groups []int32, args []*columnar.Vector) error {
	if err := s.held.Update(a, groups, args); err != nil {
		return err
	}
	return s.spillIfLarge()
}

func (s *spiller) Merge(a *columnar.Arena, groups []int32, state []*columnar.Vector) error {
	last := len(state) - 1
	for i, run := range state[last].Int64s(a) {
		if run != 0 {
			s.runs[groups[i]] = s.store.Join(s.runs[groups[i]], run)
		}
	}
	if err := s.held.Merge(a, groups, state[:last]); err != nil {
		return err
	}
	return s.spillIfLarge()
}

func (s *spiller) State(a *columnar.Arena, from, to int) []*columnar.Vector {
	return append(s.held.State(a, from, to), columnar.Of(a, columnar.BigInt, s.runs[from:to]))
}

func (s *spiller) spillIfLarge() error {
	if s.store == nil || s.held.Size() <= s.lookAt {
		return nil
	}
	budget := s.store.Budget()
	if s.hasSpilled {
		budget = min(budget, laterRunBytes)
	}
	if s.held.Size() <= budget {
		s.lookAt = budget
		return nil
	}
	large, small := s.divideGroups()
	if len(large) == 0 {
		s.lookAt = s.held.Size() + s.held.Size()/2
		return nil
	}
	return s.spill(large, small)
}

// divideGroups finds the few groups that have most of the values, if there are such. Many
// small groups are better left to the operator, which spills them a partition at a time.
func (s *spiller) divideGroups() (large, small []int32) {
	const mostLargeGroups = 64
	total, inLarge := 0, 0
	for g := range s.runs {
		total += s.held.count(g)
	}
	for g := range s.runs {
		if count := s.held.count(g); count > total/mostLargeGroups {
			large, inLarge = append(large, int32(g)), inLarge+count
		} else if count > 0 {
			small = append(small, int32(g))
		}
	}
	if 2*inLarge < total {
		return nil, nil
	}
	return large, small
}

// spill moves the large groups to the store, and the small ones to a new multiset.
func (s *spiller) spill(large, small []int32) error {
	a := new(columnar.Arena) // a worker's arena would keep this much memory for good
	for _, g := range large {
		run, err := s.store.Put(elementsOf(a, s.held, int(g)))
		if err != nil {
			return err
		}
		s.runs[g] = s.store.Join(s.runs[g], run)
		a.Reset()
	}
	kept := s.create()
	kept.Resize(len(s.runs))
	for i, g := range small {
		if err := kept.Merge(a, small[i:i+1], s.held.State(a, int(g), int(g)+1)); err != nil {
			return err
		}
		a.Reset()
	}
	s.held, s.lookAt, s.hasSpilled = kept, 2*kept.Size(), true
	return nil
}

// elementsOf returns a row for each element of one group's state.
func elementsOf(a *columnar.Arena, m multiset, g int) *columnar.Batch {
	columns := m.State(a, g, g+1)
	for i, lists := range columns {
		columns[i] = lists.Elements(a)
	}
	return &columnar.Batch{Columns: columns, Len: m.count(g)}
}

func (s *spiller) Result(a *columnar.Arena, from, to int) (*columnar.Vector, error) {
	var parts []*columnar.Vector
	for from < to || parts == nil {
		end := to
		if i := slices.IndexFunc(s.runs[from:to], func(run kernel.Run) bool { return run != 0 }); i >= 0 {
			end = from + i
		}
		var part *columnar.Vector
		var err error
		if end == from && from < to {
			part, err = s.spilledResult(from)
		} else {
			part, err = s.held.Result(a, from, end)
		}
		if err != nil {
			return nil, err
		}
		parts, from = append(parts, part), from+part.Len
	}
	return columnar.Concat(a, parts[0].Type, parts), nil
}

func (s *spiller) spilledResult(g int) (*columnar.Vector, error) {
	a := new(columnar.Arena)
	held := elementsOf(a, s.held, g)
	result, err := s.finish(a, s.store, func(use func(*columnar.Batch) error) error {
		useAndRelease := func(elements *columnar.Batch) error {
			defer a.Release(a.Mark())
			return use(elements)
		}
		if err := s.store.Each(s.runs[g], useAndRelease); err != nil || held.Len == 0 {
			return err
		}
		return useAndRelease(held)
	})
	if err != nil {
		return nil, err
	}
	return result.Clone(), nil
}
