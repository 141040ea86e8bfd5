package aggregate

import (
	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/expr/function"
	"github.com/glintdf/glint/expr/kernel"
)

var oneInteger = []function.Param{function.Matching("col", "an integer", (*columnar.Type).IsInteger, columnar.Int)}

var bitAnd = &function.Func{
	Name:    "bit_and",
	Params:  oneInteger,
	Doc:     "The bitwise AND of the values that are not null.",
	Example: function.Example{SQL: "bit_and(x) FROM VALUES 3, 6 AS t(x)", Want: "2"},
	Bind:    bindBits(bitFolder{flip: -1}),
}

var bitOr = &function.Func{
	Name:    "bit_or",
	Params:  oneInteger,
	Doc:     "The bitwise OR of the values that are not null.",
	Example: function.Example{SQL: "bit_or(x) FROM VALUES 3, 6 AS t(x)", Want: "7"},
	Bind:    bindBits(bitFolder{}),
}

var bitXor = &function.Func{
	Name:    "bit_xor",
	Params:  oneInteger,
	Doc:     "The bitwise exclusive OR of the values that are not null.",
	Example: function.Example{SQL: "bit_xor(x) FROM VALUES 3, 6 AS t(x)", Want: "5"},
	Bind:    bindBits(bitFolder{exclusive: -1}),
}

func bindBits(empty bitFolder) func(*function.Site) expr.Expr {
	return func(s *function.Site) expr.Expr {
		return s.Cast(s.Aggregate(columnar.BigInt, &kernel.Aggregate{
			State: []*columnar.Type{columnar.BigInt},
			New:   func() kernel.Accumulator { return new(empty) },
		}, "", s.Args...), s.Args[0].Type())
	}
}

// A bitFolder computes OR, or XOR by clearing the bits that both sides have, or
// AND as the complement of the OR of the complements.
type bitFolder struct {
	flip, exclusive int64 // all ones or all zeros
	folded          []int64
	presence
}

func (b *bitFolder) Size() int64 { return 9 * int64(cap(b.folded)) }

func (b *bitFolder) Resize(n int) {
	b.folded = kernel.Resized(b.folded, n)
	b.resize(n)
}

func (b *bitFolder) Update(a *columnar.Arena, groups []int32, args []*columnar.Vector) error {
	b.mark(groups)
	for i, x := range args[0].Int64s(a)[:len(groups)] {
		held := &b.folded[groups[i]]
		*held = (*held | (x ^ b.flip)) &^ (*held & x & b.exclusive)
	}
	return nil
}

func (b *bitFolder) Merge(a *columnar.Arena, groups []int32, state []*columnar.Vector) error {
	return mergeByUpdate(a, b, groups, state[0])
}

func (b *bitFolder) State(a *columnar.Arena, from, to int) []*columnar.Vector {
	values := columnar.Alloc[int64](a, to-from)
	for i, x := range b.folded[from:to] {
		values[i] = x ^ b.flip
	}
	return []*columnar.Vector{b.mask(a, columnar.Of(a, columnar.BigInt, values), from)}
}

func (b *bitFolder) Result(a *columnar.Arena, from, to int) (*columnar.Vector, error) {
	return b.State(a, from, to)[0], nil
}
