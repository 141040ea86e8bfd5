package texts

import (
	"encoding/binary"
	"math/bits"
	"unicode"
	"unicode/utf8"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/internal/simd"
)

// A CharFilter finds the characters beyond ASCII that are in some classes.
type CharFilter struct {
	// harmless has the pairs of bytes that only start other characters, which spares decoding most.
	harmless columnar.Bitmap
	// members goes by the lower 16 bits of a character.
	members columnar.Bitmap
}

// NewCharFilter returns the filter that suspects the given classes.
func NewCharFilter(classes ...*unicode.RangeTable) CharFilter {
	f := CharFilter{make(columnar.Bitmap, columnar.BitmapWords(1<<16)), make(columnar.Bitmap, columnar.BitmapWords(1<<16))}
	for pair := range 1 << 16 {
		start := []byte{byte(pair), byte(pair >> 8), 0x80, 0x80}
		if char, size := utf8.DecodeRune(start); size > 1 || char < utf8.RuneSelf {
			f.harmless.Set(pair)
		}
	}
	suspect := func(lo, hi, stride rune) {
		for char := lo; char <= hi; char += stride {
			if char >= utf8.RuneSelf {
				f.members.Set(int(uint16(char)))
				f.harmless.Clear(int(binary.LittleEndian.Uint16(utf8.AppendRune(nil, char))))
			}
		}
	}
	for _, class := range classes {
		for _, r := range class.R16 {
			suspect(rune(r.Lo), rune(r.Hi), rune(r.Stride))
		}
		for _, r := range class.R32 {
			suspect(rune(r.Lo), rune(r.Hi), rune(r.Stride))
		}
	}
	return f
}

// Suspects returns some rows, among them all that are not UTF-8 or have a character of the filter's classes beyond ASCII.
func (l *Layout) Suspects(f CharFilter) []int32 {
	high := l.markNonASCII()
	rows := high.Rows(nil)
	if len(rows) == 0 {
		return nil
	}
	continuations, at := columnar.Zeros[byte](l.arena, len(high.bits)), 0
	suspect := l.mark("", func(marks, text []byte) {
		simd.MarkUTF8(continuations[at:], marks, text)
		f.mark(marks, high.bits[at:], continuations[at:], text)
		at += Padded(text) / 8
	})
	kept := 0
	for _, row := range rows {
		// A row may start or end in the middle of a character that its neighbours complete.
		start, n := l.Starts[row], l.views[row].Len()
		isCut := int(windowAt(continuations, start)|windowAt(continuations, start+int64(n))) & 1
		rows[kept] = row
		kept += isCut | columnar.Bit(suspect.next(start, n+1) <= n)
	}
	return rows[:kept]
}

// mark adds the suspects among the characters that start at high bytes.
func (f CharFilter) mark(marks, high, continuations, text []byte) {
	for from := 0; from < len(text); from += 64 {
		starts := binary.LittleEndian.Uint64(high[from/8:]) &^ binary.LittleEndian.Uint64(continuations[from/8:])
		for ; starts != 0; starts &= starts - 1 {
			at := from + bits.TrailingZeros64(starts)
			if at >= len(text) {
				return
			}
			if at+utf8.UTFMax <= len(text) && f.harmless.Get(int(binary.LittleEndian.Uint16(text[at:]))) {
				continue
			}
			if char, size := utf8.DecodeRune(text[at:]); size == 1 || f.members.Get(int(uint16(char))) {
				marks[at/8] |= 1 << (at % 8)
			}
		}
	}
}
