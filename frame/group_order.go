package frame

import (
	"slices"

	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/logical"
)

// numbered adds a column that rises with the order of the rows, and returns its name.
func (s *step) numbered(input logical.Plan) (logical.Plan, *expr.Name) {
	name := scratchName()
	return withColumn(input, name, s.call("monotonically_increasing_id")), s.exactly(name)
}

// sortedBy orders the rows by a scratch column, and drops it.
func (s *step) sortedBy(input logical.Plan, scratch *expr.Name) logical.Plan {
	return s.without(&logical.Sort{Keys: []*expr.SortKey{expr.Ascending(scratch)}, Input: input}, scratch.String())
}

func (s *step) groupInOrder(input logical.Plan, keys, aggregates []expr.Expr) logical.Plan {
	input, number := s.numbered(input)
	firstRow := &expr.Alias{Input: s.call("min", number), Name: scratchName()}
	grouped := groupNode(input, keys, nil, append(slices.Clip(aggregates), firstRow))
	return s.sortedBy(grouped, s.exactly(firstRow.Name))
}

// Head keeps the first n rows of each group, with all their columns and in the order in which they came. After
// OrderBy, that is the top n:
//
//	staff.OrderBy(expr.Col("pay").Desc()).GroupBy("dept").Head(3)
func (g *GroupedData) Head(n int) *DataFrame {
	s := g.input.step()
	s.requirePlain(g, "Head")
	most := s.value(s.count("number of rows", n))
	s.hasSelectors = g.hasSelectors
	return s.expanding("Head", g.input.plan, g.keys, func(input logical.Plan, keys []expr.Expr) logical.Plan {
		input, number := s.numbered(input)
		window := &expr.WindowSpec{PartitionBy: unaliased(keys), OrderBy: []*expr.SortKey{expr.Ascending(number)}}
		rank := scratchName()
		ranked := withColumn(input, rank, &expr.Invoke{Name: "row_number", Over: window, Origin: s.origin})
		first := &logical.Filter{Condition: s.call("<=", s.exactly(rank), most), Input: ranked}
		return s.sortedBy(s.without(first, rank), number)
	})
}
