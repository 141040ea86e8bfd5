package optimizer

import (
	"slices"

	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/internal/tree"
	"github.com/glintdf/glint/logical"
	"github.com/glintdf/glint/optimizer/internal/rewrite"
)

// guardJoinKeys keeps a key that can fail from the rows that earlier terms reject. A join computes its keys for every
// row of a side, and the terms about the kept side of an outer join cannot be tested before it.
//
//	Join left on a.y <> 0 AND 7 / a.y = b.k  =>  Join left on a.y <> 0 AND CASE WHEN a.y <> 0 THEN 7 / a.y END = b.k
func guardJoinKeys(j *logical.Join) logical.Plan {
	if !expr.NeedsGuard(j.Condition) {
		return j
	}
	left, right := j.SplitColumns(j.Condition)
	sides := []expr.IDSet{left, right}
	sideOf := func(e expr.Expr) int { return slices.IndexFunc(sides, func(s expr.IDSet) bool { return s.Covers(e) }) }
	var guards [2][]expr.Expr
	terms, changed := tree.Map(expr.Conjuncts(j.Condition), func(term expr.Expr) expr.Expr {
		if side := sideOf(term); side >= 0 && !expr.IsVolatile(term) {
			guards[side] = append(guards[side], term)
		} else if rewrite.AsCall(term, "=", "<=>") != nil {
			return tree.MapChildren(term, func(key expr.Expr) expr.Expr {
				if side := sideOf(key); side >= 0 && expr.NeedsGuard(key) {
					return guarded(key, expr.Conjunction(guards[side]...))
				}
				return key
			})
		}
		return term
	})
	if !changed {
		return j
	}
	return j.MapExprs(func(expr.Expr) expr.Expr { return expr.Conjunction(terms...) })
}

// guarded returns e, but null where the guard is not true. The guard may be nil.
func guarded(e, guard expr.Expr) expr.Expr {
	if choice, ok := e.(*expr.Case); guard == nil || ok && expr.Equal(choice.Args[0], guard) {
		return e
	}
	return rewrite.If(guard, e, expr.Null(e.Type()))
}
