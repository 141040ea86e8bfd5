package decimal

import "math/bits"

// uint256 holds the magnitude of an intermediate result, least significant word first.
type uint256 [4]uint64

// maxWordDigits is the exponent of the largest power of ten in a uint64.
const maxWordDigits = 19

func magnitude(x Int128) uint256 {
	x = x.Abs()
	return uint256{x.Lo, uint64(x.Hi)}
}

// signed gives u a sign, and reports whether it has at most MaxPrecision digits.
func (u uint256) signed(negative bool) (Int128, bool) {
	x := Int128{Lo: u[0], Hi: int64(u[1])}
	if u[2]|u[3] != 0 || x.Hi < 0 || !x.Less(powersOfTen[MaxPrecision]) {
		return Int128{}, false
	}
	if negative {
		return x.Neg(), true
	}
	return x, true
}

func (u uint256) add(v uint256) uint256 {
	var carry uint64
	for i := range u {
		u[i], carry = bits.Add64(u[i], v[i], carry)
	}
	return u
}

// sub returns u-v and whether that is below zero.
func (u uint256) sub(v uint256) (uint256, bool) {
	var borrow uint64
	for i := range u {
		u[i], borrow = bits.Sub64(u[i], v[i], borrow)
	}
	return u, borrow != 0
}

// mulWord returns u*w and whether that fits.
func (u uint256) mulWord(w uint64) (uint256, bool) {
	var carry uint64
	for i := range u {
		hi, lo := bits.Mul64(u[i], w)
		u[i], carry = bits.Add64(lo, carry, 0)
		carry += hi
	}
	return u, carry == 0
}

// mul multiplies two numbers of at most 128 bits.
func (u uint256) mul(v uint256) uint256 {
	low, _ := u.mulWord(v[0])
	high, _ := u.mulWord(v[1])
	return low.add(uint256{0, high[0], high[1], high[2]})
}

// scaleUp returns u*10^digits and whether that fits.
func (u uint256) scaleUp(digits int) (uint256, bool) {
	ok := true
	for ; digits > 0 && ok && u != (uint256{}); digits -= maxWordDigits {
		u, ok = u.mulWord(powersOfTen[min(digits, maxWordDigits)].Lo)
	}
	return u, ok
}

// scaleDown returns u/10^digits and the fraction that this cuts off.
func (u uint256) scaleDown(digits int) (uint256, fraction) {
	cut := none
	for ; digits > 0; digits -= maxWordDigits {
		if u == (uint256{}) {
			return u, min(cut, belowHalf)
		}
		divisor := powersOfTen[min(digits, maxWordDigits)].Lo
		var rest uint64
		u, rest = u.divWord(divisor)
		lower := cut
		if cut = fractionOf(rest, divisor); lower != none && (cut == none || cut == half) {
			cut++
		}
	}
	return u, cut
}

func (u uint256) divWord(w uint64) (quotient uint256, rest uint64) {
	for i := len(u) - 1; i >= 0; i-- {
		if rest == 0 && u[i] < w {
			rest = u[i]
			continue
		}
		quotient[i], rest = bits.Div64(rest, u[i], w)
	}
	return quotient, rest
}

// div divides by a number of at most 128 bits, by Knuth's algorithm D.
func (u uint256) div(v uint256) (quotient, rest uint256) {
	if v[1] == 0 {
		quotient, rest[0] = u.divWord(v[0])
		return quotient, rest
	}
	shift := uint(bits.LeadingZeros64(v[1]))
	shifted := func(hi, lo uint64) uint64 { return hi<<shift | lo>>(64-shift) }
	v1, v0 := shifted(v[1], v[0]), v[0]<<shift
	r1, r0 := shifted(0, u[3]), shifted(u[3], u[2])
	quotient[2], r1, r0 = divStep(r1, r0, shifted(u[2], u[1]), v1, v0)
	quotient[1], r1, r0 = divStep(r1, r0, shifted(u[1], u[0]), v1, v0)
	quotient[0], r1, r0 = divStep(r1, r0, u[0]<<shift, v1, v0)
	return quotient, uint256{r0>>shift | r1<<(64-shift), r1 >> shift}
}

// divStep divides three words by two whose top bit is set, given that the quotient fits a word.
func divStep(u2, u1, u0, v1, v0 uint64) (quotient, r1, r0 uint64) {
	quotient = ^uint64(0)
	if u2 < v1 {
		quotient, _ = bits.Div64(u2, u1, v1)
	}
	// The estimate is at most two too high.
	for ; ; quotient-- {
		product, _ := uint256{v0, v1}.mulWord(quotient)
		if rest, negative := (uint256{u0, u1, u2}).sub(product); !negative {
			return quotient, rest[1], rest[0]
		}
	}
}
