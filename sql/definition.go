package sql

import (
	"github.com/glintdf/glint/logical"
	"github.com/glintdf/glint/logical/statement"
)

// showCreateTable reads what follows SHOW CREATE TABLE.
func (p *parser) showCreateTable() logical.Statement {
	return &statement.ShowCreateTable{Table: p.relation(), AsSerde: p.Accept("AS", "SERDE")}
}

// showProperties reads: table [(key)]
func (p *parser) showProperties() logical.Statement {
	s := &statement.ShowProperties{Table: p.relation()}
	if p.Accept("(") {
		s.Key = new(p.propertyKey())
		p.Expect(")")
	}
	return s
}

// showTableDetails reads: [(FROM | IN) database] LIKE 'pattern'
func (p *parser) showTableDetails() logical.Statement {
	s := &statement.Show{Listing: statement.TableDetails}
	if p.AcceptAny("FROM", "IN") {
		s.Database = p.databaseName()
	}
	p.Expect("LIKE")
	s.Pattern = p.textOrParameter()
	if p.Is("PARTITION") {
		p.Unsupported("SHOW TABLE EXTENDED of a partition")
	}
	return s
}
