package simd

import (
	"math/bits"
	"unsafe"
)

// Integer is the signed integers.
type Integer interface {
	int8 | int16 | int32 | int64
}

// Add sets out[i] to x[i]+y[i], and reports whether any sum wrapped.
func Add[T Integer](out, x, y []T) (overflow bool) {
	x, y = x[:len(out)], y[:len(out)]
	done, signs := addBlocks(out, x, y)
	for i := done; i < len(out); i++ {
		a, b := x[i], y[i]
		out[i] = a + b
		signs |= int64((a ^ (a + b)) & (b ^ (a + b)))
	}
	return signs < 0
}

// Subtract sets out[i] to x[i]-y[i], and reports whether any difference wrapped.
func Subtract[T Integer](out, x, y []T) (overflow bool) {
	x, y = x[:len(out)], y[:len(out)]
	done, signs := subtractBlocks(out, x, y)
	for i := done; i < len(out); i++ {
		a, b := x[i], y[i]
		out[i] = a - b
		signs |= int64((a ^ b) & (a ^ (a - b)))
	}
	return signs < 0
}

// Multiply sets out[i] to x[i]*y[i], and reports whether the operands were long
// enough that a product may have wrapped.
func Multiply[T Integer](out, x, y []T) (mayOverflow bool) {
	x, y = x[:len(out)], y[:len(out)]
	done, xBits, yBits := multiplyBlocks(out, x, y)
	for i := done; i < len(out); i++ {
		a, b := int64(x[i]), int64(y[i])
		out[i] = T(a * b)
		xBits |= a ^ a>>63
		yBits |= b ^ b>>63
	}
	return bits.Len64(uint64(xBits))+bits.Len64(uint64(yBits)) >= 8*int(unsafe.Sizeof(out[0]))-1
}

// Sum returns the sum of x, which may wrap.
func Sum[T Integer](x []T) int64 {
	done, even := sumBlocks(x)
	var odd int64
	for x = x[done:]; len(x) >= 4; x = x[4:] {
		even, odd = even+int64(x[0])+int64(x[2]), odd+int64(x[1])+int64(x[3])
	}
	for _, v := range x {
		odd += int64(v)
	}
	return even + odd
}

// Less sets out[i] to whether x[i] < y[i].
func Less[T Integer](out []bool, x, y []T) {
	x, y = x[:len(out)], y[:len(out)]
	for i := lessBlocks(out, x, y); i < len(out); i++ {
		out[i] = x[i] < y[i]
	}
}

// Equal sets out[i] to whether x[i] == y[i].
func Equal[T Integer](out []bool, x, y []T) {
	x, y = x[:len(out)], y[:len(out)]
	for i := equalBlocks(out, x, y); i < len(out); i++ {
		out[i] = x[i] == y[i]
	}
}
