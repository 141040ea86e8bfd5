// Package alter changes the columns of a table's schema in ways that need no data file rewritten. Each field keeps
// its stored form, so that old files read right under the new schema.
package alter

import (
	"slices"
	"strings"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/internal/coerce"
	"github.com/glintdf/glint/io/table"
	"github.com/glintdf/glint/logical/statement"
	"github.com/glintdf/glint/sqlerr"
)

const cannotChange sqlerr.Condition = "NOT_SUPPORTED_CHANGE_COLUMN"

// An edit changes the columns of a table, or the fields of a struct as if they were columns.
type edit func(siblings []table.Column) ([]table.Column, error)

// fieldsOf returns the children of a nested column as columns.
func fieldsOf(parent table.Column) []table.Column {
	fields := table.ColumnsOf(parent.Type.Children())
	for i, stored := range parent.StoredField().Type.Children() {
		fields[i].Stored = stored
	}
	return fields
}

// withFields undoes fieldsOf.
func withFields(parent table.Column, fields []table.Column) table.Column {
	stored := make(columnar.Schema, len(fields))
	for i := range fields {
		stored[i] = fields[i].StoredField()
	}
	parent.Stored = parent.StoredField()
	parent.Type, parent.Stored.Type = parent.Type.WithChildren(table.FieldsOf(fields)), parent.Stored.Type.WithChildren(stored)
	return parent
}

func find(siblings []table.Column, name string) (int, error) {
	i := table.Find(siblings, name)
	if i < 0 {
		return 0, sqlerr.New(sqlerr.UnresolvedColumn+".WITH_SUGGESTION", "There is no column or field named `%s`.%s", name, sqlerr.Suggest(name, table.NamesOf(siblings)))
	}
	return i, nil
}

// within applies an edit to the children of what is at a path. Unless anyKind is set, that must be a struct or the table itself.
func within(siblings []table.Column, path []string, anyKind bool, apply edit) ([]table.Column, error) {
	siblings = slices.Clone(siblings)
	if len(path) == 0 {
		return apply(siblings)
	}
	i, err := find(siblings, path[0])
	if err != nil {
		return nil, err
	}
	parent := siblings[i]
	if !parent.Type.IsNested() || len(path) == 1 && !anyKind && parent.Type.Kind != columnar.KindStruct {
		return nil, sqlerr.New("INVALID_FIELD_NAME", "`%s` is %v, and not a struct.", parent.Name, parent.Type)
	}
	fields, err := within(fieldsOf(parent), path[1:], anyKind, apply)
	if err != nil {
		return nil, err
	}
	siblings[i] = withFields(parent, fields)
	return siblings, nil
}

// at applies an edit to the siblings of what is at a path, and tells it which one that is.
func at(schema *table.Schema, path []string, anyKind bool, apply func(siblings []table.Column, i int) ([]table.Column, error)) error {
	last := len(path) - 1
	columns, err := within(schema.Columns, path[:last], anyKind, func(siblings []table.Column) ([]table.Column, error) {
		i, err := find(siblings, path[last])
		if err != nil {
			return nil, err
		}
		return apply(siblings, i)
	})
	if err == nil {
		schema.Columns = columns
	}
	return err
}

func checkNotPartition(schema *table.Schema, path []string) error {
	if slices.ContainsFunc(schema.PartitionBy, func(name string) bool { return strings.EqualFold(name, path[0]) }) {
		return sqlerr.New("CANNOT_ALTER_PARTITION_COLUMN", "`%s` is a partition column, so it cannot be dropped, renamed, moved or retyped.", path[0])
	}
	return nil
}

func checkFree(siblings []table.Column, name string) error {
	if table.Find(siblings, name) >= 0 {
		return sqlerr.New("FIELD_ALREADY_EXISTS", "There is already a column or field named `%s`.", name)
	}
	return nil
}

// placed inserts a column at a position, or else before the partition columns that end the list.
func placed(siblings []table.Column, column table.Column, position statement.Position, partitionBy []string) ([]table.Column, error) {
	i := len(siblings)
	switch {
	case position.First:
		i = 0
	case position.After != "":
		after, err := find(siblings, position.After)
		if err != nil {
			return nil, err
		}
		i = after + 1
	default:
		for i > 0 && slices.Contains(partitionBy, siblings[i-1].Name) {
			i--
		}
	}
	return slices.Insert(siblings, i, column), nil
}

