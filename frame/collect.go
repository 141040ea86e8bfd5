package frame

import (
	"context"
	"reflect"

	"github.com/glintdf/glint/frame/engine"
	"github.com/glintdf/glint/internal/govalue"
)

// Collect replaces the slice that rows points to with all the rows. Its elements are one of:
//
//   - structs or pointers to them. Each exported field takes the column named by its `glint` tag, else its `json`
//     tag, else its own name, in any case and with or without underscores. Other columns are passed over;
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

func (df *DataFrame) decoding(ctx context.Context, row reflect.Type) (engine.Prepared, *govalue.RowDecoder, error) {
	q, err := df.analyze(ctx)
	if err != nil {
		return nil, nil, err
	}
	decoder, err := govalue.NewRowDecoder(q.Schema(), row, q.Zone())
	return q, decoder, err
}
