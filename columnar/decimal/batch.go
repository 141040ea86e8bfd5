package decimal

import "math/bits"

// The loops here round half up, as Spark's arithmetic does. Without a call for each value, a processor overlaps their divisions.

// FitsQuotients reports whether [Quotients] takes dividends from least to greatest, with a shift.
func FitsQuotients(least, greatest int64, shift int) bool {
	digits := MaxPrecision - 1 - shift
	return digits > 0 && FromInt64(least).Fits(digits) && FromInt64(greatest).Fits(digits)
}

// Quotients is [Quotient] for many values. It reports whether some divisor was zero, for which the result is arbitrary.
func Quotients(out []Int128, x, y []int64, shift int) (byZero bool) {
	factor := powersOfTen[shift]
	x, y = x[:len(out)], y[:len(out)]
	for i := range out {
		dividend, divisor := abs64(x[i]), abs64(y[i])
		if divisor == 0 {
			byZero = true
			continue
		}
		hi, lo := bits.Mul64(dividend, factor.Lo)
		hi, lo = divideHalfUp(hi+dividend*uint64(factor.Hi), lo, divisor)
		out[i] = withSign(hi, lo, (x[i]^y[i])>>63)
	}
	return byZero
}

// DropDigits divides each value by 10^digits, where digits is at most MaxInt64Precision.
func DropDigits(out, x []Int128, digits int) {
	divisor := powersOfTen[digits].Lo
	for i, value := range x[:len(out)] {
		size := value.Abs()
		hi, lo := divideHalfUp(uint64(size.Hi), size.Lo, divisor)
		out[i] = withSign(hi, lo, value.Hi>>63)
	}
}

func abs64(x int64) uint64 { return uint64(x ^ x>>63 - x>>63) }

func divideHalfUp(hi, lo, divisor uint64) (upper, lower uint64) {
	lo, carry := bits.Add64(lo, divisor/2, 0)
	if hi += carry; hi >= divisor {
		upper, hi = hi/divisor, hi%divisor
	}
	lower, _ = bits.Div64(hi, lo, divisor)
	return upper, lower
}

// withSign takes a magnitude, and a sign that is -1 for a negative number and otherwise 0.
func withSign(hi, lo uint64, sign int64) Int128 {
	lo, borrow := bits.Sub64(lo^uint64(sign), uint64(sign), 0)
	return Int128{Lo: lo, Hi: int64(hi) ^ sign - sign - int64(borrow)}
}
