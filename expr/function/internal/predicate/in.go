package predicate

import (
	"math"
	"math/bits"
	"slices"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/expr/function"
	"github.com/glintdf/glint/expr/kernel"
	"github.com/glintdf/glint/internal/simd"
)

// bindIn gathers the constant items into one literal array, and compares with the others one by one.
func bindIn(s *function.Site) expr.Expr {
	args := unify(s, s.Args)
	if s.Failed() {
		return args[0]
	}
	x, items := args[0], args[1:]
	if len(items) == 1 {
		return s.Call("=", args...)
	}
	constants := columnar.NewBuilder(columnar.Array(x.Type()))
	var tests []expr.Expr
	for _, item := range items {
		if value := folded(s, item); value != nil {
			constants.Child(0).AppendRow(value, 0)
		} else {
			tests = append(tests, s.Call("=", x, item))
		}
	}
	if len(tests) < len(items) {
		constants.EndRow()
		tests = slices.Insert(tests, 0, expr.Expr(s.Apply(columnar.Boolean, membership, x, &expr.Literal{Value: constants.Finish()})))
	}
	return expr.Disjunction(tests...)
}

// folded returns the value of a constant. It is nil for one that fails, since no row may ever reach it.
func folded(s *function.Site, e expr.Expr) *columnar.Vector {
	if literal, ok := e.(*expr.Literal); ok {
		return literal.Value
	}
	if expr.IsFoldable(e) {
		if value, err := s.Evaluate(e); err == nil {
			return value
		}
	}
	return nil
}

// membership builds its set from the first batch's constant, so that rules may replace the list.
var membership = &kernel.Scalar{Nulls: kernel.MaskNulls, Infallible: true, New: func() kernel.Func {
	var members set
	var hasNull bool
	return func(c *kernel.Call) *columnar.Vector {
		if members == nil {
			elements, from, to := c.Args[1].List(0)
			items := elements.Slice(c.Arena, from, to)
			if valid := items.Validity(c.Arena); valid != nil {
				items, hasNull = items.Take(c.Arena, valid.Indices(c.Arena, items.Len, true)), true
			}
			members = newSet(items.Clone())
		}
		result, out := kernel.Result[bool](c)
		members.contains(c.Arena, out, c.Arg(0))
		if hasNull {
			for row, found := range out {
				if !found {
					c.SetNull(row)
				}
			}
		}
		return result
	}
}}

type set interface {
	contains(a *columnar.Arena, out []bool, v *columnar.Vector)
}

func newSet(items *columnar.Vector) set {
	const widestBitSet, maxScanned = 1 << 19, 8
	switch storage := items.Type.Storage(); {
	case storage.IsInteger():
		values := items.Int64s(nil)
		if lo, hi := simd.MinMax64(values); uint64(hi-lo) < widestBitSet && hi < math.MaxInt64-64 {
			table := bitSet{lo, make(columnar.Bitmap, columnar.BitmapWords(int(hi-lo)+1))}
			for _, x := range values {
				table.members.Set(int(x - lo))
			}
			return table
		}
	case storage == columnar.StoreView && items.Len <= maxScanned:
		if views := columnar.Values[columnar.View](items); len(items.Buffers) == 0 {
			return shortTextSet(views)
		}
	}
	return newHashSet(items)
}

// A bitSet holds integers in a small range.
type bitSet struct {
	least   int64
	members columnar.Bitmap
}

func (s bitSet) contains(a *columnar.Arena, out []bool, v *columnar.Vector) {
	found := columnar.Alloc[uint64](a, columnar.BitmapWords(len(out)))
	simd.Members(found, v.Int64s(a), s.least, s.members)
	clear(out)
	for _, row := range columnar.Bitmap(found).Indices(a, len(out), true) {
		out[row] = true
	}
}

// A shortTextSet holds a few strings that fit their views.
type shortTextSet []columnar.View

func (s shortTextSet) contains(_ *columnar.Arena, out []bool, v *columnar.Vector) {
	for row, view := range columnar.Values[columnar.View](v)[:len(out)] {
		matches := 0
		for _, item := range s {
			matches |= columnar.Bit((item.Head^view.Head)|(item.Tail^view.Tail) == 0)
		}
		out[row] = matches != 0
	}
}

// A hashSet is an open-addressed table, sparse enough that most misses end at the first slot.
type hashSet struct {
	items  *columnar.Vector
	hashes []uint64
	slots  []int32 // an item's row plus one
}

func newHashSet(items *columnar.Vector) hashSet {
	s := hashSet{items, columnar.Hash(nil, []*columnar.Vector{items}, items.Len), make([]int32, 8<<bits.Len(uint(items.Len)))}
	for row, hash := range s.hashes {
		if slot := s.find(items, row, hash); *slot == 0 {
			*slot = int32(row + 1)
		}
	}
	return s
}

// find returns the slot that holds a row of v, or the empty one where it belongs.
func (s *hashSet) find(v *columnar.Vector, row int, hash uint64) *int32 {
	for position := hash; ; position++ {
		slot := &s.slots[position&uint64(len(s.slots)-1)]
		if item := int(*slot) - 1; item < 0 || s.hashes[item] == hash && columnar.Compare(s.items, item, v, row) == 0 {
			return slot
		}
	}
}

func (s hashSet) contains(a *columnar.Arena, out []bool, v *columnar.Vector) {
	for row, hash := range columnar.Hash(a, []*columnar.Vector{v}, v.Len) {
		out[row] = *s.find(v, row, hash) != 0
	}
}
