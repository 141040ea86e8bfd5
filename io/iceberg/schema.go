package iceberg

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/goccy/go-json"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/io/table"
)

type schema struct {
	ID     int     `json:"schema-id"`
	Fields []field `json:"fields"`
}

type field struct {
	ID       int32           `json:"id"`
	Name     string          `json:"name"`
	Required bool            `json:"required"`
	Type     fieldType       `json:"type"`
	Doc      string          `json:"doc"`
	Initial  json.RawMessage `json:"initial-default"`
}

// A fieldType is a name in JSON, or an object if it is nested.
type fieldType struct {
	Name    string     `json:"type"`
	Fields  []field    `json:"fields"`
	Element *fieldType `json:"element"`
	Key     *fieldType `json:"key"`
	Value   *fieldType `json:"value"`
}

func (t *fieldType) UnmarshalJSON(text []byte) error {
	if len(text) > 0 && text[0] == '"' {
		return json.Unmarshal(text, &t.Name)
	}
	type object fieldType
	return json.Unmarshal(text, (*object)(t))
}

// spatial is the stored type of geometries and geographies, which are the bytes of their WKB. It is known by its address.
var spatial = &columnar.Type{Kind: columnar.KindBinary}

var primitives = map[string]*columnar.Type{
	"unknown": columnar.Void, "boolean": columnar.Boolean, "int": columnar.Int, "long": columnar.BigInt,
	"float": columnar.Float, "double": columnar.Double, "date": columnar.Date, "time": columnar.Time(6),
	"timestamp": columnar.TimestampNTZ, "timestamptz": columnar.Timestamp,
	"timestamp_ns": columnar.TimestampNTZNanos, "timestamptz_ns": columnar.TimestampNanos,
	"string": columnar.String, "uuid": table.UUID, "fixed": columnar.Binary, "binary": columnar.Binary,
	"variant": columnar.Variant, "geometry": spatial, "geography": spatial,
}

// An unknownType is the error for a type's name.
type unknownType string

func (name unknownType) Error() string { return "the type " + string(name) }

// family returns the type's name without its parameters.
func (t *fieldType) family() string {
	name, _, _ := strings.Cut(strings.ReplaceAll(t.Name, "[", "("), "(")
	return strings.ToLower(strings.TrimSpace(name))
}

// stored returns the type as data files have it, with the ids of its fields.
func (t *fieldType) stored() (*columnar.Type, error) {
	if t == nil || t.Name == "" {
		return nil, errors.New("a field has no type")
	}
	switch t.family() {
	case "struct":
		fields := make(columnar.Schema, len(t.Fields))
		for i, f := range t.Fields {
			typ, err := f.Type.stored()
			if err != nil {
				return nil, err
			}
			fields[i] = columnar.Field{Name: f.Name, Type: typ, ID: f.ID}
		}
		return columnar.Struct(fields...), nil
	case "list":
		element, err := t.Element.stored()
		return columnar.Array(element), err
	case "map":
		key, keyErr := t.Key.stored()
		value, valueErr := t.Value.stored()
		return columnar.Map(key, value), errors.Join(keyErr, valueErr)
	case "decimal":
		var precision, scale int
		_, err := fmt.Sscanf(strings.ReplaceAll(t.Name, " ", ""), "decimal(%d,%d)", &precision, &scale)
		if err == nil && precision >= 1 && precision <= columnar.MaxPrecision && scale >= 0 && scale <= precision {
			return columnar.Decimal(precision, scale), nil
		}
	}
	if typ, ok := primitives[t.family()]; ok {
		return typ, nil
	}
	return nil, unknownType(t.Name)
}

// visible returns a stored type as queries see it. Ids must not pass into the files that they write.
func visible(stored *columnar.Type) *columnar.Type {
	switch {
	case stored == table.UUID:
		return columnar.String
	case stored == spatial:
		return columnar.Binary
	case !stored.IsNested():
		return stored
	}
	var children columnar.Schema
	for _, child := range stored.Children() {
		children = append(children, columnar.Field{Name: child.Name, Type: visible(child.Type)})
	}
	return stored.WithChildren(children)
}

// tableSchema returns the columns that some of a schema's fields give.
func tableSchema(fields []field, mapper mapper) (*table.Schema, error) {
	s := &table.Schema{Format: FormatName, Identify: mapper.identify, NestedInitial: map[int32]*columnar.Vector{}}
	row := &fieldType{Name: "struct", Fields: fields}
	stored, err := row.stored()
	if err != nil {
		return nil, err
	}
	if err := checkUniqueIDs(stored, map[int32]bool{}); err != nil {
		return nil, err
	}
	if err := row.collectInitial(s.NestedInitial); err != nil {
		return nil, err
	}
	for i, f := range fields {
		s.Columns = append(s.Columns, table.Column{
			Name: f.Name, Type: visible(stored.Fields[i].Type), Comment: f.Doc, NotNull: f.Required, Initial: s.NestedInitial[f.ID], Stored: stored.Fields[i],
		})
	}
	return s, nil
}

// checkUniqueIDs refuses a type in which one field would be given the values of another.
func checkUniqueIDs(t *columnar.Type, seen map[int32]bool) error {
	for _, child := range t.Children() {
		if t.Kind == columnar.KindStruct {
			if seen[child.ID] {
				return fmt.Errorf("its schema has the field id %d twice", child.ID)
			}
			seen[child.ID] = true
		}
		if err := checkUniqueIDs(child.Type, seen); err != nil {
			return err
		}
	}
	return nil
}

// pathTo returns the places of the structs that lead to a field, and its own. It returns nil if there is no such
// field outside lists and maps.
func pathTo(fields []field, id int32) (path []int, _ *field) {
	for i := range fields {
		if fields[i].ID == id {
			return []int{i}, &fields[i]
		}
		if rest, found := pathTo(fields[i].Type.Fields, id); found != nil {
			return append([]int{i}, rest...), found
		}
	}
	return nil, nil
}

// project returns only the fields that have one of the ids, inside the structs that hold them.
func project(fields []field, ids []int32) (kept []field) {
	for _, f := range fields {
		if !slices.Contains(ids, f.ID) {
			if f.Type.Fields = project(f.Type.Fields, ids); f.Type.Fields == nil {
				continue
			}
		}
		kept = append(kept, f)
	}
	return kept
}

// fieldsWith returns the fields of a schema that has all the ids, or nil. It tries the preferred one first. Columns
// that were dropped still count in partitions and in equality deletes.
func (m *metadata) fieldsWith(preferred *schema, ids ...int32) []field {
	for _, s := range slices.Backward(append(slices.Clip(m.Schemas), *preferred)) {
		lacks := func(id int32) bool {
			_, found := pathTo(s.Fields, id)
			return found == nil
		}
		if !slices.ContainsFunc(ids, lacks) {
			return s.Fields
		}
	}
	return nil
}

// fieldOf is fieldsWith for one field.
func (m *metadata) fieldOf(preferred *schema, id int32) *field {
	_, found := pathTo(m.fieldsWith(preferred, id), id)
	return found
}
