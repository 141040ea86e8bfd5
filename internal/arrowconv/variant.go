package arrowconv

import (
	"github.com/apache/arrow/go/v15/arrow"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/internal/variant"
	"github.com/glintdf/glint/sqlerr"
)

// Arrow marks a struct of variants by the name of an extension on its field, and Spark by a note on the field "metadata".
const (
	extensionKey, variantExtension = "ARROW:extension:name", "arrow.parquet.variant"
	sparkVariantKey                = "variant"
)

var (
	variantType = arrow.StructOf(
		arrow.Field{Name: "value", Type: arrow.BinaryTypes.Binary},
		arrow.Field{Name: "metadata", Type: arrow.BinaryTypes.Binary, Metadata: arrow.NewMetadata([]string{sparkVariantKey}, []string{"true"})},
	)
	variantNote = arrow.NewMetadata([]string{extensionKey, "ARROW:extension:metadata"}, []string{variantExtension, ""})
)

// holdsVariants reports whether a field, whose values are of the given type, is to be read as variants.
func holdsVariants(field arrow.Field, values, stated *columnar.Type) bool {
	group, ok := field.Type.(*arrow.StructType)
	switch {
	case !ok || !variant.IsGroup(values):
		return false
	case stated != nil:
		return stated.Kind == columnar.KindVariant
	}
	extension, _ := field.Metadata.GetValue(extensionKey)
	metadata, _ := group.FieldByName("metadata")
	return extension == variantExtension || metadata.Metadata.FindKey(sparkVariantKey) >= 0
}

func (m *Importer) variants(kind *arrow.StructType, w window) (*columnar.Vector, error) {
	t, err := fromType(kind, nil)
	if err != nil {
		return nil, err
	}
	if !variant.IsGroup(t) {
		return nil, errDamaged
	}
	group, err := m.structs(t, w)
	if err != nil {
		return nil, err
	}
	group.Valid = w.valid
	return variant.FromGroup(w.a, group, t)
}

// variantGroup returns variants as the struct that an Arrow type has for them.
func variantGroup(a *columnar.Arena, v *columnar.Vector, to arrow.DataType) (*columnar.Vector, error) {
	t, err := fromType(to, nil)
	if err != nil {
		return nil, err
	}
	if !variant.IsUnshredded(t) {
		return nil, errShredded
	}
	return variant.ToGroup(a, v.Flatten(a), t), nil
}

var errShredded = sqlerr.New(sqlerr.Unsupported, "Variants cannot be written in shredded form. Append to a folder instead.")
