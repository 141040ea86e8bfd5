package sql

import (
	"strings"

	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/internal/lex"
)

// A windowUse is OVER name, whose spec bindWindows fills in.
type windowUse struct {
	name lex.Token
	spec *expr.WindowSpec
}

// A windowScope holds the named windows of the query being read.
type windowScope struct {
	firstUse int
	specs    map[string]*expr.WindowSpec
}

// bindWindows settles the uses from firstUse on.
func (p *parser) bindWindows(firstUse int, specs map[string]*expr.WindowSpec) {
	for _, use := range p.windowUses[firstUse:] {
		*use.spec = *p.namedWindow(use.name, specs)
	}
	p.windowUses = p.windowUses[:firstUse]
}

func (p *parser) namedWindow(name lex.Token, specs map[string]*expr.WindowSpec) *expr.WindowSpec {
	spec := specs[strings.ToLower(name.Name())]
	if spec == nil {
		p.Fail(name, "MISSING_WINDOW_SPECIFICATION", "No WINDOW clause defines `%s`.", name.Name())
	}
	return spec
}

// windowClause reads WINDOW, and reports whether there was one.
func (p *parser) windowClause(windows *windowScope) bool {
	if !p.Accept("WINDOW") {
		return false
	}
	specs := map[string]*expr.WindowSpec{}
	for more := true; more; more = p.Accept(",") {
		at := p.Token()
		name := strings.ToLower(p.Name())
		if specs[name] != nil {
			p.Fail(at, "INVALID_SQL_SYNTAX.REPETITIVE_WINDOW_DEFINITION", "The window `%s` is defined twice.", at.Name())
		}
		p.Expect("AS")
		if other, ok := p.windowName(); ok {
			specs[name] = p.namedWindow(other, specs)
			continue
		}
		// A use inside a definition could make a window contain itself.
		firstUse := len(p.windowUses)
		specs[name] = enclosed(p, p.windowSpec)
		p.bindWindows(firstUse, nil)
	}
	windows.specs = specs
	return true
}

// over reads what follows OVER.
func (p *parser) over() *expr.WindowSpec {
	name, ok := p.windowName()
	if !ok {
		return enclosed(p, p.windowSpec)
	}
	use := windowUse{name, &expr.WindowSpec{}}
	p.windowUses = append(p.windowUses, use)
	return use.spec
}

// windowName reads name or (name), if present.
func (p *parser) windowName() (lex.Token, bool) {
	if p.Is("(") && p.Peek(1).IsName() && p.Peek(2).Key == ")" {
		return enclosed(p, p.Next), true
	}
	if p.Token().IsName() {
		return p.Next(), true
	}
	return lex.Token{}, false
}

func (p *parser) windowSpec() *expr.WindowSpec {
	spec := &expr.WindowSpec{}
	if p.Accept("PARTITION", "BY") || p.Accept("DISTRIBUTE", "BY") || p.Accept("CLUSTER", "BY") {
		spec.PartitionBy = list(p, p.expression)
	}
	if p.Accept("ORDER", "BY") || p.Accept("SORT", "BY") {
		spec.OrderBy = list(p, p.sortKey)
	}
	if !p.IsAny("ROWS", "RANGE") {
		return spec
	}
	spec.Frame = &expr.WindowFrame{Range: p.Next().Key == "RANGE", End: expr.Bound{Kind: expr.CurrentRow}}
	between := p.Accept("BETWEEN")
	if spec.Frame.Start = p.bound(); between {
		p.Expect("AND")
		spec.Frame.End = p.bound()
	}
	return spec
}

func (p *parser) bound() expr.Bound {
	switch {
	case p.Accept("UNBOUNDED", "PRECEDING"):
		return expr.Bound{Kind: expr.UnboundedPreceding}
	case p.Accept("UNBOUNDED", "FOLLOWING"):
		return expr.Bound{Kind: expr.UnboundedFollowing}
	case p.Accept("CURRENT", "ROW"):
		return expr.Bound{Kind: expr.CurrentRow}
	}
	offset := p.expression()
	if p.Accept("PRECEDING") {
		return expr.Bound{Kind: expr.Preceding, Offset: offset}
	}
	if !p.Accept("FOLLOWING") {
		p.Expected("PRECEDING or FOLLOWING")
	}
	return expr.Bound{Kind: expr.Following, Offset: offset}
}
