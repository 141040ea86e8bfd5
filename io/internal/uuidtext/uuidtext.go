// Package uuidtext spells the UUIDs that files hold as bytes.
package uuidtext

import (
	"encoding/hex"
	"fmt"

	"github.com/glintdf/glint/columnar"
)

// Spell returns values of 16 bytes as strings of type t.
func Spell(a *columnar.Arena, raw *columnar.Vector, t *columnar.Type) (*columnar.Vector, error) {
	const size = 16
	out := columnar.NewTextWriter(a, t, raw.Len)
	text := []byte("00000000-0000-0000-0000-000000000000")
	for i := range raw.Len {
		if raw.IsNull(i) {
			out.Set(i, "")
			continue
		}
		id := columnar.AsBytes(raw.Text(i))
		if len(id) != size {
			return nil, fmt.Errorf("a UUID has %d bytes", len(id))
		}
		hex.Encode(text, id[:4])
		hex.Encode(text[9:], id[4:6])
		hex.Encode(text[14:], id[6:8])
		hex.Encode(text[19:], id[8:10])
		hex.Encode(text[24:], id[10:])
		out.SetBytes(i, text)
	}
	return out.Vector().Masked(a, raw.Validity(a)), nil
}
