package engine

import (
	"cmp"
	"context"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/io"
	"github.com/glintdf/glint/io/files"
	"github.com/glintdf/glint/io/formats"
	"github.com/glintdf/glint/logical"
	"github.com/glintdf/glint/logical/analyzer"
	"github.com/glintdf/glint/logical/catalog"
	"github.com/glintdf/glint/logical/catalog/tablescan"
	"github.com/glintdf/glint/logical/catalog/warehouse"
	"github.com/glintdf/glint/logical/statement"
	"github.com/glintdf/glint/sqlerr"
)

// A creation is a table or a view on its way into the warehouse.
type creation struct {
	warehouse *warehouse.Warehouse
	table     *catalog.Table
	// old has the name now, unless it is nil.
	old *catalog.Table
}

func (e *Engine) startCreation(ctx context.Context, name *logical.Relation) (*creation, error) {
	w, err := e.warehouse()
	if err != nil {
		return nil, err
	}
	database, table, ok := catalog.Qualify(name.Name, e.Catalog.Database())
	if !ok {
		return nil, sqlerr.New("REQUIRES_SINGLE_PART_NAMESPACE", "`%s` has too many parts. Name a table as database.table.", strings.Join(name.Name, "."))
	}
	if err := catalog.CheckName(table); err != nil {
		return nil, sqlerr.At(name.Origin, err)
	}
	if _, _, err := e.database(ctx, database); err != nil {
		return nil, sqlerr.At(name.Origin, err)
	}
	old, err := w.Table(ctx, database, table)
	return &creation{w, &catalog.Table{Database: database, Name: table}, old}, err
}

// finishCreation commits. The rows, and the query that gave them, may be nil.
func (e *Engine) finishCreation(ctx context.Context, c *creation, mode io.Mode, q *Query, rows *warehouse.Stage) error {
	var replaced *warehouse.Basis
	if mode == io.Overwrite {
		replaced = &warehouse.Basis{Table: cmp.Or(c.old, c.table), Read: q != nil && q.reads(c.table)}
	}
	if err := c.warehouse.Create(ctx, c.table, rows, replaced); err != nil {
		return ignoring(mode == io.Ignore, sqlerr.TableAlreadyExists, err)
	}
	return e.afterTablesChange(c.table)
}

func (e *Engine) createStoredView(ctx context.Context, s *statement.CreateStoredView) error {
	c, err := e.startCreation(ctx, s.View)
	if err != nil {
		return err
	}
	view := c.table
	view.Columns, view.Comment, view.Properties = slices.Clone(s.Columns), s.Comment, s.Properties
	view.View = &catalog.ViewText{SQL: s.Text, Database: e.Catalog.Database(), QuotedNames: e.ParserOptions().QuotedNames}
	switch {
	case c.old != nil && s.Mode != io.Overwrite:
		return ignoring(s.Mode == io.Ignore, sqlerr.TableAlreadyExists, warehouse.Exists(view))
	case c.old != nil && c.old.View == nil:
		return sqlerr.New("EXPECT_VIEW_NOT_TABLE.NO_ALTERNATIVE", "`%v` is a table, which a view cannot replace.", view)
	}
	q := &Query{engine: e, ctx: ctx, settings: e.Settings(), unresolved: s.Query, storedView: view, caching: caching{disabled: true}}
	if err := q.start(); err != nil {
		return err
	}
	outputs := catalog.ColumnsOf(q.Schema())
	if view.View.Outputs = catalog.NamesOf(outputs); view.Columns == nil {
		view.Columns = outputs
	}
	for i := range view.Columns {
		view.Columns[i].Type = outputs[i].Type
	}
	if err := analyzer.CheckDistinct(catalog.NamesOf(view.Columns)); err != nil {
		return err
	}
	return e.finishCreation(ctx, c, s.Mode, nil, nil)
}

func (e *Engine) createTable(ctx context.Context, s *statement.CreateTable) error {
	c, err := e.startCreation(ctx, s.Table)
	switch {
	case err != nil:
		return err
	case c.old == nil:
	case s.Mode == io.ErrorIfExists || s.Mode == io.Ignore:
		return ignoring(s.Mode == io.Ignore, sqlerr.TableAlreadyExists, warehouse.Exists(c.old))
	case c.old.View != nil:
		return sqlerr.New("EXPECT_TABLE_NOT_VIEW.NO_ALTERNATIVE", "`%v` is a view, which a table cannot replace.", c.old)
	case s.Mode == io.Append:
		return e.appendTo(ctx, c.old, s)
	}
	if err := e.define(ctx, c.table, s); err != nil {
		return err
	}
	if s.Query == nil {
		return e.finishCreation(ctx, c, s.Mode, nil, nil)
	}
	err = e.createAsSelect(ctx, c, s)
	if s.Mode == io.Append && c.table.Location == "" && err != nil && ignoring(true, sqlerr.TableAlreadyExists, err) == nil {
		return e.createTable(ctx, s) // Another writer has made the table meanwhile.
	}
	return err
}

// appendTo is SaveAsTable in the mode Append.
func (e *Engine) appendTo(ctx context.Context, t *catalog.Table, s *statement.CreateTable) error {
	own := catalog.NamesOf(t.Partitioning())
	if given := catalog.NamesOf(s.PartitionBy); len(given) > 0 && !slices.EqualFunc(given, own, strings.EqualFold) {
		return sqlerr.New("INVALID_PARTITION_OPERATION", "The table `%v` is partitioned by %q, not %q.", t, own, given)
	}
	if location, _ := absolute(s.Location); s.Location != "" && location != t.Location {
		return sqlerr.New(sqlerr.InvalidOptions, "The table `%v` is in %s, not %s.", t, t.Location, location)
	}
	return e.insert(ctx, &statement.Insert{Table: &logical.Relation{Name: t.FullName()}, ByName: true, Query: s.Query})
}

