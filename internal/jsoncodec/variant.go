package jsoncodec

import (
	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/internal/textcodec"
	"github.com/glintdf/glint/internal/variant"
)

// variants keeps any JSON value whole. A field that is null holds the variant's null, and one that is absent SQL's.
func (s *shredder) variants(a *columnar.Arena, n *node, cells []textcodec.Cell) (*columnar.Vector, []mismatch) {
	out, valid := columnar.NewTextWriter(a, columnar.Variant, len(cells)), a.AllValid(len(cells))
	builder := variant.NewBuilder()
	var mismatches []mismatch
	var text []byte
	for row, cell := range cells {
		switch kind := cell.Kind(); {
		case cell == 0 || kind == textcodec.Null && n == s.root:
			valid.Clear(row)
			continue
		case textKinds.has(kind):
			text = appendUnescaped(text[:0], cell.In(s.text.Bytes))
			out.SetBytes(row, builder.FromString(columnar.AsText(text)))
			continue
		case kind == textcodec.Null:
			text = append(text[:0], "null"...)
		default:
			text = s.appendStandard(text[:0], cell.Start(), cell.End(), true)
		}
		encoded, err := builder.FromJSON(text)
		if err != nil {
			cause := "the value cannot be a variant: " + err.Error()
			mismatches = append(mismatches, mismatch{textcodec.Fault{Row: row, At: cell.Start(), Cause: cause}, true})
			valid.Clear(row)
			continue
		}
		out.SetBytes(row, encoded)
	}
	return out.Vector().Masked(a, valid), mismatches
}
