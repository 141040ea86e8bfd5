package columnar

import (
	"unsafe"

	"github.com/glintdf/glint/columnar/decimal"
	"github.com/glintdf/glint/internal/simd"
)

// A Form is how a vector maps its rows to stored values.
type Form uint8

// The forms.
const (
	Flat       Form = iota // row i is value i
	Constant               // every row is row 0 of Base
	Dictionary             // row i is row Codes[i] of Base
)

// A Vector is a run of values of one type. A flat vector of one row also serves
// as a scalar.
type Vector struct {
	Type *Type
	Len  int
	Form Form
	// Frozen promises that the vector and all that it points to never change.
	Frozen bool
	// LongestText, if positive, is a length that no string of a frozen vector exceeds. It spares measuring them.
	LongestText int32

	// Valid marks a flat vector's rows that are not null; nil means all. A null
	// row holds an arbitrary but well-formed value.
	Valid Bitmap
	// Data holds the values of a flat vector that is not nested; see Values.
	Data []byte
	// Buffers hold the strings that are too long for their View.
	Buffers [][]byte
	// Offsets bound the rows of an array or map: row i is Offsets[i] to
	// Offsets[i+1] of Children[0]. They need not start at 0.
	Offsets []int32
	// Children are a struct's fields or a list's elements, in any form.
	Children []*Vector

	// Base is the flat vector behind a constant or dictionary. Their nulls are
	// null rows of Base.
	Base  *Vector
	Codes []int32
}

// Values returns a flat vector's values as their storage type.
func Values[T Fixed](v *Vector) []T { return reinterpret[T](v.Data)[:v.Len] }

// reinterpret views a slice's memory as another element type.
func reinterpret[To, From Fixed](values []From) []To {
	var from From
	var to To
	n := uintptr(len(values)) * unsafe.Sizeof(from) / unsafe.Sizeof(to)
	if n == 0 {
		return nil
	}
	return unsafe.Slice((*To)(unsafe.Pointer(unsafe.SliceData(values))), n)
}

// New returns a flat vector of n rows with no nulls, whose values the caller
// must set. The type must not be nested.
func New(a *Arena, t *Type, n int) *Vector {
	size := n * t.Width()
	data := reinterpret[byte](Alloc[uint64](a, (size+7)/8))
	return a.Vector(Vector{Type: t, Len: n, Data: data[:size]})
}

// Of returns a flat vector that shares values, which must be t's storage type.
func Of[T Fixed](a *Arena, t *Type, values []T) *Vector {
	return a.Vector(Vector{Type: t, Len: len(values), Data: reinterpret[byte](values)})
}

// NewList returns an array or map vector of len(offsets)-1 rows with no nulls.
func NewList(a *Arena, t *Type, offsets []int32, elements *Vector) *Vector {
	children := a.Vectors(1)
	children[0] = elements
	return a.Vector(Vector{Type: t, Len: len(offsets) - 1, Offsets: offsets, Children: children})
}

// NewStruct returns a struct vector of n rows with no nulls.
func NewStruct(a *Arena, t *Type, n int, fields []*Vector) *Vector {
	return a.Vector(Vector{Type: t, Len: n, Children: fields})
}

// NewDictionary returns the vector whose row i is row codes[i] of base, which
// must be flat.
func NewDictionary(a *Arena, base *Vector, codes []int32) *Vector {
	return a.Vector(Vector{Type: base.Type, Len: len(codes), Form: Dictionary, Base: base, Codes: codes})
}

// Repeat returns a constant vector that holds row i of v, n times.
func (v *Vector) Repeat(a *Arena, i, n int) *Vector {
	base, row := v.Locate(i)
	return a.Vector(Vector{Type: v.Type, Len: n, Form: Constant, Base: base.Slice(a, row, row+1)})
}

// Nulls returns a constant vector of n nulls.
func Nulls(a *Arena, t *Type, n int) *Vector { return flatNulls(a, t, 1).Repeat(a, 0, n) }

func flatNulls(a *Arena, t *Type, n int) *Vector {
	var v *Vector
	switch t.Storage() {
	case StoreList:
		v = NewList(a, t, Zeros[int32](a, n+1), flatNulls(a, t.Elem, 0))
	case StoreStruct:
		v = NewStruct(a, t, n, a.Vectors(len(t.Fields)))
		for i, f := range t.Fields {
			v.Children[i] = flatNulls(a, f.Type, n)
		}
	default:
		v = New(a, t, n)
		clear(v.Data)
	}
	v.Valid = Zeros[uint64](a, BitmapWords(n))
	return v
}

// Locate returns the flat vector and the row in it that hold row i.
func (v *Vector) Locate(i int) (*Vector, int) {
	switch v.Form {
	case Constant:
		return v.Base, 0
	case Dictionary:
		return v.Base, int(v.Codes[i])
	default:
		return v, i
	}
}

