package grouping

import (
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/logical"
	"github.com/glintdf/glint/optimizer/internal/cost"
	"github.com/glintdf/glint/optimizer/internal/rewrite"
)

// manyCandidates is how many rows for each key make comparing with all of them cost
// more than aggregating them.
const manyCandidates = 16

// CompareWithExtremes answers whether some row is smaller than, larger than or
// different from a value by looking at the smallest and the largest.
//
//	Join semi on a.k = b.k AND a.x < b.x  =>  Join semi on a.k = b.k AND a.x < m (Aggregate [b.k] max(b.x) AS m)
func CompareWithExtremes(b *rewrite.Builder, model *cost.Model, root logical.Plan) logical.Plan {
	return rewrite.Bottom(func(j *logical.Join) logical.Plan {
		if !rewrite.OnlyTestsRight(j.Type) || rewrite.IsPinned(j.Condition) {
			return j
		}
		keys, residual := j.Keys()
		operator, value, candidate := asInequality(residual, j)
		if operator == "" {
			return j
		}
		extremes := &logical.Aggregate{Input: j.Right}
		var terms, tests []expr.Expr
		for _, key := range keys {
			definition, column := rewrite.Define(key.Right, "key")
			equals := "="
			if key.NullSafe {
				equals = "<=>"
			}
			extremes.Keys, terms = append(extremes.Keys, definition), append(terms, b.Call(equals, key.Left, column))
		}
		if model.Rows(j.Right) < manyCandidates*model.Rows(extremes) {
			return j
		}
		compare := func(operator, extreme string) {
			definition, column := rewrite.Define(b.Call(extreme, candidate), extreme)
			extremes.Aggregates, tests = append(extremes.Aggregates, definition), append(tests, b.Call(operator, value, column))
		}
		switch operator {
		case "<", "<=":
			compare(operator, "max")
		case ">", ">=":
			compare(operator, "min")
		default:
			compare("<", "max")
			compare(">", "min")
		}
		join := *j
		join.Right, join.Condition = extremes, expr.Conjunction(append(terms, expr.Disjunction(tests...))...)
		return &join
	})(root)
}

// asInequality takes apart a comparison of a left value with a right one. For any
// other expression the operator is empty.
func asInequality(e expr.Expr, j *logical.Join) (operator string, left, right expr.Expr) {
	comparison := rewrite.AsCall(e, "<", "<=", ">", ">=")
	if not := rewrite.AsCall(e, "not"); not != nil {
		comparison = rewrite.AsCall(not.Args[0], "=")
	}
	if comparison == nil {
		return "", nil, nil
	}
	operator, left, right = comparison.Name, comparison.Args[0], comparison.Args[1]
	leftColumns := expr.IDs(j.Left.Output())
	if !leftColumns.Covers(left) {
		operator, left, right = rewrite.Mirrored(operator), right, left
	}
	if !leftColumns.Covers(left) || rewrite.Reads(right, leftColumns) {
		return "", nil, nil
	}
	return operator, left, right
}
