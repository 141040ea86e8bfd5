package alter

import (
	"slices"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/io/table"
	"github.com/glintdf/glint/logical/statement"
)

// An Evolution makes room in a schema for new rows.
type Evolution struct {
	// OnlyNull reports whether the table has only nulls at a path, as in statement.Alteration.
	OnlyNull func(path []string) (bool, error)
	// Changed is set once the schema differs.
	Changed bool
}

// Evolve adds the columns and fields that the rows have and the schema lacks. It also gives its type to what has
// been null so far: JSON without a value for a field reads as text, which must not make the field text for good.
func (e *Evolution) Evolve(schema *table.Schema, incoming columnar.Schema) (err error) {
	schema.Columns, err = e.merge(schema.Columns, incoming, schema.PartitionBy, nil, false)
	return err
}

// merge is told whether the siblings lie in a column whose type was inferred.
func (e *Evolution) merge(siblings []table.Column, incoming columnar.Schema, partitionBy, parent []string, inferred bool) (_ []table.Column, err error) {
	siblings = slices.Clone(siblings)
	for _, field := range incoming {
		i := table.Find(siblings, field.Name)
		switch {
		case i < 0:
			e.Changed = true
			siblings, err = placed(siblings, table.Column{Name: field.Name, Type: table.WithoutIDs(field.Type), Inferred: true}, statement.Position{}, partitionBy)
		case !slices.Contains(partitionBy, siblings[i].Name):
			siblings[i], err = e.mergeColumn(siblings[i], field.Type, append(slices.Clip(parent), siblings[i].Name), inferred || siblings[i].Inferred)
		}
		if err != nil {
			return nil, err
		}
	}
	return siblings, nil
}

func (e *Evolution) mergeColumn(column table.Column, incoming *columnar.Type, path []string, inferred bool) (table.Column, error) {
	switch own := column.Type; {
	case incoming.Kind == columnar.KindVoid:
		return column, nil
	case own.Kind == incoming.Kind && own.IsNested():
		fields, err := e.merge(fieldsOf(column), incoming.Children(), nil, path, inferred)
		if err != nil {
			return column, err
		}
		return withFields(column, fields), nil
	case own.Kind == columnar.KindVoid:
		column.Stored = column.StoredField()
		column.Type = table.WithoutIDs(incoming)
		column.Stored.Type = column.Type
	case own.Kind == columnar.KindString && incoming.Kind != columnar.KindString && inferred && column.Default == "":
		if onlyNull, err := e.OnlyNull(path); !onlyNull || err != nil {
			return column, err
		}
		// Old files keep their nulls as text, so this is another field by the same name.
		column.Type, column.Stored = table.WithoutIDs(incoming), columnar.Field{}
	default:
		return column, nil
	}
	e.Changed = true
	return column, nil
}
