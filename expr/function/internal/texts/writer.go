// Package texts holds what the kernels over strings share: building results,
// cutting substrings without copying, counting characters, and searching all the
// rows of a vector at once.
package texts

import (
	"slices"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/expr/kernel"
	"github.com/glintdf/glint/sqlerr"
)

// MaxBytes bounds the text that one call builds for one batch. Like running out
// of memory, passing it is no row's fault, so it leaves a kernel infallible.
const MaxBytes = 1 << 30

// ErrTooLong reports that MaxBytes would be passed.
var ErrTooLong = sqlerr.New("EXCEED_LIMIT_LENGTH", "A function's result would be more than 1 GiB of text for one batch of rows.")

// A Writer builds a string or binary result. Append a row's value to Bytes, then
// call End.
type Writer struct {
	Bytes []byte

	call   *kernel.Call
	views  []columnar.View
	shared [][]byte // the buffers of the rows that are not written
	start  int
	// counted is how many of Bytes the arena knows of. Appending may have moved them to the heap.
	counted int
}

// NewWriter returns a writer whose rows are all empty at first, with room for
// about size bytes.
func NewWriter(c *kernel.Call, size int) *Writer {
	size = min(size, MaxBytes) + 2*columnar.MaxInline
	return &Writer{
		Bytes: columnar.Alloc[byte](c.Arena, size)[:0], counted: min(size, MaxBytes),
		call: c, views: columnar.Zeros[columnar.View](c.Arena, c.Len),
	}
}

// NewRewriter returns a writer whose rows are at first those of a flat vector.
func NewRewriter(c *kernel.Call, v *columnar.Vector, size int) *Writer {
	w := NewWriter(c, size)
	copy(w.views, columnar.Values[columnar.View](v))
	w.shared = v.Buffers
	return w
}

// Fits reports whether n more bytes are within the limit, and fails the call if not.
func (w *Writer) Fits(n int) bool {
	if size := len(w.Bytes) + n; size > w.counted && !w.count(size) {
		w.call.Err = ErrTooLong
	}
	return w.call.Err == nil
}

// Full reports whether the limit has been passed, so that a row is to be given up.
func (w *Writer) Full() bool { return len(w.Bytes) > w.counted && !w.count(len(w.Bytes)) }

// count charges the arena for Bytes of a new size, and reports whether that is within the limit.
func (w *Writer) count(size int) bool {
	counted := min(max(size, cap(w.Bytes)), MaxBytes)
	w.call.Arena.Charge(counted - w.counted)
	w.counted = counted
	return size <= MaxBytes
}

// End makes the bytes appended since the last End the value of a row.
func (w *Writer) End(row int) {
	if w.Full() {
		w.call.Err, w.Bytes = ErrTooLong, w.Bytes[:w.start]
	}
	n := len(w.Bytes) - w.start
	w.views[row] = columnar.ViewOf(w.Bytes[:cap(w.Bytes)], len(w.shared), w.start, n)
	w.start += n * columnar.Bit(n > columnar.MaxInline)
	w.Bytes = w.Bytes[:w.start]
}

// Vector returns the rows.
func (w *Writer) Vector() *columnar.Vector {
	out := columnar.Of(w.call.Arena, w.call.Type, w.views)
	if out.Buffers = w.shared; w.start > 0 {
		out.Buffers = append(slices.Clip(w.shared), w.Bytes)
	}
	return out
}

// Size returns the total length of the rows of a string or binary vector.
func Size(v *columnar.Vector) int {
	if v.Form == columnar.Constant {
		return v.Len * len(v.Text(0))
	}
	size := 0
	for _, view := range columnar.Values[columnar.View](v) {
		size += view.Len()
	}
	return size
}

// Map computes each row's result by appending it, given the first argument.
func Map(c *kernel.Call, convert func(dst []byte, s string, row int) []byte) *columnar.Vector {
	in, w := c.Texts(0), NewWriter(c, Size(c.Args[0]))
	for i := 0; i < c.Len && c.Err == nil; i++ {
		w.Bytes = convert(w.Bytes, in.At(i), i)
		w.End(i)
	}
	return w.Vector()
}

// Mapper is the kernel of an infallible conversion of one string.
func Mapper(convert func(dst []byte, s string) []byte) *kernel.Scalar {
	return Total(func(c *kernel.Call) *columnar.Vector {
		return Map(c, func(dst []byte, s string, _ int) []byte { return convert(dst, s) })
	})
}

// Measure is the kernel of an infallible, fixed-width property of one string.
func Measure[T columnar.Fixed](measure func(s string) T) *kernel.Scalar {
	return Total(func(c *kernel.Call) *columnar.Vector {
		in := c.Texts(0)
		out, values := kernel.Result[T](c)
		for i := range values {
			values[i] = measure(in.At(i))
		}
		return out
	})
}

// Total is a kernel that no value can fail, nor make slow: it also runs over the
// arbitrary values of null rows.
func Total(run kernel.Func) *kernel.Scalar {
	return &kernel.Scalar{Run: run, Nulls: kernel.MaskNulls, Infallible: true}
}
