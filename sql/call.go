package sql

import (
	"slices"
	"strings"

	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/internal/lex"
)

// functionCall reads the arguments after a function's name, and the clauses after those.
func (p *parser) functionCall(at lex.Token, name string) expr.Expr {
	call := p.namedCall(at, strings.ToLower(name))
	p.Expect("(")
	if !p.Is(")") {
		call.Distinct = p.quantifier()
		call.Args = list(p, p.argument)
		p.keywordArguments(call)
	}
	p.Expect(")")
	if p.Accept("WITHIN", "GROUP") {
		p.Expect("(", "ORDER", "BY")
		call.WithinGroup = list(p, p.sortKey)
		p.Expect(")")
	}
	if p.Accept("FILTER", "(") {
		p.Expect("WHERE")
		call.Filter = p.expression()
		p.Expect(")")
	}
	if p.nullTreatment(call); !p.endsItem(1) && p.Accept("OVER") {
		call.Over = p.over()
	}
	return call
}

func (p *parser) argument() expr.Expr {
	if p.Peek(1).Key == "=>" {
		name := p.Name()
		p.Next()
		return &expr.NamedArgument{Name: name, Value: p.expression()}
	}
	return p.expression()
}

func (p *parser) nullTreatment(call *expr.Invoke) {
	call.IgnoreNulls = !p.Accept("RESPECT", "NULLS") && (p.Accept("IGNORE", "NULLS") || call.IgnoreNulls)
}

// argumentKeywords may stand, in this order, in place of a function's commas.
var argumentKeywords = map[string][]string{
	"substr": {"FROM", "FOR"}, "substring": {"FROM", "FOR"}, "overlay": {"PLACING", "FROM", "FOR"},
}

func (p *parser) keywordArguments(call *expr.Invoke) {
	for i, keyword := range argumentKeywords[call.Name] {
		if len(call.Args) == i+1 && p.Accept(keyword) {
			call.Args = append(call.Args, p.value())
		}
	}
	p.nullTreatment(call)
}

var datetimeUnits = []string{
	"YEAR", "QUARTER", "MONTH", "WEEK", "DAY", "DAYOFYEAR", "HOUR", "MINUTE", "SECOND", "MILLISECOND", "MICROSECOND",
}

// unitFunctions take a unit, without quotes, as the first of three arguments.
var unitFunctions = map[string]string{
	"TIMESTAMPADD": "timestampadd", "DATEADD": "timestampadd", "DATE_ADD": "timestampadd",
	"TIMESTAMPDIFF": "timestampdiff", "DATEDIFF": "timestampdiff", "DATE_DIFF": "timestampdiff", "TIMEDIFF": "timestampdiff",
}

// specialCall reads a call that has a syntax of its own, or returns nil.
func (p *parser) specialCall() expr.Expr {
	var arguments func(at lex.Token) expr.Expr
	switch name := p.Token().Key; {
	case name == "CAST" || name == "TRY_CAST":
		arguments = p.castArguments
	case name == "STRUCT":
		arguments = p.structArguments
	case name == "TRIM":
		arguments = p.trimArguments
	case name == "POSITION":
		arguments = p.positionArguments
	case name == "EXTRACT" && p.Peek(3).Key == "FROM":
		arguments = p.extractArguments
	case unitFunctions[name] != "" && slices.Contains(datetimeUnits, p.Peek(2).Key) && p.Peek(3).Key == ",":
		arguments = p.unitArguments
	default:
		return nil
	}
	at := p.Next()
	return enclosed(p, func() expr.Expr { return arguments(at) })
}

func (p *parser) castArguments(at lex.Token) expr.Expr {
	input := p.expression()
	p.Expect("AS")
	return &expr.Cast{Input: input, To: p.castType(), Try: at.Key == "TRY_CAST", Origin: p.Origin(at)}
}

func (p *parser) structArguments(at lex.Token) expr.Expr {
	if p.Is(")") {
		return p.call(at, rowFunction)
	}
	return p.call(at, rowFunction, list(p, p.selectItem)...)
}

var trimSides = map[string]string{"BOTH": "trim", "LEADING": "ltrim", "TRAILING": "rtrim"}

// trimArguments reads: [BOTH | LEADING | TRAILING] [characters] FROM text
func (p *parser) trimArguments(at lex.Token) expr.Expr {
	call := p.namedCall(at, "trim")
	if side := trimSides[p.Token().Key]; side != "" && p.Peek(1).Key != ")" {
		call.Name, call.Builtin = side, true
		p.Next()
	}
	if !p.Is("FROM") || p.Peek(1).Key == ")" {
		call.Args = list(p, p.expression)
	}
	if p.Accept("FROM") {
		call.Args = append(call.Args, p.value())
	}
	return call
}

func (p *parser) positionArguments(at lex.Token) expr.Expr {
	call := p.namedCall(at, "position", list(p, p.value)...)
	if len(call.Args) == 1 && p.Accept("IN") {
		call.Args = append(call.Args, p.value())
	}
	return call
}

func (p *parser) extractArguments(at lex.Token) expr.Expr {
	field := expr.StringLiteral(p.Name())
	p.Expect("FROM")
	return p.call(at, "extract", field, p.value())
}

func (p *parser) unitArguments(at lex.Token) expr.Expr {
	unit := p.Next()
	p.Expect(",")
	args := list(p, p.expression)
	if len(args) == 1 { // datediff(day, x) has a column named day
		return p.namedCall(at, strings.ToLower(at.Key), &expr.Name{Parts: []string{unit.Text}, Origin: p.Origin(unit)}, args[0])
	}
	return p.call(at, unitFunctions[at.Key], append([]expr.Expr{expr.StringLiteral(unit.Text)}, args...)...)
}
