package sql

import (
	"slices"
	"strings"

	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/internal/ddl"
	"github.com/glintdf/glint/internal/lex"
)

// rowFunction is what (a, b) calls.
const rowFunction = "struct"

// primary reads an operand.
func (p *parser) primary() expr.Expr {
	if literal := p.literal(); literal != nil {
		return literal
	}
	switch at, next := p.Token(), p.Peek(1); {
	case p.IsAny("?", ":"):
		return p.parameter()
	case p.Is("*"):
		return p.star(at, nil)
	case p.Is("("):
		return p.parenthesized()
	case !at.IsName():
		p.Expected("an expression")
	case next.Key == "->":
		return p.lambda([]string{p.Name()})
	case p.atCase():
		return p.caseExpression()
	case p.Is("EXISTS", "(") && p.atQuery(2):
		p.Next()
		return p.subquery(at, expr.ExistsSubquery)
	case next.Key == "(" && at.Kind == lex.Word:
		if call := p.specialCall(); call != nil {
			return call
		}
	}
	return p.nameOrCall()
}

// subquery reads a query in parentheses.
func (p *parser) subquery(at lex.Token, kind expr.SubqueryKind, values ...expr.Expr) *expr.Subquery {
	open := p.Token()
	plan := enclosed(p, p.query)
	return &expr.Subquery{Kind: kind, Plan: plan, Values: values, Text: p.TextSince(open), Origin: p.Origin(at)}
}

func (p *parser) nameOrCall() expr.Expr {
	at := p.Token()
	switch name := p.columnName(); {
	case p.Is("("):
		return p.functionCall(at, name.String())
	case p.Is(".", "*"):
		p.Next()
		return p.star(at, name.Parts)
	default:
		return name
	}
}

func (p *parser) star(at lex.Token, qualifier []string) expr.Expr {
	p.Expect("*")
	star := &expr.Star{Qualifier: qualifier, Origin: p.Origin(at)}
	if p.Is("EXCEPT", "(") && !p.atQuery(2) {
		p.Next()
		star.Except = enclosedList(p, p.columnName)
	}
	return star
}

// parenthesized reads a subquery, a lambda, a row, or an expression in parentheses.
func (p *parser) parenthesized() expr.Expr {
	at := p.Token()
	if p.atQuery(1) {
		return p.subquery(at, expr.ScalarSubquery)
	}
	if p.PeekPast(0).Key == "->" {
		return p.lambda(p.optionalNames())
	}
	items := enclosedList(p, p.rowMember)
	if _, named := items[0].(*expr.Alias); len(items) == 1 && !named {
		return items[0]
	}
	return p.call(at, rowFunction, items...)
}

// rowMember takes a bare alias only in a list, so that (a b) stays an error.
func (p *parser) rowMember() expr.Expr {
	follows := p.Peek(-1).Key == ","
	e := p.expression()
	if p.Accept("AS") || p.Token().IsName() && (p.Peek(1).Key == "," || follows && p.Peek(1).Key == ")") {
		return &expr.Alias{Input: e, Name: p.Name()}
	}
	return e
}

func (p *parser) lambda(params []string) expr.Expr {
	p.Expect("->")
	lambda := &expr.Lambda{Body: p.expression()}
	for _, name := range params {
		lambda.Params = append(lambda.Params, &expr.Attribute{Name: name})
	}
	return lambda
}

// afterOperand are words that show a keyword before them to be a column's name.
var afterOperand = []string{"AS", "IS", "IN", "BETWEEN", "LIKE", "AND", "OR", "ASC", "DESC", "NULLS", "THEN", "ELSE"}

func (p *parser) atCase() bool {
	if !p.Is("CASE") || p.endsItem(1) {
		return false
	}
	next := p.Peek(1)
	if next.Kind == lex.Symbol {
		return slices.Contains([]string{"(", "-", "+", "~", "!", "?", ":"}, next.Key)
	}
	return p.Peek(2).Key == "WHEN" || !slices.Contains(afterOperand, next.Key) && !slices.Contains(clauseWords, next.Key)
}

func (p *parser) caseExpression() expr.Expr {
	call := p.call(p.Next(), "when")
	var subject expr.Expr
	if !p.Is("WHEN") {
		subject = p.expression()
	}
	return repeating(subject, func(subject expr.Expr) expr.Expr { return p.caseBranches(call, subject) })
}

// caseBranches reads from the first WHEN to END. The subject is nil if there is none.
func (p *parser) caseBranches(call *expr.Invoke, subject expr.Expr) expr.Expr {
	for more := true; more; more = p.Is("WHEN") {
		at := p.Token()
		p.Expect("WHEN")
		condition := p.expression()
		if subject != nil {
			condition = p.call(at, "=", subject, condition)
		}
		p.Expect("THEN")
		call.Args = append(call.Args, condition, p.expression())
	}
	if p.Accept("ELSE") {
		call.Args = append(call.Args, p.expression())
	}
	p.Expect("END")
	return call
}

// subscripts reads the [key], .field, :path and ::type that follow an operand.
func (p *parser) subscripts(e expr.Expr) expr.Expr {
	for {
		switch at := p.Token(); {
		case p.Accept("["):
			e = &expr.Subscript{Input: e, Key: p.expression(), Origin: p.Origin(at)}
			p.Expect("]")
		case p.Accept("."):
			e = &expr.Subscript{Input: e, Key: expr.StringLiteral(p.Name()), Origin: p.Origin(at)}
		case p.Accept("::"):
			e = &expr.Cast{Input: e, To: p.castType(), Origin: p.Origin(at)}
		case p.Is(":") && (p.Peek(1).IsName() || p.Peek(1).Key == "["):
			p.Next()
			e = p.call(at, ":", e, expr.StringLiteral(p.variantPath()))
		case p.Is("COLLATE") && !p.endsItem(1):
			p.Next()
			e = p.call(at, "collate", e, expr.StringLiteral(ddl.Collation(p.Cursor).String()))
		default:
			return e
		}
	}
}

// variantPath reads what follows the colon of v:a.b[0]['c'], and returns it as variant_get takes it.
func (p *parser) variantPath() string {
	var path strings.Builder
	path.WriteString("$")
	if !p.Is("[") {
		path.WriteString("." + p.Name())
	}
	for {
		switch {
		case p.Accept("."):
			path.WriteString("." + p.Name())
		case !p.Accept("["):
			return path.String()
		case p.Token().Kind == lex.Number:
			path.WriteString("[" + p.Next().Text + "]")
			p.Expect("]")
		default:
			path.WriteString("['" + p.Text() + "']")
			p.Expect("]")
		}
	}
}
