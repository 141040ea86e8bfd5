package sketch

import (
	"fmt"
	"unsafe"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/expr/function"
	"github.com/glintdf/glint/expr/kernel"
	"github.com/glintdf/glint/sqlerr"
)

// A summary is a sketch that is being put together from other sketches.
type summary interface {
	merge(encoded []byte) error
	// encode leaves the summary as it was.
	encode() ([]byte, error)
	// size returns about how many bytes it holds.
	size() int64
}

// An aggregation says how an aggregate function keeps each group's sketch.
type aggregation[S summary] struct {
	invalid sqlerr.Condition
	start   func() (S, error)
	// add takes in one row of a flat vector. If it is nil, the rows are sketches to merge.
	add     func(sketch S, values *columnar.Vector, row int) error
	ordered bool // the order of the rows matters
}

// bind returns the call. The option is the constant that start depends on.
func (g aggregation[S]) bind(s *function.Site, option any, arg expr.Expr) expr.Expr {
	return s.Aggregate(columnar.Binary, &kernel.Aggregate{
		State:   []*columnar.Type{columnar.Binary},
		New:     func() kernel.Accumulator { return &accumulator[S]{aggregation: g} },
		Growing: true,
		Ordered: g.ordered,
	}, fmt.Sprint(option), arg)
}

type accumulator[S summary] struct {
	aggregation[S]
	groups []group[S]
	held   int64 // by the sketches
}

type group[S summary] struct {
	sketch S
	size   int64 // zero until the group has a sketch
}

func (acc *accumulator[S]) Size() int64 {
	return acc.held + int64(cap(acc.groups))*int64(unsafe.Sizeof(group[S]{}))
}

func (acc *accumulator[S]) Resize(n int) {
	acc.groups = kernel.Resized(acc.groups, n)
	if n == 0 {
		acc.held = 0
	}
}

func mergeRow[S summary](sketch S, encoded *columnar.Vector, row int) error {
	return sketch.merge(columnar.AsBytes(encoded.Text(row)))
}

func (acc *accumulator[S]) Update(a *columnar.Arena, groups []int32, args []*columnar.Vector) error {
	if acc.add == nil {
		return acc.Merge(a, groups, args)
	}
	return acc.feed(groups, args[0].Flatten(a), acc.add)
}

func (acc *accumulator[S]) Merge(a *columnar.Arena, groups []int32, state []*columnar.Vector) error {
	return acc.feed(groups, state[0].Flatten(a), mergeRow[S])
}

func (acc *accumulator[S]) feed(groups []int32, values *columnar.Vector, add func(S, *columnar.Vector, int) error) error {
	return guarded(acc.invalid, func() (err error) {
		for row, number := range groups {
			if values.IsNull(row) {
				continue
			}
			g := &acc.groups[number]
			if g.size == 0 {
				if g.sketch, err = acc.start(); err != nil {
					return err
				}
			}
			if err := add(g.sketch, values, row); err != nil {
				return err
			}
			size := objectBytes + g.sketch.size()
			acc.held += size - g.size
			g.size = size
		}
		return nil
	})
}

// objectBytes stands for the library's structures around a sketch's entries.
const objectBytes = 256

// State is null for a group without rows, which must not take part in an intersection.
func (acc *accumulator[S]) State(a *columnar.Arena, from, to int) []*columnar.Vector {
	out := columnar.NewTextWriter(a, columnar.Binary, to-from)
	present := columnar.Zeros[uint64](a, columnar.BitmapWords(to-from))
	for i, g := range acc.groups[from:to] {
		if g.size == 0 {
			continue
		}
		encoded, err := g.sketch.encode()
		if err != nil {
			encoded = nil // which Merge reports as not valid
		}
		out.SetBytes(i, encoded)
		columnar.Bitmap(present).Set(i)
	}
	return []*columnar.Vector{out.Vector().Masked(a, present)}
}

func (acc *accumulator[S]) Result(a *columnar.Arena, from, to int) (*columnar.Vector, error) {
	out := columnar.NewTextWriter(a, columnar.Binary, to-from)
	err := guarded(acc.invalid, func() (err error) {
		for i, g := range acc.groups[from:to] {
			if g.size == 0 {
				if g.sketch, err = acc.start(); err != nil {
					return err
				}
			}
			encoded, err := g.sketch.encode()
			if err != nil {
				return err
			}
			out.SetBytes(i, encoded)
		}
		return nil
	})
	return out.Vector(), err
}
