package govalue

import (
	"cmp"
	"math"
	"reflect"
	"slices"
	"sync"
	"unsafe"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/sqlerr"
)

// An Encoder copies Go values of one type into vectors. It is safe for concurrent use.
type Encoder struct {
	// Type is the type of the vectors.
	Type   *columnar.Type
	encode encodeFunc
}

// An encodeFunc returns a flat vector that shares no memory with src.
type encodeFunc func(a *columnar.Arena, src places) (*columnar.Vector, error)

var encoders sync.Map // reflect.Type to *Encoder

// NewEncoder returns the encoder of a Go type.
func NewEncoder(t reflect.Type) (*Encoder, error) {
	if known, ok := encoders.Load(t); ok {
		return known.(*Encoder), nil
	}
	e, err := compileEncoder(t, "", nil)
	if err == nil {
		encoders.Store(t, e)
	}
	return e, err
}

// Encode copies the elements of a slice.
func (e *Encoder) Encode(a *columnar.Arena, slice reflect.Value) (*columnar.Vector, error) {
	return e.encode(a, elements(slice))
}

// compileEncoder takes the type option of a field's tag, and the types that t is nested in.
func compileEncoder(t reflect.Type, option string, outer []reflect.Type) (*Encoder, error) {
	if slices.Contains(outer, t) {
		return nil, unsupported("The Go type %s contains itself, which no column's type can.", t)
	}
	outer = append(outer, t)
	switch kind := t.Kind(); {
	case isNullable(t), isLikeNullable(t):
		return encodeNullable(t, option, outer)
	case kind == reflect.Pointer:
		return encodePointer(t, option, outer)
	case option == columnar.Variant.String():
		return encodeVariant(t), nil
	case IsRecord(t):
		return encodeStruct(t, outer)
	case isBytes(t) && !implements(t, marshalerType):
		return encodeScalar(t, option)
	case kind == reflect.Map:
		return encodeMap(t, option, outer)
	case (kind == reflect.Slice || kind == reflect.Array) && !implements(t, marshalerType):
		return encodeList(t, option, outer)
	}
	return encodeScalar(t, option)
}

// encodeOptional encodes the value at each address that locate returns, and a null where that is nil.
func encodeOptional(inner *Encoder, locate func(unsafe.Pointer) unsafe.Pointer) *Encoder {
	return &Encoder{inner.Type, func(a *columnar.Arena, src places) (*columnar.Vector, error) {
		present := make([]unsafe.Pointer, 0, src.n)
		rows := columnar.Alloc[int32](a, src.n)[:0]
		for i := range src.n {
			if p := locate(src.at(i)); p != nil {
				present, rows = append(present, p), append(rows, int32(i))
			}
		}
		v, err := inner.encode(a, listed(present))
		if err != nil {
			return nil, amongRows(err, rows)
		}
		return Spread(a, v, rows, src.n), nil
	}}
}

// Spread returns a flat vector of n rows that has v's values at the given rows, and nulls between them.
func Spread(a *columnar.Arena, v *columnar.Vector, rows []int32, n int) *columnar.Vector {
	if len(rows) == n {
		return v
	}
	padded := columnar.NewBuilder(v.Type)
	padded.AppendNull()
	padded.AppendVector(v)
	codes := columnar.Zeros[int32](a, n)
	for i, row := range rows {
		codes[row] = int32(i + 1)
	}
	return padded.Finish().Take(a, codes)
}

func encodePointer(t reflect.Type, option string, outer []reflect.Type) (*Encoder, error) {
	inner, err := compileEncoder(t.Elem(), option, outer)
	if err != nil {
		return nil, err
	}
	return encodeOptional(inner, func(p unsafe.Pointer) unsafe.Pointer { return *(*unsafe.Pointer)(p) }), nil
}

func encodeNullable(t reflect.Type, option string, outer []reflect.Type) (*Encoder, error) {
	inner, err := compileEncoder(t.Field(0).Type, option, outer)
	if err != nil {
		return nil, err
	}
	valid := t.Field(1).Offset
	return encodeOptional(inner, func(p unsafe.Pointer) unsafe.Pointer {
		if *(*bool)(unsafe.Add(p, valid)) {
			return p
		}
		return nil
	}), nil
}

