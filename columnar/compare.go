package columnar

import (
	"cmp"
	"slices"
	"strings"

	"github.com/glintdf/glint/columnar/decimal"
)

// Compare orders row i of v against row j of w, which has the same storage, as
// Spark does: null first, NaN last, -0.0 equal to 0.0, and nested values element
// by element. It returns -1, 0 or 1. Hot loops specialise instead.
func Compare(v *Vector, i int, w *Vector, j int) int {
	v, i = v.Locate(i)
	w, j = w.Locate(j)
	if vNull, wNull := v.IsNull(i), w.IsNull(j); vNull || wNull {
		return Bit(wNull) - Bit(vNull)
	}
	switch v.Type.Storage() {
	case StoreBool:
		return Bit(At[bool](v, i)) - Bit(At[bool](w, j))
	case StoreInt128:
		return At[decimal.Int128](v, i).Cmp(At[decimal.Int128](w, j))
	case StoreFloat32:
		return CompareFloats(At[float32](v, i), At[float32](w, j))
	case StoreFloat64:
		return CompareFloats(At[float64](v, i), At[float64](w, j))
	case StoreView:
		return strings.Compare(v.Text(i), w.Text(j))
	case StoreList:
		return compareLists(v, i, w, j)
	case StoreStruct:
		for f := range v.Children {
			if order := Compare(v.Children[f], i, w.Children[f], j); order != 0 {
				return order
			}
		}
		return 0
	default:
		return cmp.Compare(v.Int64(i), w.Int64(j))
	}
}

func compareLists(v *Vector, i int, w *Vector, j int) int {
	left, l, leftEnd := v.List(i)
	right, r, rightEnd := w.List(j)
	for ; l < leftEnd && r < rightEnd; l, r = l+1, r+1 {
		if order := Compare(left, l, right, r); order != 0 {
			return order
		}
	}
	return cmp.Compare(leftEnd-l, rightEnd-r)
}

// CompareFloats orders two floats with NaN above all others and equal to itself.
func CompareFloats[T Floating](x, y T) int {
	return cmp.Compare(-y, -x) // cmp puts NaN first, so mirror the axis
}

// Bit returns 1 for true and 0 for false, without a branch.
func Bit(b bool) int {
	if b {
		return 1
	}
	return 0
}

// SortedValues returns a frozen copy of the rows that are not null, in order.
func (v *Vector) SortedValues() *Vector {
	rows := slices.DeleteFunc((*Arena)(nil).Sequence(0, v.Len), func(row int32) bool { return v.IsNull(int(row)) })
	slices.SortFunc(rows, func(i, j int32) int { return Compare(v, int(i), v, int(j)) })
	return v.Take(nil, rows).Clone()
}
