package frame

import (
	"context"
	"database/sql"
	"reflect"

	"github.com/glintdf/glint/frame/engine"
	"github.com/glintdf/glint/internal/govalue"
	"github.com/glintdf/glint/logical"
	"github.com/glintdf/glint/sqlerr"
)

// Collect replaces the slice that rows points to with all the rows. Its elements are one of:
//
//   - structs or pointers to them. Each exported field takes the column named by its `glint` tag, else its `json`
//     or `parquet` tag, else its own name, in any case and with or without underscores. Other columns are passed over;
//   - []any or map[string]any;
//   - the values of the only column.
//
// A null needs a pointer, a sql.Null, a slice or a map. A value that its field cannot hold is an error that names the
// row and the column. docs/types.md lists the types.
func (df *DataFrame) Collect(ctx context.Context, rows any) error {
	pointer := reflect.ValueOf(rows)
	if pointer.Kind() != reflect.Pointer || pointer.Elem().Kind() != reflect.Slice {
		return misuse("Collect needs a pointer to a slice, not a %T.", rows)
	}
	q, decoder, err := df.decoding(ctx, pointer.Elem().Type().Elem())
	if err != nil {
		return err
	}
	batches, err := q.Collect()
	if err != nil {
		return err
	}
	slice, err := decoder.DecodeAll(ctx, batches, q.Threads())
	if err == nil {
		pointer.Elem().Set(slice)
	}
	return err
}

// First stores the first row in the variable that row points to, which has any type that Collect's elements can. If there
// is no row, the error matches database/sql's ErrNoRows.
func (df *DataFrame) First(ctx context.Context, row any) error {
	pointer := reflect.ValueOf(row)
	if pointer.Kind() != reflect.Pointer || pointer.IsNil() {
		return misuse("First needs a pointer to a row, not a %T.", row)
	}
	return df.Limit(1).collectOne(ctx, pointer.Elem())
}

// Value is First for a frame that must have exactly one row and one column:
//
//	var total float64
//	err := orders.Agg(expr.Sum("amount")).Value(ctx, &total)
func (df *DataFrame) Value(ctx context.Context, value any) error {
	pointer := reflect.ValueOf(value)
	if pointer.Kind() != reflect.Pointer || pointer.IsNil() {
		return misuse("Value needs a pointer to a variable, not a %T.", value)
	}
	s := df.step()
	single := s.macro("Value", df.Limit(2).plan, nil, func(call logical.MacroCall) (logical.Plan, error) {
		if len(call.Schema) != 1 {
			return nil, sqlerr.New(sqlerr.InvalidParameter, "Value needs one column, but the frame has %d.", len(call.Schema))
		}
		return &logical.Alias{Columns: []string{"Value"}, Input: call.Input}, nil
	})
	// As a field, a variable that is itself a struct or a map takes the value and not the whole row.
	row := reflect.New(reflect.StructOf([]reflect.StructField{{Name: "Value", Type: pointer.Type().Elem()}})).Elem()
	if err := single.collectOne(ctx, row); err != nil {
		return err
	}
	pointer.Elem().Set(row.Field(0))
	return nil
}

// collectOne stores a frame's only row.
func (df *DataFrame) collectOne(ctx context.Context, row reflect.Value) error {
	rows := reflect.New(reflect.SliceOf(row.Type()))
	if err := df.Collect(ctx, rows.Interface()); err != nil {
		return err
	}
	switch rows.Elem().Len() {
	case 0:
		return sqlerr.New("NO_ROWS", "The frame is empty: %w.", sql.ErrNoRows)
	case 1:
		row.Set(rows.Elem().Index(0))
		return nil
	default:
		return sqlerr.New("SCALAR_SUBQUERY_TOO_MANY_ROWS", "Value needs one row, but the frame has more.")
	}
}

func (df *DataFrame) decoding(ctx context.Context, row reflect.Type) (engine.Prepared, *govalue.RowDecoder, error) {
	q, err := df.analyze(ctx)
	if err != nil {
		return nil, nil, err
	}
	decoder, err := govalue.NewRowDecoder(q.Schema(), row, q.Zone())
	if err != nil {
		return nil, nil, q.End(err)
	}
	return q, decoder, nil
}
