package io

import (
	"context"

	"github.com/glintdf/glint/columnar"
)

// A Sink is somewhere that a query's rows can be written.
type Sink interface {
	Begin(ctx context.Context, schema columnar.Schema) (Transaction, error)
}

// A Transaction is one write. It ends with either Commit or Abort, once no
// encoder is in use.
type Transaction interface {
	// NewEncoder returns an encoder for one worker.
	NewEncoder() Encoder
	// Commit makes all that was flushed visible. If it fails, the old data is whole.
	Commit() error
	// Abort discards all that was flushed.
	Abort() error
}

// An Encoder prepares runs of consecutive rows in parallel with other encoders.
// The engine ends a run at the end of a morsel, or when Size grows large.
type Encoder interface {
	// Append adds a batch, which is valid only during the call, to the run.
	Append(a *columnar.Arena, batch *columnar.Batch) error
	// Seal does what is left of the run's work that needs no turn.
	Seal(a *columnar.Arena) error
	// Flush hands over the run and starts an empty one. The encoders of a
	// transaction flush one at a time, in the order of the rows.
	Flush() error
	// Size returns the bytes of the run.
	Size() int64
}

// A Mode says what a write does when its target already exists.
type Mode uint8

// The modes.
const (
	ErrorIfExists Mode = iota
	Overwrite
	Append
	Ignore
)

// Discard is the sink that keeps nothing.
var Discard Sink = discard{}

type discard struct{}

func (d discard) Begin(context.Context, columnar.Schema) (Transaction, error) { return d, nil }
func (d discard) NewEncoder() Encoder                                         { return d }
func (discard) Commit() error                                                 { return nil }
func (discard) Abort() error                                                  { return nil }
func (discard) Append(*columnar.Arena, *columnar.Batch) error                 { return nil }
func (discard) Seal(*columnar.Arena) error                                    { return nil }
func (discard) Flush() error                                                  { return nil }
func (discard) Size() int64                                                   { return 0 }
