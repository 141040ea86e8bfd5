package analyzer

import (
	"slices"

	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/internal/tree"
	"github.com/glintdf/glint/logical"
	"github.com/glintdf/glint/sqlerr"
)

func (s scope) join(n *logical.UnresolvedJoin) *relation {
	left := s.plan(n.Left)
	if view := s.asLateralView(n); view != nil {
		generated := s.generate(left, view)
		if n.Condition == nil {
			return generated
		}
		return generated.filtered(s.joinCondition(generated, n.Condition))
	}
	right, lateral := s.rightSide(n, left)
	left.joined, right.joined = true, true
	join := &logical.Join{Type: n.Type, Left: left.plan, Right: right.plan, Lateral: lateral, LeftHint: left.hint, RightHint: right.hint}
	both := &relation{plan: join, columns: left.columns, list: left.columnList(), hidden: slices.Concat(left.hidden, right.hidden)}
	both.append(right.columns...)
	if n.Condition != nil {
		s.guessed = nil
		join.Condition = s.joinCondition(both, n.Condition)
		s.checkSelfJoin(join)
	}
	if n.Type == logical.SemiJoin || n.Type == logical.AntiJoin {
		both = &relation{plan: join, columns: left.columns, hidden: left.hidden}
	}
	switch {
	case n.Natural:
		return s.using(both, firstOfEachName(left), firstOfEachName(right), commonNames(left, right))
	case len(n.Using) > 0:
		return s.using(both, left, right, n.Using)
	default:
		return both
	}
}

// rightSide also reports whether the right side names a column of the left.
func (s scope) rightSide(n *logical.UnresolvedJoin, left *relation) (*relation, bool) {
	if !n.Lateral {
		return s.plan(n.Right), false
	}
	if n.Type != logical.InnerJoin && n.Type != logical.LeftJoin {
		s.fail("INVALID_LATERAL_JOIN_TYPE", "A lateral join must be an inner, cross or left join, not a %s join.", n.Type)
	}
	right, outer := s.resolver(left).correlated(n.Right)
	return right, slices.ContainsFunc(outer, func(attr *expr.Attribute) bool { return outputs(left.plan, attr) })
}

func (s scope) joinCondition(both *relation, condition expr.Expr) expr.Expr {
	defer s.leave(s.enter(exprOrigin(condition)))
	return s.predicate(s.resolver(both).scalar(condition, "A join's condition"), "JOIN_CONDITION_IS_NOT_BOOLEAN_TYPE")
}

// checkSelfJoin refuses a condition in which guessing the side of a column made a
// term compare one side with itself, since that silently pairs the wrong rows.
func (s scope) checkSelfJoin(join *logical.Join) {
	if s.guessed == nil {
		return
	}
	left, right := expr.IDs(join.Left.Output()), expr.IDs(join.Right.Output())
	for _, term := range expr.Conjuncts(join.Condition) {
		if len(tree.Collect[*expr.Attribute](term)) > 1 && (left.Covers(term) || right.Covers(term)) {
			s.ambiguousSelfJoin(s.guessed)
		}
	}
}

func commonNames(left, right *relation) (names []*expr.Name) {
	for _, c := range left.columns {
		if len(right.named(c.name)) > 0 && left.named(c.name)[0] == c {
			names = append(names, &expr.Name{Parts: []string{c.name}})
		}
	}
	return names
}

// firstOfEachName returns the columns that NATURAL JOIN pairs, where a side has several of one name.
func firstOfEachName(r *relation) *relation {
	return &relation{plan: r.plan, columns: keep(r.columns, func(c *column) bool { return r.named(c.name)[0] == c })}
}

// using joins on columns of the same names, and puts one of each pair first.
func (s scope) using(both, left, right *relation, names []*expr.Name) *relation {
	join := both.plan.(*logical.Join)
	var keys []*column
	var terms, merged []expr.Expr
	paired := map[*column]bool{}
	for _, name := range names {
		leftValue, l := s.usingValue(left, name, "left")
		rightValue, r := s.usingValue(right, name, "right")
		terms = append(terms, s.call("=", leftValue, rightValue))
		if l == nil || r == nil {
			continue
		}
		paired[l], paired[r] = true, true
		switch join.Type {
		case logical.RightJoin:
			keys = append(keys, r)
		case logical.FullJoin:
			alias := expr.NewAlias(s.call("coalesce", l.attr, r.attr), l.name)
			keys, merged = append(keys, &column{name: l.name, attr: expr.Output(alias)}), append(merged, alias)
		default:
			keys = append(keys, l)
		}
	}
	join.Condition = expr.Conjunction(terms...)
	result := &relation{
		plan:    join,
		columns: append(keys, keep(both.columns, func(c *column) bool { return !paired[c] })...),
		hidden:  append(keep(both.columns, func(c *column) bool { return paired[c] && !slices.Contains(keys, c) }), both.hidden...),
	}
	if merged != nil {
		result.plan = extended(join, merged...)
	}
	return result
}

// usingValue returns what a name means on one side of a join, and its column unless it is a field.
func (s scope) usingValue(side *relation, name *expr.Name, which string) (expr.Expr, *column) {
	r := s.resolver(side)
	name = r.settleDots(name)
	c, fields := r.column(name)
	if c == nil {
		s.fail("UNRESOLVED_USING_COLUMN_FOR_JOIN", "The %s side of the join has no column named `%s`.%s", which, name, sqlerr.Suggest(name.String(), side.names()))
	}
	if len(fields) > 0 {
		return r.reference(name, c, fields), nil
	}
	return c.attr, c
}
