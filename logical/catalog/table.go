package catalog

import (
	"fmt"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/internal/ddl"
	"github.com/glintdf/glint/internal/lex"
	"github.com/glintdf/glint/io/table"
)

// A Table describes a table or a view of a Store. It is immutable once stored.
type Table struct {
	Database, Name string
	// Schema has only columns, a comment and properties for a view.
	table.Schema

	// Location is the folder of the table's files. External files outlast the table.
	Location string
	External bool
	// Discovered means that the table is whatever files are in Location at the time.
	Discovered bool
	// LoadFormat and LoadOptions say how LOAD DATA reads files.
	LoadFormat  string
	LoadOptions map[string]string

	// View is nil for a table.
	View *ViewText
	// Unreadable, unless nil, is why a query cannot read the table.
	Unreadable error

	// ID tells the table from an earlier one of the same name, and Commit counts its changes.
	ID     string
	Commit int64
}

// ViewText is the definition of a stored view.
type ViewText struct {
	SQL string `json:"sql"`
	// Database was the current one, and QuotedNames the parser's setting, when it was written.
	Database    string `json:"database"`
	QuotedNames bool   `json:"quotedNames,omitempty"`
	// Collation, unless empty, is the view's DEFAULT COLLATION.
	Collation string `json:"collation,omitempty"`
	// Outputs name the query's column for each of the view's. If nil, they match by position.
	Outputs []string `json:"outputs,omitempty"`
}

// A Column is one of a table's.
type Column = table.Column

// ReadType reads a column's type.
func ReadType(c *Column, cursor *lex.Cursor) {
	name, length := cursor.Token().Key, cursor.Peek(2).Text
	if c.Type = ddl.Type(cursor); c.Type.Kind == columnar.KindString && name != "STRING" {
		_, _ = fmt.Sscan(length, &c.Length) // ddl.Type has checked it
		c.Padded = name != "VARCHAR"
	}
}

// ParseColumn returns a column whose type is spelled in SQL.
func ParseColumn(name, typ, comment string) (Column, error) {
	return lex.Parse(typ, false, func(cursor *lex.Cursor) Column {
		c := Column{Name: name, Comment: comment}
		ReadType(&c, cursor)
		return c
	})
}

// String returns database.name.
func (t *Table) String() string { return t.Database + "." + t.Name }

// FullName returns the name that means the table in any session.
func (t *Table) FullName() []string { return []string{Name, t.Database, t.Name} }
