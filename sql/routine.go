package sql

import (
	"slices"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/internal/ddl"
	"github.com/glintdf/glint/io"
	"github.com/glintdf/glint/logical"
	"github.com/glintdf/glint/logical/statement"
	"github.com/glintdf/glint/sqlerr"
)

// ParseRoutine reads the definition of a function, from the parenthesis before its parameters.
func ParseRoutine(text string, options Options) (*logical.Routine, error) {
	return parse(text, options, (*parser).routine)
}

var temporaryWords = []string{"TEMP", "TEMPORARY"}

// atStatementAbout reports whether the statement is: verb [OR REPLACE] [TEMPORARY] noun
func (p *parser) atStatementAbout(verb string, nouns ...string) bool {
	n := 1
	if p.Is(verb, "OR", "REPLACE") {
		n += 2
	}
	if slices.Contains(temporaryWords, p.Peek(n).Key) {
		n++
	}
	return p.Is(verb) && slices.Contains(nouns, p.Peek(n).Key)
}

// createFunction reads: CREATE [OR REPLACE] [TEMPORARY] FUNCTION [IF NOT EXISTS] name routine
func (p *parser) createFunction() logical.Statement {
	at := p.Next()
	replace := p.Accept("OR", "REPLACE")
	s := &statement.CreateFunction{Temporary: p.AcceptAny(temporaryWords...)}
	p.Expect("FUNCTION")
	s.Mode = p.ifNotExists()
	if replace && s.Mode == io.Ignore {
		p.Fail(at, "INVALID_SQL_SYNTAX.CREATE_ROUTINE_WITH_IF_NOT_EXISTS_AND_REPLACE", "A function cannot have both OR REPLACE and IF NOT EXISTS.")
	}
	if replace {
		s.Mode = io.Overwrite
	}
	s.Name = p.functionName(s.Temporary)
	if p.Is("AS") {
		p.Unsupported("A function that is a Java class")
	}
	if s.Temporary {
		ahead := *p.Cursor
		s.Routine, s.Text = p.routine(), ahead.Rest()
	} else {
		s.Text = p.storedText(func() { s.Routine = p.routine() })
	}
	return s
}

func (p *parser) functionName(temporary bool) []string {
	at := p.Token()
	name := p.dottedName()
	if temporary && len(name) > 1 {
		p.Fail(at, "INVALID_SQL_SYNTAX.MULTI_PART_NAME", "The name of a temporary function has only one part.")
	}
	return name
}

// dropFunction reads: DROP [TEMPORARY] FUNCTION [IF EXISTS] name
func (p *parser) dropFunction() logical.Statement {
	p.Next()
	s := &statement.DropFunction{Temporary: p.AcceptAny(temporaryWords...)}
	p.Expect("FUNCTION")
	s.IfExists = p.Accept("IF", "EXISTS")
	s.Name = p.functionName(s.Temporary)
	return s
}

// dropVariable reads: DROP TEMPORARY VARIABLE [IF EXISTS] name
func (p *parser) dropVariable() logical.Statement {
	p.Next()
	if !p.AcceptAny(temporaryWords...) {
		p.Expected("'TEMPORARY'")
	}
	p.Next()
	return &statement.DropVariable{IfExists: p.Accept("IF", "EXISTS"), Name: p.variableName()}
}

// routine reads: (parameter, ...) [RETURNS {type | TABLE [(column, ...)]}] {characteristic} RETURN body
func (p *parser) routine() *logical.Routine {
	routine := &logical.Routine{Params: p.parameters()}
	isTable := p.Accept("RETURNS", "TABLE")
	switch {
	case isTable && p.Is("("):
		at := p.Token()
		routine.Columns = enclosedList(p, func() columnar.Field {
			field := columnar.Field{Name: p.Name(), Type: ddl.Type(p.Cursor)}
			p.comment()
			return field
		})
		p.distinctNames(at, routine.Columns.Names(), "DUPLICATE_ROUTINE_RETURNS_COLUMNS")
	case !isTable && p.Accept("RETURNS"):
		routine.Type = ddl.Type(p.Cursor)
	}
	p.characteristics(routine)
	p.Expect("RETURN")
	switch at := p.Token(); {
	case isTable:
		routine.Query = p.query()
	case p.atQuery(0):
		routine.Value = &expr.Subquery{Kind: expr.ScalarSubquery, Plan: p.query(), Origin: p.Origin(at)}
	default:
		routine.Value = p.expression()
	}
	return routine
}

func (p *parser) parameters() (params []logical.Parameter) {
	at := p.Token()
	if p.Accept("(", ")") {
		return nil
	}
	hasDefault := false
	names := enclosedList(p, func() string {
		at := p.Token()
		param := logical.Parameter{Name: p.Name(), Type: ddl.Type(p.Cursor)}
		if p.Accept("DEFAULT") {
			param.Default, hasDefault = p.defaultValue(), true
		} else if hasDefault {
			p.Fail(at, "USER_DEFINED_FUNCTIONS.NOT_A_VALID_DEFAULT_PARAMETER_POSITION", "`%s` needs a default, since a parameter before it has one.", param.Name)
		}
		p.comment()
		params = append(params, param)
		return param.Name
	})
	p.distinctNames(at, names, "DUPLICATE_ROUTINE_PARAMETER_NAMES")
	return params
}

// characteristics reads the clauses before RETURN. All but the comment only say what the body shows.
func (p *parser) characteristics(routine *logical.Routine) {
	for {
		switch {
		case p.Is("COMMENT"):
			routine.Comment = p.comment()
		case p.Accept("LANGUAGE", "SQL"), p.Accept("DETERMINISTIC"), p.Accept("NOT", "DETERMINISTIC"), p.Accept("CONTAINS", "SQL"),
			p.Accept("READS", "SQL", "DATA"), p.Accept("CALLED", "ON", "NULL", "INPUT"):
		case p.Is("LANGUAGE"):
			p.Fail(p.Token(), sqlerr.Unsupported, "A function can only be written in SQL, or in Go with RegisterFunc.")
		default:
			return
		}
	}
}
