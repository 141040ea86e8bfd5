package simd

import "encoding/binary"

// MarkUTF8 sets one bit of each of two marks, lowest first, for each byte of text: whether it has the form of a
// continuation, and whether that is at odds with what the three bytes before announce. It reports whether it set any.
func MarkUTF8(continuations, faults, text []byte) (found bool) {
	words := (len(text) + 7) / 8
	continuations, faults = continuations[:words], faults[:words]
	var before uint64
	var seen byte
	for i := 0; i < words; i++ {
		if i == 1 { // The assembly looks back, so it cannot start at the first.
			var done int
			done, found = markUTF8Blocks(continuations[1:], faults[1:], text[8:])
			i += done / 8
			if before = wordAt(text, i-1); i == words {
				break
			}
		}
		w := wordAt(text, i)
		continuations[i], faults[i] = 0, 0
		if (w|before>>40)&highBits != 0 {
			continuations[i], faults[i] = markUTF8Word(before, w)
			seen |= continuations[i] | faults[i]
		}
		before = w
	}
	return found || seen != 0
}

// wordAt returns word i of text, padded with zeros.
func wordAt(text []byte, i int) uint64 {
	if 8*i+8 <= len(text) {
		return binary.LittleEndian.Uint64(text[8*i:])
	}
	var last [8]byte
	copy(last[:], text[8*i:])
	return binary.LittleEndian.Uint64(last[:])
}

func markUTF8Word(before, w uint64) (continuations, faults byte) {
	// leads marks the bytes from least to 0xf4.
	leads := func(w, least uint64) uint64 {
		low := w &^ highBits
		return w & (low + (0x100-least)*lowBits) &^ (low + (0x100-0xf5)*lowBits)
	}
	announced := leads(w<<8|before>>56, 0xc2) | leads(w<<16|before>>48, 0xe0) | leads(w<<24|before>>40, 0xf0)
	actual := w &^ (w << 1)
	return highBitsOf(actual), highBitsOf(actual ^ announced)
}
