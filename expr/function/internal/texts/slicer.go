package texts

import (
	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/expr/kernel"
)

// The size of a view, and where a short string starts in it.
const viewSize, inlineOffset = 16, 4

// A Slicer cuts parts out of the rows of a flat vector. Long parts share its bytes.
type Slicer struct {
	Views  []columnar.View
	source *columnar.Vector
}

// NewSlicer returns a slicer of a flat vector.
func NewSlicer(v *columnar.Vector) Slicer { return Slicer{columnar.Values[columnar.View](v), v} }

// Text returns a whole row.
func (s *Slicer) Text(row int) string { return s.Views[row].Text(s.source.Buffers) }

// Part returns the view of bytes from to to-1 of a row.
func (s *Slicer) Part(row, from, to int) columnar.View {
	buffer, index, offset := s.source.Data, 0, row*viewSize+inlineOffset
	if view := s.Views[row]; view.Len() > columnar.MaxInline {
		index, offset = int(uint32(view.Tail)), int(view.Tail>>32)
		buffer = s.source.Buffers[index]
	}
	return columnar.ViewOf(buffer, index, offset+from, to-from)
}

// Vector returns a vector of parts.
func (s *Slicer) Vector(a *columnar.Arena, t *columnar.Type, parts []columnar.View) *columnar.Vector {
	out := columnar.Of(a, t, parts)
	out.Buffers = s.source.Buffers
	return out
}

// Cut computes each row's result as a part of the first argument.
func Cut(c *kernel.Call, bounds func(s string, row int) (from, to int)) *columnar.Vector {
	in, parts := NewSlicer(c.Arg(0)), columnar.Alloc[columnar.View](c.Arena, c.Len)
	for i := range parts {
		from, to := bounds(in.Text(i), i)
		parts[i] = in.Part(i, from, to)
	}
	return in.Vector(c.Arena, c.Type, parts)
}
