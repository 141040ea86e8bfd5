package rescale

import (
	"slices"
	"strings"

	"github.com/glintdf/glint/columnar"
)

// Stated returns the type that a stated struct, which may be nil, gives to the field at a position in a file, or nil.
// Where both have IDs those decide, and otherwise the names.
func Stated(stated *columnar.Type, field columnar.Field, position int) *columnar.Type {
	if stated == nil {
		return nil
	}
	matches := func(f columnar.Field) bool {
		if f.ID != 0 && field.ID != 0 {
			return f.ID == field.ID
		}
		return strings.EqualFold(f.Name, field.Name)
	}
	if position >= len(stated.Fields) || !matches(stated.Fields[position]) {
		position = slices.IndexFunc(stated.Fields, matches)
	}
	if position < 0 {
		return nil
	}
	return stated.Fields[position].Type
}

// StatedElement returns the element of a stated array or the entry of a stated map, or nil.
func StatedElement(stated *columnar.Type) *columnar.Type {
	if stated == nil {
		return nil
	}
	return stated.Elem
}
