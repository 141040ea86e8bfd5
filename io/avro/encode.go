package avro

import (
	"encoding/binary"
	"math"
	"slices"

	"github.com/twmb/avro"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/columnar/decimal"
	"github.com/glintdf/glint/sqlerr"
)

// countOf returns the logical type as which a type is written, if it has one.
func countOf(t *columnar.Type) (count, bool) {
	i := slices.IndexFunc(counts, func(c count) bool {
		return c.typ.Kind == t.Kind && (t.Kind != columnar.KindTime || t.Precision <= c.typ.Precision)
	})
	if i < 0 {
		return count{}, false
	}
	return counts[i], true
}

var primitives = map[columnar.Kind]string{
	columnar.KindVoid: "null", columnar.KindBoolean: "boolean", columnar.KindInt: "int", columnar.KindBigInt: "long",
	columnar.KindFloat: "float", columnar.KindDouble: "double", columnar.KindString: "string", columnar.KindBinary: "bytes",
}

// schemaOf returns the schema of a type's values that are not null. As in Spark, a record has its field's name, in the namespace of its parent's.
func schemaOf(t *columnar.Type, name, namespace string) (s avro.SchemaNode, err error) {
	if primitive, ok := primitives[t.Kind]; ok {
		return avro.SchemaNode{Type: primitive}, nil
	}
	if c, ok := countOf(t); ok {
		s = avro.SchemaNode{Type: map[wire]string{wireInt: "int", wireLong: "long"}[c.wire], LogicalType: c.name}
		if !t.Equal(c.typ) {
			s.Props = map[string]any{glintTypeKey: t.String()}
		}
		return s, nil
	}
	switch t.Kind {
	case columnar.KindTinyInt, columnar.KindSmallInt:
		return avro.SchemaNode{Type: "int", Props: map[string]any{glintTypeKey: t.String()}}, nil
	case columnar.KindTime: // in nanoseconds, for which Avro has no logical type
		return avro.SchemaNode{Type: "long", Props: map[string]any{glintTypeKey: t.String()}}, nil
	case columnar.KindYearMonth:
		return avro.SchemaNode{Type: "int", Props: map[string]any{sparkTypeKey: t.String()}}, nil
	case columnar.KindDayTime:
		return avro.SchemaNode{Type: "long", Props: map[string]any{sparkTypeKey: t.String()}}, nil
	case columnar.KindDecimal:
		return avro.SchemaNode{Type: "bytes", LogicalType: "decimal", Precision: t.Precision, Scale: t.Scale}, nil
	case columnar.KindArray:
		items, err := optionalSchemaOf(t.Elem, name, namespace)
		return avro.SchemaNode{Type: "array", Items: &items}, err
	case columnar.KindMap:
		if t.Key().Kind != columnar.KindString {
			break
		}
		values, err := optionalSchemaOf(t.Value(), name, namespace)
		return avro.SchemaNode{Type: "map", Values: &values}, err
	case columnar.KindStruct:
		return recordOf(t.Fields, name, namespace)
	default:
	}
	return s, sqlerr.New("UNSUPPORTED_DATA_TYPE_FOR_DATASOURCE", "Avro cannot hold the column `%s` of type %v.", name, t)
}

func optionalSchemaOf(t *columnar.Type, name, namespace string) (avro.SchemaNode, error) {
	s, err := schemaOf(t, name, namespace)
	if t.Kind == columnar.KindVoid {
		return s, err
	}
	return avro.SchemaNode{Type: "union", Branches: []avro.SchemaNode{s, {Type: "null"}}}, err
}

func recordOf(fields columnar.Schema, name, namespace string) (avro.SchemaNode, error) {
	record := avro.SchemaNode{Type: "record", Name: name, Namespace: namespace, Fields: make([]avro.SchemaField, len(fields))}
	for i, field := range fields {
		s, err := optionalSchemaOf(field.Type, field.Name, fullName(&record))
		if err != nil {
			return record, err
		}
		record.Fields[i] = avro.SchemaField{Name: field.Name, Type: s}
	}
	return record, nil
}

// An encoder appends one row of the vector that it was made for.
type encoder func(dst []byte, row int) []byte

