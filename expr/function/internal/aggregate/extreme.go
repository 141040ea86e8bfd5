package aggregate

import (
	"math"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/columnar/decimal"
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/expr/function"
	"github.com/glintdf/glint/expr/kernel"
)

var minimum = &function.Func{
	Name:    "min",
	Params:  []function.Param{function.Orderable("col")},
	Doc:     "The smallest value that is not null.",
	Example: function.Example{SQL: "min(x) FROM VALUES 2, NULL, 1 AS t(x)", Want: "1"},
	Bind:    func(s *function.Site) expr.Expr { return bindExtreme(s, -1) },
}

var maximum = &function.Func{
	Name:    "max",
	Params:  []function.Param{function.Orderable("col")},
	Doc:     "The largest value that is not null. NaN is larger than any number.",
	Example: function.Example{SQL: "max(x) FROM VALUES 2, NULL, 1 AS t(x)", Want: "2"},
	Bind:    func(s *function.Site) expr.Expr { return bindExtreme(s, +1) },
}

var boolAnd = &function.Func{
	Name:    "bool_and",
	Aliases: []string{"every"},
	Params:  []function.Param{function.Boolean("col")},
	Doc:     "Whether all values that are not null are true.",
	Example: function.Example{SQL: "bool_and(x) FROM VALUES true, NULL, false AS t(x)", Want: "false"},
	Bind:    minimum.Bind,
}

var boolOr = &function.Func{
	Name:    "bool_or",
	Aliases: []string{"any", "some"},
	Params:  boolAnd.Params,
	Doc:     "Whether any value is true.",
	Example: function.Example{SQL: "bool_or(x) FROM VALUES true, NULL, false AS t(x)", Want: "true"},
	Bind:    maximum.Bind,
}

// bindExtreme binds min for a direction of -1, and max for +1.
func bindExtreme(s *function.Site, direction int) expr.Expr {
	t := s.Args[0].Type()
	k := &kernel.Aggregate{State: []*columnar.Type{t}}
	switch t.Storage() {
	case columnar.StoreBool, columnar.StoreInt8:
		k.New = newExtreme[int8](t, direction, math.MinInt8, math.MaxInt8)
	case columnar.StoreInt16:
		k.New = newExtreme[int16](t, direction, math.MinInt16, math.MaxInt16)
	case columnar.StoreInt32:
		k.New = newExtreme[int32](t, direction, math.MinInt32, math.MaxInt32)
	case columnar.StoreInt64:
		k.New = newExtreme[int64](t, direction, math.MinInt64, math.MaxInt64)
	case columnar.StoreFloat32:
		k.New = newExtreme(t, direction, float32(math.Inf(-1)), float32(math.NaN()))
	case columnar.StoreFloat64:
		k.New = newExtreme(t, direction, math.Inf(-1), math.NaN())
	case columnar.StoreInt128:
		k.New = func() kernel.Accumulator { return &wideExtreme{typ: t, direction: direction} }
	default:
		k.Growing = true
		k.New = func() kernel.Accumulator {
			return &chooser{choices: newChoices(t), rank: furthestFirst(direction), prefer: beyond(t, direction)}
		}
	}
	return s.Aggregate(t, k, "", s.Args[0])
}

// beyond prefers the value that lies further in a direction.
func beyond(t *columnar.Type, direction int) preference {
	if t.Storage() == columnar.StoreView {
		return func(v *columnar.Vector, i int, held *columnar.Vector, j int) bool {
			return columnar.Values[columnar.View](v)[i].Compare(v.Buffers, &columnar.Values[columnar.View](held)[j], held.Buffers) == direction
		}
	}
	return func(v *columnar.Vector, i int, held *columnar.Vector, j int) bool {
		return columnar.Compare(v, i, held, j) == direction
	}
}

// extreme keeps the least or greatest number of each group.
type extreme[T columnar.Number] struct {
	typ      *columnar.Type
	greatest bool
	start    T // the value that every other replaces
	best     []T
	rows     int // since there were no groups
	presence
}

func newExtreme[T columnar.Number](t *columnar.Type, direction int, lowest, highest T) func() kernel.Accumulator {
	if direction > 0 {
		return func() kernel.Accumulator { return &extreme[T]{typ: t, greatest: true, start: lowest} }
	}
	return func() kernel.Accumulator { return &extreme[T]{typ: t, start: highest} }
}

func (e *extreme[T]) Size() int64 { return int64((e.typ.Width() + 1) * cap(e.best)) }

