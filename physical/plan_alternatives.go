package physical

import (
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/logical"
	"github.com/glintdf/glint/physical/internal/join"
)

// alternatives compiles the alternatives of a disjunctive join over the columns of both sides. The places are those of
// their keys, one alternative after another.
func (p *planner) alternatives(plan *logical.Join, all []*expr.Attribute, leftPlaces, rightPlaces []int) (list []join.Alternative) {
	var earlier expr.Expr
	for _, a := range plan.Alternatives() {
		n, condition := len(a.Keys), plan.Condition
		if earlier != nil {
			condition = &expr.Case{Args: []expr.Expr{earlier, expr.BoolLiteral(false), condition}}
		}
		list = append(list, join.Alternative{
			LeftKeys: leftPlaces[:n], RightKeys: rightPlaces[:n], NullSafe: nullSafety(a.Keys), Residual: p.joinCondition(condition, all),
		})
		leftPlaces, rightPlaces = leftPlaces[n:], rightPlaces[n:]
		earlier = expr.Disjunction(earlier, a.Test)
	}
	return list
}
