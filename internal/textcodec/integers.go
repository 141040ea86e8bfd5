package textcodec

import (
	"strconv"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/internal/simd"
)

// SpellIntegers returns the numbers as strings, by the loop that writes them to files.
func SpellIntegers(a *columnar.Arena, values []int64) *columnar.Vector {
	s := Sheet{text: columnar.Alloc[byte](a, (len(values)+1)*len(slot{}))[:0]}
	views, text := columnar.Alloc[columnar.View](a, len(values)), s.text[:cap(s.text)]
	var space [256]simd.Span
	for from := 0; from < len(values); from += len(space) {
		pieces := space[:min(len(space), len(values)-from)]
		s.rest = s.rest[:0]
		s.spellNumbers(pieces, values[from:], 0)
		for _, i := range s.rest {
			start := (from + i) * len(slot{})
			pieces[i] = span(start, len(strconv.AppendInt(text[:start], values[from+i], 10)))
		}
		for i, piece := range pieces {
			views[from+i] = columnar.PaddedViewOf(text, piece.Start, piece.End-piece.Start)
		}
	}
	out := columnar.Of(a, columnar.String, views)
	out.Buffers = [][]byte{text}
	return out
}
