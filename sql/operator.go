package sql

import (
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/internal/lex"
	"github.com/glintdf/glint/sqlerr"
)

// expression reads operators from the loosest to the tightest: OR, AND, NOT, the
// predicates such as IN, the binary operators, the signs, and subscripts.
func (p *parser) expression() expr.Expr {
	p.Enter()
	defer p.Leave()
	return p.junction("OR", "or", func() expr.Expr { return p.junction("AND", "and", p.negation) })
}

// junction keeps a chain of terms flat, so that a long one is not deep.
func (p *parser) junction(keyword, function string, term func() expr.Expr) expr.Expr {
	first := term()
	if !p.Is(keyword) {
		return first
	}
	call := p.call(p.Token(), function, first)
	for p.Accept(keyword) {
		call.Args = append(call.Args, term())
	}
	return call
}

// call returns the call of the built-in function that some syntax stands for.
func (p *parser) call(at lex.Token, name string, args ...expr.Expr) *expr.Invoke {
	return &expr.Invoke{Name: name, Args: args, Builtin: true, Origin: p.Origin(at)}
}

// namedCall returns the call of whatever function has a name.
func (p *parser) namedCall(at lex.Token, name string, args ...expr.Expr) *expr.Invoke {
	return &expr.Invoke{Name: name, Args: args, Origin: p.Origin(at)}
}

// repeating builds an expression that uses a value several times, without copying the value.
func repeating(value expr.Expr, build func(value expr.Expr) expr.Expr) expr.Expr {
	switch value.(type) {
	case nil, *expr.Name, *expr.Literal:
		return build(value)
	default:
		return &expr.With{Value: value, Body: build(&expr.Subject{})}
	}
}

func (p *parser) negation() expr.Expr {
	if !p.IsAny("NOT", "!") || p.endsItem(1) && p.Peek(1).Kind != lex.End {
		return p.predicate(p.value())
	}
	p.Enter()
	defer p.Leave()
	return p.call(p.Next(), "not", p.negation())
}

var predicateWords = map[string]string{
	"BETWEEN": "between", "IN": "in", "LIKE": "like", "ILIKE": "ilike", "RLIKE": "rlike", "REGEXP": "rlike",
}

// predicate reads the test that may follow a value.
func (p *parser) predicate(x expr.Expr) expr.Expr {
	at := p.Token()
	if p.Accept("IS") {
		return p.isPredicate(at, x)
	}
	negated := predicateWords[p.Peek(1).Key] != "" && p.Accept("NOT")
	name := predicateWords[p.Token().Key]
	if name == "" || !negated && p.endsItem(1) && p.Peek(1).Kind != lex.End {
		return x
	}
	switch p.Next(); {
	case name == "between":
		low := p.value()
		p.Expect("AND")
		return p.negatedIf(negated, at, p.call(at, name, x, low, p.value()))
	case name == "in":
		return p.negatedIf(negated, at, p.in(at, x))
	case name != "rlike" && p.IsAny("ANY", "SOME", "ALL") && p.Peek(1).Key == "(":
		return repeating(x, func(x expr.Expr) expr.Expr { return p.likeSeveral(at, name, x, negated) })
	}
	like := p.call(at, name, x, p.value())
	if name != "rlike" && p.Peek(1).Kind == lex.String && p.Accept("ESCAPE") {
		like.Args = append(like.Args, expr.StringLiteral(p.Text()))
	}
	return p.negatedIf(negated, at, like)
}

func (p *parser) negatedIf(negated bool, at lex.Token, e expr.Expr) expr.Expr {
	if negated {
		return p.call(at, "not", e)
	}
	return e
}

