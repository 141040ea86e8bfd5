package hashing

import (
	"encoding/binary"
	"math"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/columnar/decimal"
	"github.com/glintdf/glint/columnar/temporal"
	"github.com/glintdf/glint/expr/function"
	"github.com/glintdf/glint/expr/kernel"
)

var hashable = []function.Param{function.Matching("value", "of a type without maps", (*columnar.Type).IsGroupable, columnar.Void).Variadic()}

var murmur3Hash = &function.Func{
	Name:    "hash",
	Params:  hashable,
	Doc:     "Spark's 32-bit Murmur3 hash of the values.",
	Example: function.Example{SQL: "hash('hello world')", Want: "-1528836094"},
	Bind:    function.Returns(columnar.Int, hashKernel[int32](&murmur3)),
}

var xxHash = &function.Func{
	Name:    "xxhash64",
	Params:  hashable,
	Doc:     "Spark's 64-bit xxHash of the values.",
	Example: function.Example{SQL: "xxhash64('hello world')", Want: "7620854247404556961"},
	Bind:    function.Returns(columnar.BigInt, hashKernel[int64](&xxh64)),
}

// An algorithm hashes the three things that Spark reduces every value to.
type algorithm struct {
	int   func(seed uint64, x uint32) uint64
	long  func(seed, x uint64) uint64
	bytes func(seed uint64, s string) uint64
}

// hashKernel seeds the hash of each value with that of the one before. Nulls are skipped.
func hashKernel[T int32 | int64](h *algorithm) *kernel.Scalar {
	return &kernel.Scalar{Nulls: kernel.SeeNulls, Infallible: true, Run: func(c *kernel.Call) *columnar.Vector {
		const seed = 42
		out, hashes := kernel.Result[T](c)
		for row := range hashes {
			hashes[row] = seed
		}
		for _, arg := range c.Args {
			step := h.stepper(c.Arena, arg)
			for row, hash := range hashes {
				hashes[row] = T(step(uint64(hash), row))
			}
		}
		return out
	}}
}

// A stepper hashes one row of a vector.
type stepper func(seed uint64, row int) uint64

func (h *algorithm) stepper(a *columnar.Arena, v *columnar.Vector) stepper {
	v = v.Flatten(a)
	step := h.valueStepper(a, v)
	if v.Valid == nil {
		return step
	}
	return func(seed uint64, row int) uint64 {
		if !v.Valid.Get(row) {
			return seed
		}
		return step(seed, row)
	}
}

func (h *algorithm) valueStepper(a *columnar.Arena, v *columnar.Vector) stepper {
	switch {
	case v.Type.IsNanoTimestamp(): // so that a time has one hash, in either unit
		values := columnar.Values[int64](v)
		return func(seed uint64, row int) uint64 {
			return h.long(seed, uint64(temporal.FloorDiv(values[row], temporal.NanosPerMicro)))
		}
	case v.Type.Kind == columnar.KindCalendarInterval:
		values := columnar.Values[decimal.Int128](v)
		return func(seed uint64, row int) uint64 {
			interval := temporal.CalendarIntervalOf(values[row])
			return h.int(h.int(h.long(seed, uint64(interval.Micros)), uint32(interval.Days)), uint32(interval.Months))
		}
	}
	switch v.Type.Storage() {
	case columnar.StoreBool:
		values := columnar.Values[uint8](v)
		return func(seed uint64, row int) uint64 { return h.int(seed, uint32(values[row])) }
	case columnar.StoreInt64:
		values := columnar.Values[uint64](v)
		return func(seed uint64, row int) uint64 { return h.long(seed, values[row]) }
	case columnar.StoreFloat32:
		values := columnar.Values[float32](v)
		return func(seed uint64, row int) uint64 {
			return h.int(seed, math.Float32bits(columnar.Canonical(values[row])))
		}
	case columnar.StoreFloat64:
		values := columnar.Values[float64](v)
		return func(seed uint64, row int) uint64 { return h.long(seed, javaBits(values[row])) }
	case columnar.StoreInt128:
		values, scratch := columnar.Values[decimal.Int128](v), columnar.Alloc[byte](a, 16)
		return func(seed uint64, row int) uint64 { return h.bytes(seed, shortestBytes(scratch, values[row])) }
	case columnar.StoreView:
		views := columnar.Values[columnar.View](v)
		return func(seed uint64, row int) uint64 { return h.bytes(seed, views[row].Text(v.Buffers)) }
	case columnar.StoreList:
		step := h.stepper(a, v.Elements(a))
		return func(seed uint64, row int) uint64 {
			for e := v.Offsets[row]; e < v.Offsets[row+1]; e++ {
				seed = step(seed, int(e-v.Offsets[0]))
			}
			return seed
		}
	case columnar.StoreStruct:
		steps := make([]stepper, len(v.Children))
		for f, field := range v.Children {
			steps[f] = h.stepper(a, field)
		}
		return func(seed uint64, row int) uint64 {
			for _, step := range steps {
				seed = step(seed, row)
			}
			return seed
		}
	default:
		values := v.Int64s(a)
		return func(seed uint64, row int) uint64 { return h.int(seed, uint32(values[row])) }
	}
}

// javaBits has one zero, and Java's NaN, which is not Go's.
func javaBits(x float64) uint64 {
	if math.IsNaN(x) {
		return 0x7ff8 << 48
	}
	return math.Float64bits(columnar.Canonical(x))
}

// shortestBytes returns x in big-endian two's complement, as Java's BigInteger does.
func shortestBytes(scratch []byte, x decimal.Int128) string {
	bytes := binary.BigEndian.AppendUint64(binary.BigEndian.AppendUint64(scratch[:0], uint64(x.Hi)), x.Lo)
	for len(bytes) > 1 && int8(bytes[0]) == int8(bytes[1])>>7 {
		bytes = bytes[1:]
	}
	return columnar.AsText(bytes)
}
