// Package keyfilter sums up the keys of a join's build side, so that the scans of
// its probe side can drop the rows that will find no match.
package keyfilter

import (
	"slices"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/io"
)

// maxListed is the most keys that a source is told one by one.
const maxListed = 32

// A Filter passes every value that is among the keys, and few others. It is safe
// for concurrent use.
type Filter struct {
	set interface {
		Select(a *columnar.Arena, v *columnar.Vector) []int32
	}
	predicates []io.Predicate
}

// New returns the filter of a flat vector of keys. Dense is their set, or nil.
func New(a *columnar.Arena, keys *columnar.Vector, dense *Dense) *Filter {
	f := &Filter{set: dense}
	if dense == nil {
		f.set = newBloom(a, keys)
	}
	switch {
	case keys.Type.IsNested():
	case keys.Len <= maxListed:
		f.predicates = []io.Predicate{{Op: io.In, Values: keys.SortedValues()}}
	case keys.Type.Storage().IsInteger():
		lo, hi := keys.IntegerRange(a)
		f.predicates = []io.Predicate{
			{Op: io.GreaterOrEqual, Values: columnar.IntScalar(keys.Type, lo)},
			{Op: io.LessOrEqual, Values: columnar.IntScalar(keys.Type, hi)},
		}
	}
	return f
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

// A Slot is where a join leaves a filter for scans. The join sets it before it
// runs its probe side, to nil if it has none to offer.
type Slot struct {
	Filter *Filter
	// Wanted is set by the planner if any scan reads the slot.
	Wanted bool
}
