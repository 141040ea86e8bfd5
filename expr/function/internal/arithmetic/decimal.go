package arithmetic

import (
	"math"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/columnar/decimal"
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/expr/function"
	"github.com/glintdf/glint/expr/function/internal/loop"
	"github.com/glintdf/glint/expr/kernel"
	"github.com/glintdf/glint/internal/simd"
)

// minKeptScale is how many fractional digits a result keeps when it must give some up to fit 38.
const minKeptScale = 6

// resultType returns the type with the given digits before and after the point, and whether all of them fit.
func resultType(whole, scale int) (t *columnar.Type, complete bool) {
	if whole+scale <= decimal.MaxPrecision {
		return columnar.Decimal(whole+scale, scale), true
	}
	return columnar.Decimal(decimal.MaxPrecision, max(decimal.MaxPrecision-whole, min(scale, minKeptScale))), false
}

func wholeDigits(t *columnar.Type) int { return t.Precision - t.Scale }

// narrowFirst computes each batch in 64 bits, and again with the wide kernel if that overflows.
func narrowFirst(block func(out, x, y []int64) (overflow bool), wide *kernel.Scalar) *kernel.Scalar {
	k := *wide
	k.Run = func(c *kernel.Call) *columnar.Vector {
		x, xFits := loop.Narrow(c, 0)
		y, yFits := loop.Narrow(c, 1)
		if !xFits || !yFits {
			return wide.Run(c)
		}
		out := columnar.Alloc[int64](c.Arena, c.Len)
		for from := 0; from < c.Len; from += loop.BlockRows {
			if to := min(from+loop.BlockRows, c.Len); block(out[from:to], x.Block(from, to), y.Block(from, to)) {
				return wide.Run(c)
			}
		}
		return loop.NarrowResult(c, out)
	}
	return &k
}

func decimalSum(s *function.Site, x, y expr.Expr, minus bool) expr.Expr {
	a, b := x.Type(), y.Type()
	whole, scale := max(wholeDigits(a), wholeDigits(b)), max(a.Scale, b.Scale)
	t, complete := resultType(whole+1, scale)
	explain, block, exact := overflow(t, "+"), simd.Add[int64], decimal.Int128.AddChecked
	if minus {
		explain, block = overflow(t, "-"), simd.Subtract[int64]
		exact = func(x, y decimal.Int128) (decimal.Int128, bool) { return x.AddChecked(y.Neg()) }
	}
	if t.Scale < scale || whole+scale > decimal.MaxPrecision {
		return s.Apply(t, loop.Exact2(func(x, y decimal.Int128) (decimal.Int128, bool) {
			if minus {
				y = y.Neg()
			}
			return decimal.Sum(x, a.Scale, y, b.Scale, t.Scale)
		}, explain), x, y)
	}
	k := narrowFirst(block, loop.Exact2(exact, explain))
	k.Infallible = complete
	return s.Apply(t, k, s.Cast(x, columnar.Decimal(wholeDigits(a)+scale, scale)), s.Cast(y, columnar.Decimal(wholeDigits(b)+scale, scale)))
}

func decimalProduct(s *function.Site, x, y expr.Expr) expr.Expr {
	a, b := x.Type(), y.Type()
	t, complete := resultType(wholeDigits(a)+wholeDigits(b)+1, a.Scale+b.Scale)
	shift := t.Scale - a.Scale - b.Scale
	k := loop.Exact2(func(x, y decimal.Int128) (decimal.Int128, bool) { return decimal.Product(x, y, shift) }, overflow(t, "*"))
	if shift == 0 {
		k = narrowFirst(multiplyIntegers[int64], k)
	}
	k.Infallible = complete
	return s.Apply(t, k, x, y)
}

func decimalQuotient(s *function.Site, x, y expr.Expr) expr.Expr {
	a, b := x.Type(), y.Type()
	t, _ := resultType(wholeDigits(a)+b.Scale, max(minKeptScale, a.Scale+b.Precision+1))
	explain := unlessZero(divisionByZero, overflow(t, "/"))
	return s.Apply(t, nearestQuotient(t.Scale-a.Scale+b.Scale, explain), x, y)
}

