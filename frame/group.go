package frame

import (
	"slices"

	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/logical"
)

// GroupedData is a frame's rows in groups, waiting for Agg.
type GroupedData struct {
	input *DataFrame
	keys  []expr.Expr
	sets  [][]int
	pivot *logical.Pivot // all but its aggregates
}

// GroupBy groups the rows that have equal keys.
func (df *DataFrame) GroupBy(keys ...expr.ColumnOrName) *GroupedData {
	return df.step().group(df, keys, nil)
}

// Rollup groups by all the keys, then by all but the last, and so on down to a grand total. A key that a group does
// not have is null.
func (df *DataFrame) Rollup(keys ...expr.ColumnOrName) *GroupedData {
	return df.step().group(df, keys, logical.Rollup)
}

// Cube groups by every subset of the keys.
func (df *DataFrame) Cube(keys ...expr.ColumnOrName) *GroupedData {
	return df.step().group(df, keys, logical.Cube)
}

func (s *step) group(df *DataFrame, keys []expr.ColumnOrName, sets func(n int) [][]int) *GroupedData {
	g := &GroupedData{keys: s.columns(keys)}
	if sets != nil {
		g.sets = sets(len(g.keys))
	}
	g.input = s.frame(df.plan)
	return g
}

// Agg computes aggregates over all the rows, giving one row.
func (df *DataFrame) Agg(aggregates ...expr.Column) *DataFrame {
	return df.step().aggregate(&GroupedData{input: df}, aggregates)
}

// Agg gives a row for each group, with its keys and then the aggregates.
func (g *GroupedData) Agg(aggregates ...expr.Column) *DataFrame {
	return g.input.step().aggregate(g, aggregates)
}

// Count gives each group's keys and its number of rows, in a column named count.
func (g *GroupedData) Count() *DataFrame {
	return g.input.step().aggregate(g, []expr.Column{countRows()})
}

func countRows() expr.Column { return expr.Func("count", 1).As("count") }

// Pivot has Agg compute its aggregates once for each of the given values of a column, side by side. Without values,
// each action first runs a query to find them.
func (g *GroupedData) Pivot(column expr.ColumnOrName, values ...expr.ColumnOrValue) *GroupedData {
	s := g.input.step()
	if g.sets != nil || g.pivot != nil {
		s.refuse("Pivot must directly follow GroupBy.")
	}
	pivot := &logical.Pivot{Keys: g.keys, Column: s.column(column), Values: expr.ToList(values, s.value), Input: g.input.plan, Origin: s.origin}
	return &GroupedData{input: s.frame(g.input.plan), pivot: pivot}
}

func (s *step) aggregate(g *GroupedData, aggregates []expr.Column) *DataFrame {
	items := s.columns([]any{aggregates})
	if g.pivot != nil {
		pivot := *g.pivot
		pivot.Aggregates = items
		return s.frame(&pivot)
	}
	group := &logical.Group{Sets: g.sets, Items: slices.Concat(g.keys, items), Input: g.input.plan}
	for _, key := range g.keys {
		group.Keys = append(group.Keys, expr.Unaliased(key))
	}
	return s.frame(group)
}

// Describe gives the count, mean, standard deviation, minimum and maximum of the named columns, or of all that hold
// numbers or strings.
func (df *DataFrame) Describe(columns ...string) *DataFrame {
	s := df.step()
	return s.frame(&logical.Describe{Columns: s.names(columns), Input: df.plan})
}
