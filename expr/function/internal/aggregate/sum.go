package aggregate

import (
	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/expr/function"
	"github.com/glintdf/glint/expr/kernel"
)

// summable also takes a timestamp, as its seconds.
var summable = []function.Param{{Name: "col", Expects: rankable.Expects, Coerce: func(t *columnar.Type) *columnar.Type {
	if t.IsInstant() {
		return columnar.Double
	}
	return rankable.Coerce(t)
}}}

var sum = &function.Func{
	Name:    "sum",
	Params:  summable,
	Doc:     "The sum of the values that are not null, or null if there are none.",
	Example: function.Example{SQL: "sum(x) FROM VALUES 2147483647, NULL, 1 AS t(x)", Want: "2147483648"},
	Bind:    func(s *function.Site) expr.Expr { return bindSum(s, false) },
}

var trySum = &function.Func{
	Name:    "try_sum",
	Params:  summable,
	Doc:     "As sum, but null where the sum overflows.",
	Example: function.Example{SQL: "try_sum(x) FROM VALUES 9223372036854775807L, 1L AS t(x)", Want: "NULL"},
	Bind:    func(s *function.Site) expr.Expr { return bindSum(s, true) },
}

func bindSum(s *function.Site, try bool) expr.Expr {
	x := s.Args[0]
	result := x.Type()
	switch {
	case result.IsFloating():
		return s.Aggregate(columnar.Double, sumDoubles, "", s.Cast(x, columnar.Double))
	case result.IsInteger():
		result = columnar.BigInt
	case result.Kind == columnar.KindDecimal:
		result = columnar.Decimal(min(result.Precision+10, columnar.MaxPrecision), result.Scale)
	}
	return s.Aggregate(result, &kernel.Aggregate{
		State:  []*columnar.Type{result, columnar.Boolean},
		New:    func() kernel.Accumulator { return &exactSum{result: result, try: try} },
		Narrow: true,
	}, "", x)
}

var sumDoubles = &kernel.Aggregate{
	State: []*columnar.Type{columnar.Double},
	New:   func() kernel.Accumulator { return &doubleSum{} },
	Slide: slideSums,
}

type doubleSum struct {
	sums []float64
	presence
}

func (d *doubleSum) Size() int64 { return 9 * int64(cap(d.sums)) }

func (d *doubleSum) Resize(n int) {
	d.sums = kernel.Resized(d.sums, n)
	d.resize(n)
}

func (d *doubleSum) Update(a *columnar.Arena, groups []int32, args []*columnar.Vector) error {
	d.mark(groups)
	sums, values := d.sums, columnar.Values[float64](args[0].Flatten(a))[:len(groups)]
	if len(sums) == 1 {
		sums[0] = addDoubles(sums[0], values)
		return nil
	}
	// A small input is added in order, to give Spark's last digits.
	if len(sums) <= fewGroups && len(groups) > 4*fewGroups {
		groups, values = addInLanes(sums, groups, values)
	}
	for i, g := range groups {
		sums[g] += values[i]
	}
	return nil
}

// addDoubles adds a long run as four sums, since each addition waits for the one before.
func addDoubles(total float64, values []float64) float64 {
	if len(values) > 4*fewGroups {
		var a, b, c, d float64
		for ; len(values) >= 4; values = values[4:] {
			a, b, c, d = a+values[0], b+values[1], c+values[2], d+values[3]
		}
		total += (a + b) + (c + d)
	}
	for _, x := range values {
		total += x
	}
	return total
}

func (d *doubleSum) Merge(a *columnar.Arena, groups []int32, state []*columnar.Vector) error {
	return mergeByUpdate(a, d, groups, state[0])
}

func (d *doubleSum) State(a *columnar.Arena, from, to int) []*columnar.Vector {
	return []*columnar.Vector{d.mask(a, columnar.Of(a, columnar.Double, d.sums[from:to]), from)}
}

func (d *doubleSum) Result(a *columnar.Arena, from, to int) (*columnar.Vector, error) {
	return d.State(a, from, to)[0], nil
}
