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

func (s *Session) startCreation(ctx context.Context, name *logical.Relation) (*creation, error) {
	w, err := s.warehouse()
	if err != nil {
		return nil, err
	}
	database, table, ok := catalog.Qualify(name.Name, s.Catalog.Database())
	if !ok {
		return nil, sqlerr.New("REQUIRES_SINGLE_PART_NAMESPACE", "`%s` has too many parts. Name a table as database.table.", strings.Join(name.Name, "."))
	}
	if err := catalog.CheckName(table); err != nil {
		return nil, sqlerr.At(name.Origin, err)
	}
	if _, _, err := s.database(ctx, database); err != nil {
		return nil, sqlerr.At(name.Origin, err)
	}
	old, err := w.Table(ctx, database, table)
	return &creation{w, &catalog.Table{Database: database, Name: table}, old}, err
}

// finishCreation commits. The rows, and the query that gave them, may be nil.
func (s *Session) finishCreation(ctx context.Context, c *creation, mode io.Mode, q *Query, rows *warehouse.Stage) error {
	var replaced *warehouse.Basis
	if mode == io.Overwrite {
		replaced = &warehouse.Basis{Table: cmp.Or(c.old, c.table), Read: q != nil && q.reads(c.table)}
	}
	if err := c.warehouse.Create(ctx, c.table, rows, replaced); err != nil {
		return ignoring(mode == io.Ignore, sqlerr.TableAlreadyExists, err)
	}
	return s.afterTablesChange(c.table)
}

func (s *Session) createTable(ctx context.Context, stmt *statement.CreateTable) error {
	c, err := s.startCreation(ctx, stmt.Table)
	switch {
	case err != nil:
		return err
	case c.old == nil:
	case stmt.Mode == io.ErrorIfExists || stmt.Mode == io.Ignore:
		return ignoring(stmt.Mode == io.Ignore, sqlerr.TableAlreadyExists, warehouse.Exists(c.old))
	case c.old.View != nil:
		return sqlerr.New("EXPECT_TABLE_NOT_VIEW.NO_ALTERNATIVE", "`%v` is a view, which a table cannot replace.", c.old)
	case stmt.Mode == io.Append:
		return s.appendTo(ctx, c.old, stmt)
	}
	if err := s.define(ctx, c.table, stmt); err != nil {
		return err
	}
	if stmt.Query == nil {
		return s.finishCreation(ctx, c, stmt.Mode, nil, nil)
	}
	err = s.createAsSelect(ctx, c, stmt)
	if stmt.Mode == io.Append && c.table.Location == "" && err != nil && ignoring(true, sqlerr.TableAlreadyExists, err) == nil {
		return s.createTable(ctx, stmt) // Another writer has made the table meanwhile.
	}
	return err
}

// appendTo is SaveAsTable in the mode Append.
func (s *Session) appendTo(ctx context.Context, t *catalog.Table, stmt *statement.CreateTable) error {
	own := catalog.NamesOf(t.Partitioning())
	if given := catalog.NamesOf(stmt.PartitionBy); len(given) > 0 && !slices.EqualFunc(given, own, strings.EqualFold) {
		return sqlerr.New("INVALID_PARTITION_OPERATION", "The table `%v` is partitioned by %q, not %q.", t, own, given)
	}
	if location, _ := absolute(stmt.Location); stmt.Location != "" && location != t.Location {
		return sqlerr.New(sqlerr.InvalidOptions, "The table `%v` is in %s, not %s.", t, t.Location, location)
	}
	return s.insert(ctx, &statement.Insert{Table: &logical.Relation{Name: t.FullName()}, ByName: true, Query: stmt.Query})
}

func absolute(location string) (string, error) {
	if files.IsURL(location) {
		return strings.TrimSuffix(location, "/"), nil
	}
	return filepath.Abs(files.LocalPath(location))
}

// define fills in a new table, but for the columns that its query will give.
func (s *Session) define(ctx context.Context, t *catalog.Table, stmt *statement.CreateTable) (err error) {
	t.Comment, t.Properties = stmt.Comment, stmt.Properties
	t.Format = cmp.Or(stmt.Format, "parquet")
	t.Options = formats.TableOptions(t.Format, stmt.Options, stmt.Properties)
	if t.LoadOptions, _, err = s.Access().SplitOptions(t.Format, t.Options); err != nil {
		return err
	}
	t.LoadFormat, t.External = t.Format, stmt.Location != ""
	if t.Discovered = t.External; t.External {
		if t.Location, err = absolute(stmt.Location); err != nil {
			return err
		}
	} else if t.Format != "parquet" {
		t.Format, t.Options = "parquet", map[string]string{}
	}
	switch {
	case stmt.Query != nil:
		return nil
	case t.External:
		return s.discoverColumns(ctx, t, stmt)
	case stmt.Columns == nil:
		return sqlerr.New(sqlerr.CannotInferSchema, "The table `%v` needs columns, a LOCATION or a query.", t)
	}
	return setColumns(t, stmt.Columns, stmt.PartitionBy)
}

// discoverColumns takes from an external table's files what the statement leaves out.
func (s *Session) discoverColumns(ctx context.Context, t *catalog.Table, stmt *statement.CreateTable) error {
	found, err := tablescan.Discover(ctx, s.Access(), t.Location)
	if err != nil {
		return err
	}
	columns, partitionBy := stmt.Columns, stmt.PartitionBy
	if partitions := found.Partitions(); partitionBy == nil && len(partitions) > 0 {
		for _, name := range files.PartitionColumns(partitions[0]) {
			partitionBy = append(partitionBy, catalog.Column{Name: name})
		}
	}
	if columns == nil || stmt.PartitionBy == nil && len(partitionBy) > 0 {
		var stated columnar.Schema
		if columns != nil {
			stated = catalog.SchemaOf(columns)
		}
		rows, err := s.Access().Open(ctx, t.Format, files.OnDisk(s.Access().Disk(), t.Location), stated, t.LoadOptions)
		if err != nil {
			return err
		}
		for _, c := range catalog.ColumnsOf(rows.Schema()) {
			if i := catalog.Find(partitionBy, c.Name); catalog.Find(stmt.Columns, c.Name) < 0 && (i < 0 || partitionBy[i].Type == nil) {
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

func (s *Session) createAsSelect(ctx context.Context, c *creation, stmt *statement.CreateTable) error {
	q, err := s.Analyze(ctx, stmt.Query)
	if err != nil {
		return err
	}
	t := c.table
	if err := setColumns(t, catalog.ColumnsOf(q.Schema()), stmt.PartitionBy); err != nil {
		return err
	}
	to, err := q.destination(t, nil)
	if err != nil {
		return err
	}
	if !t.External {
		stage, err := q.stage(c.warehouse, to)
		if err != nil {
			return err
		}
		defer stage.Close()
		return s.finishCreation(ctx, c, stmt.Mode, q, stage)
	}
	if to.Target.Path = t.Location; stmt.Mode == io.Overwrite {
		to.Target.Mode = io.Overwrite
	} else if found, err := tablescan.Discover(ctx, s.Access(), t.Location); err != nil {
		return err
	} else if len(found.Partitions()) > 0 {
		return sqlerr.New("LOCATION_ALREADY_EXISTS", "The folder of `%v`, %s, already has files.", t, t.Location)
	}
	if err := q.Write(to); err != nil {
		return err
	}
	return s.finishCreation(ctx, c, stmt.Mode, q, nil)
}
