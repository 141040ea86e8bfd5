// Package sparkjson reads and writes the JSON in which Spark describes types. Parquet's footers, Hive's metastore and
// Delta's log all have it.
package sparkjson

import (
	"cmp"
	"strings"

	"github.com/goccy/go-json"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/internal/collation"
)

// A Type is a name, or an object if it is nested. What the JSON leaves out is nil.
type Type struct {
	// Name is that of a scalar type, or "array", "map" or "struct".
	Name              string  `json:"type"`
	Fields            []Field `json:"fields,omitempty"`
	ElementType       *Type   `json:"elementType,omitempty"`
	ContainsNull      *bool   `json:"containsNull,omitempty"`
	KeyType           *Type   `json:"keyType,omitempty"`
	ValueType         *Type   `json:"valueType,omitempty"`
	ValueContainsNull *bool   `json:"valueContainsNull,omitempty"`
	// Collation is that of a string. The JSON has it in the nearest field.
	Collation string `json:"-"`
}

// A Field is one of a struct's.
type Field struct {
	Name     string                     `json:"name"`
	Type     *Type                      `json:"type"`
	Nullable *bool                      `json:"nullable"`
	Metadata map[string]json.RawMessage `json:"metadata"`
}

// collationsKey has such entries as "tags.element": "icu.de_CI".
const collationsKey = "__COLLATIONS"

// Metadata returns the value of a key, or the zero value if the field has none of that type.
func Metadata[T any](f Field, key string) (value T) {
	_ = json.Unmarshal(f.Metadata[key], &value)
	return value
}

// SetMetadata gives a key a value.
func SetMetadata[T bool | int32 | string | map[string]string](f Field, key string, value T) {
	f.Metadata[key], _ = json.Marshal(value) // which cannot fail on these types
}

// Parse reads a type.
func Parse(text string) (*Type, error) {
	t := &Type{}
	return t, json.Unmarshal([]byte(text), t)
}

// object is a Type without its methods.
type object Type

// UnmarshalJSON implements json.Unmarshaler.
func (t *Type) UnmarshalJSON(data []byte) error {
	if len(data) > 0 && data[0] == '"' {
		return json.Unmarshal(data, &t.Name)
	}
	err := json.Unmarshal(data, (*object)(t))
	for _, f := range t.Fields {
		collations := Metadata[map[string]string](f, collationsKey)
		f.Type.eachScalar(f.Name, func(path string, scalar *Type) { _, scalar.Collation, _ = strings.Cut(collations[path], ".") })
	}
	return err
}

// MarshalJSON implements json.Marshaler.
func (t *Type) MarshalJSON() ([]byte, error) {
	if t.isScalar() {
		return json.Marshal(t.Name)
	}
	return json.Marshal((*object)(t))
}

func (t *Type) isScalar() bool { return t.Name != "array" && t.Name != "map" && t.Name != "struct" }

// eachScalar visits the types that are in t and in no field of a struct, each with its path.
func (t *Type) eachScalar(path string, visit func(path string, scalar *Type)) {
	switch {
	case t == nil:
	case t.isScalar():
		visit(path, t)
	default:
		t.ElementType.eachScalar(path+".element", visit)
		t.KeyType.eachScalar(path+".key", visit)
		t.ValueType.eachScalar(path+".value", visit)
	}
}

// names has those that differ from SQL's.
var names = map[columnar.Kind]string{
	columnar.KindTinyInt: "byte", columnar.KindSmallInt: "short", columnar.KindInt: "integer", columnar.KindBigInt: "long", columnar.KindString: "string",
}

// Of describes a type, in which any value may be null.
func Of(t *columnar.Type) *Type {
	switch t.Kind {
	case columnar.KindArray:
		return &Type{Name: "array", ElementType: Of(t.Elem), ContainsNull: new(true)}
	case columnar.KindMap:
		return &Type{Name: "map", KeyType: Of(t.Key()), ValueType: Of(t.Value()), ValueContainsNull: new(true)}
	case columnar.KindStruct:
		described := &Type{Name: "struct"}
		for _, f := range t.Fields {
			described.Fields = append(described.Fields, fieldOf(f))
		}
		return described
	default:
		return &Type{Name: cmp.Or(names[t.Kind], t.String()), Collation: t.Collation}
	}
}

func fieldOf(f columnar.Field) Field {
	field := Field{Name: f.Name, Type: Of(f.Type), Nullable: new(true), Metadata: map[string]json.RawMessage{}}
	collations := map[string]string{}
	field.Type.eachScalar(f.Name, func(path string, scalar *Type) {
		switch c, err := collation.Parse(scalar.Collation); {
		case err != nil:
		case c.IsLinguistic:
			collations[path] = "icu." + scalar.Collation
		default:
			collations[path] = "spark." + scalar.Collation
		}
	})
	if len(collations) > 0 {
		SetMetadata(field, collationsKey, collations)
	}
	return field
}
