package variant

import (
	"slices"
	"strings"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/internal/coerce"
)

// Schema returns the narrowest type that a value casts to. An object is a struct whose fields are in order.
func (v Value) Schema() *columnar.Type {
	switch {
	case v.IsObject():
		items := v.Items()
		fields := make(columnar.Schema, items.Len)
		for i := range fields {
			fields[i] = columnar.Field{Name: items.Name(i), Type: items.Value(i).Schema()}
		}
		slices.SortStableFunc(fields, byName)
		return columnar.Struct(fields...)
	case v.IsArray():
		items := v.Items()
		elements := make([]*columnar.Type, items.Len)
		for i := range elements {
			elements[i] = items.Value(i).Schema()
		}
		return columnar.Array(MergeSchemas(elements))
	case v.Type().Kind == columnar.KindDecimal:
		unscaled, scale := v.Decimal()
		return columnar.Decimal(max(unscaled.Digits(), scale, 1), scale)
	default:
		return v.Type()
	}
}

func byName(a, b columnar.Field) int { return strings.Compare(a.Name, b.Name) }

// MergeSchemas returns the type that suits the values of all the given schemas. Where they conflict, it has variant.
// Merging by halves keeps the work near linear when every object has other names.
func MergeSchemas(types []*columnar.Type) *columnar.Type {
	switch len(types) {
	case 0:
		return columnar.Void
	case 1:
		return types[0]
	default:
		return merge(MergeSchemas(types[:len(types)/2]), MergeSchemas(types[len(types)/2:]))
	}
}

func merge(a, b *columnar.Type) *columnar.Type {
	switch {
	case a.Kind == columnar.KindVoid:
		return b
	case b.Kind == columnar.KindVoid:
		return a
	case a.Kind == columnar.KindStruct && b.Kind == columnar.KindStruct:
		return columnar.Struct(mergeFields(a.Fields, b.Fields)...)
	case a.Kind == columnar.KindArray && b.Kind == columnar.KindArray:
		return columnar.Array(merge(a.Elem, b.Elem))
	case a.Equal(b):
		return a
	case a.IsNumeric() && b.IsNumeric(), a.IsDatetime() && b.IsDatetime():
		common := coerce.Common(a, b)
		if common.Scale < max(a.Scale, b.Scale) {
			return columnar.Double
		}
		return common
	default:
		return columnar.Variant
	}
}

func mergeFields(a, b columnar.Schema) (merged columnar.Schema) {
	for len(a) > 0 && len(b) > 0 {
		switch order := byName(a[0], b[0]); {
		case order < 0:
			merged, a = append(merged, a[0]), a[1:]
		case order > 0:
			merged, b = append(merged, b[0]), b[1:]
		default:
			merged = append(merged, columnar.Field{Name: a[0].Name, Type: merge(a[0].Type, b[0].Type)})
			a, b = a[1:], b[1:]
		}
	}
	return slices.Concat(merged, a, b)
}
