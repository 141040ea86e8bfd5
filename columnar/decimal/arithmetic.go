package decimal

import "math/bits"

// The functions here compute exactly, round once, and report whether the result has at most MaxPrecision digits.

// Sum returns x+y at the given scale, rounded half up.
func Sum(x Int128, xScale int, y Int128, yScale, scale int) (Int128, bool) {
	u, v := aligned(x, xScale, y, yScale)
	negative := x.Hi < 0
	if negative == (y.Hi < 0) {
		u = u.add(v)
	} else if difference, below := u.sub(v); below {
		u, _ = v.sub(u)
		negative = !negative
	} else {
		u = difference
	}
	return HalfUp.shift(u, negative, scale-max(xScale, yScale))
}

// Product returns x*y*10^shift, rounded half up.
func Product(x, y Int128, shift int) (Int128, bool) {
	if x.IsInt64() && y.IsInt64() {
		return Mul64(x.Int64(), y.Int64()).Shift(shift, HalfUp)
	}
	return HalfUp.shift(magnitude(x).mul(magnitude(y)), x.Hi^y.Hi < 0, shift)
}

// Quotient returns x*10^shift/y, rounded. The divisor must not be zero, nor the shift negative.
func Quotient(x, y Int128, shift int, rounding Rounding) (Int128, bool) {
	if x.IsInt64() && y.IsInt64() && shift <= MaxInt64Precision {
		hi, lo := bits.Mul64(x.Abs().Lo, powersOfTen[shift].Lo)
		return rounding.divide(hi, lo, y.Abs().Lo, x.Hi^y.Hi), true
	}
	dividend, ok := magnitude(x).scaleUp(shift)
	if !ok {
		return Int128{}, false
	}
	divisor, negative := magnitude(y), x.Hi^y.Hi < 0
	quotient, rest := dividend.div(divisor)
	cut := fractionOf(rest.w0, divisor.w0)
	if divisor.w1 != 0 {
		cut = wideFractionOf(rest, divisor)
	}
	return quotient.add(uint256{w0: rounding.carry(cut, quotient.w0, negative)}).signed(negative)
}

// Remainder returns x%y, with the sign of x, at the larger of the two scales. The divisor must not be zero.
func Remainder(x Int128, xScale int, y Int128, yScale int) Int128 {
	u, v := aligned(x, xScale, y, yScale)
	if v.w2|v.w3 != 0 { // then y was scaled up, and exceeds x, which was not
		return x
	}
	_, rest := u.div(v)
	result, _ := rest.signed(x.Hi < 0)
	return result
}

// aligned returns both magnitudes at the larger scale.
func aligned(x Int128, xScale int, y Int128, yScale int) (u, v uint256) {
	u, _ = magnitude(x).scaleUp(yScale - xScale)
	v, _ = magnitude(y).scaleUp(xScale - yScale)
	return u, v
}
