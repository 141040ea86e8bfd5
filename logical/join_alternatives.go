package logical

import (
	"slices"

	"github.com/glintdf/glint/expr"
)

// A JoinAlternative is one way in which rows can match: by the equalities in one term of an OR.
type JoinAlternative struct {
	Keys []JoinKey
	// Test is the condition that all the keys are equal.
	Test expr.Expr
}

// Alternatives returns sets of keys such that every matching pair agrees on one set, or nil if it knows of none. They
// come from the first OR of the condition in which every term has an equality between the sides.
func (j *Join) Alternatives() []JoinAlternative {
	const mostAlternatives = 32 // Each takes an index, and tests those before it.
	if j.Condition == nil || expr.IsVolatile(j.Condition) {
		return nil
	}
	left, right := j.SplitColumns(j.Condition)
	for i, term := range expr.Conjuncts(j.Condition) {
		choices := expr.Disjuncts(term)
		if len(choices) < 2 || len(choices) > mostAlternatives {
			continue
		}
		alternatives := make([]JoinAlternative, len(choices))
		for c, choice := range choices {
			alternatives[c] = alternativeOf(choice, left, right, i > 0)
		}
		if !slices.ContainsFunc(alternatives, func(a JoinAlternative) bool { return a.Keys == nil }) {
			return alternatives
		}
	}
	return nil
}

// alternativeOf leaves out the keys that are not safe to compute for every row, as Bounds does.
func alternativeOf(choice expr.Expr, left, right expr.IDSet, guarded bool) (a JoinAlternative) {
	for _, term := range expr.Conjuncts(choice) {
		key, ok := asJoinKey(term, left, right)
		isSafe := !expr.CanFail(term) || !guarded && !expr.NeedsGuard(term)
		if ok && isSafe {
			a.Keys, a.Test = append(a.Keys, key), expr.Conjunction(a.Test, term)
		} else {
			guarded = true
		}
	}
	return a
}
