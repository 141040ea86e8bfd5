package simd

import (
	"encoding/binary"
	"math/bits"
	"unsafe"
)

// NotShort is the scale of a text that is not a short number.
const NotShort = -1

// ShortNumbers reads the ranges of text that are short numbers: up to eight bytes of digits, of which the first may be
// a minus sign, unless the number is zero, and any but the last a point. It gives 0 for the others.
//
// A range has its end in the top 30 bits and its start in the next 30. If the last four are zero it is absent, and its
// scale is 0. Eight bytes are read from each start, with no check.
func ShortNumbers[Range ~uint64](unscaled, scales []int64, text []byte, ranges []Range) {
	words := unsafe.Slice((*uint64)(unsafe.Pointer(unsafe.SliceData(ranges))), len(ranges))
	unscaled, scales, text = unscaled[:len(words)], scales[:len(words)], text[:cap(text)]
	for i := shortNumbersBlocks(unscaled, scales, text, words); i < len(words); i++ {
		unscaled[i], scales[i] = shortNumber(text, words[i])
	}
}

func shortNumber(text []byte, r uint64) (unscaled, scale int64) {
	if r&15 == 0 {
		return 0, 0
	}
	start, end := r<<30>>34, r>>34
	w := binary.LittleEndian.Uint64(text[start:]) ^ '0'*lowBits
	var minus int64
	if byte(w) == '-'^'0' {
		minus, w = -1, w&^0xff
	}
	zeros := 8 - (end - start)
	w <<= 8 * zeros & 63
	others := (w + 0x76*lowBits | w) & highBits
	unit := others >> 7                            // 1 in the byte of the point
	whole := (unit - 1) & uint64(int64(-unit)>>63) // the bytes before the point, which move up into its place
	unscaled = int64(EightDigits(w&whole<<8 | w&^(whole|unit*0xff)))
	if zeros>>3|others&(others-1)|others>>63|(w&(unit*0xff)^unit*('.'^'0')) != 0 || unscaled == 0 && minus != 0 {
		return 0, NotShort
	}
	return unscaled ^ minus - minus, int64(bits.LeadingZeros64(others) >> 3 & 7)
}

// EightDigits returns the number that the bytes of w, each from 0 to 9, spell from the lowest on.
func EightDigits(w uint64) uint64 {
	w = w * (10<<8 + 1) >> 8 & 0x00ff00ff00ff00ff
	w = w * (100<<16 + 1) >> 16 & 0x0000ffff0000ffff
	return w * (10000<<32 + 1) >> 32
}