func (e *extreme[T]) Resize(n int) {
	old := len(e.best)
	e.best = kernel.Resized(e.best, n)
	for g := old; g < n; g++ {
		e.best[g] = e.start
	}
	e.resize(n)
	if n == 0 {
		e.rows = 0
	}
}

func (e *extreme[T]) Update(a *columnar.Arena, groups []int32, args []*columnar.Vector) error {
	e.mark(groups)
	v := args[0].Flatten(a)
	best, values := e.best, columnar.Values[T](v)[:len(groups)]
	if len(best) == 1 && len(values) > 2 && e.typ.Storage().IsInteger() {
		lo, hi := v.IntegerRange(a)
		groups, values = groups[:2], []T{T(lo), T(hi)}
	} else if len(best) == 1 {
		values = values[beatenPrefix(values, best[0], e.greatest):]
		groups = groups[:len(values)]
	}
	const settledRows = 16 // for each group, after which a new extreme is rare enough to branch on
	e.rows += len(groups)
	switch floating := e.typ.IsFloating(); {
	case floating && e.rows > settledRows*len(best):
		for i, g := range groups {
			if beats(values[i], best[g], e.greatest) != 0 {
				best[g] = values[i]
			}
		}
	case floating:
		for i, g := range groups {
			choices := [2]T{best[g], values[i]}
			best[g] = choices[beats(values[i], best[g], e.greatest)&1]
		}
	case e.greatest:
		for i, g := range groups {
			best[g] = max(best[g], values[i])
		}
	default:
		for i, g := range groups {
			best[g] = min(best[g], values[i])
		}
	}
	return nil
}

// beatenPrefix returns how many of the first values are no better than best. After a few batches, that is usually all.
func beatenPrefix[T columnar.Number](values []T, best T, greatest bool) int {
	if greatest {
		return prefixWhere(values, func(x T) bool { return x <= best })
	}
	return prefixWhere(values, func(x T) bool { return x >= best })
}

func prefixWhere[T columnar.Number](values []T, holds func(T) bool) int {
	for i, x := range values {
		if !holds(x) {
			return i
		}
	}
	return len(values)
}

// beats returns 1 if x is to replace the best so far, and else 0. NaN is the greatest.
func beats[T columnar.Number](x, best T, greatest bool) int {
	low, high := x, best
	if greatest {
		low, high = best, x
	}
	return columnar.Bit(!(high <= low)) & columnar.Bit(!math.IsNaN(float64(low))) //nolint:staticcheck // true of NaN too
}

func (e *extreme[T]) Merge(a *columnar.Arena, groups []int32, state []*columnar.Vector) error {
	return mergeByUpdate(a, e, groups, state[0])
}

func (e *extreme[T]) State(a *columnar.Arena, from, to int) []*columnar.Vector {
	out := columnar.New(a, e.typ, to-from)
	values := columnar.Values[T](out)
	copy(values, e.best[from:to])
	if e.mask(a, out, from); out.Valid != nil {
		for _, row := range out.Valid.Indices(a, out.Len, false) {
			values[row] = 0 // start is no well-formed boolean
		}
	}
	return []*columnar.Vector{out}
}

func (e *extreme[T]) Result(a *columnar.Arena, from, to int) (*columnar.Vector, error) {
	return e.State(a, from, to)[0], nil
}

// wideExtreme is extreme for wide decimals, which Go's operators do not order.
type wideExtreme struct {
	typ       *columnar.Type
	direction int
	best      []decimal.Int128
	presence
}

func (e *wideExtreme) Size() int64 { return 17 * int64(cap(e.best)) }

func (e *wideExtreme) Resize(n int) {
	e.best = kernel.Resized(e.best, n)
	e.resize(n)
}

func (e *wideExtreme) Update(a *columnar.Arena, groups []int32, args []*columnar.Vector) error {
	for i, x := range columnar.Values[decimal.Int128](args[0].Flatten(a)) {
		if g := groups[i]; !e.seen[g] || x.Cmp(e.best[g]) == e.direction {
			e.best[g] = x
			e.mark(groups[i : i+1])
		}
	}
	return nil
}

func (e *wideExtreme) Merge(a *columnar.Arena, groups []int32, state []*columnar.Vector) error {
	return mergeByUpdate(a, e, groups, state[0])
}

func (e *wideExtreme) State(a *columnar.Arena, from, to int) []*columnar.Vector {
	return []*columnar.Vector{e.mask(a, columnar.Of(a, e.typ, e.best[from:to]), from)}
}

func (e *wideExtreme) Result(a *columnar.Arena, from, to int) (*columnar.Vector, error) {
	return e.State(a, from, to)[0], nil
}
