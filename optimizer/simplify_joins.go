package optimizer

import (
	"slices"

	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/logical"
	"github.com/glintdf/glint/optimizer/internal/rewrite"
)

// simplifyJoins gives a join the type that other rules do the most with.
//
//	Join right a b                       =>  Join left b a
//	Join single a (Aggregate [k] b)      =>  Join left a (Aggregate [k] b)
//	Filter b.k IS NULL (Join left a b)   =>  Join anti a b
//	Filter mark (Join mark a b)          =>  Join semi a b
func (o *Optimizer) simplifyJoins(p logical.Plan) logical.Plan {
	switch n := p.(type) {
	case *logical.Join:
		switch {
		case n.Type == logical.RightJoin:
			return rewrite.Select(n.Output(), rewrite.Swapped(n, logical.LeftJoin))
		case n.Type == logical.SingleJoin && rewrite.MatchesOnce(n):
			return rewrite.Retyped(n, logical.LeftJoin)
		case n.Type == logical.InnerJoin && isUnit(n.Left):
			return rewrite.Filter(expr.Conjuncts(n.Condition), n.Right)
		case n.Type == logical.InnerJoin && isUnit(n.Right):
			return rewrite.Filter(expr.Conjuncts(n.Condition), n.Left)
		}
	case *logical.Filter:
		if join, ok := n.Input.(*logical.Join); ok {
			for _, term := range expr.Conjuncts(n.Condition) {
				if kind, constants := o.decidedBy(term, join); constants != nil {
					tested := rewrite.Retyped(join, kind)
					// The projection takes over the IDs of the right side.
					tested.Mark = nil
					tested.Right, _ = logical.Renew(join.Right)
					tested.Condition = rewrite.Pairing(join.Right.Output(), tested.Right.Output()).Apply(join.Condition)
					return n.WithChildren([]logical.Plan{constants.Project(join.Output(), tested)})
				}
			}
		}
	}
	return p
}

// isUnit reports whether p is one row of no columns.
func isUnit(p logical.Plan) bool {
	values, ok := p.(*logical.Values)
	return ok && values.Rows.Len == 1 && len(values.Columns) == 0
}

// decidedBy finds whether a term keeps just the rows with a match, or just those
// without. If so it returns the join that does that, and the values of the columns
// that this join lacks.
func (o *Optimizer) decidedBy(term expr.Expr, j *logical.Join) (logical.JoinType, rewrite.Substitution) {
	test := rewrite.AsCall(term, "not", "isnull")
	switch {
	case j.Type == logical.MarkJoin && expr.Equal(term, j.Mark):
		return logical.SemiJoin, rewrite.Substitution{j.Mark.ID: expr.BoolLiteral(true)}
	case test == nil:
	case j.Type == logical.MarkJoin && test.Name == "not" && expr.Equal(test.Args[0], j.Mark):
		return logical.AntiJoin, rewrite.Substitution{j.Mark.ID: expr.BoolLiteral(false)}
	case j.Type == logical.LeftJoin && test.Name == "isnull":
		right := j.Right.Output()
		i := slices.IndexFunc(right, func(column *expr.Attribute) bool { return expr.Equal(column, test.Args[0]) })
		if i >= 0 && o.simplifier.RejectsNulls(j.Condition, right[i:i+1]) {
			return logical.AntiJoin, rewrite.Nulls(right)
		}
	}
	return j.Type, nil
}
