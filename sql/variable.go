package sql

import (
	"slices"
	"strings"

	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/internal/ddl"
	"github.com/glintdf/glint/internal/lex"
	"github.com/glintdf/glint/internal/tree"
	"github.com/glintdf/glint/logical"
	"github.com/glintdf/glint/logical/catalog"
	"github.com/glintdf/glint/logical/statement"
	"github.com/glintdf/glint/sqlerr"
)

var variableWords = []string{"VARIABLE", "VAR"}

// declare reads: [OR REPLACE] [VARIABLE] name, ... [type] [{DEFAULT | =} value]
func (p *parser) declare() logical.Statement {
	s := &statement.DeclareVariables{Replace: p.Accept("OR", "REPLACE")}
	if p.Peek(1).Key != "DEFAULT" {
		p.modifier(variableWords...)
	}
	s.Names = p.variableNames("VARIABLE_ALREADY_EXISTS")
	if p.Token().IsName() && !p.Is("DEFAULT") {
		s.Type = ddl.Type(p.Cursor)
	}
	if p.AcceptAny("DEFAULT", "=") {
		s.Default = p.defaultValue()
	} else if s.Type == nil {
		p.Fail(p.Token(), "INVALID_SQL_SYNTAX.VARIABLE_TYPE_OR_DEFAULT_REQUIRED", "A variable needs a type or a default.")
	}
	return s
}

func (p *parser) defaultValue() expr.Expr {
	at := p.Token()
	value := p.expression()
	if len(tree.Collect[*expr.Subquery](value)) > 0 {
		p.Fail(at, "INVALID_DEFAULT_VALUE.SUBQUERY_EXPRESSION", "A default cannot have a subquery.")
	}
	return value
}

func (p *parser) variableName() string {
	at := p.Token()
	parts := p.dottedName()
	name, length := catalog.VariableName(parts)
	if length != len(parts) {
		p.Fail(at, "UNRESOLVED_VARIABLE", "A variable is named `name`, `session.name` or `system.session.name`.")
	}
	return name
}

func (p *parser) variableNames(ifRepeated sqlerr.Condition) []string {
	at := p.Token()
	return p.distinctNames(at, list(p, p.variableName), ifRepeated)
}

func (p *parser) distinctNames(at lex.Token, names []string, ifRepeated sqlerr.Condition) []string {
	seen := make(map[string]bool, len(names))
	for _, name := range names {
		if seen[strings.ToLower(name)] {
			p.Fail(at, ifRepeated, "`%s` is named twice.", name)
		}
		seen[strings.ToLower(name)] = true
	}
	return names
}

const repeatedAssignment = "DUPLICATE_ASSIGNMENTS"

// atSetVariables tells SET VAR name = ... from the setting that is named var.
func (p *parser) atSetVariables() bool {
	return p.Is("SET") && slices.Contains(variableWords, p.Peek(1).Key) && (p.Peek(2).IsName() || p.Peek(2).Key == "(")
}

// setVariables reads: SET VARIABLE {name = value, ... | (name, ...) = (query)}
func (p *parser) setVariables() logical.Statement {
	p.Next()
	p.Next()
	if p.Is("(") {
		s := &statement.SetVariables{Names: enclosed(p, func() []string { return p.variableNames(repeatedAssignment) })}
		p.Expect("=")
		s.Query = enclosed(p, p.query)
		return s
	}
	at := p.Token()
	values := &logical.Project{Input: logical.OneRow()}
	names := list(p, func() string {
		name := p.variableName()
		p.Expect("=")
		values.Items = append(values.Items, p.expression())
		return name
	})
	return &statement.SetVariables{Names: p.distinctNames(at, names, repeatedAssignment), Query: values}
}

// executeImmediate reads: text [INTO variable, ...] [USING argument [AS name], ...]
//
// It returns the plan of the text itself, so that its rows stream as any query's do.
func (p *parser) executeImmediate() logical.Plan {
	at := p.Token()
	const maxDepth = 16 // A variable may hold the statement that runs it.
	if p.immediateDepth == maxDepth {
		p.Fail(at, "FAILED_TO_PARSE_TOO_COMPLEX", "EXECUTE IMMEDIATE nests more than %d levels deep.", maxDepth)
	}
	text := p.constantText(p.expression)
	var targets []string
	if p.Accept("INTO") {
		targets = p.variableNames(repeatedAssignment)
	}
	options := p.Options
	options.Positional, options.Named = nil, map[string]expr.Expr{}
	options.immediateDepth++
	if p.Accept("USING") {
		p.arguments(&options)
	}
	plan, err := Parse(text, options)
	if err != nil {
		p.Refuse(at, err)
	}
	if targets == nil {
		return plan
	}
	if _, isStatement := plan.(*logical.Command); isStatement {
		p.Fail(at, "INVALID_STATEMENT_FOR_EXECUTE_INTO", "Only a query has a result for INTO.")
	}
	return &logical.Command{Statement: &statement.SetVariables{Names: targets, Query: plan}}
}

// arguments reads what follows USING. Each is the value of the next ?, and of the :name of its alias or its variable.
func (p *parser) arguments(options *Options) {
	argument := func() (name string) {
		at := p.Token()
		item := p.selectItem()
		switch item := item.(type) {
		case *expr.Alias:
			name = item.Name
		case *expr.Name:
			name = item.Parts[len(item.Parts)-1]
		}
		if _, isAlias := item.(*expr.Alias); isAlias && options.Named[name] != nil {
			p.Fail(at, "EXEC_IMMEDIATE_DUPLICATE_ARGUMENT_ALIASES", "Two arguments are named `%s`.", name)
		}
		value := p.constant(at, expr.Unaliased(item))
		options.Positional = append(options.Positional, value)
		if name != "" {
			options.Named[name] = value
		}
		return name
	}
	if after := p.PeekPast(0); p.Is("(") && (after.Kind == lex.End || after.Key == ";") {
		enclosedList(p, argument)
	} else {
		list(p, argument)
	}
}
