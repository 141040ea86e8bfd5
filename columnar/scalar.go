package columnar

// Scalar returns a frozen vector of one value, given as t's storage type.
func Scalar[T Fixed](t *Type, value T) *Vector {
	return Of(nil, t, []T{value}).freeze()
}

// IntScalar returns a frozen vector of one value of a type with integer storage.
func IntScalar(t *Type, value int64) *Vector {
	switch t.Storage() {
	case StoreInt8:
		return Scalar(t, int8(value))
	case StoreInt16:
		return Scalar(t, int16(value))
	case StoreInt32:
		return Scalar(t, int32(value))
	default:
		return Scalar(t, value)
	}
}

// TextScalar returns a frozen vector of one string or binary value.
func TextScalar(t *Type, value string) *Vector {
	b := NewBuilder(t)
	b.AppendText(value)
	return b.Finish()
}

// NullScalar returns a frozen vector of one null.
func NullScalar(t *Type) *Vector { return flatNulls(nil, t, 1).freeze() }

// Scalar returns a frozen copy of row i.
func (v *Vector) Scalar(i int) *Vector {
	b := NewBuilder(v.Type)
	b.AppendRow(v, i)
	return b.Finish()
}

// At returns row i of a vector in any form, as its storage type. Loops should
// use Values.
func At[T Fixed](v *Vector, i int) T {
	v, i = v.Locate(i)
	return Values[T](v)[i]
}

// Int64 returns row i of a vector with integer storage.
func (v *Vector) Int64(i int) int64 {
	switch v.Type.Storage() {
	case StoreInt8:
		return int64(At[int8](v, i))
	case StoreInt16:
		return int64(At[int16](v, i))
	case StoreInt32:
		return int64(At[int32](v, i))
	default:
		return At[int64](v, i)
	}
}

// Text returns row i of a string or binary vector. The result shares the
// vector's memory, so whoever keeps it must clone it.
func (v *Vector) Text(i int) string {
	v, i = v.Locate(i)
	return Values[View](v)[i].Text(v.Buffers)
}

// List returns the elements that row i of an array or map vector spans.
func (v *Vector) List(i int) (elements *Vector, from, to int) {
	v, i = v.Locate(i)
	return v.Children[0], int(v.Offsets[i]), int(v.Offsets[i+1])
}

func (v *Vector) freeze() *Vector {
	v.Frozen = true
	return v
}
