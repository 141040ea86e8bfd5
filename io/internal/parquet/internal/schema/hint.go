package schema

import (
	"encoding/base64"
	"encoding/binary"
	"math"
	"slices"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/internal/rescale"
	"github.com/glintdf/glint/internal/sparkjson"
	"github.com/glintdf/glint/io/internal/arrowmeta"
)

// A hint is what is known about an element beyond Parquet's own schema. Any of its parts may be nil.
//
// A tool that reorders or drops columns often keeps another writer's schema in the footer as it was. So those
// are matched by name, and count only where they fit what the element stores.
type hint struct {
	spark *sparkjson.Type
	arrow *arrowmeta.Field
	// stated is the type that the user asked for.
	stated *columnar.Type
}

// field returns the hint of the member at a position in a struct.
func (h hint) field(member *element, position int) hint {
	inner := hint{stated: rescale.Stated(h.stated, columnar.Field{Name: member.Name, ID: member.FieldID}, position)}
	if h.spark != nil {
		if f := find(h.spark.Fields, position, func(f sparkjson.Field) bool { return f.Name == member.Name }); f != nil {
			inner.spark = f.Type
		}
	}
	if h.arrow != nil {
		inner.arrow = find(h.arrow.Children, position, func(f arrowmeta.Field) bool { return f.Name == member.Name })
	}
	return inner
}

// find returns the item that matches, which is usually the one at a position, or nil.
func find[T any](items []T, position int, matches func(T) bool) *T {
	if position >= len(items) || !matches(items[position]) {
		position = slices.IndexFunc(items, matches)
	}
	if position < 0 {
		return nil
	}
	return &items[position]
}

// element returns the hint of an array's element.
func (h hint) element() hint {
	inner := hint{stated: rescale.StatedElement(h.stated), arrow: arrowChild(h.arrow, 0)}
	if h.spark != nil {
		inner.spark = h.spark.ElementType
	}
	return inner
}

// keyOrValue returns the hint of a map's key for position 0, and of its value for 1.
func (h hint) keyOrValue(_ *element, position int) hint {
	inner := hint{arrow: arrowChild(arrowChild(h.arrow, 0), position)}
	if h.stated != nil && h.stated.Kind == columnar.KindMap {
		inner.stated = h.stated.Children()[position].Type
	}
	if h.spark != nil {
		inner.spark = [...]*sparkjson.Type{h.spark.KeyType, h.spark.ValueType}[position]
	}
	return inner
}

func arrowChild(parent *arrowmeta.Field, i int) *arrowmeta.Field {
	if parent == nil || i >= len(parent.Children) {
		return nil
	}
	return &parent.Children[i]
}

// arrowSchemaKey is the property in which Arrow's writers keep their own schema.
const arrowSchemaKey = "ARROW:schema"

// parseArrowSchema returns the columns as one field, or nil if the property is damaged.
func parseArrowSchema(property string) *arrowmeta.Field {
	const wordSize = 4
	message, err := base64.StdEncoding.DecodeString(property)
	if err != nil || len(message) < 2*wordSize {
		return nil
	}
	if binary.LittleEndian.Uint32(message) == math.MaxUint32 { // since Arrow 0.15, a marker precedes the size
		message = message[wordSize:]
	}
	fields, err := arrowmeta.Fields(message[wordSize:])
	if err != nil {
		return nil
	}
	return &arrowmeta.Field{Children: fields}
}
