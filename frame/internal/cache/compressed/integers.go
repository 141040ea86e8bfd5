package compressed

import (
	"math"
	"math/bits"
	"slices"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/internal/simd"
	"github.com/glintdf/glint/io"
	"github.com/parquet-go/bitpack"
)

// integers picks the encoding of a flat vector of integers or booleans.
func (e *encoder) integers(c *Column, v *columnar.Vector) {
	a, width := e.arena, v.Type.Width()
	numbers := v
	if v.Type.Storage() == columnar.StoreBool {
		numbers = v.As(a, columnar.TinyInt)
	}
	lo, hi := numbers.IntegerRange(a)
	if lo > hi {
		lo, hi = 0, 0
	}
	values := numbers.Int64s(a)
	if v.Valid != nil {
		values = append(columnar.Alloc[int64](a, v.Len)[:0], values...)
		for _, row := range v.Valid.Indices(a, v.Len, false) {
			values[row] = lo
		}
	}
	needed := uint(max(1, bits.Len64(uint64(hi-lo))))
	c.least, c.bits = lo, simd.LaneWidth(needed)
	starts := columnar.Alloc[int32](a, v.Len+1)[:0]
	for i, x := range values {
		if i == 0 || x != values[i-1] {
			starts = append(starts, int32(i))
		}
	}
	// Short runs decode slower than packed bits, and packing that saves little
	// slower than no decoding at all.
	const shortestRun, leastRunBits = 32, 1024
	meanRun := v.Len / max(1, len(starts))
	switch {
	case meanRun >= shortestRun && meanRun*int(c.bits) >= leastRunBits:
		runs := columnar.OfInt64s(a, v.Type, columnar.Gather(a, values, starts))
		c.Encoding, c.parts = RunLength, []*Column{e.plain(runs), e.plain(columnar.Of(a, columnar.Int, append(starts[1:], int32(v.Len))))}
	case needed < 32 && int(c.bits) <= 6*width:
		distances := columnar.Zeros[int32](a, (v.Len+7)&^7)
		for i, x := range values {
			distances[i] = int32(x - lo)
		}
		var packed []byte
		c.data, packed = reserve[byte](e, len(distances)/8*int(c.bits)+simd.UnpackPadding)
		bitpack.Pack(packed, distances, c.bits)
		c.Encoding = BitPacked
	default:
		c.data = e.plain(v).data
	}
}

func (e *encoder) plain(v *columnar.Vector) *Column {
	return &Column{typ: v.Type, data: store(e, v.Data[:v.Len*v.Type.Width()])}
}

// integers decodes a run that is packed or of repeats.
func (c *Column) integers(a *columnar.Arena, bytes []byte, rows Rows) *columnar.Vector {
	switch c.typ.Width() {
	case 1:
		return integers[int8](a, c, bytes, rows)
	case 2:
		return integers[int16](a, c, bytes, rows)
	case 4:
		return integers[int32](a, c, bytes, rows)
	default:
		return integers[int64](a, c, bytes, rows)
	}
}

func integers[T simd.Integer](a *columnar.Arena, c *Column, bytes []byte, rows Rows) *columnar.Vector {
	if c.Encoding == RunLength {
		return columnar.Of(a, c.typ, repeat[T](a, c, bytes, rows.From, rows.To))
	}
	return columnar.Of(a, c.typ, unpack[T](a, c, bytes, rows))
}

func repeat[T simd.Integer](a *columnar.Arena, c *Column, bytes []byte, from, to int) []T {
	values, ends := view[T](bytes, c.parts[0].data), view[int32](bytes, c.parts[1].data)
	run, _ := slices.BinarySearch(ends, int32(from+1))
	out := columnar.Alloc[T](a, to-from)
	for at := from; at < to; run++ {
		end := min(to, int(ends[run]))
		columnar.Fill(out[at-from:end-from], values[run])
		at = end
	}
	return out
}

func unpack[T simd.Integer](a *columnar.Arena, c *Column, bytes []byte, rows Rows) []T {
	if rows.Selection != nil {
		values := columnar.Alloc[T](a, len(rows.Selection))
		simd.UnpackRows(values, view[byte](bytes, c.data), c.bits, T(c.least), rows.From, rows.Selection)
		return values
	}
	packed, skipped := c.packedFrom(bytes, rows.From)
	values := columnar.Alloc[T](a, skipped+rows.To-rows.From)
	simd.Unpack(values, packed, c.bits, T(c.least))
	return values[skipped:]
}

// packedFrom returns the bytes from a row on, and how many earlier rows they start with: only every eighth starts a byte.
func (c *Column) packedFrom(bytes []byte, row int) (packed []byte, skipped int) {
	return view[byte](bytes, c.data)[row/8*int(c.bits):], row % 8
}

// Select returns the rows, counted from from, that pass a test. It reports false unless the values are
// packed, and so can be compared as they are.
func (c *Column) Select(a *columnar.Arena, bytes []byte, from, to int, test io.Range) ([]int32, bool) {
	if c.Encoding != BitPacked {
		return nil, false
	}
	packed, skipped := c.packedFrom(bytes, from)
	n := skipped + to - from
	marks := columnar.Bitmap(columnar.Zeros[uint64](a, columnar.BitmapWords(n)))
	if lo, hi := max(test.Lo, c.least), test.Hi; lo <= hi && uint64(lo-c.least) <= math.MaxInt32 {
		simd.PackedBetween(marks, packed, n, c.bits, uint32(lo-c.least), uint32(min(uint64(hi-c.least), math.MaxInt32)))
	}
	if test.Outside {
		for i := range marks {
			marks[i] = ^marks[i]
		}
	}
	return marks.Slice(a, skipped, n).And(a, c.validity(a, bytes, from, to), to-from).Indices(a, to-from, true), true
}
