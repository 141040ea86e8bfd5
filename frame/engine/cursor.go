package engine

import (
	"context"
	"errors"

	"github.com/glintdf/glint/columnar"
)

// A Cursor turns the engine's pushing of batches into a pull. The query runs in the background, at most two
// batches ahead of the reader.
type Cursor[T any] struct {
	values chan T
	cancel context.CancelCauseFunc
	err    error // set before values is closed
}

var errCursorClosed = errors.New("the cursor was closed")

// firstRows is the size of a cursor's first value. Each later one may be twice the last, so a reader that
// takes a page of rows and pauses leaves few converted rows lying outside the pool.
const firstRows = 256

// NewCursor starts a query. Convert sees the rows in order, and returns a value that shares no memory with them.
func NewCursor[T any](ctx context.Context, q Prepared, convert func(*columnar.Batch) (T, error)) *Cursor[T] {
	c := &Cursor[T]{values: make(chan T, 1)}
	ctx, c.cancel = context.WithCancelCause(ctx)
	go func() {
		defer close(c.values)
		sent := 0
		c.err = q.Stream(ctx, func(ctx context.Context, batch *columnar.Batch) error {
			for from := 0; from < batch.Len; {
				rows := min(batch.Len-from, firstRows+sent)
				value, err := convert(batch.Slice(nil, from, from+rows))
				if err != nil {
					return err
				}
				if err := c.send(ctx, value); err != nil {
					return err
				}
				from += rows
				sent += rows
			}
			return nil
		})
	}()
	return c
}

func (c *Cursor[T]) send(ctx context.Context, value T) error {
	if len(c.values) == cap(c.values) {
		defer AwaitClient(ctx)()
	}
	select {
	case c.values <- value:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// Next returns the next value. At the end it returns false, and the query's error.
func (c *Cursor[T]) Next() (value T, ok bool, err error) {
	if value, ok = <-c.values; !ok {
		err = c.err
	}
	return value, ok, err
}

// Close ends the query and waits until it has let go of everything.
func (c *Cursor[T]) Close() {
	c.cancel(errCursorClosed)
	for range c.values {
		continue
	}
}
