// Package keyfilter sums up the keys of a join's build side, so that the scans of
// its probe side can drop the rows that will find no match.
package keyfilter

import (
	"slices"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/io"
	"github.com/glintdf/glint/physical/exec"
)

// A Filter passes every value that is among the keys, and few others. It is safe
// for concurrent use.
type Filter struct {
	set interface {
		Select(a *columnar.Arena, v *columnar.Vector) []int32
		Size() int64
	}
	predicates []io.Predicate
}

// New returns the filter of a flat vector of keys. Dense is their set, or nil.
func New(e exec.Executor, keys *columnar.Vector, dense *Dense) (f *Filter, err error) {
	f = &Filter{set: dense}
	if dense == nil {
		if f.set, err = newBloom(e, keys); err != nil {
			return nil, err
		}
	}
	switch {
	case keys.Type.IsNested():
	case keys.Len <= io.MostListedValues:
		f.predicates = []io.Predicate{{Op: io.In, Values: keys.SortedValues()}}
	case dense != nil:
		f.predicates = between(keys.Type, dense.lo, dense.hi)
	case keys.Type.Storage().IsInteger():
		lo, hi, err := integerRange(e, keys)
		if err != nil {
			return nil, err
		}
		f.predicates = between(keys.Type, lo, hi)
	}
	return f, nil
}

func between(t *columnar.Type, lo, hi int64) []io.Predicate {
	return []io.Predicate{
		{Op: io.GreaterOrEqual, Values: columnar.IntScalar(t, lo)},
		{Op: io.LessOrEqual, Values: columnar.IntScalar(t, hi)},
	}
}

// SizeBeside returns the bytes that the filter holds, other than in a set that is counted already. A nil
// filter holds none.
func (f *Filter) SizeBeside(counted *Dense) int64 {
	if f == nil || f.set == counted {
		return 0
	}
	return f.set.Size()
}

// Select returns the rows of v that pass.
func (f *Filter) Select(a *columnar.Arena, v *columnar.Vector) []int32 { return f.set.Select(a, v) }

// NewSelector returns Select for one goroutine. It tests each entry of a frozen
// dictionary once, and not each row.
func (f *Filter) NewSelector() func(a *columnar.Arena, v *columnar.Vector) []int32 {
	var uses columnar.DictionaryUse
	var passes []bool // by code
	return func(a *columnar.Arena, v *columnar.Vector) []int32 {
		worthwhile, first := uses.Observe(v, v.Len)
		if !worthwhile {
			return f.Select(a, v)
		}
		if first {
			passes = append(passes[:0], make([]bool, v.Base.Len)...)
			for _, code := range f.Select(a, v.Base) {
				passes[code] = true
			}
		}
		return columnar.Where(a, columnar.Gather(a, passes, v.Codes))
	}
}

// Predicates returns what a source can skip rows by, about one of its columns.
func (f *Filter) Predicates(column int) []io.Predicate {
	predicates := slices.Clone(f.predicates)
	for i := range predicates {
		predicates[i].Column = column
	}
	return predicates
}

// A Slot is how scans find a join's filter, which is nil if the join has none to offer.
type Slot struct {
	exec.Key[*Filter]
	// Wanted is set by the planner if any scan reads the slot.
	Wanted bool
}
