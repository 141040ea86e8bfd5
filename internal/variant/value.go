// Package variant reads and builds the values of the type variant, which hold anything that JSON can, and dates,
// timestamps and bytes besides.
//
// A row of a vector is the two parts of Parquet's variant encoding, one after the other: the metadata, which lists the
// names of all fields, and the value. Bytes from outside pass [Join] once, so reading checks nothing and copies nothing.
package variant

import (
	"math"
	"sort"

	"github.com/google/uuid"
	encoding "github.com/parquet-go/parquet-go/variant"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/columnar/decimal"
	"github.com/glintdf/glint/columnar/temporal"
)

// A Value is a variant, or a part of one. The zero Value stands for one that is missing.
type Value struct {
	metadata metadata
	// data starts with the value, and may go on past its end.
	data string
}

// At returns a row of a vector of variants. A null row gives a missing value.
func At(v *columnar.Vector, row int) Value {
	v, row = v.Locate(row)
	if v.IsNull(row) {
		return Value{}
	}
	return Of(v.Text(row))
}

// Of returns the value of a vector's text, or a missing one for the empty text.
func Of(encoded string) Value {
	if encoded == "" {
		return Value{}
	}
	size := metadata(encoded).size()
	return Value{metadata(encoded[:size]), encoded[size:]}
}

// AppendEncoded appends the value as a vector holds it.
func (v Value) AppendEncoded(dst []byte) []byte {
	return append(append(dst, v.neededMetadata()...), v.data[:v.size()]...)
}

func (v Value) neededMetadata() metadata {
	if v.shape().countWidth == 0 {
		return noNames
	}
	return v.metadata
}

// metadata is a header, the number of names, their offsets and their bytes.
type metadata string

const noNames metadata = "\x01\x00\x00"

func (m metadata) width() int { return int(m[0]>>6) + 1 }

func (m metadata) count() int { return readUint(string(m), 1, m.width()) }

// namesStart returns where the bytes of the names begin.
func (m metadata) namesStart() int { return 1 + (m.count()+2)*m.width() }

// offset returns where a name begins among those bytes.
func (m metadata) offset(id int) int { return readUint(string(m), 1+(id+1)*m.width(), m.width()) }

func (m metadata) size() int {
	if m.width() == 1 {
		last := 2 + int(m[1])
		return last + 1 + int(m[last])
	}
	return m.namesStart() + m.offset(m.count())
}

func (m metadata) name(id int) string { return string(m[m.namesStart():][m.offset(id):m.offset(id+1)]) }

// readUint reads a little-endian number of at most four bytes.
func readUint(data string, at, width int) int {
	if width == 1 {
		return int(data[at])
	}
	return int(readBits(data[at:at+width]) & math.MaxInt)
}

func readBits(data string) (bits uint64) {
	for i := len(data) - 1; i >= 0; i-- {
		bits = bits<<8 | uint64(data[i])
	}
	return bits
}

func readInt(data string) int64 {
	unused := 64 - 8*len(data)
	return int64(readBits(data)) << unused >> unused
}

func (v Value) basic() encoding.BasicType { return encoding.BasicType(v.data[0] & 3) }

// header returns the six bits whose meaning depends on the basic type.
func (v Value) header() int { return int(v.data[0] >> 2) }

func (v Value) primitive() encoding.PrimitiveType { return encoding.PrimitiveType(v.header()) }

// IsMissing reports whether there is no value, as when a path leads nowhere.
func (v Value) IsMissing() bool { return v.data == "" }

// IsNull reports whether the value is the variant's own null, which is not SQL's.
func (v Value) IsNull() bool { return !v.IsMissing() && v.data[0] == 0 }

// IsObject reports whether the value has named fields.
func (v Value) IsObject() bool { return !v.IsMissing() && v.basic() == encoding.BasicObject }

// IsArray reports whether the value is a list of values.
func (v Value) IsArray() bool { return !v.IsMissing() && v.basic() == encoding.BasicArray }

