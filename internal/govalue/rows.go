package govalue

import (
	"reflect"
	"time"

	"github.com/glintdf/glint/columnar"
)

// A RowDecoder copies whole rows into Go values. It is safe for concurrent use.
type RowDecoder struct {
	schema columnar.Schema
	decode func(a *columnar.Arena, rows *columnar.Vector, dst places) error
}

// NewRowDecoder returns the decoder of rows into one of these: a struct or a pointer to one, whose fields pick the
// columns by name; a map from the columns' names; a []any; or, if there is one column, whatever holds its values.
func NewRowDecoder(schema columnar.Schema, to reflect.Type, zone *time.Location) (*RowDecoder, error) {
	d, row := decoding{zone}, columnar.Struct(schema...)
	if to == reflect.TypeFor[[]any]() {
		decode, err := d.tuple(schema)
		return &RowDecoder{schema, decode}, err
	}
	decode, err := d.compile(row, to)
	if len(schema) != 1 || err == nil && to.Kind() != reflect.Interface && !implements(to, scannerType) {
		return &RowDecoder{schema, decode}, err
	}
	only, onlyErr := d.compile(schema[0].Type, to)
	switch {
	case onlyErr != nil && IsRecord(to):
		return nil, err
	case onlyErr != nil:
		return nil, inField(onlyErr, schema[0].Name)
	}
	return &RowDecoder{schema, func(a *columnar.Arena, rows *columnar.Vector, dst places) error {
		return Within(only(a, rows.Children[0], dst), schema[0].Name, 0)
	}}, nil
}

// Decode fills a zeroed slice that has the batch's length. Errors count rows from firstRow.
func (d *RowDecoder) Decode(batch *columnar.Batch, slice reflect.Value, firstRow int) error {
	a := columnar.BorrowArena()
	defer a.Return()
	rows := columnar.NewStruct(a, columnar.Struct(d.schema...), batch.Len, batch.Dense(a).Columns)
	return Within(d.decode(a, rows, elements(slice)), "", firstRow)
}

// tuple decodes each row as a []any.
func (d decoding) tuple(schema columnar.Schema) (decodeFunc, error) {
	width, columns := len(schema), make([]decodeFunc, len(schema))
	for i, f := range schema {
		var err error
		if columns[i], err = d.compile(f.Type, anyType); err != nil {
			return nil, inField(err, f.Name)
		}
	}
	return func(a *columnar.Arena, rows *columnar.Vector, dst places) error {
		cells := make([]any, dst.n*width)
		for i := range dst.n {
			*(*[]any)(dst.at(i)) = cells[i*width : (i+1)*width : (i+1)*width]
		}
		first := places{n: dst.n, base: reflect.ValueOf(cells).UnsafePointer(), stride: uintptr(width) * anyType.Size()}
		for c, decode := range columns {
			if err := decode(a, rows.Children[c], first.field(uintptr(c)*anyType.Size())); err != nil {
				return Within(err, schema[c].Name, 0)
			}
		}
		return nil
	}, nil
}