// IsNull reports whether row i is null, in any form.
func (v *Vector) IsNull(i int) bool {
	v, i = v.Locate(i)
	return v.Valid != nil && !v.Valid.Get(i)
}

// MayHaveNulls is false only if no row is null.
func (v *Vector) MayHaveNulls() bool {
	return v.Valid != nil || v.Base != nil && v.Base.Valid != nil
}

// Validity returns the bitmap of rows that are not null, in any form. It is
// nil if there is no null.
func (v *Vector) Validity(a *Arena) Bitmap {
	switch {
	case v.Form == Dictionary:
		return v.Base.Valid.take(a, v.Codes)
	case v.Form == Constant && v.IsNull(0):
		return Zeros[uint64](a, BitmapWords(v.Len))
	case v.Valid != nil && v.Valid.Count(v.Len) < v.Len:
		return v.Valid
	default:
		return nil
	}
}

// SetNull makes row i null in a flat vector that the caller is still filling.
func (v *Vector) SetNull(a *Arena, i int) {
	if v.Valid == nil {
		v.Valid = a.AllValid(v.Len)
	}
	v.Valid.Clear(i)
}

// Masked returns v with nulls also where valid, unless it is nil, is off.
func (v *Vector) Masked(a *Arena, valid Bitmap) *Vector {
	if valid == nil {
		return v
	}
	out := v.Flatten(a).alias(a)
	out.Valid = out.Valid.And(a, valid, v.Len)
	return out
}

// As returns v's values under a type with the same storage throughout.
func (v *Vector) As(a *Arena, t *Type) *Vector {
	if v.Type == t || v.Type.Equal(t) {
		return v
	}
	out := v.alias(a)
	out.Type = t
	if v.Base != nil {
		out.Base = v.Base.As(a, t)
	} else if t.IsNested() {
		out.Children = a.Vectors(len(v.Children))
		for i, child := range v.Children {
			out.Children[i] = child.As(a, t.child(i))
		}
	}
	return out
}

func (t *Type) child(i int) *Type {
	if t.Elem != nil {
		return t.Elem
	}
	return t.Fields[i].Type
}

// alias returns a new header over the same buffers.
func (v *Vector) alias(a *Arena) *Vector {
	out := a.Vector(*v)
	out.Frozen = false
	return out
}

// Field returns field i of a struct vector, null where the struct is.
func (v *Vector) Field(a *Arena, i int) *Vector {
	switch v.Form {
	case Constant:
		return v.Base.Field(a, i).Repeat(a, 0, v.Len)
	case Dictionary:
		return v.Base.Children[i].Take(a, v.Codes).Masked(a, v.Validity(a))
	default:
		return v.Children[i].Masked(a, v.Valid)
	}
}

// Size returns the bytes that the vector points to, shared ones included.
func (v *Vector) Size() int64 {
	size := int64(len(v.Data) + 8*len(v.Valid) + 4*len(v.Offsets) + 4*len(v.Codes))
	for _, buffer := range v.Buffers {
		size += int64(len(buffer))
	}
	for _, child := range v.Children {
		size += child.Size()
	}
	if v.Base != nil {
		size += v.Base.Size()
	}
	return size
}

// Int64s returns the values of a vector with integer storage as int64s.
func (v *Vector) Int64s(a *Arena) []int64 {
	switch v = v.Flatten(a); v.Type.Storage() {
	case StoreInt8:
		return widen(a, Values[int8](v))
	case StoreInt16:
		return widen(a, Values[int16](v))
	case StoreInt32:
		return widen(a, Values[int32](v))
	default:
		return Values[int64](v)
	}
}

func widen[T simd.Integer](a *Arena, values []T) []int64 {
	out := Alloc[int64](a, len(values))
	simd.Widen(out, values)
	return out
}

// OfInt64s returns a flat vector of a type that is stored as integers or booleans. It is the reverse of Int64s.
func OfInt64s(a *Arena, t *Type, values []int64) *Vector {
	v := New(a, t, len(values))
	switch t.Width() {
	case 1:
		truncate(Values[int8](v), values)
	case 2:
		truncate(Values[int16](v), values)
	case 4:
		truncate(Values[int32](v), values)
	default:
		copy(Values[int64](v), values)
	}
	return v
}

func truncate[T Integer](out []T, values []int64) {
	for i, x := range values[:len(out)] {
		out[i] = T(x)
	}
}

// Widen returns a decimal vector under type t, which has its scale and at least
// its storage.
func (v *Vector) Widen(a *Arena, t *Type) *Vector {
	if v.Type.Storage() == t.Storage() {
		return v.As(a, t)
	}
	v = v.Flatten(a)
	out := New(a, t, v.Len)
	out.Valid = v.Valid
	wide := Values[decimal.Int128](out)
	for i, x := range Values[int64](v) {
		wide[i] = decimal.FromInt64(x)
	}
	return out
}
