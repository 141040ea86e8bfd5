package simd

import (
	"encoding/binary"
	"unsafe"
)

// MarkNeedle sets one bit of marks, lowest first, for each byte of text: whether
// the first, middle and last bytes of needle, which is not empty, match there.
func MarkNeedle(marks, text []byte, needle string) {
	marks = marks[:(len(text)+7)/8]
	middle, last := len(needle)/2, len(needle)-1
	if len(text) <= last {
		clear(marks)
		return
	}
	x, y, z := text, text[middle:], text[last:]
	a, b, c := needle[0], needle[middle], needle[last]
	as, bs, cs := uint64(a)*lowBits, uint64(b)*lowBits, uint64(c)*lowBits
	i := markNeedleBlocks(marks, x, y, z, as, bs, cs)
	clear(marks[i/8:])
	for ; i+needleStep <= len(z); i += needleStep {
		markNeedleWords((*[needleStep / 8]byte)(marks[i/8:]), (*[needleStep]byte)(x[i:]), (*[needleStep]byte)(y[i:]), (*[needleStep]byte)(z[i:]), as, bs, cs)
	}
	for ; i < len(z); i++ {
		if x[i] == a && y[i] == b && z[i] == c {
			marks[i/8] |= 1 << (i % 8)
		}
	}
}

const needleStep = 128

// markNeedleWords fills in marks that are clear. Most words have no match, and a rough test passes over those.
func markNeedleWords(marks *[needleStep / 8]byte, x, y, z *[needleStep]byte, as, bs, cs uint64) {
	word := func(text *[needleStep]byte, at int) uint64 {
		return binary.LittleEndian.Uint64((*[8]byte)(unsafe.Add(unsafe.Pointer(text), at))[:])
	}
	zeros := func(w uint64) byte {
		const seven = ^uint64(highBits)
		return highBitsOf(^(w&seven + seven | w))
	}
	for at := 0; at <= needleStep-16; at += 16 {
		first := (word(x, at) ^ as) | (word(y, at) ^ bs) | (word(z, at) ^ cs)
		second := (word(x, at+8) ^ as) | (word(y, at+8) ^ bs) | (word(z, at+8) ^ cs)
		if ((first-lowBits)&^first|(second-lowBits)&^second)&highBits != 0 {
			marks[at/8], marks[at/8+1] = zeros(first), zeros(second)
		}
	}
}
