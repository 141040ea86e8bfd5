package govalue

import (
	"cmp"
	"context"
	"database/sql/driver"
	"reflect"
	"sync"
	"sync/atomic"
	"time"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/sqlerr"
)

// A RowDecoder copies whole rows into Go values. It is safe for concurrent use.
type RowDecoder struct {
	schema columnar.Schema
	to     reflect.Type
	decode func(a *columnar.Arena, rows *columnar.Vector, dst places) error
}

// NewRowDecoder returns the decoder of rows into one of these: a struct or a pointer to one, whose fields pick the
// columns by name; a map from the columns' names; a []any; or, if there is one column, whatever holds its values.
func NewRowDecoder(schema columnar.Schema, to reflect.Type, zone *time.Location) (*RowDecoder, error) {
	d, row := decoding{zone}, columnar.Struct(schema...)
	if to == reflect.TypeFor[[]any]() || to == reflect.TypeFor[[]driver.Value]() {
		decode, err := d.tuple(schema, to.Elem())
		return &RowDecoder{schema, to, decode}, err
	}
	decode, err := d.compile(row, to)
	if len(schema) != 1 || err == nil && to.Kind() != reflect.Interface && !implements(to, scannerType) {
		return &RowDecoder{schema, to, decode}, err
	}
	only, onlyErr := d.compile(schema[0].Type, to)
	switch {
	case onlyErr != nil && IsRecord(to):
		return nil, err
	case onlyErr != nil:
		return nil, inField(onlyErr, schema[0].Name)
	}
	return &RowDecoder{schema, to, func(a *columnar.Arena, rows *columnar.Vector, dst places) error {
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

// tuple decodes each row as a slice of cell, an empty interface.
func (d decoding) tuple(schema columnar.Schema, cell reflect.Type) (decodeFunc, error) {
	width, columns := len(schema), make([]decodeFunc, len(schema))
	for i, f := range schema {
		var err error
		if columns[i], err = d.compile(f.Type, cell); err != nil {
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

// DecodeAll returns one slice of the rows of all the batches, which it drops from the list as it goes.
func (d *RowDecoder) DecodeAll(ctx context.Context, batches []*columnar.Batch, threads int) (reflect.Value, error) {
	starts := make([]int, len(batches)+1)
	for i, batch := range batches {
		starts[i+1] = starts[i] + batch.Len
	}
	rows := MakeSlice(d.to, starts[len(batches)])
	return rows, parallel(ctx, len(batches), threads, func(i int) error {
		batch := batches[i]
		batches[i] = nil
		return d.Decode(batch, rows.Slice(starts[i], starts[i+1]), starts[i])
	})
}

// EncodeAll copies a slice into frozen vectors of at most so many rows each.
func (e *Encoder) EncodeAll(slice reflect.Value, rows, threads int) ([]*columnar.Vector, error) {
	vectors := make([]*columnar.Vector, (slice.Len()+rows-1)/rows)
	return vectors, parallel(context.Background(), len(vectors), threads, func(i int) (err error) {
		if vectors[i], err = e.Encode(nil, slice.Slice(i*rows, min((i+1)*rows, slice.Len()))); err == nil {
			vectors[i].Frozen = true
		}
		return Within(err, "", i*rows)
	})
}

// parallel runs n jobs, started in order, and returns the error of the earliest to fail.
func parallel(ctx context.Context, n, threads int, job func(i int) error) error {
	var next atomic.Int64
	errs := make([]error, n)
	work := func() {
		for i := int(next.Add(1)) - 1; i < n; i = int(next.Add(1)) - 1 {
			func() {
				defer sqlerr.Recover(&errs[i])
				if errs[i] = ctx.Err(); errs[i] == nil {
					errs[i] = job(i)
				}
			}()
			if errs[i] != nil {
				next.Store(int64(n))
			}
		}
	}
	var helpers sync.WaitGroup
	for range min(threads, n) - 1 {
		helpers.Go(work)
	}
	work()
	helpers.Wait()
	return cmp.Or(errs...)
}
