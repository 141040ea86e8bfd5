package engine

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/internal/tree"
	"github.com/glintdf/glint/io/table"
	"github.com/glintdf/glint/logical"
	"github.com/glintdf/glint/logical/catalog"
	"github.com/glintdf/glint/logical/catalog/alter"
	"github.com/glintdf/glint/logical/statement"
	"github.com/glintdf/glint/sql"
	"github.com/glintdf/glint/sqlerr"
)

// commentProperty stands for a table's comment among its properties.
const commentProperty = "comment"

func (s *Session) alterTable(ctx context.Context, stmt *statement.AlterTable) error {
	return s.changeTable(ctx, stmt.Table, table.Alter, func(w *tableWrite) error {
		schema := w.transaction.Schema().Clone()
		for _, alteration := range stmt.Alterations {
			if err := w.alter(schema, alteration); err != nil {
				return sqlerr.At(stmt.Table.Origin, err)
			}
		}
		return w.transaction.SetSchema(schema)
	})
}

func (w *tableWrite) alter(schema *table.Schema, alteration statement.Alteration) error {
	switch a := alteration.(type) {
	case *statement.AddColumn:
		return w.addColumn(schema, *a)
	case *statement.DropColumn:
		return ignoring(a.IfExists, sqlerr.UnresolvedColumn, alter.Drop(schema, a.Path))
	case *statement.RenameColumn:
		return alter.Rename(schema, a.Path, a.To)
	case *statement.AlterColumn:
		return w.alterColumn(schema, a)
	case *statement.SetProperties:
		for key, value := range a.Properties {
			setProperty(schema, key, &value)
		}
	case *statement.UnsetProperties:
		for _, key := range a.Keys {
			setProperty(schema, key, nil)
		}
	case *statement.DropPartition:
		return w.dropPartition(a)
	}
	return nil
}

// setProperty removes the property if the value is nil.
func setProperty(schema *table.Schema, key string, value *string) {
	switch {
	case key == commentProperty && value == nil:
		schema.Comment = ""
	case key == commentProperty:
		schema.Comment = *value
	case value == nil:
		delete(schema.Properties, key)
	case schema.Properties == nil:
		schema.Properties = map[string]string{key: *value}
	default:
		schema.Properties[key] = *value
	}
}

func (w *tableWrite) addColumn(schema *table.Schema, add statement.AddColumn) error {
	column := &add.Column
	if column.Default != "" {
		value, err := w.session.defaultValue(w.ctx, w.table, *column)
		if err != nil {
			return err
		}
		if !value.IsNull(0) {
			column.Initial = value
		}
	}
	if column.NotNull && column.Initial == nil {
		return sqlerr.New(sqlerr.Unsupported+".TABLE_OPERATION", "The new column `%s` is NOT NULL, so it needs a default for the rows that are there.", column.Name)
	}
	return alter.Add(schema, &add)
}

func (w *tableWrite) alterColumn(schema *table.Schema, a *statement.AlterColumn) (err error) {
	if a.Position != (statement.Position{}) {
		return alter.Move(schema, a.Path, a.Position)
	}
	if a.Type != nil {
		if err := alter.Widen(schema, a.Path, *a.Type); err != nil || len(a.Path) > 1 {
			return err
		}
	}
	i := table.Find(schema.Columns, a.Path[0])
	switch {
	case i < 0:
		return sqlerr.New(sqlerr.UnresolvedColumn+".WITH_SUGGESTION", "The table `%v` has no column `%s`.%s", w.table, a.Path[0], sqlerr.Suggest(a.Path[0], table.NamesOf(schema.Columns)))
	case len(a.Path) > 1:
		return sqlerr.New(sqlerr.Unsupported, "Only a whole column can have a comment, NOT NULL or a default.")
	}
	switch column := &schema.Columns[i]; {
	case a.Type != nil && column.Initial != nil:
		column.Initial, err = w.session.storedValue(w.ctx, w.table, *column, &expr.Literal{Value: column.Initial})
	case a.Comment != nil:
		column.Comment = *a.Comment
	case a.Default != nil:
		if column.Default = *a.Default; column.Default != "" {
			_, err = w.session.defaultValue(w.ctx, w.table, *column)
		}
	case a.NotNull != nil:
		if column.NotNull = *a.NotNull; column.NotNull {
			err = w.checkNoNulls(column.Name)
		}
	}
	return err
}

func builtinCall(name string, args ...expr.Expr) expr.Expr {
	return &expr.Invoke{Name: name, Args: args, Builtin: true}
}

func (w *tableWrite) checkNoNulls(column string) error {
	found, err := w.hasRow(builtinCall("isnull", &expr.Name{Parts: []string{column}}))
	if found {
		return sqlerr.New("NOT_NULL_CONSTRAINT_VIOLATION", "The column `%s` of `%v` has nulls, so it cannot be NOT NULL.", column, w.table)
	}
	return err
}

