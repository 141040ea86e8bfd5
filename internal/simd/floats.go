package simd

import "math"

// Float is the floating-point numbers. Only doubles have vector forms, and only for AVX2.
type Float interface{ float32 | float64 }

// A floatOperation names an arithmetic kernel.
type floatOperation uint8

const (
	addition floatOperation = iota
	subtraction
	multiplication
	division
)

// AddFloats sets out[i] to x[i]+y[i].
func AddFloats[T Float](out, x, y []T) {
	x, y = x[:len(out)], y[:len(out)]
	for i, _ := floatBlocks(addition, out, x, y); i < len(out); i++ {
		out[i] = x[i] + y[i]
	}
}

// SubtractFloats sets out[i] to x[i]-y[i].
func SubtractFloats[T Float](out, x, y []T) {
	x, y = x[:len(out)], y[:len(out)]
	for i, _ := floatBlocks(subtraction, out, x, y); i < len(out); i++ {
		out[i] = x[i] - y[i]
	}
}

// MultiplyFloats sets out[i] to x[i]*y[i].
func MultiplyFloats[T Float](out, x, y []T) {
	x, y = x[:len(out)], y[:len(out)]
	for i, _ := floatBlocks(multiplication, out, x, y); i < len(out); i++ {
		out[i] = x[i] * y[i]
	}
}

// DivideFloats sets out[i] to x[i]/y[i], and reports whether any divisor was zero.
func DivideFloats[T Float](out, x, y []T) (byZero bool) {
	x, y = x[:len(out)], y[:len(out)]
	done, byZero := floatBlocks(division, out, x, y)
	for i := done; i < len(out); i++ {
		byZero = byZero || y[i] == 0
		out[i] = x[i] / y[i]
	}
	return byZero
}

// LessFloats sets out[i] to whether x[i] < y[i], where NaN is the greatest. It branches only on NaN, which is rare.
func LessFloats[T Float](out []bool, x, y []T) {
	x, y = x[:len(out)], y[:len(out)]
	for i := lessFloatBlocks(out, x, y); i < len(out); i++ {
		out[i] = x[i] < y[i]
		if math.IsNaN(float64(y[i])) {
			out[i] = !math.IsNaN(float64(x[i]))
		}
	}
}
