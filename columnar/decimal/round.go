package decimal

import "math/bits"

// Rounding says what becomes of the digits that a result has no room for.
type Rounding uint8

// The rounding modes. Spark's arithmetic and casts use HalfUp, which takes halves away from zero.
const (
	HalfUp Rounding = iota
	HalfEven
	TowardZero
	Floor
	Ceiling
)

// fraction classifies the part of a magnitude that a division cut off.
type fraction uint8

const (
	none fraction = iota
	belowHalf
	half
	aboveHalf
)

// fractionOf has no branches, as the data would decide them.
func fractionOf(rest, divisor uint64) fraction {
	return fraction(bit(rest != 0) + bit(rest >= divisor-rest) + bit(rest > divisor-rest))
}

func wideFractionOf(rest, divisor uint256) fraction {
	excess, below := rest.add(rest).sub(divisor)
	return fraction(bit(!rest.isZero()) + bit(!below) + bit(!below && !excess.isZero()))
}

func bit(b bool) uint64 {
	if b {
		return 1
	}
	return 0
}

// carry returns 1 if a truncated magnitude must grow, and otherwise 0.
func (r Rounding) carry(cut fraction, truncated uint64, negative bool) uint64 {
	switch r {
	case HalfUp:
		return uint64(cut) >> 1
	case HalfEven:
		return (uint64(cut) + truncated&1) / uint64(aboveHalf)
	case TowardZero:
		return 0
	default:
		return bit(cut != none) & bit(negative == (r == Floor))
	}
}

// shift returns ±u*10^digits, rounded, and whether that has at most MaxPrecision digits.
func (r Rounding) shift(u uint256, negative bool, digits int) (Int128, bool) {
	if digits >= 0 {
		scaled, fits := u.scaleUp(digits)
		x, ok := scaled.signed(negative)
		return x, ok && fits
	}
	u, cut := u.scaleDown(-digits)
	return u.add(uint256{w0: r.carry(cut, u.w0, negative)}).signed(negative)
}

// Div64 returns x/divisor, rounded. The divisor must be positive.
func (r Rounding) Div64(x, divisor int64) int64 {
	sign := x >> 63
	size := uint64((x ^ sign) - sign)
	quotient := size / uint64(divisor)
	quotient += r.carry(fractionOf(size-quotient*uint64(divisor), uint64(divisor)), quotient, x < 0)
	return (int64(quotient) ^ sign) - sign
}

// divide returns a magnitude of two words over one of one, rounded. The sign is -1 for a negative result, and otherwise 0.
func (r Rounding) divide(hi, lo, divisor uint64, sign int64) Int128 {
	var upper uint64
	if hi >= divisor {
		upper, hi = hi/divisor, hi%divisor
	}
	lower, rest := bits.Div64(hi, lo, divisor)
	lower, carry := bits.Add64(lower, r.carry(fractionOf(rest, divisor), lower, sign < 0), 0)
	return withSign(upper+carry, lower, sign)
}

// Shift returns x*10^digits, rounded when digits is negative, and whether that has at most MaxPrecision digits.
func (x Int128) Shift(digits int, rounding Rounding) (Int128, bool) {
	if x.IsInt64() && -MaxInt64Precision <= digits && digits <= MaxInt64Precision {
		if digits < 0 {
			return FromInt64(rounding.Div64(x.Int64(), powersOfTen[-digits].Int64())), true
		}
		return Mul64(x.Int64(), powersOfTen[digits].Int64()), true
	}
	if -maxWordDigits <= digits && digits < 0 {
		size := x.Abs()
		return rounding.divide(uint64(size.Hi), size.Lo, powersOfTen[-digits].Lo, x.Hi>>63), true
	}
	return rounding.shift(magnitude(x), x.Hi < 0, digits)
}

// Rescale converts x from one scale to another, rounding half up, and reports whether it has at most MaxPrecision digits.
func (x Int128) Rescale(from, to int) (Int128, bool) { return x.Shift(to-from, HalfUp) }
