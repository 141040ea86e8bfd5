package frame

import (
	"context"
	"iter"
	"reflect"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/frame/engine"
	"github.com/glintdf/glint/internal/govalue"
)

// Rows streams a frame's rows in bounded memory, as values of any type that Collect takes. An error ends the
// sequence, and leaving the loop ends the query.
func Rows[T any](ctx context.Context, df *DataFrame) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		var zero T
		cursor, err := df.Cursor(ctx, new(T))
		if err != nil {
			yield(zero, err)
			return
		}
		defer cursor.Close()
		for cursor.nextBatch() {
			for _, row := range cursor.batch.Interface().([]T) {
				if !yield(row, nil) {
					return
				}
			}
		}
		if cursor.err != nil {
			yield(zero, cursor.err)
		}
	}
}

// A Cursor streams a frame's rows as Rows does, but without generics or iterators, which notebooks lack.
type Cursor struct {
	schema  columnar.Schema
	batches *engine.Cursor[reflect.Value]
	row     reflect.Value // the program's variable
	batch   reflect.Value // a slice of rows, of which left are unread
	left    int
	err     error
}

// Cursor starts the query. Each call of Next then stores a row in the variable that row points to, which has any type
// that Collect takes. The caller must Close the cursor.
func (df *DataFrame) Cursor(ctx context.Context, row any) (*Cursor, error) {
	pointer := reflect.ValueOf(row)
	if pointer.Kind() != reflect.Pointer || pointer.IsNil() {
		return nil, misuse("Cursor needs a pointer to a row, not a %T.", row)
	}
	q, decoder, err := df.decoding(ctx, pointer.Type().Elem())
	if err != nil {
		return nil, err
	}
	seen := 0
	batches := engine.NewCursor(ctx, q, func(batch *columnar.Batch) (reflect.Value, error) {
		rows, first := govalue.MakeSlice(pointer.Type().Elem(), batch.Len), seen
		seen += batch.Len
		return rows, decoder.Decode(batch, rows, first)
	})
	return &Cursor{schema: q.Schema(), batches: batches, row: pointer.Elem()}, nil
}

// Schema returns the names and types of the frame's columns.
func (c *Cursor) Schema() columnar.Schema { return c.schema }

// Next stores the next row, and reports whether there was one. After false, check Err.
func (c *Cursor) Next() bool {
	if c.left == 0 && !c.nextBatch() {
		return false
	}
	c.row.Set(c.batch.Index(c.batch.Len() - c.left))
	c.left--
	return true
}

func (c *Cursor) nextBatch() (ok bool) {
	if c.batch, ok, c.err = c.batches.Next(); ok {
		c.left = c.batch.Len()
	}
	return ok
}

// Err returns the error that ended the rows, if one did.
func (c *Cursor) Err() error { return c.err }

// Close ends the query, and waits until it has released its memory and files.
func (c *Cursor) Close() {
	c.left = 0
	c.batches.Close()
}
