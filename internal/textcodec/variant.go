package textcodec

import (
	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/internal/variant"
)

// variants reads each cell as JSON, which is how a variant is written. Any other text is a string.
func (c *Converter) variants(a *columnar.Arena, cells []Cell) *columnar.Vector {
	out, builder := columnar.NewTextWriter(a, columnar.Variant, len(cells)), variant.NewBuilder()
	for row, cell := range cells {
		if cell.Kind() == Null {
			continue
		}
		text := cell.In(c.text.Bytes)
		encoded, err := builder.FromJSON(text)
		if err != nil {
			encoded = builder.FromString(columnar.AsText(text))
		}
		out.SetBytes(row, encoded)
	}
	return out.Vector().Masked(a, Validity(a, cells))
}
