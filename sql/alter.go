package sql

import (
	"strings"

	"github.com/glintdf/glint/internal/lex"
	"github.com/glintdf/glint/logical"
	"github.com/glintdf/glint/logical/catalog"
	"github.com/glintdf/glint/logical/statement"
	"github.com/glintdf/glint/sqlerr"
)

// alterTable reads what follows ALTER TABLE.
func (p *parser) alterTable() logical.Statement {
	s := &statement.AlterTable{Table: p.relation()}
	switch {
	case p.Accept("RENAME", "TO"):
		return &statement.RenameTable{Table: s.Table, To: p.relation()}
	case p.Accept("RENAME", "COLUMN"):
		rename := &statement.RenameColumn{Path: p.dottedName()}
		p.Expect("TO")
		rename.To = p.Name()
		s.Alterations = append(s.Alterations, rename)
	case p.Accept("ADD", "COLUMN"), p.Accept("ADD", "COLUMNS"):
		s.Alterations = optionallyEnclosed(p, p.addColumn)
	case p.Accept("DROP", "COLUMN"), p.Accept("DROP", "COLUMNS"):
		ifExists := p.Accept("IF", "EXISTS")
		s.Alterations = optionallyEnclosed(p, func() statement.Alteration { return &statement.DropColumn{Path: p.dottedName(), IfExists: ifExists} })
	case p.Accept("DROP"):
		ifExists := p.Accept("IF", "EXISTS")
		s.Alterations = list(p, func() statement.Alteration { return p.dropPartition(ifExists) })
		p.Accept("PURGE")
	case p.AcceptAny("ALTER", "CHANGE"):
		p.modifier("COLUMN")
		s.Alterations = list(p, p.alterColumn)
	case p.Accept("SET", "TBLPROPERTIES"):
		s.Alterations = append(s.Alterations, &statement.SetProperties{Properties: p.options()})
	case p.Accept("UNSET", "TBLPROPERTIES"):
		p.Accept("IF", "EXISTS")
		s.Alterations = append(s.Alterations, &statement.UnsetProperties{Keys: enclosedList(p, p.propertyKey)})
	case p.Accept("RECOVER", "PARTITIONS"):
		return &statement.Refresh{Table: s.Table}
	default:
		p.Unsupported(strings.TrimSpace("ALTER TABLE with " + p.Token().Key + " " + p.Peek(1).Key))
	}
	return s
}

func optionallyEnclosed[T any](p *parser, item func() T) []T {
	if p.Is("(") {
		return enclosedList(p, item)
	}
	return list(p, item)
}

func (p *parser) propertyKey() string {
	if p.Token().Kind == lex.String {
		return p.Next().Value()
	}
	return strings.Join(p.dottedName(), ".")
}

// addColumn reads: path type {option} [position]
func (p *parser) addColumn() statement.Alteration {
	path := p.dottedName()
	last := len(path) - 1
	return &statement.AddColumn{Parent: path[:last], Column: p.columnNamed(path[last]), Position: p.position()}
}

func (p *parser) position() statement.Position {
	if p.Accept("AFTER") {
		return statement.Position{After: p.Name()}
	}
	return statement.Position{First: p.Accept("FIRST")}
}

// alterColumn reads a path, and one thing to change about it.
func (p *parser) alterColumn() statement.Alteration {
	a := &statement.AlterColumn{Path: p.dottedName()}
	switch {
	case p.Accept("TYPE"):
		a.Type = &catalog.Column{}
		catalog.ReadType(a.Type, p.Cursor)
	case p.Is("COMMENT"):
		a.Comment = new(p.comment())
	case p.Accept("SET", "NOT", "NULL"):
		a.NotNull = new(true)
	case p.Accept("DROP", "NOT", "NULL"):
		a.NotNull = new(false)
	case p.Accept("SET", "DEFAULT"):
		a.Default = new(p.defaultText())
	case p.Accept("DROP", "DEFAULT"):
		a.Default = new("")
	case p.IsAny("FIRST", "AFTER"):
		a.Position = p.position()
	default:
		p.Expected("TYPE, COMMENT, SET, DROP, FIRST or AFTER")
	}
	return a
}

func (p *parser) dropPartition(ifExists bool) statement.Alteration {
	at := p.Token()
	if !p.Is("PARTITION") {
		p.Expected("COLUMN or PARTITION")
	}
	drop := &statement.DropPartition{Partition: p.partition(), IfExists: ifExists}
	for _, item := range drop.Partition {
		if item.Value == nil {
			p.Fail(at, sqlerr.ParseSyntax, "The partition column `%s` needs a value.", item.Column)
		}
	}
	return drop
}

// commentOnTable reads: name IS ('text' | NULL)
func (p *parser) commentOnTable() logical.Statement {
	s := &statement.AlterTable{Table: p.relation()}
	p.Expect("IS")
	comment := ""
	if !p.Accept("NULL") {
		comment = p.Text()
	}
	s.Alterations = append(s.Alterations, &statement.SetProperties{Properties: map[string]string{"comment": comment}})
	return s
}

// columnNamed reads: type {NOT NULL | DEFAULT expression | COMMENT 'text'}
func (p *parser) columnNamed(name string) catalog.Column {
	column := catalog.Column{Name: name}
	catalog.ReadType(&column, p.Cursor)
	for {
		switch {
		case !column.NotNull && p.Accept("NOT", "NULL"):
			column.NotNull = true
		case column.Default == "" && p.Accept("DEFAULT"):
			column.Default = p.defaultText()
		case column.Comment == "" && p.Is("COMMENT"):
			column.Comment = p.comment()
		case p.Is("GENERATED"):
			p.Unsupported("A generated column")
		default:
			return column
		}
	}
}

// defaultText reads an expression, and returns it as it is written.
func (p *parser) defaultText() string {
	at, ahead := p.Token(), *p.Cursor
	rest := p.storedText(func() { p.expression() })
	last := at
	for ahead.Token().Offset < p.Token().Offset {
		last = ahead.Next()
	}
	return rest[:last.Offset+len(last.Text)-at.Offset]
}
