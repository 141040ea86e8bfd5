package variant

import (
	"errors"
	"fmt"

	"github.com/glintdf/glint/columnar"
)

// The fields of the struct in which Parquet and Arrow hold variants.
const (
	metadataField = "metadata"
	valueField    = "value"
	// TypedField, if there is one, has the values that fit its type, which are then said to be shredded.
	TypedField = "typed_value"
)

// Group is that struct without shredding.
var Group = columnar.Struct(columnar.Field{Name: valueField, Type: columnar.Binary}, columnar.Field{Name: metadataField, Type: columnar.Binary})

// UUID stands, as this very pointer, for a shredded column of 16 bytes each that are UUIDs.
var UUID = &columnar.Type{Kind: columnar.KindBinary}

// IsGroup reports whether a type has the fields that hold variants.
func IsGroup(t *columnar.Type) bool {
	i := t.Fields.Index(metadataField)
	return i >= 0 && t.Fields[i].Type.Kind == columnar.KindBinary && len(t.Fields) > 1
}

// IsUnshredded reports whether a type has only the fields of [Group], in either order.
func IsUnshredded(t *columnar.Type) bool {
	i := t.Fields.Index(valueField)
	return IsGroup(t) && len(t.Fields) == 2 && i >= 0 && t.Fields[i].Type.Kind == columnar.KindBinary
}

// ToGroup splits a flat vector of variants into a struct that [IsUnshredded]. Null rows get empty parts.
func ToGroup(a *columnar.Arena, v *columnar.Vector, group *columnar.Type) *columnar.Vector {
	metadatas, values := columnar.NewTextWriter(a, columnar.Binary, v.Len), columnar.NewTextWriter(a, columnar.Binary, v.Len)
	for row := range v.Len {
		value := At(v, row)
		metadatas.Set(row, string(value.metadata))
		values.Set(row, value.data)
	}
	fields := a.Vectors(len(group.Fields))
	fields[group.Fields.Index(metadataField)], fields[group.Fields.Index(valueField)] = metadatas.Vector(), values.Vector()
	return columnar.NewStruct(a, group, v.Len, fields).Masked(a, v.Valid)
}

// FromGroup checks and joins the variants in a flat struct vector of a type that [IsGroup].
func FromGroup(a *columnar.Arena, v *columnar.Vector, group *columnar.Type) (*columnar.Vector, error) {
	root, err := newShredded(a, v, group)
	if err != nil {
		return nil, err
	}
	metadatas, out := textsOf(a, v.Children[group.Fields.Index(metadataField)]), columnar.NewTextWriter(a, columnar.Variant, v.Len)
	var wholes texts
	if root.encoded != nil {
		wholes = textsOf(a, root.encoded)
	}
	r := rebuilder{Builder: NewBuilder()}
	for row := range v.Len {
		if !isValid(v.Valid, row) {
			continue
		}
		// Neighbouring rows usually have the same names.
		if text := metadatas.at(row); r.metadata == "" || text != string(r.metadata) {
			if r.metadata, err = checkMetadata(text); err != nil {
				return nil, err
			}
		}
		if wholes.views != nil && isValid(wholes.valid, row) && !hasRow(root.typed, row) {
			err = setWhole(out, row, Value{r.metadata, wholes.at(row)})
		} else {
			err = r.rebuild(out, root, row)
		}
		if err != nil {
			return nil, err
		}
	}
	return out.Vector().Masked(a, v.Valid), nil
}

// texts reads the rows of a binary vector.
type texts struct {
	views   []columnar.View
	buffers [][]byte
	valid   columnar.Bitmap
}

func textsOf(a *columnar.Arena, v *columnar.Vector) texts {
	v = v.Flatten(a)
	return texts{columnar.Values[columnar.View](v), v.Buffers, v.Valid}
}

func (t *texts) at(row int) string { return t.views[row].Text(t.buffers) }

func isValid(valid columnar.Bitmap, row int) bool { return valid == nil || valid.Get(row) }

