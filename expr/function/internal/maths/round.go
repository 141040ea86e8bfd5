package maths

import (
	"math"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/columnar/decimal"
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/expr/function"
	"github.com/glintdf/glint/expr/function/internal/cast"
	"github.com/glintdf/glint/expr/function/internal/loop"
	"github.com/glintdf/glint/expr/kernel"
	"github.com/glintdf/glint/internal/coerce"
	"github.com/glintdf/glint/sqlerr"
)

var (
	roundParams = []function.Param{function.Numeric("x"), function.Int("scale").Optional()}
	boundParams = []function.Param{function.Any("x"), function.Any("scale").Optional()}
)

var rounding = []*function.Func{
	{
		Name: "round", Params: roundParams,
		Doc:     "The value of x rounded to scale digits after the point (0 by default); halves go away from zero.",
		Example: function.Example{SQL: "round(2.45, 1)", Want: "2.5"},
		Bind:    func(s *function.Site) expr.Expr { return round(s, s.Args[0], decimal.HalfUp) },
	},
	{
		Name: "bround", Params: roundParams,
		Doc:     "Like round, but halves go to the even digit.",
		Example: function.Example{SQL: "bround(2.45, 1)", Want: "2.4"},
		Bind:    func(s *function.Site) expr.Expr { return round(s, s.Args[0], decimal.HalfEven) },
	},
	{
		Name: "floor", Params: boundParams,
		Doc:     "The value of x rounded down, to a whole number or to scale digits after the point.",
		Example: function.Example{SQL: "floor(-2.45, 1)", Want: "-2.5"},
		Bind:    func(s *function.Site) expr.Expr { return bound(s, decimal.Floor) },
	},
	{
		Name: "ceil", Aliases: []string{"ceiling"}, Params: boundParams,
		Doc:     "The value of x rounded up, to a whole number or to scale digits after the point.",
		Example: function.Example{SQL: "ceil(2.1)", Want: "3"},
		Bind:    func(s *function.Site) expr.Expr { return bound(s, decimal.Ceiling) },
	},
}

// bound binds floor and ceil. With a scale they compute in decimal, whatever the argument's type.
func bound(s *function.Site, mode decimal.Rounding) expr.Expr {
	x, t := s.Args[0], s.Args[0].Type()
	switch {
	case function.Numeric("x").Coerce(t) == nil:
		return s.Mismatch("`x` must be a number, but %s is %s", x, t)
	case len(s.Args) == 2:
		if scale := s.Args[1]; scale.Type().Kind != columnar.KindInt || !expr.IsFoldable(scale) {
			return s.Fail("NON_FOLDABLE_ARGUMENT", "The scale of %s must be a constant int.", s.Invocation)
		}
		return round(s, s.Cast(x, coerce.DecimalFor(t)), mode)
	case t.IsInteger():
		return s.Cast(x, columnar.BigInt)
	case t.Kind == columnar.KindDecimal && t.Scale == 0:
		return x
	case t.Kind == columnar.KindDecimal:
		return round(s, x, mode)
	}
	return s.Apply(columnar.BigInt, kernel.Unary(func(out []int64, values []float64) {
		for i, x := range values[:len(out)] {
			if mode == decimal.Floor {
				x = math.Floor(x)
			} else {
				x = math.Ceil(x)
			}
			out[i], _ = cast.Truncate(x) // saturates
		}
	}), s.Cast(x, columnar.Double))
}

// round rounds x to the scale that is the call's second argument.
func round(s *function.Site, x expr.Expr, mode decimal.Rounding) expr.Expr {
	const beyondAnyDigit = 400
	t, scale, args := x.Type(), 0, []expr.Expr{x}
	if len(s.Args) == 2 {
		value := s.Constant(s.Args[1])
		if args = append(args, &expr.Literal{Value: value}); !value.IsNull(0) {
			scale = int(min(max(value.Int64(0), -beyondAnyDigit), beyondAnyDigit))
		}
	}
	switch t.Kind {
	case columnar.KindFloat:
		return s.Apply(t, roundFloats(t, scale, mode, decimal.Int128.Float32), args...)
	case columnar.KindDouble:
		return s.Apply(t, roundFloats(t, scale, mode, decimal.Int128.Float64), args...)
	default:
	}
	scale = min(scale, t.Scale)
	result, condition := t, sqlerr.ArithmeticOverflow
	if t.Kind == columnar.KindDecimal {
		digits := max(t.Precision-t.Scale+1, 1-scale) + max(scale, 0)
		result, condition = columnar.Decimal(min(digits, decimal.MaxPrecision), max(scale, 0)), "NUMERIC_VALUE_OUT_OF_RANGE"
	}
	k := loop.Exact(func(x decimal.Int128) (decimal.Int128, bool) {
		if x, _ = x.Shift(scale-t.Scale, mode); scale < 0 {
			return x.Shift(-scale, mode)
		}
		return x, true
	}, func(c *kernel.Call, row int) error {
		return sqlerr.New(condition, "Rounding %s overflows %s.", loop.Text(c, 0, row), result)
	})
	if dropped := t.Scale - scale; mode == decimal.HalfUp && scale >= 0 && dropped <= decimal.MaxInt64Precision {
		k.Run = dropDigits(dropped)
	}
	k.Infallible = scale >= 0
	return s.Apply(result, k, args...)
}

// dropDigits rounds half up, into a type that has room for the carry.
func dropDigits(digits int) kernel.Func {
	return func(c *kernel.Call) *columnar.Vector {
		out, x := columnar.Alloc[decimal.Int128](c.Arena, c.Len), loop.Wide(c, 0)
		for from := 0; from < c.Len; from += loop.BlockRows {
			to := min(from+loop.BlockRows, c.Len)
			decimal.DropDigits(out[from:to], x.Block(from, to), digits)
		}
		return loop.WideResult(c, out, nil)
	}
}

func roundFloats[T columnar.Floating](t *columnar.Type, scale int, mode decimal.Rounding, toFloat func(decimal.Int128, int) T) *kernel.Scalar {
	unit := math.Pow10(scale)
	isUsual := decimal.CanUseNearest(scale, mode) && t.Kind == columnar.KindDouble // A float would be rounded twice.
	return kernel.Unary(func(out, values []T) {
		for row, x := range values[:len(out)] {
			if nearest, ok := decimal.Nearest(float64(x), unit); ok && isUsual {
				out[row] = T(nearest / unit)
			} else if rounded, ok := decimal.FromFloat64(float64(x), scale, mode); ok {
				out[row] = toFloat(rounded, scale)
			} else {
				out[row] = x // not finite, or without digits that far out
			}
		}
	})
}
