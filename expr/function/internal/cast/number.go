package cast

import (
	"math"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/columnar/decimal"
	"github.com/glintdf/glint/expr/function/internal/loop"
	"github.com/glintdf/glint/expr/kernel"
	"github.com/glintdf/glint/internal/coerce"
	"github.com/glintdf/glint/internal/simd"
)

// number converts among booleans and numbers.
func (v conversion) number() *kernel.Scalar {
	switch from, to := v.from, v.to; {
	case !to.IsNumeric() && to.Kind != columnar.KindBoolean:
		return nil
	case from.Kind == columnar.KindBoolean:
		return v.fromBoolean()
	case from.Kind == columnar.KindFloat:
		return fromFloat[float32](v)
	case from.Kind == columnar.KindDouble:
		return fromFloat[float64](v)
	case !from.IsNumeric():
		return nil
	case to.Kind == columnar.KindBoolean:
		return fromExact(func(x decimal.Int128) bool { return !x.IsZero() })
	case to.Kind == columnar.KindFloat:
		if from.IsInteger() {
			return fromInteger[float32](from)
		}
		return fromExact(func(x decimal.Int128) float32 { return x.Float32(from.Scale) })
	case to.Kind == columnar.KindDouble:
		if from.IsInteger() {
			return fromInteger[float64](from)
		}
		return decimalToDouble(from.Scale)
	case to.IsInteger() && from.IsInteger():
		return v.betweenIntegers()
	case to.IsInteger():
		return v.rescale(coerce.AsDecimal(from), decimal.TowardZero)
	}
	return v.rescale(coerce.AsDecimal(v.from), decimal.HalfUp)
}

// fromBoolean reads the bytes of booleans as tinyints.
func (v conversion) fromBoolean() *kernel.Scalar {
	k := conversion{from: columnar.TinyInt, to: v.to}.kernel()
	run := k.Run
	k.Run = func(c *kernel.Call) *columnar.Vector {
		c.Args[0] = c.Args[0].As(c.Arena, columnar.TinyInt)
		return run(c)
	}
	return k
}

func convert[From, To columnar.Number](out []To, values []From) {
	for row, x := range values[:len(out)] {
		out[row] = To(x)
	}
}

func fromInteger[To columnar.Number](from *columnar.Type) *kernel.Scalar {
	switch from.Storage() {
	case columnar.StoreInt8:
		return kernel.Unary(convert[int8, To])
	case columnar.StoreInt16:
		return kernel.Unary(convert[int16, To])
	case columnar.StoreInt32:
		return kernel.Unary(convert[int32, To])
	default:
		return kernel.Unary(convert[int64, To])
	}
}

func (v conversion) betweenIntegers() *kernel.Scalar {
	switch {
	case v.to.Width() < v.from.Width():
		overflow := v.overflow()
		return &kernel.Scalar{Nulls: kernel.MaskNulls, Run: func(c *kernel.Call) *columnar.Vector {
			return loop.IntegerResult(c, c.Args[0].Int64s(c.Arena), overflow)
		}}
	case v.to.Kind == columnar.KindSmallInt:
		return fromInteger[int16](v.from)
	case v.to.Kind == columnar.KindInt:
		return fromInteger[int32](v.from)
	}
	return fromInteger[int64](v.from)
}

func fromExact[Out columnar.Fixed](f func(decimal.Int128) Out) *kernel.Scalar {
	k := infallible(func(c *kernel.Call) *columnar.Vector {
		result, out := kernel.Result[Out](c)
		x := loop.Wide(c, 0)
		for row := range out {
			out[row] = f(x.At(row))
		}
		return result
	})
	k.Narrow = true
	return k
}

