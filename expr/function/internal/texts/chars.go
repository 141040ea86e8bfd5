package texts

import (
	"encoding/binary"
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
	n := 0
	for s != "" {
		if len(s) >= 8 && word(s)&HighBits == 0 {
			s, n = s[8:], n+8
		} else {
			s, n = s[Width(s):], n+1
		}
	}
	return n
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
