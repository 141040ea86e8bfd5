package sql

import (
	"slices"

	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/internal/lex"
	"github.com/glintdf/glint/logical"
	"github.com/glintdf/glint/sqlerr"
)

// selectFrom reads SELECT up to its WINDOW clause. Input is nil unless the
// tables came before the word SELECT.
func (p *parser) selectFrom(input logical.Plan, windows *windowScope) logical.Plan {
	firstUse := len(p.windowUses)
	p.Expect("SELECT")
	if p.Is("TRANSFORM", "(") && p.PeekPast(1).Key == "USING" {
		p.Unsupported("SELECT TRANSFORM")
	}
	hints := p.hints()
	distinct := p.quantifier()
	items := list(p, p.selectItem)
	if input == nil {
		if input = logical.Plan(logical.OneRow()); p.Accept("FROM") {
			input = p.fromClause()
		}
	}
	if p.Accept("WHERE") {
		input = &logical.Filter{Condition: p.expression(), Input: input}
	}
	plan := p.grouping(items, input)
	// Dialects differ on whether QUALIFY comes before WINDOW or after it.
	plan = p.qualify(plan)
	windows.specs = nil
	if p.windowClause(windows) {
		if _, qualified := plan.(*logical.Qualify); !qualified {
			plan = p.qualify(plan)
		}
		p.bindWindows(firstUse, windows.specs)
	}
	if distinct {
		plan = &logical.Distinct{Input: plan}
	}
	for _, hint := range slices.Backward(hints) {
		hint.Input, plan = plan, hint
	}
	return plan
}

// qualify reads QUALIFY, if present.
func (p *parser) qualify(selected logical.Plan) logical.Plan {
	if !p.Accept("QUALIFY") {
		return selected
	}
	return &logical.Qualify{Condition: p.expression(), Input: selected}
}

// quantifier reads DISTINCT or ALL, if present, and reports whether it was DISTINCT.
func (p *parser) quantifier() bool {
	return p.IsAny("DISTINCT", "ALL") && !p.endsItem(1) && p.Next().Key == "DISTINCT"
}

func (p *parser) hints() (hints []*logical.Hint) {
	for p.Token().Kind == lex.HintStart {
		for p.Next(); !p.Accept("*/"); p.Accept(",") {
			hint := &logical.Hint{Name: p.Name()}
			if p.Is("(") {
				hint.Args = enclosedList(p, p.primary)
			}
			hints = append(hints, hint)
		}
	}
	return hints
}

func (p *parser) selectItem() expr.Expr {
	if p.Is("FROM") && !p.endsItem(1) && p.Peek(1).Key != "AS" && (p.Peek(1).IsName() || p.Peek(1).Key == "(") {
		if p.Peek(-1).Key == "," {
			p.Fail(p.Peek(-1), "TRAILING_COMMA_IN_SELECT", "The select list ends with a comma.")
		}
		p.Expected("an expression")
	}
	return p.aliased(p.expression())
}

// aliased reads the alias that may follow an expression.
func (p *parser) aliased(e expr.Expr) expr.Expr {
	switch as := p.Accept("AS"); {
	case as && p.Is("("):
		return &expr.MultiAlias{Input: e, Names: p.optionalNames()}
	case as || p.atBareAlias() && !p.Is("FOR"):
		return &expr.Alias{Input: e, Name: p.Name()}
	default:
		return e
	}
}

// grouping reads GROUP BY and HAVING, if present.
func (p *parser) grouping(items []expr.Expr, input logical.Plan) logical.Plan {
	if !p.IsAny("GROUP", "HAVING") {
		return &logical.Project{Items: items, Input: input}
	}
	group := &logical.Group{Items: items, Input: input}
	if p.Accept("GROUP") {
		p.Expect("BY")
		p.groupBy(group)
	}
	if p.Accept("HAVING") {
		group.Having = p.expression()
	}
	return group
}

// groupingSets are lists of positions in a Group's keys.
type groupingSets = [][]int

// groupBy reads the elements of GROUP BY. Its sets are their cross product.
func (p *parser) groupBy(group *logical.Group) {
	sets, analytic := groupingSets{nil}, false
	for more := true; more; more = p.Accept(",") {
		if p.atGroupingSets() {
			sets, analytic = p.crossSets(sets, p.groupingSets(group)), true
		} else {
			sets = p.crossSets(sets, groupingSets{{p.groupKey(group)}})
		}
	}
	switch {
	case analytic:
		group.Sets = sets
	case p.Accept("WITH", "ROLLUP"):
		group.Sets = logical.Rollup(len(group.Keys))
	case p.Accept("WITH", "CUBE"):
		group.Sets = logical.Cube(len(group.Keys))
	case p.Is("GROUPING", "SETS"):
		group.Sets = p.groupingSets(group)
	}
}

func (p *parser) atGroupingSets() bool {
	return p.Is("ROLLUP", "(") || p.Is("CUBE", "(") || p.Is("GROUPING", "SETS") || p.Is("(", ")")
}

func (p *parser) crossSets(left, right groupingSets) (product groupingSets) {
	if len(left)*len(right) > logical.MaxGroupingSets {
		p.Fail(p.Token(), sqlerr.Unsupported, "GROUP BY has more than %d grouping sets.", logical.MaxGroupingSets)
	}
	for _, l := range left {
		for _, r := range right {
			product = append(product, slices.Concat(l, r))
		}
	}
	return product
}

// groupingSets reads ROLLUP, CUBE, GROUPING SETS or a single set.
func (p *parser) groupingSets(group *logical.Group) groupingSets {
	var shape func(int) groupingSets
	switch {
	case p.Accept("GROUPING", "SETS"):
		return slices.Concat(enclosedList(p, func() groupingSets { return p.groupingSets(group) })...)
	case p.Is("ROLLUP", "("):
		shape = logical.Rollup
	case p.Is("CUBE", "("):
		shape = logical.Cube
	default:
		return groupingSets{p.groupingSet(group)}
	}
	p.Next()
	members := enclosedList(p, func() []int { return p.groupingSet(group) })
	sets := shape(len(members))
	for i, chosen := range sets {
		sets[i] = nil
		for _, member := range chosen {
			sets[i] = append(sets[i], members[member]...)
		}
	}
	return sets
}

func (p *parser) groupingSet(group *logical.Group) []int {
	key := func() int { return p.groupKey(group) }
	switch after := p.PeekPast(0).Key; {
	case p.Accept("(", ")"):
		return nil
	case p.Is("(") && (after == "," || after == ")") && !p.atQuery(1):
		return enclosedList(p, key)
	default:
		return []int{key()}
	}
}

// groupKey reads one key and returns its position.
func (p *parser) groupKey(group *logical.Group) int {
	group.Keys = append(group.Keys, p.expressionOrOrdinal())
	return len(group.Keys) - 1
}