func setWhole(out *columnar.TextWriter, row int, unchecked Value) error {
	size, err := unchecked.checkedSize(0)
	if err == nil {
		out.SetJoined(row, string(unchecked.neededMetadata()), unchecked.data[:size])
	}
	return err
}

// A shredded is the columns that hold one value, or one part of it. Either may be nil.
type shredded struct {
	// encoded has what typed could not hold: the whole value, or an object's other fields.
	encoded, typed *columnar.Vector
	typ            *columnar.Type // of typed
	// inside are the fields of a typed object, or the one element of a typed array.
	inside []*shredded
}

func newShredded(a *columnar.Arena, v *columnar.Vector, t *columnar.Type) (*shredded, error) {
	if t.Kind != columnar.KindStruct {
		return nil, fmt.Errorf("a shredded variant has %v where it needs a group", t)
	}
	s := new(shredded)
	v = v.Flatten(a)
	if i := t.Fields.Index(valueField); i >= 0 {
		if t.Fields[i].Type.Kind != columnar.KindBinary {
			return nil, fmt.Errorf("a variant's value is %v, not binary", t.Fields[i].Type)
		}
		s.encoded = v.Field(a, i)
	}
	i := t.Fields.Index(TypedField)
	if i < 0 {
		return s, nil
	}
	s.typed, s.typ = v.Field(a, i).Flatten(a), t.Fields[i].Type
	if s.typ.Kind == columnar.KindMap || !s.typ.IsNested() && !CanHold(s.typ, false) {
		return nil, fmt.Errorf("a variant cannot be shredded as %v", s.typ)
	}
	for i, child := range s.typ.Children() {
		part, err := newShredded(a, s.typed.Children[i], child.Type)
		if err != nil {
			return nil, err
		}
		s.inside = append(s.inside, part)
	}
	return s, nil
}

func hasRow(v *columnar.Vector, row int) bool { return v != nil && !v.IsNull(row) }

// A rebuilder puts shredded variants together again.
type rebuilder struct {
	*Builder
	metadata metadata // of the current row
}

func (r *rebuilder) rebuild(out *columnar.TextWriter, s *shredded, row int) error {
	r.start()
	if err := r.add(s, row); err != nil {
		return err
	}
	encoded, err := r.finish()
	out.SetBytes(row, encoded)
	return err
}

// add adds a row's value, or a null if it has none.
func (r *rebuilder) add(s *shredded, row int) (err error) {
	var rest Value
	if hasRow(s.encoded, row) {
		if rest, err = r.metadata.check(s.encoded.Text(row)); err != nil {
			return err
		}
	}
	switch {
	case !hasRow(s.typed, row):
		r.addValue(rest)
	case s.typ.Kind == columnar.KindStruct && (rest.IsMissing() || rest.IsObject()):
		return r.addObject(s, row, rest)
	case !rest.IsMissing():
		return errors.New("a variant has both a shredded value and another")
	case s.typ.Kind == columnar.KindArray:
		return r.addArray(s, row)
	case s.typ == UUID:
		r.value.UUID([16]byte(columnar.AsBytes(s.typed.Text(row))))
	default:
		r.addScalar(s.typed, row)
	}
	return nil
}

func (r *rebuilder) addArray(s *shredded, row int) error {
	r.value.BeginArray()
	for _, element, end := s.typed.List(row); element < end; element++ {
		if err := r.add(s.inside[0], element); err != nil {
			return err
		}
	}
	r.value.EndArray()
	return nil
}

func (r *rebuilder) addObject(s *shredded, row int, rest Value) error {
	r.value.BeginObject()
	for i, field := range s.inside {
		if !hasRow(field.encoded, row) && !hasRow(field.typed, row) {
			continue
		}
		r.value.Field(s.typ.Fields[i].Name)
		if err := r.add(field, row); err != nil {
			return err
		}
	}
	if !rest.IsMissing() {
		r.addFields(rest, func(name string) bool { return s.typ.Fields.Index(name) < 0 })
	}
	r.value.EndObject()
	return nil
}
