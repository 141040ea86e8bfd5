package analyzer

import (
	"slices"
	"strings"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/logical"
	"github.com/glintdf/glint/sqlerr"
)

const invalidAsOfJoin = "INVALID_ASOF_JOIN"

// asOf resolves an as-of join as an ordinary one, and then takes its condition apart.
func (s scope) asOf(n *logical.UnresolvedJoin) *relation {
	if n.Type != logical.InnerJoin && n.Type != logical.LeftJoin || n.Lateral || n.Natural {
		s.fail(invalidAsOfJoin, "An as-of join is an inner or a left join, and is neither lateral nor natural.")
	}
	both := s.join(&logical.UnresolvedJoin{Type: n.Type, Left: n.Left, Right: n.Right, Condition: n.Condition, Origin: n.Origin})
	join, isJoin := both.plan.(*logical.Join)
	if !isJoin {
		s.fail(invalidAsOfJoin, "The right side of an as-of join cannot be a generator over the left.")
	}
	var merged []*column
	if len(n.Using) > 0 {
		join.Condition, merged = s.asOfUsing(n, sideOf(both, join.Left), sideOf(both, join.Right))
	}
	plan := join.AsAsOf()
	if plan == nil {
		s.fail(invalidAsOfJoin, "The condition of an as-of join is one inequality and any equalities, each between the two sides, "+
			"as in a.key = b.key AND a.time >= b.time. Put other conditions in WHERE, or in a subquery for one side.")
	}
	if n.AsOf.Direction == logical.Nearest {
		plan.Direction = logical.Nearest
		if t := plan.LeftOrder.Type(); t.IsNested() || t.Storage() == columnar.StoreView || t.Storage() == columnar.StoreBool {
			s.fail(invalidAsOfJoin, "Values of type %s have no distance, so none is the nearest.", t)
		}
	}
	if n.AsOf.Tolerance != nil {
		plan.Tolerance = s.withinTolerance(plan, s.resolver(both).scalar(n.AsOf.Tolerance, "A tolerance"))
	}
	isShown := func(c *column) bool { return !slices.Contains(merged, c) }
	return &relation{plan: plan, columns: keep(both.columns, isShown), hidden: slices.Concat(merged, both.hidden)}
}

// sideOf returns the columns of a join that come from one of its inputs.
func sideOf(both *relation, input logical.Plan) *relation {
	ids := expr.IDs(input.Output())
	return &relation{plan: input, columns: keep(both.columns, func(c *column) bool { return ids[c.attr.ID] })}
}

// asOfUsing returns the condition on named columns, and those of the right side that have the left's names.
func (s scope) asOfUsing(n *logical.UnresolvedJoin, left, right *relation) (condition expr.Expr, merged []*column) {
	var terms []expr.Expr
	for i, name := range n.Using {
		rightName := name
		if n.AsOf.RightNames != nil {
			rightName = n.AsOf.RightNames[i]
		}
		leftValue, l := s.usingValue(left, name, "left")
		rightValue, r := s.usingValue(right, rightName, "right")
		if l != nil && r != nil && strings.EqualFold(l.name, r.name) {
			merged = append(merged, r)
		}
		operator := "="
		if i == len(n.Using)-1 {
			operator = inequalityOf(n.AsOf)
		}
		terms = append(terms, s.call(operator, leftValue, rightValue))
	}
	return expr.Conjunction(terms...), merged
}

func inequalityOf(asOf *logical.AsOf) string {
	operator := ">"
	if asOf.Direction == logical.Forward {
		operator = "<"
	}
	if asOf.Strict {
		return operator
	}
	return operator + "="
}

// withinTolerance returns the condition that the right value is at most so far from the left.
func (s scope) withinTolerance(join *logical.AsOfJoin, tolerance expr.Expr) expr.Expr {
	if t := tolerance.Type(); !t.IsNumeric() && !t.IsInterval() || !expr.IsFoldable(tolerance) {
		s.fail(sqlerr.DatatypeMismatch, "A tolerance must be a constant number or duration, but is %s.", tolerance)
	}
	left, right := join.LeftOrder, join.RightOrder
	if left.Type().Kind == columnar.KindTimestamp && tolerance.Type().Kind == columnar.KindDayTime {
		// Added to a timestamp, an interval's days would have 23 or 25 hours when the clocks change.
		left, right = s.call("unix_micros", left), s.call("unix_micros", right)
		tolerance = s.call("div", tolerance, expr.IntLiteral(columnar.DayTime, 1))
	}
	var terms []expr.Expr
	if join.Direction != logical.Forward {
		terms = append(terms, s.call(">=", right, s.call("-", left, tolerance)))
	}
	if join.Direction != logical.Backward {
		terms = append(terms, s.call("<=", right, s.call("+", left, tolerance)))
	}
	return expr.Conjunction(terms...)
}
