package analyzer

import (
	"slices"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/expr/function"
	"github.com/glintdf/glint/internal/lex"
	"github.com/glintdf/glint/logical"
	"github.com/glintdf/glint/sqlerr"
)

// comparedWithAny rewrites x op ANY (rows) from the resolved x IN (rows). Some row compares so if the least or the
// greatest does. If none does, the result is null where a row is, as for IN.
func (a *analyzer) comparedWithAny(operator string, in *expr.Subquery) expr.Expr {
	if len(in.Values) != 1 {
		a.fail(sqlerr.Unsupported, "%s with ANY or ALL compares one value, not %d.", operator, len(in.Values))
	}
	x, column := in.Values[0], in.Plan.Output()[0]
	calls := []expr.Expr{
		expr.NewAlias(a.call("min", column), "least"), expr.NewAlias(a.call("max", column), "greatest"),
		expr.NewAlias(a.call("count", expr.BoolLiteral(true)), "rows"), expr.NewAlias(a.call("count", column), "known"),
	}
	row := expr.NewAlias(a.call("struct", expr.List(expr.Outputs(calls))...), "summary")
	plan := &logical.Project{Items: []expr.Expr{row}, Input: &logical.Aggregate{Aggregates: calls, Input: in.Plan.(logical.Plan)}}
	summary := &expr.Subquery{Kind: expr.ScalarSubquery, Plan: plan, Outer: in.Outer, Origin: in.Origin}
	field := func(i int) expr.Expr { return &expr.GetField{Input: summary, Index: i} }
	least, greatest, rows, known := field(0), field(1), field(2), field(3)

	var found []expr.Expr
	if operator != "<" && operator != "<=" {
		found = append(found, a.call(operator, x, least))
	}
	if operator != ">" && operator != ">=" {
		found = append(found, a.call(operator, x, greatest))
	}
	unknown := expr.Conjunction(a.call("<", known, rows), expr.Null(columnar.Boolean))
	return function.Once(expr.Conjunction(expr.Disjunction(append(found, unknown)...), a.call(">", rows, bigInt(0))), x)
}

// withSubqueriesOf returns a key of GROUP BY with each subquery that the select list has too replaced by that one, so
// that the two are seen to be equal.
func withSubqueriesOf(selected []*expr.Subquery, key expr.Expr) expr.Expr {
	return expr.TransformUp(key, func(e expr.Expr) expr.Expr {
		subquery, ok := e.(*expr.Subquery)
		if !ok || subquery.Text == "" {
			return e
		}
		for _, other := range selected {
			if other.Kind == subquery.Kind && slices.EqualFunc(other.Children(), e.Children(), expr.Equal) && lex.SameTokens(other.Text, subquery.Text) {
				return other
			}
		}
		return e
	})
}