// optionalEncoder writes the union of a value and null.
func optionalEncoder(a *columnar.Arena, v *columnar.Vector) encoder {
	const valueBranch, nullBranch = 0, 2 // 0 and 1, in zigzag
	if v.Type.Kind == columnar.KindVoid {
		return func(dst []byte, _ int) []byte { return dst }
	}
	v = v.Flatten(a)
	value, valid := valueEncoder(a, v), v.Valid
	return func(dst []byte, row int) []byte {
		if valid != nil && !valid.Get(row) {
			return append(dst, nullBranch)
		}
		return value(append(dst, valueBranch), row)
	}
}

// valueEncoder writes the rows of a flat vector that are not null.
func valueEncoder(a *columnar.Arena, v *columnar.Vector) encoder {
	switch t := v.Type; t.Kind {
	case columnar.KindBoolean:
		values := columnar.Values[bool](v)
		return func(dst []byte, row int) []byte { return append(dst, byte(columnar.Bit(values[row]))) }
	case columnar.KindFloat:
		values := columnar.Values[float32](v)
		return func(dst []byte, row int) []byte {
			return binary.LittleEndian.AppendUint32(dst, math.Float32bits(values[row]))
		}
	case columnar.KindDouble:
		values := columnar.Values[float64](v)
		return func(dst []byte, row int) []byte {
			return binary.LittleEndian.AppendUint64(dst, math.Float64bits(values[row]))
		}
	case columnar.KindString, columnar.KindBinary:
		views := columnar.Values[columnar.View](v)
		return func(dst []byte, row int) []byte {
			return appendBytes(dst, columnar.AsBytes(views[row].Text(v.Buffers)))
		}
	case columnar.KindDecimal:
		if t.Storage() == columnar.StoreInt64 {
			values := columnar.Values[int64](v)
			return func(dst []byte, row int) []byte { return appendDecimal(dst, decimal.FromInt64(values[row])) }
		}
		values := columnar.Values[decimal.Int128](v)
		return func(dst []byte, row int) []byte { return appendDecimal(dst, values[row]) }
	case columnar.KindStruct:
		fields := make([]encoder, len(v.Children))
		for i, field := range v.Children {
			fields[i] = optionalEncoder(a, field)
		}
		return func(dst []byte, row int) []byte {
			for _, field := range fields {
				dst = field(dst, row)
			}
			return dst
		}
	case columnar.KindArray, columnar.KindMap:
		return listEncoder(a, v)
	default:
		values := v.Int64s(a)
		if c, ok := countOf(t); ok && c.factor() > 1 {
			factor := c.factor()
			return func(dst []byte, row int) []byte { return binary.AppendVarint(dst, values[row]/factor) }
		}
		return func(dst []byte, row int) []byte { return binary.AppendVarint(dst, values[row]) }
	}
}

func listEncoder(a *columnar.Arena, v *columnar.Vector) encoder {
	var entry encoder
	if elements := v.Elements(a); v.Type.Kind == columnar.KindArray {
		entry = optionalEncoder(a, elements)
	} else {
		pair := elements.Flatten(a).Children
		key, value := valueEncoder(a, pair[0].Flatten(a)), optionalEncoder(a, pair[1])
		entry = func(dst []byte, i int) []byte { return value(key(dst, i), i) }
	}
	return func(dst []byte, row int) []byte {
		from, to := int(v.Offsets[row]-v.Offsets[0]), int(v.Offsets[row+1]-v.Offsets[0])
		if from < to {
			dst = binary.AppendVarint(dst, int64(to-from))
		}
		for i := from; i < to; i++ {
			dst = entry(dst, i)
		}
		return append(dst, 0)
	}
}

func appendBytes(dst, value []byte) []byte {
	return append(binary.AppendVarint(dst, int64(len(value))), value...)
}

// appendDecimal appends the shortest two's complement of a number.
func appendDecimal(dst []byte, x decimal.Int128) []byte {
	var buffer [16]byte
	binary.BigEndian.PutUint64(buffer[:], uint64(x.Hi))
	binary.BigEndian.PutUint64(buffer[8:], x.Lo)
	bigEndian := buffer[:]
	for len(bigEndian) > 1 && int8(bigEndian[0]) == int8(bigEndian[1])>>7 {
		bigEndian = bigEndian[1:]
	}
	return appendBytes(dst, bigEndian)
}