// nearestQuotient is quotient rounded half up, with a loop of its own for arguments of 64 bits.
func nearestQuotient(shift int, explain loop.Explainer) *kernel.Scalar {
	general := quotient(shift, decimal.HalfUp, explain)
	return &kernel.Scalar{Nulls: kernel.MaskNulls, Narrow: true, Run: func(c *kernel.Call) *columnar.Vector {
		x, xIsNarrow := loop.Narrow(c, 0)
		y, yIsNarrow := loop.Narrow(c, 1)
		if !xIsNarrow || !yIsNarrow {
			return general.Run(c)
		}
		out := columnar.Zeros[decimal.Int128](c.Arena, c.Len)
		for from := 0; from < c.Len; from += loop.BlockRows {
			to := min(from+loop.BlockRows, c.Len)
			if least, greatest := simd.MinMax64(x.Block(from, to)); !decimal.FitsQuotients(least, greatest, shift) {
				return general.Run(c)
			}
			byZero := decimal.Quotients(out[from:to], x.Block(from, to), y.Block(from, to), shift)
			for row := from; byZero && row < to; row++ {
				if y.At(row) == 0 {
					loop.Fail(c, row, explain)
				}
			}
		}
		return loop.WideResult(c, out, explain)
	}}
}

// quotient computes x*10^shift/y. The shift must not be negative.
func quotient(shift int, rounding decimal.Rounding, explain loop.Explainer) *kernel.Scalar {
	return loop.Exact2(func(x, y decimal.Int128) (decimal.Int128, bool) {
		if y.IsZero() {
			return y, false
		}
		return decimal.Quotient(x, y, shift, rounding)
	}, explain)
}

// wholeQuotient computes x*10^shift/y, rounded toward zero.
func wholeQuotient(shift int, explain loop.Explainer) *kernel.Scalar {
	if shift >= 0 {
		return quotient(shift, decimal.TowardZero, explain)
	}
	return loop.Exact2(func(x, y decimal.Int128) (decimal.Int128, bool) {
		if y.IsZero() {
			return y, false
		}
		x, _ = x.Shift(shift, decimal.TowardZero)
		return decimal.Quotient(x, y, 0, decimal.TowardZero)
	}, explain)
}

func decimalRemainder(s *function.Site, x, y expr.Expr, positive bool) expr.Expr {
	a, b := x.Type(), y.Type()
	t, _ := resultType(min(wholeDigits(a), wholeDigits(b)), max(a.Scale, b.Scale))
	return s.Apply(t, loop.Exact2(func(x, y decimal.Int128) (decimal.Int128, bool) {
		if y.IsZero() {
			return y, false
		}
		rest := decimal.Remainder(x, a.Scale, y, b.Scale)
		if positive && rest.Sign() < 0 && y.Sign() > 0 {
			return decimal.Sum(rest, t.Scale, y, b.Scale, t.Scale)
		}
		return rest, true
	}, unlessZero(remainderByZero, overflow(t, "pmod"))), x, y)
}

func decimalSign(absolute bool) *kernel.Scalar {
	k := loop.Exact(func(x decimal.Int128) (decimal.Int128, bool) {
		if absolute {
			return x.Abs(), true
		}
		return x.Neg(), true
	}, nil)
	wide := k.Run
	k.Run = func(c *kernel.Call) *columnar.Vector {
		if c.Args[0].Type.Storage() != columnar.StoreInt64 {
			return wide(c)
		}
		values := kernel.Values[int64](c, 0)
		if least, _ := simd.MinMax64(values); least == math.MinInt64 {
			return wide(c)
		}
		out, always := columnar.Alloc[int64](c.Arena, c.Len), -int64(columnar.Bit(!absolute))
		for row, x := range values[:len(out)] {
			flip := x>>63 | always
			out[row] = x ^ flip - flip
		}
		return loop.NarrowResult(c, out)
	}
	k.Infallible = true
	return k
}
