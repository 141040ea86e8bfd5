package schema

import (
	"math"
	"slices"

	"github.com/parquet-go/parquet-go/format"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/io"
	"github.com/glintdf/glint/io/internal/parquet/internal/meta"
)

// Bounds returns the least and greatest values that statistics state, or nils if
// they are absent or cannot be right.
func (l *Leaf) Bounds(a *columnar.Arena, s *meta.Statistics) (least, greatest *columnar.Vector) {
	if l.order == unordered || l.order == byType && s.Legacy || s.Truncated {
		return nil, nil
	}
	least, greatest = l.bound(a, s.Min), l.bound(a, s.Max)
	if least == nil || greatest == nil || columnar.Compare(least, 0, greatest, 0) > 0 || IsNaN(greatest, 0) {
		return nil, nil
	}
	return least, greatest
}

// Zone returns what is certain about so many rows of a column that is not nested.
func (n *Node) Zone(a *columnar.Arena, s *meta.Statistics, rows int64) io.Zone {
	z := io.Zone{NoNulls: n.Defined == 0 || s.Nulls == 0, AllNulls: n.Defined > 0 && s.Nulls == rows && len(s.Min) == 0}
	if n.Type.Kind == columnar.KindVoid {
		return io.Zone{AllNulls: true}
	}
	switch z.Min, z.Max = n.Leaf.Bounds(a, s); {
	case z.Min == nil:
	case n.Type.IsFloating() && s.NaNs != 0:
		z.Max = nil // writers leave out NaN, which is the greatest value
	case n.Leaf.Physical == format.ByteArray && n.Type.Storage() == columnar.StoreView && !s.Exact:
		// The writer may have cut the bound short without saying. In text, nothing
		// that starts with it is greater than it followed by 0xff.
		if z.Max = nil; n.Type.Kind == columnar.KindString {
			z.Max = n.Leaf.bound(a, append(slices.Clip(s.Max), 0xff))
		}
	}
	return z
}

// bound decodes one plain value, which has no length before it.
func (l *Leaf) bound(a *columnar.Arena, plain []byte) *columnar.Vector {
	var raw *columnar.Vector
	switch {
	case plain == nil || l.Width > 0 && len(plain) != l.Width:
		return nil
	case l.Physical == format.Boolean:
		if len(plain) != 1 {
			return nil
		}
		raw = columnar.Scalar(l.Raw, plain[0]&1 == 1)
	case l.Raw.Storage() == columnar.StoreView:
		raw = columnar.New(a, l.Raw, 1)
		columnar.Values[columnar.View](raw)[0], raw.Buffers = columnar.ViewOf(plain, 0, 0, len(plain)), [][]byte{plain}
	default:
		raw = columnar.Of(a, l.Raw, plain)
		raw.Len = 1
	}
	v, err := l.Convert(a, raw)
	if err != nil {
		return nil
	}
	return v
}

// IsNaN reports whether a row of any type is NaN.
func IsNaN(v *columnar.Vector, row int) bool {
	return v.Type.Kind == columnar.KindDouble && math.IsNaN(columnar.At[float64](v, row)) ||
		v.Type.Kind == columnar.KindFloat && math.IsNaN(float64(columnar.At[float32](v, row)))
}

// Plain returns the bytes that a Bloom filter would have hashed for a row of v,
// or false if equal values could be stored otherwise.
func (l *Leaf) Plain(v *columnar.Vector, row int) ([]byte, bool) {
	switch {
	case l.convert != nil:
		return nil, false
	case l.Type.Storage() == columnar.StoreView:
		return columnar.AsBytes(v.Text(row)), true
	case l.Type.Storage().IsInteger():
		v, row = v.Locate(row)
		return v.Data[row*l.Width:][:l.Width], true
	default:
		return nil, false
	}
}
