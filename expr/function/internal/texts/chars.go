package texts

import (
	"encoding/binary"
	"math/bits"
	"unicode/utf8"

	"github.com/glintdf/glint/columnar"
)

// HighBits has the bit of each byte of a word that ASCII leaves off.
const HighBits = 0x8080808080808080

func word(s string) uint64 { return binary.LittleEndian.Uint64(columnar.AsBytes(s)) }

// Width returns the size of the first character of s, which is not empty. As in
// Spark, its first byte decides.
func Width(s string) int {
	b := s[0]
	if b < 0xc2 || b > 0xf4 {
		return 1
	}
	return min(2+columnar.Bit(b >= 0xe0)+columnar.Bit(b >= 0xf0), len(s))
}

// Count returns the number of characters in s.
func Count(s string) int {
	if continuations, ok := countContinuations(s); ok {
		return len(s) - continuations
	}
	n := 0
	for ; s != ""; n++ {
		s = s[Width(s):]
	}
	return n
}

// countContinuations counts the bytes that do not start a character, a word at a
// time. It reports whether they lie just where the first bytes announce them.
func countContinuations(s string) (n int, ok bool) {
	const ones = HighBits >> 7
	var carried, faults uint64
	for at := 0; at < len(s); at += 8 {
		var w uint64
		switch rest := len(s) - at; {
		case rest >= 8:
			w = word(s[at:])
		case at > 0:
			w = word(s[len(s)-8:]) >> (64 - 8*rest)
		default:
			short := columnar.InlineView(s)
			w = short.Head>>32 | short.Tail<<32
		}
		// atLeast marks the bytes from b up.
		low := w &^ HighBits
		atLeast := func(b uint64) uint64 { return (low + (0x100-b)*ones) & w & HighBits }
		two, three, four, continuations := atLeast(0xc2), atLeast(0xe0), atLeast(0xf0), w&^(w<<1)&HighBits
		faults |= (carried | two<<8 | three<<16 | four<<24) ^ continuations | atLeast(0xf5)
		carried = two>>56 | three>>48 | four>>40
		n += bits.OnesCount64(continuations)
	}
	return n, faults|carried == 0
}

// Skip returns the size of the first n characters of s, or of as many as it has.
func Skip(s string, n int) int {
	if n >= len(s) {
		return len(s)
	}
	at := 0
	for n > 0 && at < len(s) {
		if step := min(n, 8); at+8 <= len(s) && word(s[at:])&(HighBits>>(64-8*step)) == 0 {
			at, n = at+step, n-step
		} else {
			at, n = at+Width(s[at:]), n-1
		}
	}
	return at
}

// SkipASCII returns the position of the first byte, from at on, that is not ASCII, or else the length.
func SkipASCII(s string, at int) int {
	for ; at+8 <= len(s); at += 8 {
		if high := word(s[at:]) & HighBits; high != 0 {
			return at + bits.TrailingZeros64(high)>>3
		}
	}
	for at < len(s) && s[at] < utf8.RuneSelf {
		at++
	}
	return at
}

// AppendValid appends s with a replacement character for each longest start of a
// character that is not completed, as the Unicode standard recommends.
func AppendValid(dst []byte, s string) []byte {
	if utf8.ValidString(s) {
		return append(dst, s...)
	}
	for s != "" {
		r, size := utf8.DecodeRuneInString(s)
		if r == utf8.RuneError && size == 1 {
			for size < len(s) && !utf8.FullRuneInString(s[:size+1]) {
				size++
			}
		}
		dst, s = utf8.AppendRune(dst, r), s[size:]
	}
	return dst
}
