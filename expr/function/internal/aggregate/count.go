package aggregate

import (
	"slices"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/expr/function"
	"github.com/glintdf/glint/expr/kernel"
)

var count = &function.Func{
	Name:    "count",
	Params:  []function.Param{function.Any("col").Optional().Variadic()},
	Doc:     "The number of rows in which no argument is null. count(*) counts every row.",
	Example: function.Example{SQL: "count(x) FROM VALUES 1, NULL, 3 AS t(x)", Want: "2"},
	Bind: func(s *function.Site) expr.Expr {
		args := s.Args
		if !s.Invocation.Distinct {
			args = slices.DeleteFunc(args, func(e expr.Expr) bool {
				constant, ok := e.(*expr.Literal)
				return ok && !constant.IsNull()
			})
		}
		return s.Aggregate(columnar.BigInt, countRows, "", args...)
	},
}

var countIf = &function.Func{
	Name:    "count_if",
	Params:  []function.Param{function.Boolean("condition")},
	Doc:     "The number of rows in which the condition is true.",
	Example: function.Example{SQL: "count_if(x > 1) FROM VALUES 1, 2, NULL, 3 AS t(x)", Want: "2"},
	Bind: func(s *function.Site) expr.Expr {
		return s.Call("count", s.Call("when", s.Args[0], expr.BoolLiteral(true)))
	},
}

// countNulls lets several averages share one count of the rows, at no further
// cost while their columns have no nulls.
var countNulls = &function.Func{
	Name:   "count_nulls",
	Params: []function.Param{function.Any("col")},
	Bind: func(s *function.Site) expr.Expr {
		return s.Aggregate(columnar.BigInt, &kernel.Aggregate{
			State: countRows.State, SeesNulls: true, Narrow: true,
			New: func() kernel.Accumulator { return &nullCounter{} },
		}, "", s.Args...)
	},
}

var countRows = &kernel.Aggregate{
	State: []*columnar.Type{columnar.BigInt},
	New:   func() kernel.Accumulator { return &counter{} },
	Slide: func(a *columnar.Arena, _ []*columnar.Vector, starts, ends []int32) *columnar.Vector {
		counts := columnar.Alloc[int64](a, len(starts))
		for i, start := range starts {
			counts[i] = int64(ends[i] - start)
		}
		return columnar.Of(a, columnar.BigInt, counts)
	},
}

type counter struct{ counts []int64 }

func (c *counter) Resize(n int) { c.counts = kernel.Resized(c.counts, n) }
func (c *counter) Size() int64  { return 8 * int64(cap(c.counts)) }

func (c *counter) Update(_ *columnar.Arena, groups []int32, _ []*columnar.Vector) error {
	counts := c.counts
	if len(counts) == 1 {
		counts[0] += int64(len(groups))
		return nil
	}
	if len(counts) <= fewGroups && len(groups) > 4*fewGroups {
		var partial lanes[int64]
		for ; len(groups) >= 4; groups = groups[4:] {
			partial[0][groups[0]&(fewGroups-1)]++
			partial[1][groups[1]&(fewGroups-1)]++
			partial[2][groups[2]&(fewGroups-1)]++
			partial[3][groups[3]&(fewGroups-1)]++
		}
		partial.addTo(counts)
	}
	for _, g := range groups {
		counts[g]++
	}
	return nil
}

func (c *counter) Merge(a *columnar.Arena, groups []int32, state []*columnar.Vector) error {
	counts := c.counts
	for i, n := range state[0].Int64s(a)[:len(groups)] {
		counts[groups[i]] += n
	}
	return nil
}

func (c *counter) Cumulate(continues []bool) {
	for g, continued := range continues {
		if continued {
			c.counts[g] += c.counts[g-1]
		}
	}
}

func (c *counter) State(a *columnar.Arena, from, to int) []*columnar.Vector {
	return []*columnar.Vector{columnar.Of(a, columnar.BigInt, c.counts[from:to])}
}

func (c *counter) Result(a *columnar.Arena, from, to int) (*columnar.Vector, error) {
	return c.State(a, from, to)[0], nil
}

type nullCounter struct{ counter }

func (c *nullCounter) Update(a *columnar.Arena, groups []int32, args []*columnar.Vector) error {
	valid := args[0].Validity(a)
	if valid == nil {
		return nil
	}
	return c.counter.Update(a, columnar.Gather(a, groups, valid.Indices(a, len(groups), false)), nil)
}
