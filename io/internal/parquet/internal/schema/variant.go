package schema

import (
	"fmt"

	"github.com/parquet-go/parquet-go/format"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/internal/variant"
)

// isVariant reports whether a group is to be read as variants. Spark 4.0 says so only in its own schema.
func isVariant(e *element, hint hint) bool {
	if hint.stated != nil {
		return hint.stated.Kind == columnar.KindVariant
	}
	return annotated[*format.VariantType](e) || hint.spark != nil && hint.spark.Name == columnar.Variant.String()
}

// variantOf returns the composite of a group of variants, which may be shredded.
func variantOf(node *Node) *composite {
	unreadable := prepareShredded(node)
	c := &composite{meaning: columnar.Variant}
	c.assemble = func(a *columnar.Arena, group *columnar.Vector, _ *columnar.Type) (*columnar.Vector, error) {
		if unreadable != nil {
			return nil, fmt.Errorf("a variant cannot be shredded as the type of %v", unreadable)
		}
		return variant.FromGroup(a, group, node.Type)
	}
	if variant.IsUnshredded(node.Type) {
		c.disassemble = func(a *columnar.Arena, v *columnar.Vector, group *columnar.Type) (*columnar.Vector, error) {
			return variant.ToGroup(a, v, group), nil
		}
	}
	return c
}

// prepareShredded has the UUIDs under a node read as their bytes. It returns a leaf whose type no variant has, or nil.
func prepareShredded(node *Node) (unreadable *Leaf) {
	for i, child := range node.Children {
		switch leaf := child.Leaf; {
		case leaf == nil:
			if found := prepareShredded(child); found != nil {
				unreadable = found
			}
		case leaf.isUUID && node.Type.Kind == columnar.KindStruct:
			leaf.Type, leaf.convert = variant.UUID, nil
			child.Type, node.Type.Fields[i].Type = variant.UUID, variant.UUID
		case leaf.isUnsigned, leaf.Physical == format.FixedLenByteArray && leaf.Type.Kind == columnar.KindBinary:
			unreadable = leaf
		}
	}
	return unreadable
}