// hasRow reports whether any row of the table meets a condition. The commit depends on that.
func (w *tableWrite) hasRow(condition expr.Expr) (found bool, _ error) {
	rows := &logical.Filter{Condition: condition, Input: cmp.Or[logical.Plan](w.pathRows(), &logical.Relation{Name: w.table.FullName()})}
	q, err := w.analyze(&logical.Limit{N: 1, Input: &logical.Project{Items: []expr.Expr{expr.BoolLiteral(true)}, Input: rows}})
	if err != nil {
		return false, err
	}
	err = q.ForEachBatch(func(batch *columnar.Batch) error {
		found = found || batch.Len > 0
		return nil
	})
	return found, err
}

func (w *tableWrite) dropPartition(drop *statement.DropPartition) error {
	spec, err := w.session.partitionSpec(w.ctx, w.table, drop.Partition)
	if err == nil && !drop.IfExists {
		err = w.checkExists(spec)
	}
	earlier := w.change.Clears
	w.change.Clears = func(p table.Partition) bool { return spec.matches(p) || earlier != nil && earlier(p) }
	return err
}

// parseDefault reads a column's default in the same way in every session.
func (s *Session) parseDefault(column table.Column) (expr.Expr, error) {
	return sql.ParseExpr(column.Default, sql.Options{Zone: s.ParserOptions().Zone})
}

// defaultValue returns what a column's default gives now, or why it cannot be one.
func (s *Session) defaultValue(ctx context.Context, t *catalog.Table, column table.Column) (value *columnar.Vector, err error) {
	parsed, err := s.parseDefault(column)
	if err == nil && len(tree.Collect[*expr.Subquery](parsed)) > 0 {
		err = errors.New("it has a subquery")
	}
	if err == nil {
		value, err = s.storedValue(ctx, t, column, parsed)
	}
	if err != nil && ctx.Err() == nil {
		return nil, sqlerr.New("INVALID_DEFAULT_VALUE", "%s cannot be the default of the column `%s`: %w", column.Default, column.Name, err)
	}
	return value, err
}

// evolveFor makes room in the table for those columns of a query that are wanted.
func (w *tableWrite) evolveFor(query logical.Plan, wanted func(columnar.Field) bool) error {
	q, err := w.session.Analyze(w.ctx, query)
	if err != nil {
		return err
	}
	schema := w.transaction.Schema().Clone()
	evolution := alter.Evolution{OnlyNull: func(path []string) (bool, error) {
		column := w.table.Columns[table.Find(w.table.Columns, path[0])]
		found, err := w.hasRow(hasValueAt(&expr.Name{Parts: path[:1]}, column.Type, path[1:]))
		return !found, err
	}}
	w.evolving = true
	if err := evolution.Evolve(schema, slices.DeleteFunc(q.Schema(), func(f columnar.Field) bool { return !wanted(f) })); err != nil || !evolution.Changed {
		return err
	}
	return w.transaction.SetSchema(schema)
}

// hasValueAt returns the test that a value has something other than null at a path.
func hasValueAt(value expr.Expr, typ *columnar.Type, path []string) expr.Expr {
	if len(path) == 0 {
		return builtinCall("isnotnull", value)
	}
	inner := typ.Children()[typ.Children().Index(path[0])].Type
	switch typ.Kind {
	case columnar.KindStruct:
		return hasValueAt(&expr.Subscript{Input: value, Key: expr.StringLiteral(path[0])}, inner, path[1:])
	case columnar.KindMap:
		value = builtinCall("map_"+path[0]+"s", value)
	}
	const item = "item"
	body := hasValueAt(&expr.Name{Parts: []string{item}}, inner, path[1:])
	return builtinCall("exists", value, &expr.Lambda{Params: []*expr.Attribute{{Name: item}}, Body: body})
}

func (s *Session) renameTable(ctx context.Context, stmt *statement.RenameTable) error {
	t, err := s.table(ctx, stmt.Table)
	if err != nil {
		return err
	}
	return s.rename(ctx, t, stmt.To)
}

// rename gives a stored table or view another name.
func (s *Session) rename(ctx context.Context, t *catalog.Table, to *logical.Relation) error {
	store, err := s.writableStore()
	if err != nil {
		return err
	}
	database, name, ok := catalog.Qualify(to.Name, t.Database)
	if !ok {
		return sqlerr.New("REQUIRES_SINGLE_PART_NAMESPACE", "`%s` has too many parts. Name a table as database.table.", strings.Join(to.Name, "."))
	}
	if err := cmp.Or(catalog.CheckName(database), catalog.CheckName(name)); err != nil {
		return sqlerr.At(to.Origin, err)
	}
	if err := store.Rename(ctx, t, database, name); err != nil {
		return err
	}
	return s.afterTablesEnd(t)
}
