package loop

import (
	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/columnar/decimal"
	"github.com/glintdf/glint/expr/kernel"
	"github.com/glintdf/glint/internal/simd"
)

var narrowTypes = func() (types [columnar.MaxPrecision + 1]*columnar.Type) {
	for scale := range types {
		types[scale] = columnar.Decimal(columnar.MaxNarrowPrecision, scale)
	}
	return types
}()

// NarrowResult returns int64s as the call's result, which is stored in 64 bits or is a wide decimal.
func NarrowResult(c *kernel.Call, values []int64) *columnar.Vector {
	if c.Type.Storage() == columnar.StoreInt128 {
		return columnar.Of(c.Arena, narrowTypes[c.Type.Scale], values)
	}
	return columnar.Of(c.Arena, c.Type, values)
}

// IntegerResult stores int64s in the call's type, and fails the rows that are too large for it.
func IntegerResult(c *kernel.Call, values []int64, explain Explainer) *columnar.Vector {
	switch c.Type.Storage() {
	case columnar.StoreInt8:
		return shrink[int8](c, values, explain)
	case columnar.StoreInt16:
		return shrink[int16](c, values, explain)
	case columnar.StoreInt32:
		return shrink[int32](c, values, explain)
	default:
	}
	if precision := c.Type.Precision; c.Type.Kind == columnar.KindDecimal && precision <= columnar.MaxNarrowPrecision {
		limit := decimal.Pow10(precision).Int64()
		if lo, hi := simd.MinMax64(values); lo <= -limit || hi >= limit {
			for row, x := range values {
				if x <= -limit || x >= limit {
					Fail(c, row, explain)
				}
			}
		}
	}
	return NarrowResult(c, values)
}

func shrink[T columnar.Integer](c *kernel.Call, values []int64, explain Explainer) *columnar.Vector {
	result, out := kernel.Result[T](c)
	for row, x := range values[:len(out)] {
		if out[row] = T(x); int64(T(x)) != x {
			Fail(c, row, explain)
		}
	}
	return result
}

// WideResult is IntegerResult for Int128s. A wide decimal goes back to 64 bits if it can.
func WideResult(c *kernel.Call, values []decimal.Int128, explain Explainer) *columnar.Vector {
	narrow, excess := columnar.Alloc[int64](c.Arena, len(values)), int64(0)
	for row, x := range values {
		narrow[row] = x.Int64()
		excess |= x.Hi ^ x.Int64()>>63
	}
	if excess == 0 {
		return IntegerResult(c, narrow, explain)
	}
	isWide := c.Type.Storage() == columnar.StoreInt128
	// Most wide values are so far below the limit that their upper word shows it.
	limit, _ := decimal.FromInt64(1).Shift(min(c.Type.Precision, decimal.MaxPrecision-1), decimal.HalfUp)
	for row, x := range values {
		if isWide && x.Hi^x.Hi>>63 < limit.Hi {
			continue
		}
		if !x.IsInt64() && (!isWide || !x.Fits(c.Type.Precision)) {
			Fail(c, row, explain)
		}
	}
	if isWide {
		return columnar.Of(c.Arena, c.Type, values)
	}
	return IntegerResult(c, narrow, explain)
}
