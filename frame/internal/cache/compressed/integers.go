package compressed

import (
	"math/bits"
	"slices"

	"github.com/glintdf/glint/columnar"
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
	if lo > 0 && bits.Len64(uint64(hi)) <= bits.Len64(uint64(hi-lo))+1 {
		lo = 0 // costs at most a bit, and saves an addition
	}
	c.least, c.bits = lo, uint(max(1, bits.Len64(uint64(hi-lo))))
	starts := columnar.Alloc[int32](a, v.Len+1)[:0]
	for i, x := range values {
		if i == 0 || x != values[i-1] {
			starts = append(starts, int32(i))
		}
	}
	// Short runs decode slower than packed bits, and packing that saves little
	// slower than no decoding at all.
	const shortestRuns = 32
	switch {
	case v.Len > 0 && len(starts)*shortestRuns <= v.Len:
		runs := columnar.New(a, v.Type, len(starts))
		narrow(runs, columnar.Gather(a, values, starts), 0)
		c.Encoding, c.parts = RunLength, []*Column{e.plain(runs), e.plain(columnar.Of(a, columnar.Int, append(starts[1:], int32(v.Len))))}
	case c.bits < 32 && int(c.bits) <= 6*width:
		distances := columnar.Zeros[int32](a, (v.Len+7)&^7)
		for i, x := range values {
			distances[i] = int32(x - lo)
		}
		var packed []byte
		c.data, packed = reserve[byte](e, len(distances)/8*int(c.bits)+bitpack.PaddingInt32)
		bitpack.Pack(packed, distances, c.bits)
		c.Encoding = BitPacked
	default:
		c.data = e.plain(v).data
	}
}

func (e *encoder) plain(v *columnar.Vector) *Column {
	return &Column{typ: v.Type, rows: v.Len, data: store(e, v.Data[:v.Len*v.Type.Width()])}
}

func (c *Column) unpack(a *columnar.Arena, bytes []byte, from, to int) *columnar.Vector {
	start := from &^ 7 // eight values fill whole bytes
	distances := columnar.Alloc[int32](a, (to-start+7)&^7)
	bitpack.Unpack(distances, view[byte](bytes, c.data)[start/8*int(c.bits):], c.bits)
	distances = distances[from-start : to-start]
	if c.typ.Width() == 4 && c.least == 0 {
		return columnar.Of(a, c.typ, distances)
	}
	v := columnar.New(a, c.typ, len(distances))
	narrow(v, distances, c.least)
	return v
}

// narrow sets a vector's values to base plus each of values.
func narrow[T int32 | int64](v *columnar.Vector, values []T, base int64) {
	switch v.Type.Width() {
	case 1:
		addBase(columnar.Values[int8](v), values, base)
	case 2:
		addBase(columnar.Values[int16](v), values, base)
	case 4:
		addBase(columnar.Values[int32](v), values, base)
	default:
		addBase(columnar.Values[int64](v), values, base)
	}
}

func addBase[Out, In columnar.Integer](out []Out, values []In, base int64) {
	for i, x := range values[:len(out)] {
		out[i] = Out(x) + Out(base)
	}
}

func (c *Column) repeat(a *columnar.Arena, bytes []byte, from, to int) *columnar.Vector {
	ends := view[int32](bytes, c.parts[1].data)
	run, _ := slices.BinarySearch(ends, int32(from+1))
	runs := columnar.Alloc[int32](a, to-from)
	for at := from; at < to; run++ {
		end := min(to, int(ends[run]))
		columnar.Fill(runs[at-from:end-from], int32(run))
		at = end
	}
	return c.parts[0].Decode(a, bytes, 0, c.parts[0].rows).Take(a, runs)
}
