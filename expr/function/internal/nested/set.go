package nested

import (
	"math/bits"
	"slices"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/expr/function"
	"github.com/glintdf/glint/expr/kernel"
)

// An elementSet holds distinct elements of one vector, for one row at a time.
// Null is a value like any other.
type elementSet struct {
	values *columnar.Vector
	hashes []uint64
	slots  []int32 // open addressing; an element's number plus one
}

func newElementSet(a *columnar.Arena, values *columnar.Vector) *elementSet {
	return &elementSet{values: values, hashes: columnar.Hash(a, []*columnar.Vector{values}, values.Len)}
}

// reset empties the set, and makes room for n elements.
func (s *elementSet) reset(n int32) {
	size := 4 << bits.Len32(uint32(n))
	s.slots = slices.Grow(s.slots[:0], size)[:size]
	clear(s.slots)
}

// slot returns the slot of the member that equals e, or the empty one for e.
func (s *elementSet) slot(e int32) *int32 {
	mask := uint64(len(s.slots) - 1)
	for i := s.hashes[e]; ; i++ {
		slot := &s.slots[i&mask]
		if member := *slot - 1; member == none || s.hashes[member] == s.hashes[e] && columnar.Compare(s.values, int(member), s.values, int(e)) == 0 {
			return slot
		}
	}
}

// find returns the member that equals e, or none.
func (s *elementSet) find(e int32) int32 { return *s.slot(e) - 1 }

// add reports whether e is new.
func (s *elementSet) add(e int32) bool {
	slot := s.slot(e)
	if *slot != 0 {
		return false
	}
	*slot = e + 1
	return true
}

// appendNew adds a row's elements, and appends those that were new.
func (s *elementSet) appendNew(picks []int32, l lists, row int) []int32 {
	for e, to := l.bounds(row); e < to; e++ {
		if s.add(e) {
			picks = append(picks, e)
		}
	}
	return picks
}

// fill leaves the set with a row's elements, and room for more.
func (s *elementSet) fill(l lists, row int, more int32) {
	s.reset(l.size(row) + more)
	for e, to := l.bounds(row); e < to; e++ {
		s.add(e)
	}
}

var twoArrays = []function.Param{function.Array("a"), function.Array("b")}

// bindSets binds a function of arrays with one type of element. Its result has
// the given type, or for nil the arrays'.
func bindSets(result *columnar.Type, run kernel.Func) func(*function.Site) expr.Expr {
	return func(s *function.Site) expr.Expr {
		t := columnar.Array(orderable(s, commonElement(s, s.Args[0].Type().Elem, s.Args[len(s.Args)-1].Type().Elem)))
		for i, arg := range s.Args {
			s.Args[i] = s.Cast(arg, t)
		}
		if result != nil {
			t = result
		}
		return s.Apply(t, total(run), s.Args...)
	}
}

var arrayDistinct = &function.Func{
	Name:    "array_distinct",
	Params:  oneArray,
	Doc:     "The array with only the first of equal elements.",
	Example: function.Example{SQL: "array_distinct(array(2, 1, 2))", Want: "[2,1]"},
	Bind:    bindSets(nil, union),
}

var arrayUnion = &function.Func{
	Name:    "array_union",
	Params:  twoArrays,
	Doc:     "The distinct elements that are in either array.",
	Example: function.Example{SQL: "array_union(array(1, 2), array(2, 3))", Want: "[1,2,3]"},
	Bind:    bindSets(nil, union),
}

func union(c *kernel.Call) *columnar.Vector {
	all := listArgs(c)
	seen := newElementSet(c.Arena, all[0].elements)
	return picked(c, seen.values, func(picks []int32, row int) []int32 {
		var n int32
		for _, l := range all {
			n += l.size(row)
		}
		seen.reset(n)
		for _, l := range all {
			picks = seen.appendNew(picks, l, row)
		}
		return picks
	})
}

var arrayExcept = &function.Func{
	Name:    "array_except",
	Params:  twoArrays,
	Doc:     "The distinct elements of a that are not in b.",
	Example: function.Example{SQL: "array_except(array(1, 2, 1), array(2, 3))", Want: "[1]"},
	Bind: bindSets(nil, func(c *kernel.Call) *columnar.Vector {
		both := listArgs(c)
		seen := newElementSet(c.Arena, both[0].elements)
		return picked(c, seen.values, func(picks []int32, row int) []int32 {
			seen.fill(both[1], row, both[0].size(row))
			return seen.appendNew(picks, both[0], row)
		})
	}),
}

var arrayIntersect = &function.Func{
	Name:    "array_intersect",
	Params:  twoArrays,
	Doc:     "The distinct elements of a that are also in b.",
	Example: function.Example{SQL: "array_intersect(array(1, 2), array(2, 3))", Want: "[2]"},
	Bind: bindSets(nil, func(c *kernel.Call) *columnar.Vector {
		both := listArgs(c)
		others := newElementSet(c.Arena, both[0].elements)
		taken := columnar.Zeros[bool](c.Arena, others.values.Len)
		return picked(c, others.values, func(picks []int32, row int) []int32 {
			others.fill(both[1], row, 0)
			for e, to := both[0].bounds(row); e < to; e++ {
				if twin := others.find(e); twin != none && !taken[twin] {
					picks, taken[twin] = append(picks, e), true
				}
			}
			return picks
		})
	}),
}

var arraysOverlap = &function.Func{
	Name:    "arrays_overlap",
	Params:  twoArrays,
	Doc:     "Whether the arrays share an element that is not null; null if they do not, neither is empty, and one holds a null.",
	Example: function.Example{SQL: "arrays_overlap(array(1, 2), array(2, 3))", Want: "true"},
	Bind: bindSets(columnar.Boolean, func(c *kernel.Call) *columnar.Vector {
		both, shared := listArgs(c), columnar.Zeros[bool](c.Arena, c.Len)
		others := newElementSet(c.Arena, both[0].elements)
		for row := range shared {
			from, to := both[0].bounds(row)
			otherFrom, otherTo := both[1].bounds(row)
			others.fill(both[1], row, 0)
			for e := from; e < to && !shared[row]; e++ {
				shared[row] = others.find(e) != none && !others.values.IsNull(int(e))
			}
			if !shared[row] && from < to && otherFrom < otherTo && (hasNull(others.values, from, to) || hasNull(others.values, otherFrom, otherTo)) {
				c.SetNull(row)
			}
		}
		return columnar.Of(c.Arena, c.Type, shared)
	}),
}
