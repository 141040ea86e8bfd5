package simd

import "encoding/binary"

const (
	lowBits  = 0x0101010101010101
	highBits = 0x8080808080808080
)

// highBitsOf returns the highest bit of each byte of w.
func highBitsOf(w uint64) byte { return byte(w & highBits * 0x0002040810204081 >> 56) }

// MarkText sets one bit of marks, lowest first, for each byte of text: whether
// it is a, b, a control character below 0x20, or not ASCII. The length of text
// must be a multiple of 8.
func MarkText(marks, text []byte, a, b byte) {
	marks = marks[:len(text)/8]
	as, bs := uint64(a)*lowBits, uint64(b)*lowBits
	done := markTextBlocks(marks, text, as, bs)
	markWords(marks[done/8:], text[done:], as, bs)
}

func markWords(marks, text []byte, as, bs uint64) {
	const seven = ^uint64(highBits) // adding within seven bits never carries into the next byte
	for i := range marks {
		w := binary.LittleEndian.Uint64(text[8*i:])
		notA, notB := (w^as)&seven+seven, (w^bs)&seven+seven
		printable := w&seven + 0x60*lowBits
		marks[i] = highBitsOf(w | ^(notA & notB & printable))
	}
}
