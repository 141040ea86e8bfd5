package sql

import (
	"github.com/glintdf/glint/logical"
	"github.com/glintdf/glint/logical/statement"
)

func (p *parser) atInsert() bool { return p.Is("INSERT", "INTO") || p.Is("INSERT", "OVERWRITE") }

// multiInsert reads what follows FROM source: {INSERT ... SELECT ...}, each without a FROM of its own.
func (p *parser) multiInsert(tables []*logical.With, source logical.Plan) logical.Statement {
	s := &statement.MultiInsert{}
	for p.atInsert() {
		insert := p.insertTarget()
		windows := &windowScope{firstUse: len(p.windowUses)}
		query := p.ordering(p.selectFrom(source, windows), windows)
		p.bindWindows(windows.firstUse, windows.specs)
		insert.Query = withTables(tables, query)
		s.Inserts = append(s.Inserts, insert)
	}
	return s
}
