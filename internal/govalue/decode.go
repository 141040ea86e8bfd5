package govalue

import (
	"cmp"
	"database/sql/driver"
	"reflect"
	"time"
	"unsafe"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/sqlerr"
)

// A Decoder copies vectors of one type into Go values. It is safe for concurrent use.
type Decoder struct{ decode decodeFunc }

// A decodeFunc takes a vector in any form and fills zeroed places with values that share no memory with it.
type decodeFunc func(a *columnar.Arena, v *columnar.Vector, dst places) error

// NewDecoder returns the decoder from a column's type to a Go type. Timestamps come out in zone.
func NewDecoder(from *columnar.Type, to reflect.Type, zone *time.Location) (*Decoder, error) {
	decode, err := decoding{zone}.compile(from, to)
	return &Decoder{decode}, err
}

// Decode fills a zeroed slice that has v's length.
func (d *Decoder) Decode(a *columnar.Arena, v *columnar.Vector, slice reflect.Value) error {
	return d.decode(a, v, elements(slice))
}

type decoding struct{ zone *time.Location }

func (d decoding) compile(from *columnar.Type, to reflect.Type) (decodeFunc, error) {
	switch kind := to.Kind(); {
	case isNullable(to):
		return d.nullable(from, to)
	case kind == reflect.Pointer:
		return d.pointer(from, to)
	case to == reflect.TypeFor[driver.Value]():
		return d.indirect(from, DriverType(from), boxAll)
	case kind == reflect.Interface && to.NumMethod() == 0:
		return d.indirect(from, natural(from), boxAll)
	case implements(to, scannerType):
		return d.scanner(from, to)
	case from.Kind == columnar.KindVoid && (kind == reflect.Slice || kind == reflect.Map):
		return func(*columnar.Arena, *columnar.Vector, places) error { return nil }, nil
	case from.Kind == columnar.KindVoid:
		return refuseNulls(to, func(*columnar.Arena, *columnar.Vector, places) error { return nil }), nil
	case from.Kind == columnar.KindVariant:
		return d.variants(to), nil
	case from.Storage() == columnar.StoreView && isBytes(to) && !implements(to, unmarshalerType):
		return skipNulls(decodeBytes), nil
	case from.Kind == columnar.KindArray && kind == reflect.Slice:
		return d.slice(from, to)
	case from.Kind == columnar.KindArray && kind == reflect.Array:
		return d.array(from, to)
	case from.Kind == columnar.KindMap && kind == reflect.Map:
		return d.entries(from, to)
	case from.Kind == columnar.KindStruct && kind == reflect.Map && to.Key().Kind() == reflect.String:
		return d.fieldMap(from, to)
	case from.Kind == columnar.KindStruct && IsRecord(to):
		return d.record(from, to)
	}
	if decode := d.scalar(from, to); decode != nil {
		return refuseNulls(to, decode), nil
	}
	return nil, sqlerr.New("CANNOT_UP_CAST_DATATYPE", "A %s cannot go into the Go type %s; cast the column first.", from, to)
}

func refuseNulls(to reflect.Type, decode decodeFunc) decodeFunc {
	return func(a *columnar.Arena, v *columnar.Vector, dst places) error {
		if valid := v.Validity(a); valid != nil {
			if nulls := valid.Indices(a, v.Len, false); len(nulls) > 0 {
				return failAt(int(nulls[0]), sqlerr.UnexpectedNull, "the Go type %s cannot hold a null; use a pointer or sql.Null", to)
			}
		}
		return decode(a, v, dst)
	}
}

// skipNulls hides the null rows from decode, and so leaves their places zero.
func skipNulls(decode decodeFunc) decodeFunc {
	return func(a *columnar.Arena, v *columnar.Vector, dst places) error {
		valid := v.Validity(a)
		if valid == nil {
			return decode(a, v, dst)
		}
		rows := valid.Indices(a, v.Len, true)
		if len(rows) == 0 {
			return nil
		}
		return amongRows(decode(a, v.Take(a, rows), dst.only(rows)), rows)
	}
}

// indirect decodes into a new slice of element, and has link point each place at its element.
func (d decoding) indirect(from *columnar.Type, element reflect.Type, link func(dst places, values reflect.Value)) (decodeFunc, error) {
	inner, err := d.compile(from, element)
	return skipNulls(func(a *columnar.Arena, v *columnar.Vector, dst places) error {
		values := MakeSlice(element, v.Len)
		if err := inner(a, v, elements(values)); err != nil {
			return err
		}
		link(dst, values)
		return nil
	}), err
}

func (d decoding) pointer(from *columnar.Type, to reflect.Type) (decodeFunc, error) {
	return d.indirect(from, to.Elem(), func(dst places, values reflect.Value) {
		src := elements(values)
		for i := range dst.n {
			*(*unsafe.Pointer)(dst.at(i)) = src.at(i)
		}
	})
}

func boxAll(dst places, values reflect.Value) {
	for i := range dst.n {
		*(*any)(dst.at(i)) = values.Index(i).Interface()
	}
}

func (d decoding) nullable(from *columnar.Type, to reflect.Type) (decodeFunc, error) {
	inner, err := d.compile(from, to.Field(0).Type)
	offset := to.Field(1).Offset
	return skipNulls(func(a *columnar.Arena, v *columnar.Vector, dst places) error {
		valid := dst.field(offset)
		for i := range dst.n {
			*(*bool)(valid.at(i)) = true
		}
		return inner(a, v, dst)
	}), err
}

