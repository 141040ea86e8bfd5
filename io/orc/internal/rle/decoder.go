// Package rle decodes ORC's encodings of numbers: runs of bytes, of booleans and of integers in two versions, and plain varints.
package rle

import (
	"errors"
	"slices"
	"unsafe"

	"github.com/glintdf/glint/internal/simd"
	"github.com/glintdf/glint/io/orc/internal/stream"
)

// longestRun is the most values of a run in any encoding.
const longestRun = 512

// longestRunBytes bounds the size of a run, so that a decoder checks for more input only once for each.
const longestRunBytes = 8*longestRun + 512

var errPosition = errors.New("the row index points outside its run")

// A runDecoder appends runs from data to values until there are n, or fewer than longestRunBytes
// are left of data that is not the stream's last. It returns the bytes that it used. Values has
// capacity for the longest run past n, and simd.UnpackSpare, and data has stream.Padding.
type runDecoder[T any] func(values []T, n int, data []byte, isLast bool) (_ []T, used int, _ error)

// A Decoder reads values that are stored in runs. The zero value must be opened.
type Decoder[T int8 | int32 | int64] struct {
	// Stream is what the runs are read from. Whoever opens it then calls an Open function.
	Stream     stream.Reader
	decodeRuns runDecoder[T]
	// values are decoded, and the first consumed of them are done with.
	values   []T
	consumed int
}

func (d *Decoder[T]) start(decodeRuns runDecoder[T]) {
	d.decodeRuns, d.values, d.consumed = decodeRuns, d.values[:0], 0
}

// Size returns the bytes that the decoder holds.
func (d *Decoder[T]) Size() int64 {
	return d.Stream.Size() + int64(cap(d.values))*int64(unsafe.Sizeof(T(0)))
}

// Peek returns the next n values, or all that are left. They are valid until the decoder's next call.
func (d *Decoder[T]) Peek(n int) ([]T, error) {
	const mostAtOnce = 64 << 10 // so that memory follows the values that exist, not those that a file claims
	if len(d.values)-d.consumed < n {
		d.values = d.values[:copy(d.values, d.values[d.consumed:])]
		d.consumed = 0
	}
	for len(d.values)-d.consumed < n {
		data, err := d.Stream.Peek(longestRunBytes)
		if err != nil {
			return nil, err
		}
		if len(data) == 0 {
			return d.values, nil
		}
		wanted := min(n, len(d.values)+mostAtOnce)
		var used int
		d.values, used, err = d.decodeRuns(slices.Grow(d.values, wanted-len(d.values)+longestRun+simd.UnpackSpare), wanted, data, len(data) < longestRunBytes)
		if err != nil {
			return nil, err
		}
		d.Stream.Consume(used)
	}
	return d.values[d.consumed:][:n], nil
}

// Read returns the next n values, which the caller may change. They are valid until the decoder's next call.
func (d *Decoder[T]) Read(n int) ([]T, error) {
	values, err := d.Peek(n)
	if err != nil {
		return nil, err
	}
	if len(values) < n {
		return nil, stream.ErrShort
	}
	d.consumed += n
	return values, nil
}

// Skip passes over n values.
func (d *Decoder[T]) Skip(n int) error {
	const step = 4096
	for ; n > 0; n -= step {
		if _, err := d.Read(min(n, step)); err != nil {
			return err
		}
	}
	return nil
}

// Positions returns how many numbers of a row index's entry Seek takes.
func (d *Decoder[T]) Positions() int { return d.Stream.Positions() + 1 }

// Seek moves to a run, and so many values past its start.
func (d *Decoder[T]) Seek(positions []uint64) error {
	inRun := positions[d.Stream.Positions()]
	if inRun > 2*longestRun { // a writer counts the values that it holds back, which may become two runs
		return errPosition
	}
	d.values, d.consumed = d.values[:0], 0
	if err := d.Stream.Seek(positions); err != nil {
		return err
	}
	return d.Skip(int(inRun))
}

// hasRun reports whether a runDecoder goes on to the run that starts so far into its data.
func hasRun(data []byte, at int, isLast bool) bool {
	return len(data)-at >= longestRunBytes || isLast && at < len(data)
}
