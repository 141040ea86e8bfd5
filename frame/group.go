package frame

import (
	"slices"

	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/logical"
)

// GroupedData is a frame's rows in groups, waiting for Agg.
type GroupedData struct {
	input        *DataFrame
	keys         []expr.Expr
	hasSelectors bool

	// At most one of these is set.
	sets       func(keys int) [][]int
	pivot      *logical.Pivot // with only its column and values
	resampling *resampling
	inOrder    bool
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
	g := &GroupedData{keys: s.columns(keys), sets: sets}
	g.hasSelectors = s.takeSelectors()
	g.input = s.frame(df.plan)
	return g
}

// requirePlain refuses a method that cannot follow Rollup, Pivot and their like.
func (s *step) requirePlain(g *GroupedData, method string) {
	if g.sets != nil || g.pivot != nil || g.resampling != nil || g.inOrder {
		s.refuse("%s must directly follow GroupBy.", method)
	}
}

// Pivot has Agg compute its aggregates once for each of the given values of a column, side by side. Without values,
// each action first runs a query to find them.
func (g *GroupedData) Pivot(column expr.ColumnOrName, values ...expr.ColumnOrValue) *GroupedData {
	s := g.input.step()
	s.requirePlain(g, "Pivot")
	pivoted := *g
	pivoted.pivot = &logical.Pivot{Column: s.column(column), Values: expr.ToList(values, s.value), Origin: s.origin}
	pivoted.input = s.frame(g.input.plan)
	return &pivoted
}

// InOrder has Agg give the groups in the order in which their first rows came.
func (g *GroupedData) InOrder() *GroupedData {
	s := g.input.step()
	s.requirePlain(g, "InOrder")
	ordered := *g
	ordered.inOrder = true
	ordered.input = s.frame(g.input.plan)
	return &ordered
}

// Agg computes aggregates over all the rows, giving one row.
func (df *DataFrame) Agg(aggregates ...expr.Column) *DataFrame {
	return df.step().aggregate(&GroupedData{input: df}, aggregates)
}

// Agg gives a row for each group, with its keys and then the aggregates. Their selectors pass over the keys.
func (g *GroupedData) Agg(aggregates ...expr.Column) *DataFrame {
	return g.input.step().aggregate(g, aggregates)
}

// Count gives each group's keys and its number of rows, in a column named count.
func (g *GroupedData) Count() *DataFrame {
	return g.input.step().aggregate(g, []expr.Column{countRows()})
}

func countRows() expr.Column { return expr.Func("count", 1).As("count") }

func (s *step) aggregate(g *GroupedData, columns []expr.Column) *DataFrame {
	aggregates := s.columns([]any{columns})
	if !s.takeSelectors() && !g.hasSelectors && g.resampling == nil && !g.inOrder {
		return s.frame(g.node(g.input.plan, g.keys, aggregates))
	}
	return s.macro("Agg", g.input.plan, slices.Concat(g.keys, aggregates), func(call logical.MacroCall) (logical.Plan, error) {
		keys, err := expandSelectors(call.Args[:len(g.keys)], call.Schema)
		if err != nil {
			return nil, err
		}
		others := withoutKeys(call.Schema, slices.Concat(keys, g.otherKeys()))
		aggregates, err := expandSelectors(call.Args[len(g.keys):], others)
		switch {
		case err != nil:
			return nil, err
		case g.resampling != nil:
			return s.resample(call, g.resampling, keys, aggregates)
		case g.inOrder:
			return s.groupInOrder(call.Input, keys, aggregates), nil
		default:
			return g.node(call.Input, keys, aggregates), nil
		}
	})
}

// otherKeys returns what parts the rows besides the keys themselves.
func (g *GroupedData) otherKeys() []expr.Expr {
	switch {
	case g.pivot != nil:
		return []expr.Expr{g.pivot.Column}
	case g.resampling != nil:
		return []expr.Expr{g.resampling.time}
	default:
		return nil
	}
}

func (g *GroupedData) node(input logical.Plan, keys, aggregates []expr.Expr) logical.Plan {
	if g.pivot != nil {
		pivot := *g.pivot
		pivot.Keys, pivot.Aggregates, pivot.Input = keys, aggregates, input
		return &pivot
	}
	var sets [][]int
	if g.sets != nil {
		sets = g.sets(len(keys))
	}
	return groupNode(input, keys, sets, aggregates)
}

func groupNode(input logical.Plan, keys []expr.Expr, sets [][]int, aggregates []expr.Expr) logical.Plan {
	return &logical.Group{Keys: unaliased(keys), Sets: sets, Items: slices.Concat(keys, aggregates), Input: input}
}

func unaliased(items []expr.Expr) (values []expr.Expr) {
	for _, item := range items {
		values = append(values, expr.Unaliased(item))
	}
	return values
}
