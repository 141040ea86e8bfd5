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

// mergeSchemas returns the columns of all the files, in first-seen order.
func mergeSchemas(entries []*entry) (columnar.Schema, error) {
	var merged, previous columnar.Schema
	for i, e := range entries {
		if e.part.Schema().Equal(previous) {
			continue
		}
		previous = e.part.Schema()
		wider, ok := mergeFields(merged, previous)
		if !ok {
			return nil, conflict(entries[:i], e, merged)
		}
		merged = wider
	}
	return merged, nil
}

// conflict finds a column of e that does not merge, and an earlier file to blame.
func conflict(earlier []*entry, e *entry, merged columnar.Schema) error {
	const message = "Column `%s` is %v in %s, but %v in %s."
	schema := e.part.Schema()
	between := func(other columnar.Schema, where string) error {
		for i, place := range match(schema, other) {
			if place >= 0 && widen(other[place].Type, schema[i].Type) == nil {
				return sqlerr.New("CANNOT_MERGE_SCHEMAS", message, schema[i].Name, other[place].Type, where, schema[i].Type, e.path)
			}
		}
		return nil
	}
	for _, other := range earlier {
		if err := between(other.part.Schema(), other.path); err != nil {
			return err
		}
	}
	return between(merged, earlier[0].path+" and the files after it")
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
	default:
		if elem := widen(a.Elem, b.Elem); elem != nil {
			return &columnar.Type{Kind: a.Kind, Elem: elem}
		}
	}
	return nil
}
