package predicate

import (
	"math"
	"math/bits"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/columnar/decimal"
	"github.com/glintdf/glint/expr/function/internal/loop"
	"github.com/glintdf/glint/expr/kernel"
	"github.com/glintdf/glint/internal/simd"
)

// A comparison is x < y or x = y, perhaps with its operands swapped and its result negated.
type comparison struct{ equality, swapped, negated bool }

func (how comparison) run(c *kernel.Call) *columnar.Vector {
	result := columnar.New(c.Arena, columnar.Boolean, c.Len)
	out := columnar.Values[bool](result)
	x, y := 0, 1
	if how.swapped {
		x, y = y, x
	}
	if how.withConstant(c, out, x, y) {
		return result
	}
	switch max(c.Args[x].Type.Storage(), c.Args[y].Type.Storage()) {
	case columnar.StoreBool, columnar.StoreInt8:
		blocks(out, loop.Arg[int8](c, x), loop.Arg[int8](c, y), how.equality, compareIntegers)
	case columnar.StoreInt16:
		blocks(out, loop.Arg[int16](c, x), loop.Arg[int16](c, y), how.equality, compareIntegers)
	case columnar.StoreInt32:
		blocks(out, loop.Arg[int32](c, x), loop.Arg[int32](c, y), how.equality, compareIntegers)
	case columnar.StoreInt64:
		blocks(out, loop.Arg[int64](c, x), loop.Arg[int64](c, y), how.equality, compareIntegers)
	case columnar.StoreInt128:
		blocks(out, loop.Wide(c, x), loop.Wide(c, y), how.equality, compareWide)
	case columnar.StoreFloat32:
		blocks(out, loop.Arg[float32](c, x), loop.Arg[float32](c, y), how.equality, compareFloats)
	case columnar.StoreFloat64:
		blocks(out, loop.Arg[float64](c, x), loop.Arg[float64](c, y), how.equality, compareFloats)
	case columnar.StoreView:
		texts := textPair{buffersOf(c.Args[x]), buffersOf(c.Args[y])}
		blocks(out, loop.Arg[columnar.View](c, x), loop.Arg[columnar.View](c, y), how.equality, texts.compare)
	default:
		for row := range out {
			out[row] = columnar.Compare(c.Args[x], row, c.Args[y], row) == columnar.Bit(how.equality)-1
		}
	}
	if how.negated {
		simd.Not(out, out)
	}
	return result
}

// withConstant compares a column of 32 or 64 bits with a constant as a test for a range, and reports whether it could.
func (how comparison) withConstant(c *kernel.Call, out []bool, x, y int) bool {
	column, constant := c.Args[x], c.Args[y]
	if c.IsConstant(x) {
		column, constant = constant, column
	}
	storage := column.Type.Storage()
	if constant.Form != columnar.Constant || column.Form != columnar.Flat || storage != columnar.StoreInt32 && storage != columnar.StoreInt64 {
		return false
	}
	least, greatest := int64(math.MinInt64), int64(math.MaxInt64)
	if storage == columnar.StoreInt32 {
		least, greatest = math.MinInt32, math.MaxInt32
	}
	wide := loop.Int128At(constant, 0)
	lo, hi := wide.Int64(), wide.Int64()
	if !wide.IsInt64() || lo == least || hi == greatest {
		return false
	}
	switch onLeft := !c.IsConstant(x); {
	case how.equality:
	case onLeft && how.negated:
		hi = greatest
	case onLeft:
		lo, hi = least, hi-1
	case how.negated:
		lo = least
	default:
		lo, hi = lo+1, greatest
	}
	if storage == columnar.StoreInt32 {
		simd.Between32(out, columnar.Values[int32](column), int32(lo), int32(hi))
	} else {
		simd.Between64(out, columnar.Values[int64](column), lo, hi)
	}
	return true
}

func blocks[T columnar.Fixed](out []bool, x, y loop.Operand[T], equality bool, compare func(out []bool, x, y []T, equality bool)) {
	for from := 0; from < len(out); from += loop.BlockRows {
		to := min(from+loop.BlockRows, len(out))
		compare(out[from:to], x.Block(from, to), y.Block(from, to), equality)
	}
}

func compareIntegers[T columnar.Integer](out []bool, x, y []T, equality bool) {
	if equality {
		simd.Equal(out, x, y)
	} else {
		simd.Less(out, x, y)
	}
}

func compareWide(out []bool, x, y []decimal.Int128, equality bool) {
	x, y = x[:len(out)], y[:len(out)]
	for i := range out {
		if equality {
			out[i] = x[i] == y[i]
		} else {
			out[i] = x[i].Less(y[i])
		}
	}
}

// compareFloats branches only on NaN, which is rare and so well predicted.
func compareFloats[T columnar.Floating](out []bool, x, y []T, equality bool) {
	if !equality {
		simd.LessFloats(out, x, y)
		return
	}
	x, y = x[:len(out)], y[:len(out)]
	for i, b := range y {
		out[i] = x[i] == b
		if math.IsNaN(float64(b)) {
			out[i] = math.IsNaN(float64(x[i]))
		}
	}
}

// A textPair holds the buffers behind the views of both operands.
type textPair struct{ x, y [][]byte }

func buffersOf(v *columnar.Vector) [][]byte {
	if v.Base != nil {
		return v.Base.Buffers
	}
	return v.Buffers
}

func (p textPair) compare(out []bool, x, y []columnar.View, equality bool) {
	x, y = x[:len(out)], y[:len(out)]
	if equality {
		for i := range out {
			a, b := &x[i], &y[i]
			out[i] = (a.Head^b.Head)|(a.Tail^b.Tail) == 0
			if b.Len() > columnar.MaxInline {
				out[i] = a.Head == b.Head && a.Text(p.x) == b.Text(p.y)
			}
		}
		return
	}
	for i := range out {
		a, b := bits.ReverseBytes32(uint32(x[i].Head>>32)), bits.ReverseBytes32(uint32(y[i].Head>>32))
		if out[i] = a < b; a == b {
			out[i] = x[i].Text(p.x) < y[i].Text(p.y)
		}
	}
}
