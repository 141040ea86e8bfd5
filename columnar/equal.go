package columnar

// EqualRows returns, for each of n rows, whether left and right hold equal
// values in every column. Equality is Compare's, so null equals null.
func EqualRows(a *Arena, left, right []*Vector, n int) []bool {
	equal := Filled(a, n, true)
	for i := range left {
		mark := a.Mark()
		keepEqual(a, equal, left[i].Flatten(a), right[i].Flatten(a))
		a.Release(mark)
	}
	return equal
}

func keepEqual(a *Arena, equal []bool, v, w *Vector) {
	vValid, wValid := v.Validity(a), w.Validity(a)
	if vValid == nil && wValid == nil {
		keepEqualValues(equal, v, w)
		return
	}
	nulls := vValid.And(a, wValid, v.Len).Indices(a, v.Len, false)
	before := Gather(a, equal, nulls)
	keepEqualValues(equal, v, w)
	for i, row := range nulls {
		equal[row] = before[i] && v.IsNull(int(row)) == w.IsNull(int(row))
	}
}

func keepEqualValues(equal []bool, v, w *Vector) {
	switch v.Type.Storage() {
	case StoreBool, StoreInt8:
		keepIdentical(equal, Values[int8](v), Values[int8](w))
	case StoreInt16:
		keepIdentical(equal, Values[int16](v), Values[int16](w))
	case StoreInt32:
		keepIdentical(equal, Values[int32](v), Values[int32](w))
	case StoreInt64:
		keepIdentical(equal, Values[int64](v), Values[int64](w))
	case StoreInt128:
		keepIdentical(equal, Values[View](v), Values[View](w))
	case StoreFloat64:
		x, y := Values[float64](v), Values[float64](w)
		for i := range equal {
			if x[i] != y[i] && CompareFloats(x[i], y[i]) != 0 {
				equal[i] = false
			}
		}
	case StoreView:
		x, y := Values[View](v)[:len(equal)], Values[View](w)[:len(equal)]
		PrefetchText(y, w.Buffers)
		for i := range equal {
			if (x[i] != y[i] || x[i].Len() > MaxInline) && !x[i].Equal(v.Buffers, &y[i], w.Buffers) {
				equal[i] = false
			}
		}
	default:
		for i := range equal {
			equal[i] = equal[i] && Compare(v, i, w, i) == 0
		}
	}
}

// keepIdentical expects nearly all to be equal, as they are after a hash match.
func keepIdentical[T Fixed](equal []bool, x, y []T) {
	x, y = x[:len(equal)], y[:len(equal)]
	for i := range equal {
		if x[i] != y[i] {
			equal[i] = false
		}
	}
}