func (d decoding) record(from *columnar.Type, to reflect.Type) (decodeFunc, error) {
	fields := fieldsOf(to)
	if len(fields) == 0 {
		return nil, unsupported("The Go type %s has no exported field.", to)
	}
	positions, columns := make([]int, len(fields)), make([]decodeFunc, len(fields))
	for i, f := range fields {
		var err error
		if positions[i], err = f.find(from.Fields); err != nil {
			return nil, err
		}
		column := from.Fields[positions[i]]
		if columns[i], err = d.compile(column.Type, f.typ); err != nil {
			return nil, inField(err, column.Name)
		}
	}
	return refuseNulls(to, func(a *columnar.Arena, v *columnar.Vector, dst places) error {
		for i, f := range fields {
			if err := columns[i](a, v.Field(a, positions[i]), dst.field(f.offset)); err != nil {
				return Within(err, from.Fields[positions[i]].Name, 0)
			}
		}
		return nil
	}), nil
}

// fieldMap decodes a struct as a map from each field's name.
func (d decoding) fieldMap(from *columnar.Type, to reflect.Type) (decodeFunc, error) {
	columns := make([]decodeFunc, len(from.Fields))
	for i, f := range from.Fields {
		if from.Fields.Index(f.Name) != i {
			return nil, sqlerr.New(sqlerr.AmbiguousReference, "A map cannot hold two columns named `%s`.", f.Name)
		}
		var err error
		if columns[i], err = d.compile(f.Type, to.Elem()); err != nil {
			return nil, inField(err, f.Name)
		}
	}
	return skipNulls(func(a *columnar.Arena, v *columnar.Vector, dst places) error {
		for i := range dst.n {
			dst.value(to, i).Set(reflect.MakeMapWithSize(to, len(columns)))
		}
		for f, decode := range columns {
			name, values := from.Fields[f].Name, MakeSlice(to.Elem(), v.Len)
			if err := decode(a, v.Field(a, f), elements(values)); err != nil {
				return Within(err, name, 0)
			}
			key := reflect.ValueOf(name).Convert(to.Key())
			for i := range dst.n {
				dst.value(to, i).SetMapIndex(key, values.Index(i))
			}
		}
		return nil
	}), nil
}

// slice gives all the slices of a batch one array, each with no spare capacity.
func (d decoding) slice(from *columnar.Type, to reflect.Type) (decodeFunc, error) {
	inner, err := d.compile(from.Elem, to.Elem())
	empty := reflect.MakeSlice(to, 0, 0).UnsafePointer()
	return skipNulls(func(a *columnar.Arena, v *columnar.Vector, dst places) error {
		v = v.Flatten(a)
		items := v.Elements(a)
		all := elements(MakeSlice(to.Elem(), items.Len))
		for i := range dst.n {
			list := sliceHeader{data: empty}
			if n := int(v.Offsets[i+1] - v.Offsets[i]); n > 0 {
				list = sliceHeader{all.at(int(v.Offsets[i] - v.Offsets[0])), n, n}
			}
			*(*sliceHeader)(dst.at(i)) = list
		}
		return amongLists(inner(a, items, all), v.Offsets)
	}), err
}

func (d decoding) array(from *columnar.Type, to reflect.Type) (decodeFunc, error) {
	inner, err := d.compile(from.Elem, to.Elem())
	length, size := to.Len(), to.Elem().Size()
	return refuseNulls(to, func(a *columnar.Arena, v *columnar.Vector, dst places) error {
		v = v.Flatten(a)
		all := make([]unsafe.Pointer, 0, dst.n*length)
		for i := range dst.n {
			if n := int(v.Offsets[i+1] - v.Offsets[i]); n != length {
				return failAt(i, sqlerr.CastOverflow, "%d elements do not fit the Go type %s", n, to)
			}
			for j := range uintptr(length) {
				all = append(all, unsafe.Add(dst.at(i), j*size))
			}
		}
		return amongLists(inner(a, v.Elements(a), listed(all)), v.Offsets)
	}), err
}

func (d decoding) entries(from *columnar.Type, to reflect.Type) (decodeFunc, error) {
	if to.Key() == anyType && !natural(from.Key()).Comparable() {
		return nil, unsupported("The keys of a %s cannot be those of the Go type %s.", from, to)
	}
	key, keyErr := d.compile(from.Key(), to.Key())
	value, valueErr := d.compile(from.Value(), to.Elem())
	return skipNulls(func(a *columnar.Arena, v *columnar.Vector, dst places) error {
		v = v.Flatten(a)
		pairs := v.Elements(a)
		keys, values := MakeSlice(to.Key(), pairs.Len), MakeSlice(to.Elem(), pairs.Len)
		if err := cmp.Or(key(a, pairs.Field(a, 0), elements(keys)), value(a, pairs.Field(a, 1), elements(values))); err != nil {
			return amongLists(err, v.Offsets)
		}
		for i := range dst.n {
			first, end := int(v.Offsets[i]-v.Offsets[0]), int(v.Offsets[i+1]-v.Offsets[0])
			m := reflect.MakeMapWithSize(to, end-first)
			for j := first; j < end; j++ {
				m.SetMapIndex(keys.Index(j), values.Index(j))
			}
			dst.value(to, i).Set(m)
		}
		return nil
	}), cmp.Or(keyErr, valueErr)
}