func encodeStruct(t reflect.Type, outer []reflect.Type) (*Encoder, error) {
	fields := fieldsOf(t)
	if len(fields) == 0 {
		return nil, unsupported("The Go type %s has no exported field.", t)
	}
	schema, columns := make(columnar.Schema, len(fields)), make([]*Encoder, len(fields))
	for i, f := range fields {
		var err error
		if columns[i], err = compileEncoder(f.typ, f.option, outer); err != nil {
			return nil, inField(err, f.name)
		}
		schema[i] = columnar.Field{Name: f.name, Type: columns[i].Type}
	}
	typ := columnar.Struct(schema...)
	return &Encoder{typ, func(a *columnar.Arena, src places) (_ *columnar.Vector, err error) {
		children := a.Vectors(len(fields))
		for i, f := range fields {
			if children[i], err = columns[i].encode(a, src.field(f.offset)); err != nil {
				return nil, Within(err, f.name, 0)
			}
		}
		return columnar.NewStruct(a, typ, src.n, children), nil
	}}, nil
}

// encodeList takes slices, of which nil is null, and arrays.
func encodeList(t reflect.Type, option string, outer []reflect.Type) (*Encoder, error) {
	inner, err := compileEncoder(t.Elem(), option, outer)
	if err != nil {
		return nil, err
	}
	typ, size := columnar.Array(inner.Type), t.Elem().Size()
	header := func(p unsafe.Pointer) sliceHeader { return *(*sliceHeader)(p) }
	if t.Kind() == reflect.Array {
		header = func(p unsafe.Pointer) sliceHeader { return sliceHeader{data: p, len: t.Len()} }
	}
	return &Encoder{typ, func(a *columnar.Arena, src places) (*columnar.Vector, error) {
		out := columnar.NewList(a, typ, columnar.Zeros[int32](a, src.n+1), nil)
		var all []unsafe.Pointer
		for i := range src.n {
			list := header(src.at(i))
			if list.data == nil {
				out.SetNull(a, i)
			}
			if len(all)+list.len > math.MaxInt32 {
				return nil, failAt(i, sqlerr.Unsupported, "a batch's arrays hold more than %d elements", math.MaxInt32)
			}
			for j := range uintptr(list.len) {
				all = append(all, unsafe.Add(list.data, j*size))
			}
			out.Offsets[i+1] = int32(len(all))
		}
		var err error
		out.Children[0], err = inner.encode(a, listed(all))
		return out, amongLists(err, out.Offsets)
	}}, nil
}

// encodeMap orders each map's entries by key, since Go's own order changes from run to run.
func encodeMap(t reflect.Type, option string, outer []reflect.Type) (*Encoder, error) {
	key, keyErr := compileEncoder(t.Key(), "", outer)
	value, valueErr := compileEncoder(t.Elem(), option, outer)
	if err := cmp.Or(keyErr, valueErr); err != nil {
		return nil, err
	}
	typ := columnar.Map(key.Type, value.Type)
	return &Encoder{typ, func(a *columnar.Arena, src places) (*columnar.Vector, error) {
		out := columnar.NewList(a, typ, columnar.Zeros[int32](a, src.n+1), nil)
		for i := range src.n {
			out.Offsets[i+1] = out.Offsets[i] + int32(src.value(t, i).Len())
		}
		total := int(out.Offsets[src.n])
		goKeys, goValues := MakeSlice(t.Key(), total), MakeSlice(t.Elem(), total)
		for i := range src.n {
			m := src.value(t, i)
			if m.IsNil() {
				out.SetNull(a, i)
			}
			for j, entry := int(out.Offsets[i]), m.MapRange(); entry.Next(); j++ {
				goKeys.Index(j).SetIterKey(entry)
				goValues.Index(j).SetIterValue(entry)
			}
		}
		keys, keyErr := key.Encode(a, goKeys)
		values, valueErr := value.Encode(a, goValues)
		if err := cmp.Or(keyErr, valueErr); err != nil {
			return nil, amongLists(err, out.Offsets)
		}
		if nulls := keys.Validity(a); nulls != nil {
			return nil, amongLists(failAt(int(nulls.Indices(a, total, false)[0]), "NULL_MAP_KEY", "a map's key is null"), out.Offsets)
		}
		order := a.Sequence(0, total)
		for i := range src.n {
			slices.SortFunc(order[out.Offsets[i]:out.Offsets[i+1]], func(x, y int32) int {
				return columnar.Compare(keys, int(x), keys, int(y))
			})
		}
		out.Children[0] = columnar.NewStruct(a, typ.Elem, total, []*columnar.Vector{keys.Take(a, order), values.Take(a, order)})
		return out, nil
	}}, nil
}

// MakeSlice returns a slice of n zero values.
func MakeSlice(element reflect.Type, n int) reflect.Value {
	return reflect.MakeSlice(reflect.SliceOf(element), n, n)
}

// inField says which field a type's error is about.
func inField(err error, name string) error {
	e := err.(*sqlerr.Error) //nolint:errorlint // compiling returns no other error
	return sqlerr.New(e.Condition, "`%s`: %w", name, e.Cause)
}
