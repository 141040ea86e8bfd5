package warehouse

import (
	"context"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/io/table"
	"github.com/glintdf/glint/logical/catalog"
	"github.com/glintdf/glint/sqlerr"
)

// An externalTable has its rows in a plain folder, and only its definition in the warehouse.
type externalTable struct {
	table.Table
	warehouse *Warehouse
	table     *catalog.Table
}

func (e *externalTable) Begin(ctx context.Context, base table.Snapshot, operation table.Operation) (table.Transaction, error) {
	if _, hasLog := e.Table.(table.Versioned); operation == table.Alter && !hasLog {
		return &redefinition{externalTable: e, schema: &e.table.Schema}, nil
	}
	return e.Table.Begin(ctx, base, operation)
}

// A redefinition is the transaction that alters an external table. Its files are not the warehouse's to
// describe or remove, so it allows only what they can be read by as they are.
type redefinition struct {
	*externalTable
	schema *table.Schema
}

func (r *redefinition) unsupported(what string) error {
	return sqlerr.New(sqlerr.Unsupported+".TABLE_OPERATION", "The table `%v` is external, so it cannot %s.", r.table, what)
}

func (r *redefinition) Schema() *table.Schema { return r.schema }
func (r *redefinition) Close() error          { return nil }

func (r *redefinition) Create([]*columnar.Vector, string) (table.Output, error) {
	return nil, r.unsupported("gain files by ALTER TABLE")
}

func (r *redefinition) SetSchema(schema *table.Schema) error {
	before, after := r.table.Data(), schema.Data()
	for i, column := range before {
		// Text may be read by position.
		if i >= len(after) || after[i].Name != column.Name || !after[i].Type.Equal(column.Type) {
			return r.unsupported("have its columns renamed, dropped, moved or retyped")
		}
	}
	r.schema = schema
	return checkExternal(r.table, schema)
}

// checkExternal refuses what the warehouse cannot promise of files that other programs write.
func checkExternal(t *catalog.Table, schema *table.Schema) error {
	for _, column := range schema.Columns {
		if column.Initial != nil {
			return sqlerr.New(sqlerr.Unsupported+".TABLE_OPERATION", "The table `%v` is external, so a column cannot be added with a default. "+
				"Add it without, and then use SET DEFAULT.", t)
		}
	}
	return nil
}

func (r *redefinition) Commit(ctx context.Context, change table.Change) error {
	if change.Clears != nil {
		return r.unsupported("have its partitions dropped")
	}
	t, w := r.table, r.warehouse
	return w.exclusively(ctx, func() error {
		old, err := w.readSame(t)
		if err != nil {
			return err
		}
		if old.Commit != t.Commit {
			return table.Conflict("changed the table's definition")
		}
		next := *old
		next.Commit++
		if err := next.define(r.schema); err != nil {
			return err
		}
		return w.commit(t.Database, t.Name, old, &next, nil)
	})
}