func absolute(location string) (string, error) {
	if files.IsURL(location) {
		return strings.TrimSuffix(location, "/"), nil
	}
	return filepath.Abs(files.LocalPath(location))
}

// define fills in a new table, but for the columns that its query will give.
func (e *Engine) define(ctx context.Context, t *catalog.Table, s *statement.CreateTable) (err error) {
	t.Comment, t.Properties = s.Comment, s.Properties
	t.Format = cmp.Or(s.Format, "parquet")
	t.Options = formats.TableOptions(t.Format, s.Options, s.Properties)
	if t.LoadOptions, _, err = formats.SplitOptions(t.Format, t.Options); err != nil {
		return err
	}
	t.LoadFormat, t.External = t.Format, s.Location != ""
	if t.Discovered = t.External; t.External {
		if t.Location, err = absolute(s.Location); err != nil {
			return err
		}
	} else if t.Format != "parquet" {
		t.Format, t.Options = "parquet", map[string]string{}
	}
	switch {
	case s.Query != nil:
		return nil
	case t.External:
		return e.discoverColumns(ctx, t, s)
	case s.Columns == nil:
		return sqlerr.New(sqlerr.CannotInferSchema, "The table `%v` needs columns, a LOCATION or a query.", t)
	}
	return setColumns(t, s.Columns, s.PartitionBy)
}

// discoverColumns takes from an external table's files what the statement leaves out.
func (e *Engine) discoverColumns(ctx context.Context, t *catalog.Table, s *statement.CreateTable) error {
	found, err := tablescan.Discover(ctx, e.Settings(), e.disk(), t.Location)
	if err != nil {
		return err
	}
	columns, partitionBy := s.Columns, s.PartitionBy
	if partitions := found.Partitions(); partitionBy == nil && len(partitions) > 0 {
		for _, name := range files.PartitionColumns(partitions[0]) {
			partitionBy = append(partitionBy, catalog.Column{Name: name})
		}
	}
	if columns == nil || s.PartitionBy == nil && len(partitionBy) > 0 {
		var stated columnar.Schema
		if columns != nil {
			stated = catalog.SchemaOf(columns)
		}
		rows, err := formats.Open(ctx, e.Settings(), t.Format, files.OnDisk(e.disk(), t.Location), stated, t.LoadOptions)
		if err != nil {
			return err
		}
		for _, c := range catalog.ColumnsOf(rows.Schema()) {
			if i := catalog.Find(partitionBy, c.Name); catalog.Find(s.Columns, c.Name) < 0 && (i < 0 || partitionBy[i].Type == nil) {
				columns = append(slices.Clip(columns), c)
			}
		}
	}
	return setColumns(t, columns, partitionBy)
}

// setColumns puts the partition columns last.
func setColumns(t *catalog.Table, columns, partitionBy []catalog.Column) error {
	if err := cmp.Or(analyzer.CheckDistinct(catalog.NamesOf(columns)), analyzer.CheckDistinct(catalog.NamesOf(partitionBy))); err != nil {
		return err
	}
	data, keys := slices.Clone(columns), slices.Clone(partitionBy)
	for i, key := range keys {
		if key.Type == nil {
			place := catalog.Find(data, key.Name)
			if place < 0 {
				return sqlerr.New("COLUMN_NOT_DEFINED_IN_TABLE", "There is no column `%s` to partition by.%s", key.Name, sqlerr.Suggest(key.Name, catalog.NamesOf(data)))
			}
			keys[i] = data[place]
			data = slices.Delete(data, place, place+1)
		}
		switch kind := keys[i].Type.Kind; {
		case keys[i].Type.IsNested() || kind == columnar.KindVoid || key.Name == "":
			return sqlerr.New("INVALID_PARTITION_COLUMN_DATA_TYPE", "Cannot partition by `%s`, of type %v.", key.Name, keys[i].Type)
		case kind == columnar.KindTimestamp && !t.External:
			// The folders must mean the same instants in every session.
			maps.DeleteFunc(t.Options, func(key, _ string) bool { return strings.EqualFold(key, "timeZone") })
			t.Options["timeZone"] = "UTC"
		}
	}
	if len(data) == 0 {
		return sqlerr.New("ALL_PARTITION_COLUMNS_NOT_ALLOWED", "Cannot use all columns for partition columns.")
	}
	t.Columns, t.PartitionColumns = slices.Concat(data, keys), len(keys)
	return analyzer.CheckDistinct(catalog.NamesOf(t.Columns))
}

func (e *Engine) createAsSelect(ctx context.Context, c *creation, s *statement.CreateTable) error {
	q, err := e.Analyze(ctx, s.Query)
	if err != nil {
		return err
	}
	t := c.table
	if err := setColumns(t, catalog.ColumnsOf(q.Schema()), s.PartitionBy); err != nil {
		return err
	}
	to, err := destination(t, nil)
	if err != nil {
		return err
	}
	if !t.External {
		stage, err := q.stage(c.warehouse, to)
		if err != nil {
			return err
		}
		defer stage.Close()
		return e.finishCreation(ctx, c, s.Mode, q, stage)
	}
	if to.Target.Path = t.Location; s.Mode == io.Overwrite {
		to.Target.Mode = io.Overwrite
	} else if found, err := tablescan.Discover(ctx, e.Settings(), e.disk(), t.Location); err != nil {
		return err
	} else if len(found.Partitions()) > 0 {
		return sqlerr.New("LOCATION_ALREADY_EXISTS", "The folder of `%v`, %s, already has files.", t, t.Location)
	}
	if err := q.Write(to); err != nil {
		return err
	}
	return e.finishCreation(ctx, c, s.Mode, q, nil)
}
