package files

import (
	"slices"
	"strings"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/internal/coerce"
	"github.com/glintdf/glint/internal/fieldnames"
	"github.com/glintdf/glint/sqlerr"
)

// find returns the field of this name, if need be in another case, or -1.
func find(fields columnar.Schema, name string) int {
	if i := fields.Index(name); i >= 0 {
		return i
	}
	return slices.IndexFunc(fields, func(f columnar.Field) bool { return strings.EqualFold(f.Name, name) })
}

// match returns, for each wanted field, its place among the fields of a file or -1.
func match(wanted, file columnar.Schema) []int { return fieldnames.Match(wanted, fieldnames.Of(file)) }

// A schemaMerger collects the columns of many files, in first-seen order.
type schemaMerger struct {
	merged, previous columnar.Schema
	// first has each column as the first file to have it did.
	first []columnInFile
	// conflicts has, by position, the error for reading a column on whose type the files disagree.
	conflicts map[int]error
}

type columnInFile struct {
	typ  *columnar.Type
	path string
}

func (m *schemaMerger) add(path string, schema columnar.Schema) {
	if schema.Equal(m.previous) {
		return
	}
	m.previous = schema
	for i, place := range match(schema, m.merged) {
		field := schema[i]
		if place < 0 {
			m.merged = append(m.merged, columnar.Field{Name: field.Name, Type: field.Type})
			m.first = append(m.first, columnInFile{field.Type, path})
		} else if wider := widen(m.merged[place].Type, field.Type); wider != nil {
			m.merged[place].Type = wider
		} else if m.conflicts[place] == nil {
			m.conflicts[place] = m.conflict(place, columnInFile{field.Type, path})
		}
	}
}

func (m *schemaMerger) conflict(place int, later columnInFile) error {
	earlier := m.first[place]
	if widen(earlier.typ, later.typ) != nil {
		earlier = columnInFile{m.merged[place].Type, earlier.path + " and the files after it"}
	}
	return sqlerr.New("CANNOT_MERGE_SCHEMAS", "Column `%s` is %v in %s, but %v in %s.", m.merged[place].Name, earlier.typ, earlier.path, later.typ, later.path)
}

func mergeFields(a, b columnar.Schema) (columnar.Schema, bool) {
	merged := slices.Clone(a)
	for i, place := range match(b, a) {
		if place < 0 {
			merged = append(merged, b[i])
		} else if merged[place].Type = widen(a[place].Type, b[i].Type); merged[place].Type == nil {
			return nil, false
		}
	}
	return merged, true
}

// widen returns a type that holds the values of both, or nil. Unlike a query's
// coercion it never parses text, drops digits or assumes a time zone.
func widen(a, b *columnar.Type) *columnar.Type {
	switch {
	case a.Equal(b) || coerce.Holds(b, a):
		return b
	case coerce.Holds(a, b):
		return a
	case a.IsNumeric() && b.IsNumeric():
		t := coerce.Common(a, b)
		if t.Kind == columnar.KindDecimal && t.Scale < max(a.Scale, b.Scale) {
			return nil
		}
		return t
	case a.Kind != b.Kind:
		return nil
	case a.IsInterval():
		return coerce.Common(a, b)
	case a.Kind == columnar.KindStruct:
		if fields, ok := mergeFields(a.Fields, b.Fields); ok {
			return columnar.Struct(fields...)
		}
	case a.Elem != nil:
		if elem := widen(a.Elem, b.Elem); elem != nil {
			return &columnar.Type{Kind: a.Kind, Elem: elem}
		}
	}
	return nil
}