// decimalToDouble divides where both numbers are exact as doubles, which rounds correctly.
func decimalToDouble(scale int) *kernel.Scalar {
	const exactInteger, exactScale = 1 << 53, 22
	k := fromExact(func(x decimal.Int128) float64 { return x.Float64(scale) })
	general, divisor := k.Run, math.Pow10(scale)
	k.Run = func(c *kernel.Call) *columnar.Vector {
		if c.Args[0].Type.Storage() == columnar.StoreInt128 || scale > exactScale {
			return general(c)
		}
		values := c.Args[0].Int64s(c.Arena)
		if lo, hi := simd.MinMax64(values); lo < -exactInteger || hi > exactInteger {
			return general(c)
		}
		result, out := kernel.Result[float64](c)
		for row, x := range values[:len(out)] {
			out[row] = float64(x) / divisor
		}
		return result
	}
	return k
}

// rescale converts integers that stand for values of the decimal type from.
func (v conversion) rescale(from *columnar.Type, rounding decimal.Rounding) *kernel.Scalar {
	shift, overflow := v.to.Scale-from.Scale, v.overflow()
	k := loop.Exact(func(x decimal.Int128) (decimal.Int128, bool) { return x.Shift(shift, rounding) }, overflow)
	spare := v.to.Precision - from.Precision - shift
	widens := v.to.Kind == columnar.KindDecimal && (spare > 0 || spare == 0 && shift >= 0)
	k.Infallible = widens
	if shift < -decimal.MaxInt64Precision || shift > decimal.MaxInt64Precision {
		return k
	}
	general, factor := k.Run, decimal.Pow10(max(shift, -shift)).Int64()
	k.Run = func(c *kernel.Call) *columnar.Vector {
		if c.Args[0].Type.Storage() == columnar.StoreInt128 {
			return general(c)
		}
		values := c.Args[0].Int64s(c.Arena)
		if shift != 0 {
			var ok bool
			if values, ok = shift64(c.Arena, values, shift > 0, factor, rounding); !ok {
				return general(c)
			}
		}
		if widens {
			return loop.NarrowResult(c, values)
		}
		return loop.IntegerResult(c, values, overflow)
	}
	return k
}

// shift64 multiplies or divides by factor, and reports whether 64 bits were enough.
func shift64(a *columnar.Arena, values []int64, up bool, factor int64, rounding decimal.Rounding) ([]int64, bool) {
	out := columnar.Alloc[int64](a, len(values))[:len(values)]
	if !up {
		for row, x := range values {
			out[row] = rounding.Div64(x, factor)
		}
		return out, true
	}
	for row, x := range values {
		out[row] = x * factor
	}
	lo, hi := simd.MinMax64(values)
	return out, lo >= math.MinInt64/factor && hi <= math.MaxInt64/factor
}

func fromFloat[T columnar.Floating](v conversion) *kernel.Scalar {
	overflow := v.overflow()
	switch v.to.Kind {
	case columnar.KindBoolean:
		return loop.Map(func(x T) bool { return x != 0 })
	case columnar.KindFloat:
		return kernel.Unary(convert[T, float32])
	case columnar.KindDouble:
		return kernel.Unary(convert[T, float64])
	case columnar.KindDecimal:
		return &kernel.Scalar{Nulls: kernel.MaskNulls, Run: func(c *kernel.Call) *columnar.Vector {
			out := columnar.Alloc[decimal.Int128](c.Arena, c.Len)
			for row, x := range kernel.Values[T](c, 0) {
				var ok bool
				if out[row], ok = decimal.FromFloat64(float64(x), v.to.Scale, decimal.HalfUp); ok {
					continue
				}
				if math.IsNaN(float64(x)) || math.IsInf(float64(x), 0) {
					c.SetNull(row)
				} else {
					loop.Fail(c, row, overflow)
				}
			}
			return loop.WideResult(c, out, overflow)
		}}
	default:
		return loop.Shrunk(loop.Checked(func(x T) (int64, bool) { return Truncate(float64(x)) }, overflow), overflow)
	}
}

// Truncate drops the fraction as Java does, saturating and taking NaN to 0, and reports whether x was in range.
func Truncate(x float64) (int64, bool) {
	const limit = 1 << 63
	switch {
	case -limit <= x && x < limit:
		return int64(x), true
	case x > 0:
		return math.MaxInt64, x == limit // the double nearest to the largest bigint
	case x < 0:
		return math.MinInt64, false
	}
	return 0, false
}
