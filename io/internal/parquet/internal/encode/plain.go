package encode

import (
	"encoding/binary"

	"github.com/parquet-go/bitpack/unsafecast"
	"github.com/parquet-go/parquet-go/format"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/columnar/decimal"
	"github.com/glintdf/glint/io/internal/parquet/internal/rle"
	"github.com/glintdf/glint/io/internal/parquet/internal/schema"
)

// appendPlain appends a flat vector without nulls in the plain encoding.
func appendPlain(a *columnar.Arena, dst []byte, leaf *schema.Leaf, v *columnar.Vector) []byte {
	switch storage := v.Type.Storage(); {
	case storage == columnar.StoreBool:
		return rle.AppendBits(dst, toInt32s(a, columnar.Values[int8](v)), 1)
	case storage == columnar.StoreView:
		views := columnar.Values[columnar.View](v)
		for i := range views {
			dst = binary.LittleEndian.AppendUint32(dst, uint32(views[i].Len()))
			dst = append(dst, views[i].Text(v.Buffers)...)
		}
		return dst
	case leaf.Physical == format.FixedLenByteArray:
		var digits [16]byte
		for _, x := range columnar.Values[decimal.Int128](v.Widen(a, columnar.Decimal(columnar.MaxPrecision, v.Type.Scale))) {
			binary.BigEndian.PutUint64(digits[:], uint64(x.Hi))
			binary.BigEndian.PutUint64(digits[8:], x.Lo)
			dst = append(dst, digits[len(digits)-leaf.Width:]...)
		}
		return dst
	case v.Type.Width() == leaf.Width:
		return append(dst, v.Data[:v.Len*leaf.Width]...)
	default:
		return append(dst, unsafecast.Slice[byte](toInt32s(a, v.Int64s(a)))...)
	}
}

func toInt32s[T int8 | int64](a *columnar.Arena, values []T) []int32 {
	out := columnar.Alloc[int32](a, len(values))
	for i, x := range values {
		out[i] = int32(x)
	}
	return out
}

// textSize returns the bytes that strings take in the plain encoding.
func textSize(views []columnar.View) int {
	size := 4 * len(views)
	for _, v := range views {
		size += v.Len()
	}
	return size
}
