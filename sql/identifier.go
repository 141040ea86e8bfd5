package sql

import (
	"slices"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/internal/lex"
	"github.com/glintdf/glint/internal/tree"
)

// substituteIdentifiers replaces each IDENTIFIER('a.b') with the tokens of the name that it spells, before the grammar
// runs. So it can stand wherever a name can, and what it stands for is never anything but a name.
func (p *parser) substituteIdentifiers() {
	if p.Is("SET") && !slices.Contains(variableWords, p.Peek(1).Key) {
		return // The value of a setting is not SQL.
	}
	p.SubstituteNames("IDENTIFIER", func() []string {
		at := p.Next()
		p.Expect("(")
		text := p.constantText(p.spelling)
		p.Expect(")")
		parts, err := lex.Parse(text, false, func(c *lex.Cursor) []string { return (&parser{Cursor: c}).dottedName() })
		if err != nil {
			p.Refuse(at, err)
		}
		return parts
	})
}

// spelling reads what IDENTIFIER is given: strings and markers in a row, or any constant.
func (p *parser) spelling() expr.Expr {
	n := 0
	for p.textWidth(n) > 0 {
		n += p.textWidth(n)
	}
	if n > 0 && p.Peek(n).Key == ")" {
		return expr.StringLiteral(p.textOrParameter())
	}
	return p.expression()
}

// textWidth returns how many tokens the string or the marker has that starts n tokens on, or 0 if there is neither.
func (p *parser) textWidth(n int) int {
	switch token := p.Peek(n); {
	case token.Kind == lex.String, token.Key == "?":
		return 1
	case token.Key == ":" && p.Peek(n+1).IsName():
		return 2
	default:
		return 0
	}
}

// constantText reads an expression whose value must be a string.
func (p *parser) constantText(read func() expr.Expr) string {
	at := p.Token()
	value := p.constant(at, read())
	if value.Type().Kind != columnar.KindString || value.IsNull() {
		p.Fail(at, "NOT_A_CONSTANT_STRING", "This must be a string, and not null.")
	}
	return value.Value.Text(0)
}

// constant computes an expression that starts at a token. It may read variables, but no table.
func (p *parser) constant(at lex.Token, e expr.Expr) *expr.Literal {
	if literal, ok := e.(*expr.Literal); ok {
		return literal
	}
	if p.Constant == nil || len(tree.Collect[*expr.Subquery](e)) > 0 {
		p.Fail(at, "NOT_A_CONSTANT_STRING", "This must be a constant.")
	}
	if len(tree.Collect[*expr.Name](e)) > 0 {
		p.lastOutsideValue = max(p.lastOutsideValue, at.Offset)
	}
	value, err := p.Constant(e)
	if err != nil {
		p.Refuse(at, err)
	}
	return &expr.Literal{Value: value}
}

// storedText runs a grammar over the rest of a statement, and returns that text. It must stand by itself.
func (p *parser) storedText(grammar func()) string {
	ahead, at := *p.Cursor, p.Token()
	grammar()
	if p.lastOutsideValue >= at.Offset {
		p.Fail(at, "UNSUPPORTED_FEATURE.PARAMETER_MARKER_IN_UNEXPECTED_STATEMENT",
			"A stored view or function cannot have parameter markers, nor take a name from a variable.")
	}
	return ahead.Rest()
}
