package sql

import (
	"slices"

	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/logical"
)

// pipeOperator reads what follows |>.
func (p *parser) pipeOperator(input logical.Plan, windows *windowScope) logical.Plan {
	switch at := p.Token(); {
	case p.Is("SELECT"):
		return p.selectFrom(input, windows)
	case p.Accept("EXTEND"):
		return &logical.Project{Items: append([]expr.Expr{&expr.Star{}}, list(p, p.selectItem)...), Input: input}
	case p.Accept("SET"):
		for _, step := range list(p, p.assignment) {
			step.Input = input
			input = step
		}
		return input
	case p.Accept("DROP"):
		return &logical.Project{Items: []expr.Expr{&expr.Star{Except: list(p, p.columnName)}}, Input: input}
	case p.Accept("AS"):
		return &logical.Alias{Name: p.Name(), Input: input}
	case p.Accept("WHERE"):
		return &logical.Filter{Condition: p.expression(), Input: input}
	case p.Accept("AGGREGATE"):
		return p.pipeAggregate(input)
	case p.Is("TABLESAMPLE"):
		return p.sample(input)
	case p.IsAny("UNION", "INTERSECT", "EXCEPT", "MINUS"):
		return p.setOperations(input, windows)
	default:
		plan := p.ordering(p.extensions(input), windows)
		if p.Token() == at {
			p.Expected("a pipe operator")
		}
		return plan
	}
}

// assignment returns a step without its input.
func (p *parser) assignment() *logical.WithColumns {
	at, name := p.Token(), p.Name()
	column := &expr.Name{Parts: []string{name}, Origin: p.Origin(at)}
	p.Expect("=")
	return &logical.WithColumns{Items: []expr.Expr{&expr.Alias{Name: name, Input: p.expression()}}, MustExist: column}
}

func (p *parser) pipeAggregate(input logical.Plan) logical.Plan {
	group := &logical.Group{Input: input}
	if !p.Is("GROUP", "BY") {
		group.Items = list(p, p.selectItem)
	}
	if p.Accept("GROUP", "BY") {
		group.Keys = list(p, func() expr.Expr { return p.aliased(p.expressionOrOrdinal()) })
	}
	for _, key := range group.Keys {
		if ordinal, ok := expr.Unaliased(key).(*expr.Ordinal); ok {
			ordinal.OfInput = true
		}
	}
	group.Items = slices.Concat(group.Keys, group.Items)
	return group
}
