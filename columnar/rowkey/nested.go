package rowkey

import (
	"encoding/binary"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/columnar/decimal"
)

// Markers in the bytes of a nested value. An array that ends sorts before one that goes on, even
// with a null, and a null sorts before any value.
const (
	markEnd = iota
	markNull
	markValue
)

// encodeNested returns a binary vector that compares as a flat vector of arrays or structs does.
func encodeNested(a *columnar.Arena, v *columnar.Vector) *columnar.Vector {
	writer := columnar.NewTextWriter(a, columnar.Binary, v.Len)
	var key []byte
	for i := range v.Len {
		key = appendValue(key[:0], v, i)
		writer.SetBytes(i, key)
	}
	encoded := writer.Vector()
	encoded.Valid = v.Valid
	return encoded
}

func appendValue(key []byte, v *columnar.Vector, i int) []byte {
	if v, i = v.Locate(i); v.IsNull(i) {
		return append(key, markNull)
	}
	key = append(key, markValue)
	switch v.Type.Storage() {
	case columnar.StoreBool:
		return append(key, v.Data[i])
	case columnar.StoreFloat32:
		return binary.BigEndian.AppendUint64(key, floatWord(float64(columnar.At[float32](v, i))))
	case columnar.StoreFloat64:
		return binary.BigEndian.AppendUint64(key, floatWord(columnar.At[float64](v, i)))
	case columnar.StoreInt128:
		value := columnar.At[decimal.Int128](v, i)
		return binary.BigEndian.AppendUint64(binary.BigEndian.AppendUint64(key, uint64(value.Hi)^signBit), value.Lo)
	case columnar.StoreView:
		return appendText(key, v.Text(i))
	case columnar.StoreList:
		elements, from, to := v.List(i)
		for element := from; element < to; element++ {
			key = appendValue(key, elements, element)
		}
		return append(key, markEnd)
	case columnar.StoreStruct:
		for _, field := range v.Children {
			key = appendValue(key, field, i)
		}
		return key
	default:
		return binary.BigEndian.AppendUint64(key, uint64(v.Int64(i))^signBit)
	}
}

// appendText ends a string with two zeros, and follows each zero inside it with 0xff.
func appendText(key []byte, s string) []byte {
	for i := range len(s) {
		if key = append(key, s[i]); s[i] == 0 {
			key = append(key, 0xff)
		}
	}
	return append(key, 0, 0)
}
