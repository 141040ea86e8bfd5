package random

import (
	"math/rand/v2"
	"slices"
	"strconv"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/expr/function"
	"github.com/glintdf/glint/expr/kernel"
)

// A Draw describes a random function.
type Draw struct {
	Type *columnar.Type
	// Steps is how many times each row calls Source.Bits, or 0 if that varies.
	Steps uint64
	// Run computes a batch. It must draw each row's numbers from rows.At.
	Run func(c *kernel.Call, rows *Rows) *columnar.Vector
}

// Bind returns the call with some arguments. If the site has an argument at seedIndex, that is the seed, and the result
// depends only on it and on the row's position. Otherwise it is volatile.
func (d Draw) Bind(s *function.Site, seedIndex int, args ...expr.Expr) expr.Expr {
	if seedIndex >= len(s.Args) {
		return s.Apply(d.Type, &kernel.Scalar{Volatile: true, Infallible: true, New: d.unseeded}, args...)
	}
	seed := constantSeed(s, s.Args[seedIndex])
	seeded := &kernel.Scalar{Infallible: true, New: func() kernel.Func {
		rows := &Rows{seed: seed, steps: d.Steps, next: -1}
		return func(c *kernel.Call) *columnar.Vector {
			rows.keys = kernel.Values[int64](c, len(args))
			return d.Run(c, rows)
		}
	}}
	call := s.Apply(d.Type, seeded, append(slices.Clip(args), &expr.RowPosition{Kind: expr.RandomKey})...)
	call.Variant = strconv.FormatInt(seed, 10)
	return call
}

func (d Draw) unseeded() kernel.Func {
	rows := &Rows{source: Source{state: rand.Uint64() | 1}}
	return func(c *kernel.Call) *columnar.Vector { return d.Run(c, rows) }
}

// constantSeed reads a null as 0.
func constantSeed(s *function.Site, arg expr.Expr) int64 {
	if !expr.IsFoldable(arg) {
		s.Fail("SEED_EXPRESSION_IS_UNFOLDABLE", "The seed of %s must be a constant.", s.Invocation)
	}
	if seed := s.Constant(arg); !seed.IsNull(0) {
		return seed.Int64(0)
	}
	return 0
}

// Rows finds the numbers of each row of a batch. As in Spark, the rows of a file take turns at one sequence, which the
// seed and the file's number start. Rows that cannot know their turn start sequences of their own.
type Rows struct {
	// keys are as expr.RandomKey says, or nil without a seed.
	keys  []int64
	seed  int64
	steps uint64

	source Source
	// next is the position whose turn it is at source, or negative.
	next int64
}

// At returns the source of a row's numbers.
func (r *Rows) At(row int) *Source {
	if r.keys != nil {
		if key := r.keys[row]; key == r.next && key >= 0 {
			r.next++
		} else {
			r.seek(key)
		}
	}
	return &r.source
}

func (r *Rows) seek(key int64) {
	file, row := key>>expr.RowBits, key&(1<<expr.RowBits-1)
	switch {
	case key < 0 || r.steps == 0 && row > 0:
		mixed := columnar.HashWord(columnar.HashWord(uint64(r.seed)) ^ uint64(key))
		r.source = Source{state: max(mixed, 1)} // a state of 0 never changes
	case r.next >= 0 && r.next < key && r.next>>expr.RowBits == file:
		r.source.skip(uint64(key-r.next) * r.steps)
	default:
		r.source = Source{state: scramble(r.seed + file)}
		r.source.skip(uint64(row) * r.steps)
	}
	r.next = -1
	if key >= 0 && r.steps > 0 && (key+1)>>expr.RowBits == file {
		r.next = key + 1
	}
}

// RowHash turns the columns that identify a row into an expr.RandomKey.
var RowHash = &function.Func{
	Name: "row_hash", Params: []function.Param{function.Any("x").Variadic()},
	Bind: function.Returns(columnar.BigInt, &kernel.Scalar{Nulls: kernel.SeeNulls, Infallible: true, Run: func(c *kernel.Call) *columnar.Vector {
		result, out := kernel.Result[int64](c)
		for row, hash := range columnar.Hash(c.Arena, c.Args, c.Len)[:len(out)] {
			out[row] = int64(hash | 1<<63)
		}
		return result
	}}),
}
