package catalog

import (
	"fmt"
	"slices"
	"strings"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/internal/ddl"
	"github.com/glintdf/glint/internal/lex"
)

// A Table describes a table or a view of a Store. It is immutable once stored.
type Table struct {
	Database, Name, Comment string
	// Columns end with the PartitionColumns.
	Columns          []Column
	PartitionColumns int
	Properties       map[string]string

	// Format and Options say how to read the files in Location.
	Format   string
	Options  map[string]string
	Location string
	// External files outlast the table.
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
	// Outputs name the query's column for each of the view's. If nil, they match by position.
	Outputs []string `json:"outputs,omitempty"`
}

// A Column is one of a table's.
type Column struct {
	Name    string
	Type    *columnar.Type
	Comment string
	// Length, if positive, is the most characters of a CHAR, which is Padded, or a VARCHAR.
	Length int
	Padded bool
}

// ReadType reads the column's type.
func (c *Column) ReadType(cursor *lex.Cursor) {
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
		c.ReadType(cursor)
		return c
	})
}

// TypeName spells the type as it was declared.
func (c *Column) TypeName() string {
	switch {
	case c.Length == 0:
		return c.Type.String()
	case c.Padded:
		return fmt.Sprintf("char(%d)", c.Length)
	default:
		return fmt.Sprintf("varchar(%d)", c.Length)
	}
}

// ColumnsOf returns the columns that hold a query's result.
func ColumnsOf(schema columnar.Schema) []Column {
	columns := make([]Column, len(schema))
	for i, f := range schema {
		columns[i] = Column{Name: f.Name, Type: f.Type}
	}
	return columns
}

// SchemaOf returns the names and types of columns.
func SchemaOf(columns []Column) columnar.Schema {
	schema := make(columnar.Schema, len(columns))
	for i, c := range columns {
		schema[i] = columnar.Field{Name: c.Name, Type: c.Type}
	}
	return schema
}

// NamesOf returns the names of columns.
func NamesOf(columns []Column) []string {
	names := make([]string, len(columns))
	for i, c := range columns {
		names[i] = c.Name
	}
	return names
}

// Find returns the position of the column that has a name in any case, or -1.
func Find(columns []Column, name string) int {
	return slices.IndexFunc(columns, func(c Column) bool { return strings.EqualFold(c.Name, name) })
}

// Data returns the columns that are in the files.
func (t *Table) Data() []Column { return t.Columns[:len(t.Columns)-t.PartitionColumns] }

// Partitioning returns the partition columns.
func (t *Table) Partitioning() []Column { return t.Columns[len(t.Data()):] }

// String returns database.name.
func (t *Table) String() string { return t.Database + "." + t.Name }

// FullName returns the name that means the table in any session.
func (t *Table) FullName() []string { return []string{Name, t.Database, t.Name} }
