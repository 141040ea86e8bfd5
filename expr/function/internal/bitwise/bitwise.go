// Package bitwise declares the operators and functions on the bits of integers.
package bitwise

import (
	"math/bits"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/expr/function"
	"github.com/glintdf/glint/expr/function/internal/loop"
	"github.com/glintdf/glint/expr/kernel"
	"github.com/glintdf/glint/sqlerr"
)

func integer(name string) function.Param {
	return function.Only(name, "an integer", (*columnar.Type).IsInteger, columnar.Int)
}

// Family holds the bitwise operators and functions.
var Family = function.Family{Name: "bitwise", Funcs: []*function.Func{
	combines("&", "The bits set in both x and y.", "2", func(x, y int64) int64 { return x & y }),
	combines("|", "The bits set in x or y.", "7", func(x, y int64) int64 { return x | y }),
	combines("^", "The bits set in exactly one of x and y.", "5", func(x, y int64) int64 { return x ^ y }),
	{
		Name: "~", Params: []function.Param{integer("x")},
		Doc:     "The value of x with every bit flipped.",
		Example: function.Example{SQL: "~5", Want: "-6"},
		Bind:    func(s *function.Site) expr.Expr { return s.Call("^", s.Args[0], expr.IntLiteral(s.Args[0].Type(), -1)) },
	},
	shifts("shiftleft", "<<", "The bits of x moved left.", "-32",
		func(x, n int32) int32 { return x << (n & 31) }, func(x int64, n int32) int64 { return x << (n & 63) }),
	shifts("shiftright", ">>", "The bits of x moved right, keeping its sign.", "-2",
		func(x, n int32) int32 { return x >> (n & 31) }, func(x int64, n int32) int64 { return x >> (n & 63) }),
	shifts("shiftrightunsigned", ">>>", "The bits of x moved right, with zeros coming in.", "1073741822",
		func(x, n int32) int32 { return int32(uint32(x) >> (n & 31)) }, func(x int64, n int32) int64 { return int64(uint64(x) >> (n & 63)) }),
	{
		Name: "bit_count",
		Params: []function.Param{function.Only("x", "an integer or a boolean", func(t *columnar.Type) bool {
			return t.IsInteger() || t.Kind == columnar.KindBoolean
		}, columnar.Int)},
		Doc:     "How many bits are set in x, taken as a bigint.",
		Example: function.Example{SQL: "bit_count(13)", Want: "3"},
		Bind: func(s *function.Site) expr.Expr {
			count := loop.Map(func(x int64) int32 { return int32(bits.OnesCount64(uint64(x))) })
			return s.Apply(columnar.Int, count, s.Cast(s.Args[0], columnar.BigInt))
		},
	},
	{
		Name: "bit_get", Aliases: []string{"getbit"}, Params: []function.Param{integer("x"), function.Int("position")}, Bind: bindBitGet,
		Doc:     "The bit of x at a position, counting from 0 at the lowest.",
		Example: function.Example{SQL: "bit_get(13, 1)", Want: "0"},
	},
}}

// combines declares an operator that treats every bit alike, so that it can work on 64 of them whatever the type.
func combines(operator, doc, sixAndThree string, combine func(x, y int64) int64) *function.Func {
	k := &kernel.Scalar{Nulls: kernel.MaskNulls, Infallible: true, Run: func(c *kernel.Call) *columnar.Vector {
		out := columnar.Alloc[int64](c.Arena, c.Len)
		x, _ := loop.Narrow(c, 0)
		y, _ := loop.Narrow(c, 1)
		for row := range out {
			out[row] = combine(x.At(row), y.At(row))
		}
		return loop.IntegerResult(c, out, nil)
	}}
	operand := func(name string) function.Param {
		return function.Only(name, "an integer", func(t *columnar.Type) bool {
			return t.IsInteger() || t.Kind == columnar.KindString
		}, columnar.Int)
	}
	return &function.Func{
		Name: operator, Params: []function.Param{operand("x"), operand("y")}, Doc: doc,
		Example: function.Example{SQL: "6 " + operator + " 3", Want: sixAndThree},
		Bind: func(s *function.Site) expr.Expr {
			args := s.Unify(s.Args...)
			if !args[0].Type().IsInteger() {
				return s.Mismatch("an operand must be an integer")
			}
			return s.Apply(args[0].Type(), k, args...)
		},
	}
}

func shifts(name, operator, doc, want string, onInt func(x, n int32) int32, onBigInt func(x int64, n int32) int64) *function.Func {
	return &function.Func{
		Name: name, Aliases: []string{operator}, Doc: doc,
		Params:  []function.Param{function.Typed("x", columnar.Int, columnar.BigInt), function.Int("positions")},
		Example: function.Example{SQL: name + "(-8, 2)", Want: want},
		Bind: func(s *function.Site) expr.Expr {
			if s.Args[0].Type().Kind == columnar.KindInt {
				return s.Apply(columnar.Int, loop.Map2(onInt), s.Args...)
			}
			return s.Apply(columnar.BigInt, loop.Map2(onBigInt), s.Args...)
		},
	}
}

func bindBitGet(s *function.Site) expr.Expr {
	width := uint32(8 * s.Args[0].Type().Width())
	bit := func(x int64, position int32) (int8, bool) {
		return int8(x >> uint32(position) & 1), uint32(position) < width
	}
	k := loop.Checked2(bit, func(c *kernel.Call, row int) error {
		return sqlerr.New(sqlerr.InvalidParameter, "The position of a bit must be from 0 to %d, not %s.", width-1, loop.Text(c, 1, row))
	})
	call := s.Apply(columnar.TinyInt, k, s.Cast(s.Args[0], columnar.BigInt), s.Args[1])
	call.Variant = s.Args[0].Type().String()
	return call
}
