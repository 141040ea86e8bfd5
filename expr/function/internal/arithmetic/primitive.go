package arithmetic

import (
	"math"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/columnar/decimal"
	"github.com/glintdf/glint/expr/function/internal/loop"
	"github.com/glintdf/glint/expr/kernel"
	"github.com/glintdf/glint/internal/simd"
)

// kernels makes the operators for one of Go's number types.
type kernels interface {
	add(overflow loop.Explainer) *kernel.Scalar
	subtract(overflow loop.Explainer) *kernel.Scalar
	multiply(overflow loop.Explainer) *kernel.Scalar
	remainder(positive bool) *kernel.Scalar
	changeSign(absolute bool, overflow loop.Explainer) *kernel.Scalar
}

func kernelsOf(t *columnar.Type) kernels {
	return [...]kernels{
		columnar.StoreInt8: integers[int8]{}, columnar.StoreInt16: integers[int16]{},
		columnar.StoreInt32: integers[int32]{}, columnar.StoreInt64: integers[int64]{},
		columnar.StoreFloat32: floats[float32]{}, columnar.StoreFloat64: floats[float64]{},
	}[t.Storage()]
}

type integers[T columnar.Integer] struct{}

func (integers[T]) add(overflow loop.Explainer) *kernel.Scalar {
	return loop.Blocks(simd.Add[T], overflow)
}

func (integers[T]) subtract(overflow loop.Explainer) *kernel.Scalar {
	return loop.Blocks(simd.Subtract[T], overflow)
}

func (integers[T]) multiply(overflow loop.Explainer) *kernel.Scalar {
	return loop.Blocks(multiplyIntegers[T], overflow)
}

func (integers[T]) remainder(positive bool) *kernel.Scalar {
	return loop.Blocks(func(out, x, y []T) (byZero bool) {
		x, y = x[:len(out)], y[:len(out)]
		for i, divisor := range y {
			if divisor == 0 {
				byZero = true
				continue
			}
			rest := x[i] % divisor
			if positive && rest < 0 && divisor > 0 {
				rest += divisor
			}
			out[i] = rest
		}
		return byZero
	}, remainderByZero)
}

func (integers[T]) changeSign(absolute bool, overflow loop.Explainer) *kernel.Scalar {
	return &kernel.Scalar{Nulls: kernel.MaskNulls, Run: func(c *kernel.Call) *columnar.Vector {
		result, out := kernel.Result[T](c)
		for row, x := range kernel.Values[T](c, 0)[:len(out)] {
			if out[row] = -x; absolute {
				out[row] = max(x, -x)
			}
			if x&-x < 0 {
				loop.Fail(c, row, overflow)
			}
		}
		return result
	}}
}

func multiplyIntegers[T columnar.Integer](out, x, y []T) (overflow bool) {
	if !simd.Multiply(out, x, y) {
		return false
	}
	for i, product := range out {
		overflow = overflow || decimal.Mul64(int64(x[i]), int64(y[i])) != decimal.FromInt64(int64(product))
	}
	return overflow
}

func divideIntegers(out, x, y []int64) (failed bool) {
	x, y = x[:len(out)], y[:len(out)]
	for i, divisor := range y {
		if divisor == 0 || divisor == -1 && x[i] == math.MinInt64 {
			failed = true
			continue
		}
		out[i] = x[i] / divisor
	}
	return failed
}

type floats[T columnar.Floating] struct{}

func (floats[T]) add(loop.Explainer) *kernel.Scalar      { return neverFailing(simd.AddFloats[T]) }
func (floats[T]) subtract(loop.Explainer) *kernel.Scalar { return neverFailing(simd.SubtractFloats[T]) }
func (floats[T]) multiply(loop.Explainer) *kernel.Scalar { return neverFailing(simd.MultiplyFloats[T]) }

func neverFailing[T columnar.Floating](block func(out, x, y []T)) *kernel.Scalar {
	return loop.Blocks(func(out, x, y []T) bool {
		block(out, x, y)
		return false
	}, nil)
}

func (floats[T]) remainder(positive bool) *kernel.Scalar {
	return loop.Checked2(func(x, y T) (T, bool) {
		rest := T(floatRemainder(float64(x), float64(y)))
		if positive && rest < 0 {
			rest = T(floatRemainder(float64(rest+y), float64(y)))
		}
		return rest, y != 0
	}, remainderByZero)
}

// floatRemainder is math.Mod, which loops over the quotient's bits, with a shortcut for quotients that a double holds exactly.
func floatRemainder(x, y float64) float64 {
	size, divisor := math.Abs(x), math.Abs(y)
	if quotient := math.Trunc(size / divisor); quotient < 1<<52 && divisor <= math.MaxFloat64 {
		rest := math.FMA(-quotient, divisor, size)
		if rest < 0 { // the division rounded up to a whole number
			rest = math.FMA(1-quotient, divisor, size)
		}
		return math.Copysign(rest, x)
	}
	return math.Mod(x, y)
}

func (floats[T]) changeSign(absolute bool, _ loop.Explainer) *kernel.Scalar {
	return kernel.Unary(func(out, values []T) {
		for i, x := range values[:len(out)] {
			if out[i] = -x; absolute {
				out[i] = T(math.Abs(float64(x)))
			}
		}
	})
}
