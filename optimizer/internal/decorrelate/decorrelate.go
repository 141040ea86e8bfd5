// Package decorrelate turns subqueries and lateral joins into ordinary joins, so
// that nothing runs once for each row.
//
// A subquery's correlated conditions are lifted to its top, where they become the
// condition of the join. An equality passes through aggregates, windows and limits
// by becoming one more key. Any other use of an outer column is served by joining
// the subquery, at that point, to the domain: the distinct values that the outer
// columns take. That leaves only equalities to lift.
package decorrelate

import (
	"slices"

	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/internal/tree"
	"github.com/glintdf/glint/logical"
	"github.com/glintdf/glint/optimizer/internal/rewrite"
	"github.com/glintdf/glint/sqlerr"
)

// Plan removes every subquery and lateral join, innermost first.
func Plan(b *rewrite.Builder, root logical.Plan) logical.Plan {
	return logical.TransformUp(root, func(p logical.Plan) logical.Plan {
		if join, ok := p.(*logical.Join); ok {
			return unnestJoin(b, join)
		}
		return unnest(b, p)
	})
}

func hasSubquery(e expr.Expr) bool { return e != nil && rewrite.Has[*expr.Subquery](e) }

// unnest joins the subqueries of a node with one input to that input.
func unnest(b *rewrite.Builder, p logical.Plan) logical.Plan {
	if !logical.AnyExpr(p, hasSubquery) {
		return p
	}
	outer := &outer{Builder: b, plan: p.Children()[0]}
	if filter, ok := p.(*logical.Filter); ok {
		outer.filter(expr.Conjuncts(filter.Condition))
		return rewrite.Select(p.Output(), outer.finish())
	}
	replaced := p.MapExprs(outer.value)
	return rewrite.Select(p.Output(), replaced.WithChildren([]logical.Plan{outer.finish()}))
}

func unnestJoin(b *rewrite.Builder, original *logical.Join) logical.Plan {
	if !original.Lateral && !hasSubquery(original.Condition) {
		return original
	}
	join := *original
	left := &outer{Builder: b, plan: join.Left}
	if join.Lateral {
		lifted := left.lift(join.Right)
		join.Lateral, join.Right = false, lifted.plan
		join.Condition = expr.Conjunction(append(lifted.conditions, join.Condition)...)
	}
	var above []expr.Expr
	if terms := expr.Conjuncts(join.Condition); join.Type == logical.InnerJoin && hasSubquery(join.Condition) {
		terms, above = splitAtSubqueries(terms)
		join.Condition = expr.Conjunction(terms...)
	}
	right := &outer{Builder: b, plan: join.Right}
	if join.Condition != nil {
		join.Condition = attachToSides(join.Condition, left, right)
	}
	join.Left, join.Right = left.plan, right.finish()
	left.plan = unnest(b, rewrite.Filter(above, &join)) // a lateral side may read the left's Lets
	return rewrite.Select(original.Output(), left.finish())
}

// attachToSides computes each subquery of a join's condition on the side that it reads.
func attachToSides(condition expr.Expr, left, right *outer) expr.Expr {
	return expr.TransformDown(condition, func(e expr.Expr) expr.Expr {
		_, isSubquery := e.(*expr.Subquery)
		if _, binding := asParameterBinding(e); !isSubquery && binding == nil {
			return e
		}
		side := left
		if rewrite.Reads(e, expr.IDs(right.plan.Output())) {
			side = right
		}
		if side == right && rewrite.Reads(e, expr.IDs(left.plan.Output())) {
			side.Fail(sqlerr.At(tree.Collect[*expr.Subquery](e)[0].Origin, sqlerr.New(
				"UNSUPPORTED_SUBQUERY_EXPRESSION_CATEGORY.UNSUPPORTED_CORRELATED_EXPRESSION_IN_JOIN_CONDITION",
				"A subquery in the condition of an outer, semi or anti join cannot refer to both sides.")))
			return expr.Null(e.Type())
		}
		return side.value(e)
	})
}

// splitAtSubqueries returns the terms that can be tested before any subquery is
// joined, and the rest.
func splitAtSubqueries(terms []expr.Expr) (before, after []expr.Expr) {
	first := slices.IndexFunc(terms, hasSubquery)
	free, after := rewrite.Partition(terms[first:], func(term expr.Expr) bool {
		return !hasSubquery(term) && !rewrite.IsPinned(term)
	})
	return slices.Concat(terms[:first], free), after
}
