package variant

import (
	"bytes"
	"encoding/binary"

	"github.com/goccy/go-json/jsontext"
	encoding "github.com/parquet-go/parquet-go/variant"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/columnar/decimal"
	"github.com/glintdf/glint/columnar/temporal"
)

// A Builder encodes one variant after another. It serves one goroutine.
type Builder struct {
	names   encoding.MetadataBuilder
	value   *encoding.Builder
	encoded []byte

	// These serve FromJSON.
	tokens   jsontext.Decoder
	input    bytes.Buffer
	unquoted []byte
}

// NewBuilder returns a builder.
func NewBuilder() *Builder {
	b := new(Builder)
	b.value = encoding.NewBuilderWithMetadata(&b.names)
	return b
}

func (b *Builder) start() {
	b.names.Reset()
	b.value.Reset()
}

// finish returns the variant as a vector holds it. The bytes are valid until the next one is built.
func (b *Builder) finish() ([]byte, error) {
	value, err := b.value.Bytes()
	b.encoded = append(b.names.AppendTo(b.encoded[:0]), value...)
	return b.encoded, err
}

// CanHold reports whether [Builder.FromRow] takes a type. Maps with string keys and structs, which become objects,
// count only if those are allowed.
func CanHold(t *columnar.Type, allowObjects bool) bool {
	return !t.Contains(func(t *columnar.Type) bool {
		switch t.Kind {
		case columnar.KindMap:
			return !allowObjects || t.Key().Kind != columnar.KindString
		case columnar.KindStruct:
			return !allowObjects
		case columnar.KindTime:
			return t.Precision > columnar.MicroPrecision
		default:
			return t.IsInterval() || t.Kind == columnar.KindCalendarInterval
		}
	})
}

// FromRow returns a row of a vector as a variant. The bytes are valid until the builder is next used.
func (b *Builder) FromRow(v *columnar.Vector, row int) ([]byte, error) {
	b.start()
	b.addRow(v, row)
	return b.finish()
}

func (b *Builder) addRow(v *columnar.Vector, row int) {
	v, row = v.Locate(row)
	if v.IsNull(row) {
		b.value.Null()
		return
	}
	switch v.Type.Kind {
	case columnar.KindVariant:
		b.addValue(At(v, row))
	case columnar.KindArray:
		b.value.BeginArray()
		for elements, i, end := v.List(row); i < end; i++ {
			b.addRow(elements, i)
		}
		b.value.EndArray()
	case columnar.KindMap:
		b.value.BeginObject()
		for entries, i, end := v.List(row); i < end; i++ {
			entry, at := entries.Locate(i)
			b.value.Field(entry.Children[0].Text(at))
			b.addRow(entry.Children[1], at)
		}
		b.value.EndObject()
	case columnar.KindStruct:
		b.value.BeginObject()
		for i, field := range v.Type.Fields {
			b.value.Field(field.Name)
			b.addRow(v.Children[i], row)
		}
		b.value.EndObject()
	default:
		b.addScalar(v, row)
	}
}

func (b *Builder) addScalar(v *columnar.Vector, row int) {
	switch t := v.Type; t.Kind {
	case columnar.KindBoolean:
		b.value.Bool(columnar.At[bool](v, row))
	case columnar.KindFloat:
		b.value.Float(columnar.At[float32](v, row))
	case columnar.KindDouble:
		b.value.Double(columnar.At[float64](v, row))
	case columnar.KindDecimal:
		if t.Storage() == columnar.StoreInt128 {
			b.addDecimal(columnar.At[decimal.Int128](v, row), t.Scale)
		} else {
			b.addDecimal(decimal.FromInt64(v.Int64(row)), t.Scale)
		}
	case columnar.KindString:
		b.value.String(v.Text(row))
	case columnar.KindBinary:
		b.value.Binary(columnar.AsBytes(v.Text(row)))
	case columnar.KindDate:
		b.value.Date(columnar.At[int32](v, row))
	case columnar.KindTime:
		b.value.Time(v.Int64(row) / temporal.NanosPerMicro)
	case columnar.KindTimestamp:
		b.value.Timestamp(v.Int64(row))
	case columnar.KindTimestampNTZ:
		b.value.TimestampNTZ(v.Int64(row))
	case columnar.KindTimestampNanos:
		b.value.TimestampNanos(v.Int64(row))
	case columnar.KindTimestampNTZNanos:
		b.value.TimestampNTZNanos(v.Int64(row))
	default:
		b.addInteger(v.Int64(row))
	}
}

func (b *Builder) addInteger(x int64) {
	switch x {
	case int64(int8(x)):
		b.value.Int8(int8(x))
	case int64(int16(x)):
		b.value.Int16(int16(x))
	case int64(int32(x)):
		b.value.Int32(int32(x))
	default:
		b.value.Int64(x)
	}
}

func (b *Builder) addDecimal(unscaled decimal.Int128, scale int) {
	const mostInInt32 = 9
	switch digits := max(unscaled.Digits(), scale); {
	case digits <= mostInInt32:
		b.value.Decimal4(int32(unscaled.Int64()), byte(scale))
	case digits <= columnar.MaxNarrowPrecision:
		b.value.Decimal8(unscaled.Int64(), byte(scale))
	default:
		var littleEndian [16]byte
		binary.LittleEndian.PutUint64(littleEndian[:], unscaled.Lo)
		binary.LittleEndian.PutUint64(littleEndian[8:], uint64(unscaled.Hi))
		b.value.Decimal16(littleEndian, byte(scale))
	}
}

// addValue copies another variant, whose fields have other numbers in this one's metadata.
func (b *Builder) addValue(v Value) {
	switch {
	case v.IsMissing():
		b.value.Null()
	case v.IsObject():
		b.value.BeginObject()
		b.addFields(v, func(string) bool { return true })
		b.value.EndObject()
	case v.IsArray():
		b.value.BeginArray()
		items := v.Items()
		for i := range items.Len {
			b.addValue(items.Value(i))
		}
		b.value.EndArray()
	case v.basic() == encoding.BasicShortString || v.primitive() == encoding.PrimitiveString:
		b.value.String(v.Text()) // Decode would refuse bytes that are not UTF-8, which a string may have
	default:
		scalar, _ := encoding.Decode(encoding.Metadata{}, columnar.AsBytes(v.data[:v.size()])) // it has been checked
		scalar.Write(b.value)
	}
}

func (b *Builder) addFields(object Value, wanted func(name string) bool) {
	items := object.Items()
	for i := range items.Len {
		if name := items.Name(i); wanted(name) {
			b.value.Field(name)
			b.addValue(items.Value(i))
		}
	}
}

// FromString returns a variant that holds a string. The bytes are valid until the builder is next used.
func (b *Builder) FromString(text string) []byte {
	b.start()
	b.value.String(text)
	encoded, _ := b.finish() // it refuses only more bytes than a vector's string can have
	return encoded
}
