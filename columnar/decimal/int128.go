// Package decimal computes with the unscaled values of decimals of up to 38 digits.
//
// Programs need only [Number], which is a decimal column's value in Go, and [ParseNumber].
//
// The rest serves the engine. A decimal's precision and scale belong to its type, so they are
// arguments here, and none of those functions allocates.
package decimal

import (
	"cmp"
	"math/bits"
)

const (
	// MaxPrecision is the most digits that a decimal holds.
	MaxPrecision = 38
	// MaxInt64Precision is the most digits that always fit an int64.
	MaxInt64Precision = 18
)

// Int128 is a two's complement integer, laid out as Arrow's decimal128.
type Int128 struct {
	Lo uint64
	Hi int64
}

var powersOfTen = func() (powers [MaxPrecision + 1]Int128) {
	powers[0] = FromInt64(1)
	for i := 1; i < len(powers); i++ {
		powers[i] = powers[i-1].Mul(FromInt64(10))
	}
	return powers
}()

// Pow10 returns 10^n for n from 0 to MaxPrecision.
func Pow10(n int) Int128 { return powersOfTen[n] }

// FromInt64 widens v.
func FromInt64(v int64) Int128 { return Int128{Lo: uint64(v), Hi: v >> 63} }

// Mul64 returns the full product of a and b.
func Mul64(a, b int64) Int128 {
	hi, lo := bits.Mul64(uint64(a), uint64(b))
	return Int128{Lo: lo, Hi: int64(hi) - (a>>63)&b - (b>>63)&a}
}

// Add returns x+y, wrapping at 128 bits.
func (x Int128) Add(y Int128) Int128 {
	lo, carry := bits.Add64(x.Lo, y.Lo, 0)
	hi, _ := bits.Add64(uint64(x.Hi), uint64(y.Hi), carry)
	return Int128{Lo: lo, Hi: int64(hi)}
}

// AddChecked returns x+y and whether that fits 128 bits.
func (x Int128) AddChecked(y Int128) (Int128, bool) {
	sum := x.Add(y)
	return sum, (x.Hi^sum.Hi)&(y.Hi^sum.Hi) >= 0
}

// Sub returns x-y, wrapping at 128 bits.
func (x Int128) Sub(y Int128) Int128 {
	lo, borrow := bits.Sub64(x.Lo, y.Lo, 0)
	hi, _ := bits.Sub64(uint64(x.Hi), uint64(y.Hi), borrow)
	return Int128{Lo: lo, Hi: int64(hi)}
}

// Mul returns x*y, wrapping at 128 bits.
func (x Int128) Mul(y Int128) Int128 {
	hi, lo := bits.Mul64(x.Lo, y.Lo)
	return Int128{Lo: lo, Hi: int64(hi) + x.Hi*int64(y.Lo) + y.Hi*int64(x.Lo)}
}

// Neg returns -x.
func (x Int128) Neg() Int128 { return Int128{}.Sub(x) }

// Abs returns |x|.
func (x Int128) Abs() Int128 {
	sign := x.Hi >> 63
	return Int128{Lo: x.Lo ^ uint64(sign), Hi: x.Hi ^ sign}.Sub(Int128{Lo: uint64(sign), Hi: sign})
}

// Cmp returns -1, 0 or 1 as x is below, equal to or above y.
func (x Int128) Cmp(y Int128) int {
	if x.Hi != y.Hi {
		return cmp.Compare(x.Hi, y.Hi)
	}
	return cmp.Compare(x.Lo, y.Lo)
}

// Less reports whether x < y.
func (x Int128) Less(y Int128) bool { return x.Hi < y.Hi || x.Hi == y.Hi && x.Lo < y.Lo }

// Sign returns -1, 0 or 1.
func (x Int128) Sign() int { return x.Cmp(Int128{}) }

// IsZero reports whether x is 0.
func (x Int128) IsZero() bool { return x == Int128{} }

// IsInt64 reports whether Int64 loses nothing.
func (x Int128) IsInt64() bool { return x.Hi == int64(x.Lo)>>63 }

// Int64 returns the low 64 bits.
func (x Int128) Int64() int64 { return int64(x.Lo) }

// Fits reports whether x has at most precision digits.
func (x Int128) Fits(precision int) bool {
	size := x.Abs()
	return size.Hi >= 0 && size.Less(powersOfTen[precision])
}

// Digits returns the number of decimal digits in x, which is 1 for zero.
func (x Int128) Digits() int {
	digits := 1
	for digits <= MaxPrecision && !x.Fits(digits) {
		digits++
	}
	return digits
}