// Add adds a column, or a field to a struct.
func Add(schema *table.Schema, add *statement.AddColumn) error {
	partitionBy, column := schema.PartitionBy, add.Column
	if len(add.Parent) > 0 {
		if column.NotNull || column.Default != "" || column.Length > 0 {
			return sqlerr.New(sqlerr.Unsupported, "Only a whole column can have NOT NULL, a default or a length.")
		}
		partitionBy = nil
	}
	columns, err := within(schema.Columns, add.Parent, false, func(siblings []table.Column) ([]table.Column, error) {
		if err := checkFree(siblings, column.Name); err != nil {
			return nil, err
		}
		return placed(siblings, column, add.Position, partitionBy)
	})
	if err == nil {
		schema.Columns = columns
	}
	return err
}

// Drop removes a column or a field.
func Drop(schema *table.Schema, path []string) error {
	if err := checkNotPartition(schema, path); err != nil {
		return err
	}
	return at(schema, path, false, func(siblings []table.Column, i int) ([]table.Column, error) {
		if len(siblings) == 1 || len(path) == 1 && len(schema.Data()) == 1 {
			return nil, sqlerr.New(cannotChange, "`%s` cannot be dropped, since nothing would be left beside it.", strings.Join(path, "."))
		}
		return slices.Delete(siblings, i, i+1), nil
	})
}

// Rename renames a column or a field.
func Rename(schema *table.Schema, path []string, to string) error {
	if err := checkNotPartition(schema, path); err != nil {
		return err
	}
	return at(schema, path, false, func(siblings []table.Column, i int) ([]table.Column, error) {
		if !strings.EqualFold(siblings[i].Name, to) {
			if err := checkFree(siblings, to); err != nil {
				return nil, err
			}
		}
		siblings[i].Stored = siblings[i].StoredField()
		siblings[i].Name = to
		return siblings, nil
	})
}

// Move moves a column or a field.
func Move(schema *table.Schema, path []string, position statement.Position) error {
	if err := checkNotPartition(schema, path); err != nil {
		return err
	}
	return at(schema, path, false, func(siblings []table.Column, i int) ([]table.Column, error) {
		moved := siblings[i]
		return placed(slices.Delete(siblings, i, i+1), moved, position, nil)
	})
}

// Widen gives a column or a field the type and length of another, which must hold all its values.
func Widen(schema *table.Schema, path []string, to table.Column) error {
	if err := checkNotPartition(schema, path); err != nil {
		return err
	}
	return at(schema, path, true, func(siblings []table.Column, i int) ([]table.Column, error) {
		c := &siblings[i]
		switch {
		case c.Type.Equal(to.Type) && c.Length == to.Length && c.Padded == to.Padded:
			return siblings, nil
		case !widens(c, &to) || len(path) > 1 && to.Length > 0:
			return nil, sqlerr.New(cannotChange, "`%s` cannot go from %s to %s, which does not hold all its values as they are. "+
				"To convert them, use CREATE OR REPLACE TABLE with a query.", strings.Join(path, "."), c.TypeName(), to.TypeName())
		}
		c.Stored = c.StoredField()
		c.Type, c.Stored.Type, c.Length, c.Padded, c.Inferred = to.Type, to.Type, to.Length, to.Padded, false
		return siblings, nil
	})
}

func widens(from, to *table.Column) bool {
	switch a, b := from.Type, to.Type; {
	case a.Kind == columnar.KindVoid:
		return true
	case a.Kind == columnar.KindString && b.Kind == columnar.KindString:
		return !from.Padded && !to.Padded && (to.Length == 0 || 0 < from.Length && from.Length <= to.Length)
	case a.Kind == columnar.KindDate:
		return b.Equal(columnar.TimestampNTZ)
	case !a.IsNumeric() || !b.IsNumeric():
		return false
	case b.IsFloating():
		return b.Kind == columnar.KindDouble && a.Kind != columnar.KindBigInt && a.Kind != columnar.KindDecimal
	default:
		return coerce.Common(a, b).Equal(b) && b.Scale >= a.Scale && (a.Kind != columnar.KindDecimal || b.Precision-b.Scale >= a.Precision-a.Scale)
	}
}
