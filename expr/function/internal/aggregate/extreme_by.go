package aggregate

import (
	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/expr/function"
	"github.com/glintdf/glint/expr/kernel"
)

var maxBy = &function.Func{
	Name:    "max_by",
	Params:  []function.Param{function.Any("col"), function.Orderable("key")},
	Doc:     "The value in a row with the largest key that is not null.",
	Example: function.Example{SQL: "max_by(x, k) FROM VALUES ('a', 2), ('b', 1) AS t(x, k)", Want: "a"},
	Bind:    func(s *function.Site) expr.Expr { return bindExtremeBy(s, +1) },
}

var minBy = &function.Func{
	Name:    "min_by",
	Params:  maxBy.Params,
	Doc:     "The value in a row with the smallest key that is not null.",
	Example: function.Example{SQL: "min_by(x, k) FROM VALUES ('a', 2), ('b', 1) AS t(x, k)", Want: "b"},
	Bind:    func(s *function.Site) expr.Expr { return bindExtremeBy(s, -1) },
}

// bindExtremeBy chooses among structs of the value and the key. As in Spark, the
// later of two rows wins a tie.
func bindExtremeBy(s *function.Site, direction int) expr.Expr {
	pair := unlessNull(s, s.Args[1], s.Call("struct", s.Args...))
	if s.Failed() {
		return pair
	}
	t := pair.Type()
	prefer := func(v *columnar.Vector, i int, held *columnar.Vector, j int) bool {
		return columnar.Compare(v.Children[1], i, held.Children[1], j) != -direction
	}
	byKey := furthestFirst(direction)
	rank := func(a *columnar.Arena, v *columnar.Vector) []uint64 { return byKey(a, v.Field(a, 1)) }
	return &expr.GetField{Input: s.Aggregate(t, &kernel.Aggregate{
		State:   []*columnar.Type{t},
		New:     func() kernel.Accumulator { return &chooser{choices: newChoices(t), rank: rank, prefer: prefer} },
		Growing: t.Contains(func(t *columnar.Type) bool { return t.Elem != nil || t.Storage() == columnar.StoreView }),
	}, "", pair)}
}
