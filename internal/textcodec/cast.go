package textcodec

import (
	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/internal/simd"
)

// SpellsAsCast reports whether [Spell] takes a type. Files have these as a cast to string has them.
func SpellsAsCast(t *columnar.Type) bool {
	return t.IsInteger() || isUsualDecimal(t) || t.Kind == columnar.KindDouble || t.Kind == columnar.KindDate
}

// Spell returns the values of a flat vector as strings, by the loops that write files. It takes no notice of nulls.
func Spell(a *columnar.Arena, v *columnar.Vector) *columnar.Vector {
	s, p := Sheet{text: columnar.Alloc[byte](a, (v.Len+1)*len(slot{}))[:0]}, Printer{Exact: true}
	p.Bind(a, a.Vector(columnar.Vector{Type: v.Type, Len: v.Len, Data: v.Data}))
	views, text := columnar.Alloc[columnar.View](a, v.Len), s.text[:cap(s.text)]
	var space [256]simd.Span
	for from := 0; from < v.Len; from += len(space) {
		pieces := space[:min(len(space), v.Len-from)]
		s.rest = s.rest[:0]
		s.spellUsual(&p, pieces, from)
		for _, i := range s.rest { // whose slots are still empty, and hold any value
			start := (from + i) * len(slot{})
			pieces[i] = span(start, len(p.Append(text[:start], from+i)))
		}
		for i, piece := range pieces {
			views[from+i] = columnar.PaddedViewOf(text, piece.Start, piece.End-piece.Start)
		}
	}
	out := columnar.Of(a, columnar.String, views)
	out.Buffers = [][]byte{text}
	return out
}