// primitives has each primitive's type, and the bytes that follow its header. For text, those give its length.
var primitives = [...]struct {
	typ  *columnar.Type
	size int
}{
	encoding.PrimitiveNull: {columnar.Void, 0}, encoding.PrimitiveTrue: {columnar.Boolean, 0}, encoding.PrimitiveFalse: {columnar.Boolean, 0},
	encoding.PrimitiveInt8: {columnar.BigInt, 1}, encoding.PrimitiveInt16: {columnar.BigInt, 2},
	encoding.PrimitiveInt32: {columnar.BigInt, 4}, encoding.PrimitiveInt64: {columnar.BigInt, 8},
	encoding.PrimitiveFloat: {columnar.Float, 4}, encoding.PrimitiveDouble: {columnar.Double, 8},
	encoding.PrimitiveDecimal4: {nil, 5}, encoding.PrimitiveDecimal8: {nil, 9}, encoding.PrimitiveDecimal16: {nil, 17},
	encoding.PrimitiveString: {columnar.String, 4}, encoding.PrimitiveBinary: {columnar.Binary, 4}, encoding.PrimitiveUUID: {columnar.String, 16},
	encoding.PrimitiveDate: {columnar.Date, 4}, encoding.PrimitiveTime: {columnar.Time(columnar.MicroPrecision), 8},
	encoding.PrimitiveTimestamp: {columnar.Timestamp, 8}, encoding.PrimitiveTimestampNTZ: {columnar.TimestampNTZ, 8},
	encoding.PrimitiveTimestampNanos: {columnar.TimestampNanos, 8}, encoding.PrimitiveTimestampNTZNanos: {columnar.TimestampNTZNanos, 8},
}

var decimalTypes = func() (types [columnar.MaxPrecision + 1]*columnar.Type) {
	for scale := range types {
		types[scale] = columnar.Decimal(columnar.MaxPrecision, scale)
	}
	return types
}()

// Type returns the type that holds a scalar: void for a null or missing one, bigint for any integer, and string for a UUID.
// For an object or an array it is variant. Equal types are the same pointer.
func (v Value) Type() *columnar.Type {
	switch {
	case v.IsMissing():
		return columnar.Void
	case v.basic() == encoding.BasicShortString:
		return columnar.String
	case v.basic() != encoding.BasicPrimitive:
		return columnar.Variant
	case v.isDecimal():
		_, scale := v.Decimal()
		return decimalTypes[scale]
	default:
		return primitives[v.primitive()].typ
	}
}

func (v Value) isDecimal() bool { return primitives[v.primitive()].typ == nil }

func (v Value) isLongText() bool {
	return v.primitive() == encoding.PrimitiveString || v.primitive() == encoding.PrimitiveBinary
}

// payload returns the fixed bytes after a primitive's header.
func (v Value) payload() string { return v.data[1:][:primitives[v.primitive()].size] }

func (v Value) size() int {
	switch shape := v.shape(); {
	case shape.size > 0:
		return int(shape.size)
	case shape.countWidth > 0:
		var items Items
		items.load(v)
		return items.values + items.offset(items.Len)
	default:
		return 1 + len(v.payload()) + readUint(v.data, 1, len(v.payload()))
	}
}

// Bool returns a boolean.
func (v Value) Bool() bool { return v.primitive() == encoding.PrimitiveTrue }

// Int64 returns an integer, date, time or timestamp, as a vector of its Type stores it.
func (v Value) Int64() int64 {
	if v.primitive() == encoding.PrimitiveTime {
		return readInt(v.payload()) * temporal.NanosPerMicro
	}
	return readInt(v.payload())
}

// Float64 returns a float or a double.
func (v Value) Float64() float64 {
	if v.primitive() == encoding.PrimitiveFloat {
		return float64(math.Float32frombits(uint32(readBits(v.payload()))))
	}
	return math.Float64frombits(readBits(v.payload()))
}

// Decimal returns a decimal without the zeros at the end of its fraction, as Spark does.
func (v Value) Decimal() (unscaled decimal.Int128, scale int) {
	unscaled, scale = v.storedDecimal()
	if unscaled.IsInt64() {
		short := unscaled.Int64()
		for ; scale > 0 && short%10 == 0; scale-- {
			short /= 10
		}
		return decimal.FromInt64(short), scale
	}
	for scale > 0 {
		shorter, _ := unscaled.Shift(-1, decimal.TowardZero)
		if shorter.Mul(decimal.FromInt64(10)) != unscaled {
			break
		}
		unscaled, scale = shorter, scale-1
	}
	return unscaled, scale
}

func (v Value) storedDecimal() (unscaled decimal.Int128, scale int) {
	scale, digits := int(v.data[1]), v.payload()[1:]
	if len(digits) <= 8 {
		return decimal.FromInt64(readInt(digits)), scale
	}
	return decimal.Int128{Lo: readBits(digits[:8]), Hi: readInt(digits[8:])}, scale
}

