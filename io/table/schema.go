package table

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/glintdf/glint/columnar"
)

// A Schema is what a table declares: its columns, and how their values lie in files. It is immutable once a table has it.
type Schema struct {
	Columns []Column
	// PartitionBy names the columns whose values come with each file rather than from inside it.
	PartitionBy []string
	// Format and Options say how to read and write the data files.
	Format  string
	Options map[string]string
	// Identify, unless nil, returns a file's fields with the ids that the table knows them by, or refuses the file.
	Identify func(file columnar.Schema) (columnar.Schema, error)
	// NestedInitial is Column.Initial for the fields inside columns, by their ids.
	NestedInitial map[int32]*columnar.Vector

	Comment    string
	Properties map[string]string
}

// A Column is one of a table's.
type Column struct {
	Name    string
	Type    *columnar.Type
	Comment string
	// Length, if positive, is the most characters of a CHAR, which is Padded, or a VARCHAR.
	Length  int
	Padded  bool
	NotNull bool
	// Inferred means that the type was taken from data, and nobody declared it.
	Inferred bool
	// Default, unless empty, is the SQL for the value of a row that is inserted without one.
	Default string
	// Initial, unless nil, is the value in files that were written before the column was added.
	Initial *columnar.Vector
	// Stored, unless zero, is the column as data files have it. Its type has the shape of Type, but its names stay
	// when the column or a field is renamed. A file with field ids is matched by those, and any other by these names.
	Stored columnar.Field
}

// UUID is the stored type of a string that files may hold as a UUID's 16 bytes. It is known by its address.
var UUID = &columnar.Type{Kind: columnar.KindString}

// Field returns the column as queries see it.
func (c *Column) Field() columnar.Field { return columnar.Field{Name: c.Name, Type: c.Type} }

// StoredField returns the column as data files have it.
func (c *Column) StoredField() columnar.Field {
	if c.Stored.Type == nil {
		return c.Field()
	}
	return c.Stored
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
func ColumnsOf(fields columnar.Schema) []Column {
	columns := make([]Column, len(fields))
	for i, f := range fields {
		columns[i] = Column{Name: f.Name, Type: f.Type}
	}
	return columns
}

// FieldsOf returns the names and types of columns.
func FieldsOf(columns []Column) columnar.Schema {
	fields := make(columnar.Schema, len(columns))
	for i := range columns {
		fields[i] = columns[i].Field()
	}
	return fields
}

// WithoutIDs drops the field ids that a type has brought from another table's files.
func WithoutIDs(typ *columnar.Type) *columnar.Type {
	children := slices.Clone(typ.Children())
	for i, child := range children {
		children[i] = columnar.Field{Name: child.Name, Type: WithoutIDs(child.Type)}
	}
	return typ.WithChildren(children)
}

// NamesOf returns the names of columns.
func NamesOf(columns []Column) []string {
	names := make([]string, len(columns))
	for i := range columns {
		names[i] = columns[i].Name
	}
	return names
}

// Find returns the position of the column that has a name in any case, or -1.
func Find(columns []Column, name string) int {
	return slices.IndexFunc(columns, func(c Column) bool { return strings.EqualFold(c.Name, name) })
}

// PartitionIndex returns the place in PartitionBy of the column at a position, or -1.
func (s *Schema) PartitionIndex(position int) int {
	return slices.Index(s.PartitionBy, s.Columns[position].Name)
}

// Partitioning returns the partition columns.
func (s *Schema) Partitioning() []Column {
	columns := make([]Column, len(s.PartitionBy))
	for position := range s.Columns {
		if i := s.PartitionIndex(position); i >= 0 {
			columns[i] = s.Columns[position]
		}
	}
	return columns
}

// Data returns the columns that are in the files.
func (s *Schema) Data() []Column {
	return slices.DeleteFunc(slices.Clone(s.Columns), func(c Column) bool { return slices.Contains(s.PartitionBy, c.Name) })
}

// Clone returns a copy that can be changed.
func (s *Schema) Clone() *Schema {
	clone := *s
	clone.Columns = slices.Clone(s.Columns)
	clone.PartitionBy = slices.Clone(s.PartitionBy)
	clone.Options = maps.Clone(s.Options)
	clone.Properties = maps.Clone(s.Properties)
	return &clone
}
