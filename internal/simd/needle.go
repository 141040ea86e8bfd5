package simd

import "encoding/binary"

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
	for word := binary.LittleEndian.Uint64; i+8 <= len(z); i += 8 {
		const seven = ^uint64(highBits)
		differs := (word(x[i:]) ^ as) | (word(y[i:]) ^ bs) | (word(z[i:]) ^ cs)
		marks[i/8] = byte(^(differs&seven + seven | differs) & highBits * 0x0002040810204081 >> 56)
	}
	for clear(marks[i/8:]); i < len(z); i++ {
		if x[i] == a && y[i] == b && z[i] == c {
			marks[i/8] |= 1 << (i % 8)
		}
	}
}
