package decimal

import (
	"errors"
	"strconv"
)

// The ways in which parsing fails.
var (
	ErrSyntax = errors.New("not a decimal number")
	ErrRange  = errors.New("too many digits")
)

// maxExponent caps parsed exponents, far beyond any that a representable number needs.
const maxExponent = 1 << 30

// Append appends x in plain notation with scale digits after the point.
func (x Int128) Append(dst []byte, scale int) []byte {
	if x.Hi < 0 {
		dst = append(dst, '-')
	}
	var buf [2 * maxWordDigits]byte
	digits := magnitude(x).appendDigits(buf[:0])
	whole := len(digits) - scale
	if whole > 0 {
		dst = append(dst, digits[:whole]...)
	} else {
		dst = append(dst, '0')
	}
	if scale == 0 {
		return dst
	}
	dst = append(dst, '.')
	for ; whole < 0; whole++ {
		dst = append(dst, '0')
	}
	return append(dst, digits[whole:]...)
}

// Text returns what Append appends.
func (x Int128) Text(scale int) string { return string(x.Append(nil, scale)) }

// appendDigits appends a number of at most 127 bits.
func (u uint256) appendDigits(dst []byte) []byte {
	if u.w1 == 0 {
		return strconv.AppendUint(dst, u.w0, 10)
	}
	high, low := u.divWord(powersOfTen[maxWordDigits].Lo)
	dst = append(strconv.AppendUint(dst, high.w0, 10), "0000000000000000000"...)
	for i := len(dst) - 1; low > 0; i, low = i-1, low/10 {
		dst[i] += byte(low % 10)
	}
	return dst
}

// Parse reads a number such as -1.5, .5, 3. or 1e-2 as a decimal of the given type, rounding half up.
// Blanks around it are an error.
func Parse(text []byte, precision, scale int) (Int128, error) {
	n, ok := scan(text)
	if !ok {
		return Int128{}, ErrSyntax
	}
	x, ok := n.atScale(scale, HalfUp)
	if !ok || !x.Fits(precision) {
		return Int128{}, ErrRange
	}
	return x, nil
}

// ParseExact reads a number as Parse does, into the smallest type that keeps every written digit: 1.50 is a decimal(3,2).
func ParseExact(text []byte) (x Int128, precision, scale int, err error) {
	n, ok := scan(text)
	if !ok {
		return Int128{}, 0, 0, ErrSyntax
	}
	scale = max(-n.exponent, 0)
	if x, ok = n.atScale(scale, HalfUp); !ok || scale > MaxPrecision || n.digits > MaxPrecision {
		return Int128{}, 0, 0, ErrRange
	}
	return x, max(x.Digits(), scale), scale, nil
}

// number is ±mantissa*10^exponent. It keeps one significant digit more than any decimal, which is enough to round half up.
type number struct {
	mantissa uint256
	exponent int
	digits   int
	negative bool
}

func (n *number) atScale(scale int, rounding Rounding) (Int128, bool) {
	if n.digits <= MaxInt64Precision {
		x := int64(n.mantissa.w0)
		if n.negative {
			x = -x
		}
		return FromInt64(x).Shift(n.exponent+scale, rounding)
	}
	return rounding.shift(n.mantissa, n.negative, n.exponent+scale)
}

func scan(text []byte) (n number, ok bool) {
	text, n.negative = CutSign(text)
	afterPoint := 0
	for i, c := range text {
		switch digit := uint64(c - '0'); {
		case digit <= 9:
			n.push(digit)
			n.exponent -= afterPoint
			ok = true
		case c == '.' && afterPoint == 0:
			afterPoint = 1
		case c|0x20 == 'e':
			exponent, valid := scanExponent(text[i+1:])
			n.exponent += exponent
			return n, ok && valid
		default:
			return n, false
		}
	}
	return n, ok
}

func (n *number) push(digit uint64) {
	switch {
	case n.digits < maxWordDigits:
		if n.mantissa.w0 = n.mantissa.w0*10 + digit; n.mantissa.w0 != 0 {
			n.digits++
		}
	case n.digits <= MaxPrecision:
		n.mantissa, _ = n.mantissa.mulWord(10)
		n.mantissa = n.mantissa.add(uint256{w0: digit})
		n.digits++
	default:
		n.exponent++
	}
}

func scanExponent(text []byte) (exponent int, ok bool) {
	text, negative := CutSign(text)
	for _, c := range text {
		if c-'0' > 9 {
			return 0, false
		}
		exponent = min(exponent*10+int(c-'0'), maxExponent)
	}
	if negative {
		exponent = -exponent
	}
	return exponent, len(text) > 0
}

// CutSign returns text without a leading plus or minus, and whether it had a minus.
func CutSign(text []byte) (rest []byte, negative bool) {
	if len(text) > 0 && (text[0] == '-' || text[0] == '+') {
		return text[1:], text[0] == '-'
	}
	return text, false
}
