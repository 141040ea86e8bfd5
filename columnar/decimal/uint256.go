package decimal

import "math/bits"

// uint256 holds the magnitude of an intermediate result. It is a struct because an array would not stay in registers.
type uint256 struct{ w0, w1, w2, w3 uint64 }

// maxWordDigits is the exponent of the largest power of ten in a uint64.
const maxWordDigits = 19

func magnitude(x Int128) uint256 {
	x = x.Abs()
	return uint256{w0: x.Lo, w1: uint64(x.Hi)}
}

func (u uint256) isZero() bool { return u.w0|u.w1|u.w2|u.w3 == 0 }

// signed gives u a sign, and reports whether it has at most MaxPrecision digits.
func (u uint256) signed(negative bool) (Int128, bool) {
	x := Int128{Lo: u.w0, Hi: int64(u.w1)}
	if u.w2|u.w3 != 0 || x.Hi < 0 || !x.Less(powersOfTen[MaxPrecision]) {
		return Int128{}, false
	}
	if negative {
		return x.Neg(), true
	}
	return x, true
}

func (u uint256) add(v uint256) uint256 {
	w0, carry := bits.Add64(u.w0, v.w0, 0)
	w1, carry := bits.Add64(u.w1, v.w1, carry)
	w2, carry := bits.Add64(u.w2, v.w2, carry)
	return uint256{w0, w1, w2, u.w3 + v.w3 + carry}
}

// sub returns u-v and whether that is below zero.
func (u uint256) sub(v uint256) (uint256, bool) {
	w0, borrow := bits.Sub64(u.w0, v.w0, 0)
	w1, borrow := bits.Sub64(u.w1, v.w1, borrow)
	w2, borrow := bits.Sub64(u.w2, v.w2, borrow)
	w3, borrow := bits.Sub64(u.w3, v.w3, borrow)
	return uint256{w0, w1, w2, w3}, borrow != 0
}

// mulWord returns u*w and whether that fits.
func (u uint256) mulWord(w uint64) (uint256, bool) {
	h0, w0 := bits.Mul64(u.w0, w)
	h1, l1 := bits.Mul64(u.w1, w)
	h2, l2 := bits.Mul64(u.w2, w)
	h3, l3 := bits.Mul64(u.w3, w)
	w1, carry := bits.Add64(l1, h0, 0)
	w2, carry := bits.Add64(l2, h1, carry)
	w3, carry := bits.Add64(l3, h2, carry)
	return uint256{w0, w1, w2, w3}, h3|carry == 0
}

// mul multiplies two numbers of at most 128 bits.
func (u uint256) mul(v uint256) uint256 {
	low, _ := u.mulWord(v.w0)
	high, _ := u.mulWord(v.w1)
	return low.add(uint256{0, high.w0, high.w1, high.w2})
}

// scaleUp returns u*10^digits and whether that fits.
func (u uint256) scaleUp(digits int) (uint256, bool) {
	ok := true
	for ; digits > 0 && ok && !u.isZero(); digits -= maxWordDigits {
		u, ok = u.mulWord(powersOfTen[min(digits, maxWordDigits)].Lo)
	}
	return u, ok
}

// scaleDown returns u/10^digits and the fraction that this cuts off.
func (u uint256) scaleDown(digits int) (uint256, fraction) {
	cut := none
	for ; digits > 0; digits -= maxWordDigits {
		if u.isZero() {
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
	if u.w2|u.w3 != 0 {
		quotient.w3, rest = bits.Div64(0, u.w3, w)
		quotient.w2, rest = bits.Div64(rest, u.w2, w)
	}
	if rest == 0 && u.w1 < w {
		rest = u.w1
	} else {
		quotient.w1, rest = bits.Div64(rest, u.w1, w)
	}
	quotient.w0, rest = bits.Div64(rest, u.w0, w)
	return quotient, rest
}

// div divides by a number of at most 128 bits, by Knuth's algorithm D.
func (u uint256) div(v uint256) (quotient, rest uint256) {
	if v.w1 == 0 {
		quotient, rest.w0 = u.divWord(v.w0)
		return quotient, rest
	}
	shift := uint(bits.LeadingZeros64(v.w1))
	shifted := func(hi, lo uint64) uint64 { return hi<<shift | lo>>(64-shift) }
	v1, v0 := shifted(v.w1, v.w0), v.w0<<shift
	r1, r0 := shifted(0, u.w3), shifted(u.w3, u.w2)
	quotient.w2, r1, r0 = divStep(r1, r0, shifted(u.w2, u.w1), v1, v0)
	quotient.w1, r1, r0 = divStep(r1, r0, shifted(u.w1, u.w0), v1, v0)
	quotient.w0, r1, r0 = divStep(r1, r0, u.w0<<shift, v1, v0)
	return quotient, uint256{w0: r0>>shift | r1<<(64-shift), w1: r1 >> shift}
}

// divStep divides three words by two whose top bit is set, given that the quotient fits a word.
func divStep(u2, u1, u0, v1, v0 uint64) (quotient, r1, r0 uint64) {
	quotient = ^uint64(0)
	if u2 < v1 {
		quotient, _ = bits.Div64(u2, u1, v1)
	}
	// The estimate is at most two too high.
	for ; ; quotient-- {
		product, _ := uint256{w0: v0, w1: v1}.mulWord(quotient)
		if rest, negative := (uint256{u0, u1, u2, 0}).sub(product); !negative {
			return quotient, rest.w1, rest.w0
		}
	}
}
