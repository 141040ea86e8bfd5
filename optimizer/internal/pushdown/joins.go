package pushdown

import (
	"slices"

	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/logical"
	"github.com/glintdf/glint/optimizer/internal/rewrite"
)

// A side is one input of a join, with the terms on their way into it.
type side struct {
	// columns are those of its own that the join's condition and the terms above it read.
	columns expr.IDSet
	// takesFilter says that a term above the join may be tested on this side
	// instead, and takesCondition the same of a term of its condition.
	takesFilter, takesCondition bool
	terms                       []expr.Expr
}

func sidesOf(j *logical.Join, above ...expr.Expr) [2]*side {
	left, right := j.SplitColumns(append(slices.Clip(above), j.Condition)...)
	var sides [2]*side
	for i, columns := range []expr.IDSet{left, right} {
		sides[i] = &side{columns: columns, takesFilter: j.Type.Unpadded()[i], takesCondition: j.Type.NeedsMatch()[i]}
	}
	return sides
}

func (f *pusher) throughJoin(n *logical.Join, above []expr.Expr) logical.Plan {
	sides := sidesOf(n, above...)
	written := expr.Conjuncts(n.Condition)
	condition := rewrite.Where(written, func(term expr.Expr) bool { return !rewrite.IsBool(term, true) })
	if n.Type == logical.InnerJoin && !slices.ContainsFunc(condition, expr.IsVolatile) {
		condition, above = slices.Concat(condition, above), nil
	}
	condition = f.distribute(condition, sides, func(s *side) bool { return s.takesCondition }, false)
	dropsRows := n.Type == logical.InnerJoin || n.Type == logical.SemiJoin || n.Type == logical.AntiJoin
	above = f.distribute(above, sides, func(s *side) bool { return s.takesFilter }, dropsRows)
	if f.derive {
		copyAcross(condition, sides)
	}
	left, right := f.push(n.Left, sides[0].terms), f.push(n.Right, sides[1].terms)
	if left == n.Left && right == n.Right && slices.Equal(condition, written) {
		return rewrite.Filter(above, n)
	}
	join := *n
	join.Left, join.Right, join.Condition = left, right, expr.Conjunction(condition...)
	return rewrite.Filter(above, &join)
}

// distribute hands terms to the sides that accept them, and returns the rest.
// guarded says that the terms see only the rows that the join lets through.
func (f *pusher) distribute(terms []expr.Expr, sides [2]*side, accepts func(*side) bool, guarded bool) (stay []expr.Expr) {
	for i, term := range terms {
		home := slices.IndexFunc(sides[:], func(s *side) bool { return accepts(s) && s.columns.Covers(term) })
		held := (guarded || len(stay) > 0) && expr.NeedsGuard(term) && !guardsKey(terms[i+1:], sides)
		if home < 0 || held || expr.IsVolatile(term) {
			stay = append(stay, term)
		} else {
			sides[home].terms = append(sides[home].terms, term)
		}
	}
	for _, s := range sides {
		if f.derive && accepts(s) {
			s.terms = append(s.terms, f.substitute(implied(stay, s.columns), nil)...)
		}
	}
	return stay
}

// guardsKey reports whether a later term is a join key that needs a guard. Keys are
// computed for every row of a side, so what guards them has to be tested there.
func guardsKey(later []expr.Expr, sides [2]*side) bool {
	return slices.ContainsFunc(later, func(term expr.Expr) bool {
		return rewrite.AsCall(term, "=", "<=>") != nil && expr.NeedsGuard(term) &&
			rewrite.Reads(term, sides[0].columns) && rewrite.Reads(term, sides[1].columns)
	})
}
