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

// NewCursor starts a query. Convert sees each batch in order, and returns a value that shares no memory with it.
func NewCursor[T any](ctx context.Context, q Prepared, convert func(*columnar.Batch) (T, error)) *Cursor[T] {
	c := &Cursor[T]{values: make(chan T, 1)}
	ctx, c.cancel = context.WithCancelCause(ctx)
	go func() {
		defer close(c.values)
		c.err = q.Stream(ctx, func(ctx context.Context, batch *columnar.Batch) error {
			value, err := convert(batch)
			if err != nil {
				return err
			}
			if len(c.values) == cap(c.values) {
				defer AwaitClient(ctx)()
			}
			select {
			case c.values <- value:
				return nil
			case <-ctx.Done():
				return ctx.Err()
			}
		})
	}()
	return c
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
