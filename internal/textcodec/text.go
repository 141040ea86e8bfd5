// Package textcodec holds what the JSON and CSV codecs share.
//
// Both work in two steps. A scanner runs over a [Text] and notes where each
// wanted value lies, as a [Cell]. A [Converter] then turns a column of cells
// into a vector in one tight loop, leaving strings where they are.
package textcodec

import (
	"encoding/binary"
	"math/bits"
	"slices"
	"unicode/utf8"
	"unsafe"

	"github.com/glintdf/glint/internal/simd"
)

// Padding is the spare capacity that lets [Text.Reset] use a buffer without copying it.
const Padding = 128

// Text is a run of whole records, prepared for scanning. It is followed by zero
// bytes, at which every scan stops, so scanners need no test for its end.
type Text struct {
	Bytes []byte
	marks []byte
}

// Reset makes data the text, with its marks: it is Pad and then Mark.
func (t *Text) Reset(data []byte, a, b byte) {
	t.Pad(data)
	t.Mark(a, b)
}

// Pad makes data the text, overwriting up to [Padding] bytes beyond its length.
func (t *Text) Pad(data []byte) {
	t.Bytes = slices.Grow(data, Padding)
	clear(t.Bytes[len(data) : len(data)+Padding])
}

// Mark marks the bytes a and b, control characters and all that is not ASCII.
func (t *Text) Mark(a, b byte) {
	padded := t.Bytes[:(len(t.Bytes)+Padding)&^31]
	t.marks = resized(t.marks, len(padded)/8)
	simd.MarkText(t.marks, padded, a, b)
}

// resized returns n elements, in the storage of s if it has room.
func resized[T any](s []T, n int) []T { return slices.Grow(s[:0], n)[:n] }

// View returns the unchecked form of the text, valid until the text or its marks change.
func (t *Text) View() View {
	return View{unsafe.Pointer(unsafe.SliceData(t.Bytes)), unsafe.Pointer(unsafe.SliceData(t.marks))}
}

// SkipRunes returns the end of the run of non-ASCII characters at pos, and
// whether it is all valid UTF-8. If not, the end is the first invalid byte.
func (t *Text) SkipRunes(pos int) (end int, valid bool) {
	for pos < len(t.Bytes) && t.Bytes[pos] >= utf8.RuneSelf {
		_, size := utf8.DecodeRune(t.Bytes[pos:])
		if size == 1 {
			return pos, false
		}
		pos += size
	}
	return pos, true
}

// View reads a [Text] without bounds checks and fits in two registers. Its
// methods take positions up to 32 bytes past the end of the text.
type View struct {
	bytes, marks unsafe.Pointer
}

// At returns the byte at pos.
func (v View) At(pos int) byte { return *(*byte)(unsafe.Add(v.bytes, pos)) }

// Word returns the eight bytes at pos, the first one lowest.
func (v View) Word(pos int) uint64 {
	return binary.LittleEndian.Uint64((*[8]byte)(unsafe.Add(v.bytes, pos))[:])
}

// MarksAhead is how many bytes Marks covers.
const MarksAhead = 56

// Marks returns one bit for each of the bytes from pos on, on if it is marked.
func (v View) Marks(pos int) uint64 {
	return binary.LittleEndian.Uint64((*[8]byte)(unsafe.Add(v.marks, pos>>3))[:]) >> (pos & 7) & (1<<MarksAhead - 1)
}

// NextMark returns the position of the first marked byte from pos on.
func (v View) NextMark(pos int) int {
	for {
		ahead := binary.LittleEndian.Uint64((*[8]byte)(unsafe.Add(v.marks, pos>>3))[:]) >> (pos & 7)
		if ahead != 0 {
			return pos + bits.TrailingZeros64(ahead)
		}
		pos += 56
	}
}

// SkipDigits returns the position of the first byte from pos on that is not a digit.
func (v View) SkipDigits(pos int) int {
	for {
		if other := nonDigits(v.Word(pos)); other != 0 {
			return pos + bits.TrailingZeros64(other)>>3
		}
		pos += 8
	}
}

// nonDigits sets the top bit of the first byte of w that is not a digit, and of none before it.
func nonDigits(w uint64) uint64 {
	return ((w + 0x4646464646464646) | (w - 0x3030303030303030)) & 0x8080808080808080
}

// NotUTF8 is the cause given for bytes that [Text.SkipRunes] refuses.
const NotUTF8 = "the text is not UTF-8; name its encoding with the option encoding, such as windows-1252"

// UnmarkedPrefix returns how many bytes text has before the first that [Text.Reset] would mark.
func UnmarkedPrefix(text []byte, a, b byte) int {
	const low, high = 0x0101010101010101, 0x8080808080808080
	as, bs, n := uint64(a)*low, uint64(b)*low, 0
	for ; n+8 <= len(text); n += 8 {
		w := binary.LittleEndian.Uint64(text[n:])
		if marked := (w | (w - ' '*low) | (w ^ as - low) | (w ^ bs - low)) & high; marked != 0 {
			return n + bits.TrailingZeros64(marked)>>3
		}
	}
	for n < len(text) && int8(text[n]) >= ' ' && text[n] != a && text[n] != b {
		n++
	}
	return n
}