// AsInt64 returns the value if it is an integer. It, AsFloat64 and AsString take no missing value.
func (v Value) AsInt64() (int64, bool) {
	if shape := v.shape(); shape.isInteger {
		return readInt(v.data[1:shape.size]), true
	}
	return 0, false
}

// AsFloat64 returns the double nearest to an integer, a decimal or a double.
func (v Value) AsFloat64() (float64, bool) {
	switch x, isInteger := v.AsInt64(); {
	case isInteger:
		return float64(x), true
	case v.basic() != encoding.BasicPrimitive:
		return 0, false
	case v.isDecimal():
		unscaled, scale := v.storedDecimal()
		return unscaled.Float64(scale), true
	case v.primitive() == encoding.PrimitiveDouble:
		return v.Float64(), true
	}
	return 0, false
}

// AsString returns the value if it is a string.
func (v Value) AsString() (string, bool) {
	if v.Type() == columnar.String {
		return v.Text(), true
	}
	return "", false
}

// Text returns a string or binary value, which shares the vector's memory.
func (v Value) Text() string {
	switch {
	case v.basic() == encoding.BasicShortString:
		return v.data[1:][:v.header()]
	case v.primitive() == encoding.PrimitiveUUID:
		return uuid.UUID([]byte(v.payload())).String()
	default:
		return v.data[1+len(v.payload()) : v.size()]
	}
}

// AppendTo adds a scalar that is not null to a builder of its Type.
func (v Value) AppendTo(b *columnar.Builder) {
	switch b.Type().Storage() {
	case columnar.StoreBool:
		columnar.Append(b, v.Bool())
	case columnar.StoreInt32:
		columnar.Append(b, int32(v.Int64()))
	case columnar.StoreInt64:
		columnar.Append(b, v.Int64())
	case columnar.StoreFloat32:
		columnar.Append(b, float32(v.Float64()))
	case columnar.StoreFloat64:
		columnar.Append(b, v.Float64())
	case columnar.StoreInt128:
		unscaled, _ := v.Decimal()
		columnar.Append(b, unscaled)
	default:
		b.AppendText(v.Text())
	}
}

// Items are the fields of an object, in the order of their names, or the elements of an array.
type Items struct {
	Len int

	of                   Value
	idWidth, offsetWidth int
	// ids, offsets and values are where those lists begin.
	ids, offsets, values int
}

// Items returns the contents of an object or an array.
func (v Value) Items() (items Items) {
	items.load(v)
	return items
}

// load spares the hot paths the copy that Items returns.
func (s *Items) load(v Value) {
	shape := v.shape()
	countWidth, idWidth, offsetWidth := int(shape.countWidth), int(shape.idWidth), int(shape.offsetWidth)
	count := readUint(v.data, 1, countWidth)
	s.of, s.Len, s.idWidth, s.offsetWidth = v, count, idWidth, offsetWidth
	s.ids = 1 + countWidth
	s.offsets = s.ids + count*idWidth
	s.values = s.offsets + (count+1)*offsetWidth
}

func (s *Items) id(i int) int { return readUint(s.of.data, s.ids+i*s.idWidth, s.idWidth) }

func (s *Items) offset(i int) int {
	return readUint(s.of.data, s.offsets+i*s.offsetWidth, s.offsetWidth)
}

// Name returns the name of an object's field i.
func (s *Items) Name(i int) string { return s.of.metadata.name(s.id(i)) }

// Value returns item i.
func (s *Items) Value(i int) Value { return Value{s.of.metadata, s.of.data[s.values+s.offset(i):]} }

// Field returns the field with exactly this name. It is missing if there is none, or if v is no object.
func (v Value) Field(name string) Value { return (&Step{Name: name}).field(v) }

// find returns the place of an object's field, or -1.
func (s *Items) find(name string) int {
	const fewFields = 16 // are found sooner one by one
	if s.Len > fewFields {
		if i := sort.Search(s.Len, func(i int) bool { return s.Name(i) >= name }); i < s.Len && s.Name(i) == name {
			return i
		}
		// Writers disagree on the order of names outside ASCII, so a miss proves nothing.
	}
	for i := range s.Len {
		if s.Name(i) == name {
			return i
		}
	}
	return -1
}

// Element returns element i. It is missing if there is none, or if v is no array.
func (v Value) Element(i int) Value {
	if v.IsArray() {
		if items := v.Items(); i < items.Len {
			return items.Value(i)
		}
	}
	return Value{}
}
