package textcodec

import (
	"bytes"
	"encoding/binary"
	"math"
	"math/bits"
	"strconv"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/internal/simd"
)

// The parsers here load eight bytes at a time, so their text must be part of a
// [Text], or otherwise have eight bytes of spare capacity.

var powersOfTen = [...]uint64{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8}

// leadingDigits returns the value and count of the first digits of w, up to most.
func leadingDigits(w uint64, most int) (value uint64, count int) {
	count = min(bits.TrailingZeros64(nonDigits(w))>>3, most)
	return simd.EightDigits(w & 0x0f0f0f0f0f0f0f0f << (64 - 8*uint(count))), count
}

func firstWord(text []byte) uint64 { return binary.LittleEndian.Uint64(text[:8]) }

// cutMinus returns text without its minus sign, and all ones if it had one.
func cutMinus(text []byte) (rest []byte, minus uint64) {
	bit := columnar.Bit(len(text) > 0 && text[0] == '-')
	return text[bit:], -uint64(bit)
}

// int64Digits are the most that an int64 has. They always fit a uint64.
const int64Digits = 19

// ParseInt reads digits after an optional sign.
func ParseInt(text []byte) (int64, bool) {
	digits, minus := cutMinus(text)
	value, count := leadingDigits(firstWord(digits), len(digits))
	for more := count; more == 8 && count < min(len(digits), int64Digits); count += more {
		var low uint64
		low, more = leadingDigits(firstWord(digits[count:]), min(len(digits), int64Digits)-count)
		value = value*powersOfTen[more] + low
	}
	if count == len(digits) {
		return int64(value ^ minus - minus), count > 0 && value <= math.MaxInt64-minus
	}
	n, err := strconv.ParseInt(columnar.AsText(text), 10, 64)
	return n, err == nil
}

// shortDecimal reads a number with at most eight digits on either side of an optional point.
func shortDecimal(text []byte) (unscaled, minus uint64, scale int, ok bool) {
	digits, minus := cutMinus(text)
	whole, count := leadingDigits(firstWord(digits), len(digits))
	if count == len(digits) || digits[count] != '.' {
		return whole, minus, 0, count == len(digits) && count > 0
	}
	fraction, scale := leadingDigits(firstWord(digits[count+1:]), len(digits)-count-1)
	return whole*powersOfTen[scale] + fraction, minus, scale, scale > 0 && count+1+scale == len(digits)
}

// ParseFloat reads a decimal number, NaN or an infinity, rounding once to 32 or 64 bits.
func ParseFloat(text []byte, bitSize int) (float64, bool) {
	if unscaled, minus, scale, ok := shortDecimal(text); ok && unscaled < 1<<53 && bitSize == 64 {
		f := float64(int64(unscaled)) / float64(int64(powersOfTen[scale])) // both exact, so rounded once
		return math.Float64frombits(math.Float64bits(f) | minus<<63), true
	}
	f, err := strconv.ParseFloat(columnar.AsText(text), bitSize)
	return f, (err == nil || math.IsInf(f, 0)) && !bytes.ContainsAny(text, "xX_")
}

// ParseBool reads true or false in any case.
func ParseBool(text []byte) (value, ok bool) {
	const lower = 0x2020202020
	w := firstWord(text) | lower
	isTrue := len(text) == 4 && uint32(w) == 't'|'r'<<8|'u'<<16|'e'<<24
	return isTrue, isTrue || len(text) == 5 && w<<24>>24 == 'f'|'a'<<8|'l'<<16|'s'<<24|'e'<<32
}
