package iceberg

import (
	"encoding/binary"
	"math"
	"math/big"
	"time"

	"github.com/google/uuid"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/columnar/decimal"
	"github.com/glintdf/glint/columnar/temporal"
	"github.com/glintdf/glint/internal/rescale"
	"github.com/glintdf/glint/io/table"
)

// This file has the specification's binary serialization of single values. Bounds are stored in it, and buckets hash it.

// appendValue serializes a row that is not null.
func appendValue(to []byte, v *columnar.Vector, row int) []byte {
	switch t := v.Type; {
	case t.Kind == columnar.KindBoolean:
		return append(to, byte(columnar.Bit(columnar.At[bool](v, row))))
	case t.Kind == columnar.KindFloat:
		return binary.LittleEndian.AppendUint32(to, math.Float32bits(columnar.At[float32](v, row)))
	case t.Kind == columnar.KindDouble:
		return binary.LittleEndian.AppendUint64(to, math.Float64bits(columnar.At[float64](v, row)))
	case t.Kind == columnar.KindDecimal:
		return appendTwosComplement(to, unscaled(v, row))
	case t.Kind == columnar.KindTime:
		return binary.LittleEndian.AppendUint64(to, uint64(v.Int64(row)/temporal.NanosPerMicro))
	case t.Storage() == columnar.StoreInt64:
		return binary.LittleEndian.AppendUint64(to, uint64(v.Int64(row)))
	case t.Storage().IsInteger():
		return binary.LittleEndian.AppendUint32(to, uint32(v.Int64(row)))
	case t.Kind == columnar.KindString || t.Kind == columnar.KindBinary:
		return append(to, v.Text(row)...)
	default:
		return to
	}
}

// serializesAs reports whether the bytes of a value of one type, which a manifest gives it, mean the same as another.
func serializesAs(from, to *columnar.Type) bool {
	switch {
	case from.Kind == columnar.KindString || from.Kind == columnar.KindBinary:
		return to.Kind == columnar.KindString || to.Kind == columnar.KindBinary || to.Kind == columnar.KindDecimal
	case from.Kind == columnar.KindDecimal:
		return to.Kind == columnar.KindDecimal && from.Scale == to.Scale
	case from.IsTimestamp():
		return to.IsTimestamp() && from.IsNanoTimestamp() == to.IsNanoTimestamp()
	case from.IsFloating():
		return to.IsFloating()
	case from.IsInteger() || from.Kind == columnar.KindDate:
		return to.IsInteger() || to.IsDatetime() || to.Kind == columnar.KindTime
	default:
		return from.Kind == to.Kind
	}
}

func unscaled(v *columnar.Vector, row int) *big.Int {
	if v.Type.Storage() != columnar.StoreInt128 {
		return big.NewInt(v.Int64(row))
	}
	x := columnar.At[decimal.Int128](v, row)
	high := new(big.Int).Lsh(big.NewInt(x.Hi), 64)
	return high.Add(high, new(big.Int).SetUint64(x.Lo))
}

// appendTwosComplement uses the fewest bytes, the highest first.
func appendTwosComplement(to []byte, x *big.Int) []byte {
	magnitude, fill := x, byte(0)
	if x.Sign() < 0 {
		magnitude, fill = new(big.Int).Not(x), 0xff
	}
	for _, b := range magnitude.FillBytes(make([]byte, magnitude.BitLen()/8+1)) {
		to = append(to, b^fill)
	}
	return to
}

// decodeValue returns a value of a stored type, or nil if the bytes are none. They may be from before the type was promoted.
func decodeValue(data []byte, t *columnar.Type) *columnar.Vector {
	switch {
	case t == table.UUID:
		return decodeUUID(data)
	case t.Kind == columnar.KindString || t.Kind == columnar.KindBinary:
		return columnar.TextScalar(t, string(data))
	case t.Kind == columnar.KindBoolean && len(data) == 1:
		return columnar.Scalar(t, data[0] != 0)
	case t.Kind == columnar.KindDecimal && len(data) > 0:
		return frozen(rescale.Decimals(nil, 1, func(int) []byte { return data }, t.Scale, t))
	case len(data) == 4:
		return decodeWord(binary.LittleEndian.Uint32(data), t)
	case len(data) == 8:
		return decodeLongWord(binary.LittleEndian.Uint64(data), t)
	default:
		return nil
	}
}

func frozen(value *columnar.Vector, err error) *columnar.Vector {
	if err != nil {
		return nil
	}
	return value.Scalar(0)
}

// decodeUUID also takes the text, which is how Avro gives a partition's value.
func decodeUUID(data []byte) *columnar.Vector {
	id, err := uuid.FromBytes(data)
	if err != nil {
		id, err = uuid.ParseBytes(data)
	}
	return frozen(columnar.TextScalar(columnar.String, id.String()), err)
}

func decodeWord(bits uint32, t *columnar.Type) *columnar.Vector {
	switch number := int64(int32(bits)); {
	case t.Kind == columnar.KindFloat:
		return columnar.Scalar(t, math.Float32frombits(bits))
	case t.Kind == columnar.KindDouble:
		return columnar.Scalar(t, float64(math.Float32frombits(bits)))
	case t.IsInteger() || t.Kind == columnar.KindDate:
		return columnar.IntScalar(t, number)
	case t.IsTimestamp():
		return frozen(rescale.Counts{Unit: rescale.Day}.Read(nil, []int64{number}, nil, t))
	default:
		return nil
	}
}

func decodeLongWord(bits uint64, t *columnar.Type) *columnar.Vector {
	switch number := int64(bits); {
	case t.Kind == columnar.KindDouble:
		return columnar.Scalar(t, math.Float64frombits(bits))
	case t.Kind == columnar.KindTime:
		return frozen(rescale.Counts{Unit: time.Microsecond}.Read(nil, []int64{number}, nil, t))
	case t.Kind == columnar.KindBigInt || t.IsTimestamp(), t.Kind == columnar.KindInt && number == int64(int32(number)):
		return columnar.IntScalar(t, number)
	default:
		return nil
	}
}

// decodeBounds returns the values that certainly bound a column, or nil for either. A missing bound is nil.
func decodeBounds(lower, upper []byte, t *columnar.Type, mayHaveNaN bool) (least, greatest *columnar.Vector) {
	if t == table.UUID || t == spatial { // Java has compared UUIDs as signed numbers, and shapes are bounded by a box.
		return nil, nil
	}
	if lower != nil {
		least = decodeValue(lower, t)
	}
	if upper != nil {
		greatest = decodeValue(upper, t)
	}
	switch {
	case !t.IsFloating():
	case isNaN(least) || isNaN(greatest): // Early writers let one spoil both.
		return nil, nil
	case mayHaveNaN: // which bounds leave out, and which is greater than all
		return least, nil
	}
	return least, greatest
}

func isNaN(value *columnar.Vector) bool {
	switch {
	case value == nil:
		return false
	case value.Type.Kind == columnar.KindFloat:
		return math.IsNaN(float64(columnar.At[float32](value, 0)))
	default:
		return math.IsNaN(columnar.At[float64](value, 0))
	}
}
