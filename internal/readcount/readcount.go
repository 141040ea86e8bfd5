// Package readcount adds up the bytes that a query reads from files and stores.
package readcount

import (
	"context"
	"sync/atomic"
)

// A Counter is safe for concurrent use. A nil one counts nothing.
type Counter struct{ bytes atomic.Int64 }

type key struct{}

// With returns a context whose reads are added to c.
func With(ctx context.Context, c *Counter) context.Context { return context.WithValue(ctx, key{}, c) }

// Of returns a context's counter, or nil.
func Of(ctx context.Context) *Counter {
	c, _ := ctx.Value(key{}).(*Counter)
	return c
}

// Add counts a read.
func (c *Counter) Add(bytes int) {
	if c != nil {
		c.bytes.Add(int64(bytes))
	}
}

// Bytes returns the sum so far.
func (c *Counter) Bytes() int64 { return c.bytes.Load() }