func (p *parser) isPredicate(at lex.Token, x expr.Expr) expr.Expr {
	switch negated := p.Accept("NOT"); {
	case p.AcceptAny("NULL", "UNKNOWN"):
		if negated {
			return p.call(at, "isnotnull", x)
		}
		return p.call(at, "isnull", x)
	case p.IsAny("TRUE", "FALSE"):
		return p.negatedIf(negated, at, p.call(at, "<=>", x, expr.BoolLiteral(p.Next().Key == "TRUE")))
	case p.Accept("DISTINCT", "FROM"):
		return p.negatedIf(!negated, at, p.call(at, "<=>", x, p.value()))
	default:
		p.Expected("NULL, TRUE, FALSE, UNKNOWN or DISTINCT FROM")
		return nil
	}
}

func (p *parser) in(at lex.Token, x expr.Expr) expr.Expr {
	if p.Is("(") && p.atQuery(1) {
		return p.subquery(at, expr.InSubquery, members(x)...)
	}
	return p.call(at, "in", append([]expr.Expr{x}, enclosedList(p, p.expression)...)...)
}

// likeSeveral reads the rest of LIKE ANY (...) or LIKE ALL (...).
func (p *parser) likeSeveral(at lex.Token, name string, x expr.Expr, negated bool) expr.Expr {
	junction := "or"
	if p.Next().Key == "ALL" {
		junction = "and"
	}
	tests := enclosedList(p, func() expr.Expr { return p.negatedIf(negated, at, p.call(at, name, x, p.expression())) })
	if len(tests) == 1 {
		return tests[0]
	}
	return p.call(at, junction, tests...)
}

// A binaryOperator binds more tightly the higher its level.
type binaryOperator struct {
	level    int
	function string
}

var binaryOperators = map[string]binaryOperator{
	"=": {1, "="}, "==": {1, "="}, "<=>": {1, "<=>"}, "<>": {1, "!="}, "!=": {1, "!="},
	"<": {1, "<"}, "<=": {1, "<="}, "!>": {1, "<="}, ">": {1, ">"}, ">=": {1, ">="}, "!<": {1, ">="},
	"|": {2, "|"}, "^": {3, "^"}, "&": {4, "&"},
	"<<": {5, "<<"}, ">>": {5, ">>"}, ">>>": {5, ">>>"},
	"+": {6, "+"}, "-": {6, "-"}, "||": {6, "concat"},
	"*": {7, "*"}, "/": {7, "/"}, "%": {7, "%"}, "DIV": {7, "div"},
}

func (p *parser) value() expr.Expr { return p.binary(1) }

// binary reads operators of at least the given level, grouping to the left.
func (p *parser) binary(level int) expr.Expr {
	left := p.signed()
	for {
		operator := binaryOperators[p.Token().Key]
		if operator.level < level || p.Is("DIV") && p.endsItem(1) {
			return left
		}
		at := p.Next()
		if p.IsAny("ANY", "SOME", "ALL") && p.Peek(1).Key == "(" && p.atQuery(2) {
			left = p.quantified(at, operator.function, left)
			continue
		}
		left = p.call(at, operator.function, left, p.binary(operator.level+1))
	}
}

// opposites map each comparison to the one that is true where it is false.
var opposites = map[string]string{"=": "!=", "!=": "=", "<": ">=", "<=": ">", ">": "<=", ">=": "<"}

// quantified reads what follows a comparison: {ANY | SOME | ALL} (query). It holds for all rows if its opposite holds for none.
func (p *parser) quantified(at lex.Token, comparison string, x expr.Expr) expr.Expr {
	if opposites[comparison] == "" {
		p.Fail(at, sqlerr.ParseSyntax, "%s cannot take ANY or ALL of a subquery.", at.Text)
	}
	all := p.Next().Key == "ALL"
	if all {
		comparison = opposites[comparison]
	}
	subquery := p.subquery(at, expr.InSubquery, members(x)...)
	if comparison != "=" {
		subquery.Comparison = comparison
	}
	return p.negatedIf(all, at, subquery)
}

var signs = map[string]string{"-": "negative", "+": "positive", "~": "~"}

func (p *parser) signed() expr.Expr {
	function := signs[p.Token().Key]
	if function == "" || p.atNumber() {
		return p.subscripts(p.primary())
	}
	p.Enter()
	defer p.Leave()
	return p.call(p.Next(), function, p.signed())
}
