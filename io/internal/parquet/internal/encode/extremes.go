package encode

import (
	"math"
	"math/bits"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/internal/simd"
	"github.com/glintdf/glint/io/internal/parquet/internal/schema"
)

// longestBound keeps long strings out of the footer. Bounds are whole or absent.
const longestBound = 256

// extremes returns a vector of the least and the greatest of some values. It
// returns nil if one is NaN: readers disagree on what bounds then mean.
func extremes(a *columnar.Arena, v *columnar.Vector) *columnar.Vector {
	switch v.Type.Storage() {
	case columnar.StoreInt32:
		least, greatest := simd.MinMax32(columnar.Values[int32](v))
		return columnar.Of(a, v.Type, []int32{least, greatest})
	case columnar.StoreInt64:
		least, greatest := simd.MinMax64(columnar.Values[int64](v))
		return columnar.Of(a, v.Type, []int64{least, greatest})
	case columnar.StoreBool, columnar.StoreInt8:
		return numberExtremes[int8](a, v)
	case columnar.StoreInt16:
		return numberExtremes[int16](a, v)
	case columnar.StoreFloat32:
		return floatExtremes[float32](a, v)
	case columnar.StoreFloat64:
		return floatExtremes[float64](a, v)
	case columnar.StoreView:
		return textExtremes(a, v)
	default:
		return extremesAmong(a, v, a.Sequence(0, v.Len))
	}
}

func numberExtremes[T columnar.Number](a *columnar.Arena, v *columnar.Vector) *columnar.Vector {
	values := columnar.Values[T](v)
	least, greatest := values[0], values[0]
	for _, x := range values {
		least, greatest = min(least, x), max(greatest, x)
	}
	return columnar.Of(a, v.Type, []T{least, greatest})
}

func floatExtremes[T columnar.Floating](a *columnar.Arena, v *columnar.Vector) *columnar.Vector {
	out := numberExtremes[T](a, v)
	ends := columnar.Values[T](out)
	if math.IsNaN(float64(ends[0])) {
		return nil
	}
	for i, sign := range []float64{-1, 1} { // the format wants bounds that cover both zeros
		if ends[i] == 0 {
			ends[i] = T(math.Copysign(0, sign))
		}
	}
	return out
}

func countNaNs(v *columnar.Vector) (n int) {
	for i := range v.Len {
		n += columnar.Bit(schema.IsNaN(v, i))
	}
	return n
}

// textExtremes compares in full only the strings whose first four bytes are extreme.
func textExtremes(a *columnar.Arena, v *columnar.Vector) *columnar.Vector {
	prefixes := columnar.Alloc[int32](a, v.Len)
	for i, view := range columnar.Values[columnar.View](v) {
		prefixes[i] = int32(bits.ReverseBytes32(uint32(view.Head>>32)) ^ 1<<31)
	}
	least, greatest := simd.MinMax32(prefixes)
	candidates := columnar.Alloc[int32](a, v.Len)[:0]
	for i, prefix := range prefixes {
		if prefix == least || prefix == greatest {
			candidates = append(candidates, int32(i))
		}
	}
	return extremesAmong(a, v, candidates)
}

func extremesAmong(a *columnar.Arena, v *columnar.Vector, rows []int32) *columnar.Vector {
	least, greatest := rows[0], rows[0]
	for _, row := range rows {
		if columnar.Compare(v, int(row), v, int(greatest)) > 0 {
			greatest = row
		} else if columnar.Compare(v, int(row), v, int(least)) < 0 {
			least = row
		}
	}
	return v.Take(a, []int32{least, greatest})
}

// used returns the entries that a dictionary vector refers to.
func used(a *columnar.Arena, v *columnar.Vector) *columnar.Vector {
	flags := columnar.Zeros[bool](a, v.Base.Len)
	for _, code := range v.Codes {
		flags[code] = true
	}
	return v.Base.Take(a, simd.TrueIndices(columnar.Alloc[int32](a, len(flags)), flags))
}

// bounds returns extremes as statistics hold them, or nils.
func bounds(a *columnar.Arena, leaf *schema.Leaf, ends *columnar.Vector) (least, greatest []byte) {
	switch {
	case ends == nil:
		return nil, nil
	case ends.Type.Storage() != columnar.StoreView:
		return appendPlain(a, nil, leaf, ends.Slice(a, 0, 1)), appendPlain(a, nil, leaf, ends.Slice(a, 1, 2))
	case max(len(ends.Text(0)), len(ends.Text(1))) > longestBound:
		return nil, nil
	default:
		return append([]byte{}, ends.Text(0)...), append([]byte{}, ends.Text(1)...)
	}
}
