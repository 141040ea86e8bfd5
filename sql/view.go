package sql

import (
	"strings"

	"github.com/glintdf/glint/logical"
	"github.com/glintdf/glint/logical/catalog"
	"github.com/glintdf/glint/logical/statement"
)

// atTemporaryView reports whether the CREATE that comes next is of something temporary.
func (p *parser) atTemporaryView() bool {
	next := p.Peek(1)
	if p.Is("CREATE", "OR", "REPLACE") {
		next = p.Peek(3)
	}
	return next.Key == "TEMP" || next.Key == "TEMPORARY" || next.Key == "GLOBAL"
}

func (p *parser) createView() logical.Statement {
	const form = "CREATE [OR REPLACE] [GLOBAL] TEMP VIEW"
	p.Next()
	view := &statement.CreateView{Replace: p.Accept("OR", "REPLACE")}
	isGlobal := p.Accept("GLOBAL")
	if !p.Accept("TEMP") {
		p.onlyForm(form, "TEMPORARY")
	}
	p.onlyForm(form, "VIEW")
	if p.Is("IF", "NOT", "EXISTS") {
		p.Unsupported("IF NOT EXISTS on a temporary view")
	}
	at := p.Token()
	view.Name = p.viewName()
	if isGlobal {
		view.Name = catalog.GlobalDatabase + "." + view.Name
	}
	if p.Is("USING") || p.Is("(") && p.PeekPast(0).Key == "USING" {
		view.Query = p.usingClause(at)
		return view
	}
	if p.Is("(") {
		view.Columns = enclosedList(p, func() string {
			name := p.Name()
			view.Comments = append(view.Comments, p.comment())
			return name
		})
	}
	p.comment()
	view.Collation = p.defaultCollation()
	p.Expect("AS")
	view.Query = p.query()
	return view
}

func (p *parser) viewName() string {
	at := p.Token()
	name := p.dottedName()
	if len(name) > 1 {
		p.Fail(at, "TEMP_VIEW_NAME_TOO_MANY_NAME_PARTS", "The name of a temporary view has only one part.")
	}
	return name[0]
}

// alterView reads what follows ALTER VIEW.
func (p *parser) alterView() logical.Statement {
	view := p.relation()
	switch {
	case p.Accept("RENAME", "TO"):
		return &statement.RenameView{View: view, To: p.relation()}
	case p.Accept("SET", "TBLPROPERTIES"):
		return &statement.AlterViewProperties{View: view, Set: p.options()}
	case p.Accept("UNSET", "TBLPROPERTIES"):
		p.Accept("IF", "EXISTS")
		return &statement.AlterViewProperties{View: view, Unset: enclosedList(p, p.propertyKey)}
	case p.Is("WITH", "SCHEMA"):
		p.schemaMode()
		return &statement.AlterViewProperties{View: view}
	case p.Accept("AS"), p.atQuery(0):
		s := &statement.AlterViewQuery{View: view}
		s.Text = p.storedText(func() { s.Query = p.query() })
		return s
	}
	p.Unsupported(strings.TrimSpace("ALTER VIEW with " + p.Token().Key))
	return nil
}

// schemaMode reads WITH SCHEMA, if present. A stored view always casts its query's columns to the types that it was made with.
func (p *parser) schemaMode() {
	if p.Accept("WITH", "SCHEMA") && !p.Accept("COMPENSATION") {
		p.Unsupported("A view WITH SCHEMA " + p.Token().Key)
	}
}
