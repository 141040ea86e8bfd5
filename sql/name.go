package sql

import (
	"slices"
	"strings"

	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/internal/lex"
)

// clauseWords begin the clauses that may follow a select list or a table.
var clauseWords = []string{
	"FROM", "WHERE", "GROUP", "HAVING", "WINDOW", "ORDER", "SORT", "CLUSTER", "DISTRIBUTE", "LIMIT", "OFFSET",
	"UNION", "INTERSECT", "EXCEPT", "MINUS", "LATERAL", "PIVOT", "UNPIVOT", "TABLESAMPLE", "SELECT",
}

// joinWords are never the alias of a table.
var joinWords = []string{"JOIN", "INNER", "LEFT", "RIGHT", "FULL", "CROSS", "SEMI", "ANTI", "NATURAL", "ON", "USING"}

// endsItem reports whether the token n places on closes an item of a list, which
// shows that a keyword before it is only a name.
func (p *parser) endsItem(n int) bool {
	token := p.Peek(n)
	return token.Kind == lex.End || token.Key == "," || token.Key == ")" || token.Key == ";" || token.Key == "FROM"
}

// atBareAlias reports whether the current token is an alias without AS.
func (p *parser) atBareAlias() bool {
	if p.atAsOfJoin() || p.atQualify() || p.atInsert() {
		return false
	}
	if slices.Contains(clauseWords, p.Token().Key) {
		// At the very end, a keyword is more likely a query cut short than an alias.
		return p.endsItem(1) && p.Peek(1).Kind != lex.End && p.Peek(1).Key != ";"
	}
	return p.Token().IsName()
}

// atAsOfJoin reports whether ASOF begins a join. To Spark it is an ordinary name.
func (p *parser) atAsOfJoin() bool {
	return p.Is("ASOF") && slices.Contains([]string{"JOIN", "INNER", "LEFT", "RIGHT", "FULL"}, p.Peek(1).Key)
}

// atQualify reports whether QUALIFY begins a clause. To Spark it is an ordinary name.
func (p *parser) atQualify() bool {
	if !p.Is("QUALIFY") {
		return false
	}
	next := p.Peek(1).Key
	return !p.endsItem(1) && !slices.Contains(clauseWords, next) && !slices.Contains(joinWords, next)
}

// tableAlias reads "[AS] name [(columns)]", if present.
func (p *parser) tableAlias() (name string, columns []string) {
	if p.Is("AS", "(") { // To Spark, this AS is the name.
		return p.Name(), p.optionalNames()
	}
	if !p.Accept("AS") && (!p.atBareAlias() || p.IsAny(joinWords...)) {
		return "", nil
	}
	return p.Name(), p.optionalNames()
}

// optionalNames reads a list of names in parentheses, if present.
func (p *parser) optionalNames() []string {
	if !p.Is("(") {
		return nil
	}
	return enclosedList(p, p.Name)
}

// dottedName reads a.b.c, and stops before a dot that no name follows.
func (p *parser) dottedName() []string {
	parts := []string{p.Name()}
	for p.Is(".") && p.Peek(1).IsName() {
		p.Next()
		parts = append(parts, p.Name())
	}
	return parts
}

// textOrParameter reads strings, and markers whose values are strings, and joins them.
func (p *parser) textOrParameter() string {
	var text strings.Builder
	for more := true; more; more = p.textWidth(0) > 0 {
		if p.IsAny("?", ":") {
			text.WriteString(p.constantText(p.parameter))
		} else {
			text.WriteString(p.Text())
		}
	}
	return text.String()
}

func (p *parser) columnName() *expr.Name {
	at := p.Token()
	return &expr.Name{Parts: p.dottedName(), Origin: p.Origin(at)}
}

func (p *parser) column() expr.Expr { return p.columnName() }

// parameter reads ? or :name, and returns its value.
func (p *parser) parameter() expr.Expr {
	at := p.Next()
	p.lastOutsideValue = max(p.lastOutsideValue, at.Offset)
	if at.Key == ":" {
		name := p.Name()
		if p.Named[name] == nil {
			p.Fail(at, "UNBOUND_SQL_PARAMETER", "No value was given for the parameter :%s.", name)
		}
		return p.Named[name]
	}
	number, _ := slices.BinarySearch(p.markerOffsets, at.Offset)
	if number >= len(p.Positional) {
		p.Fail(at, "UNBOUND_SQL_PARAMETER", "No value was given for ? number %d.", number+1)
	}
	return p.Positional[number]
}
