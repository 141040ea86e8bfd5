package engine

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/io"
	"github.com/glintdf/glint/io/files"
	"github.com/glintdf/glint/io/formats"
	"github.com/glintdf/glint/io/table"
	"github.com/glintdf/glint/logical"
	"github.com/glintdf/glint/logical/analyzer"
	"github.com/glintdf/glint/logical/catalog"
	"github.com/glintdf/glint/logical/statement"
	"github.com/glintdf/glint/sqlerr"
)

// A creation is a table or a view on its way into the catalog.
type creation struct {
	store catalog.Writable
	table *catalog.Table
	// old has the name now, unless it is nil.
	old *catalog.Table
}

func (s *Session) startCreation(ctx context.Context, name *logical.Relation) (*creation, error) {
	store, err := s.writableStore()
	if err != nil {
		return nil, err
	}
	database, tableName, ok := catalog.Qualify(name.Name, s.Catalog.Database())
	if !ok {
		return nil, sqlerr.New("REQUIRES_SINGLE_PART_NAMESPACE", "`%s` has too many parts. Name a table as database.table.", strings.Join(name.Name, "."))
	}
	if err := catalog.CheckName(tableName); err != nil {
		return nil, sqlerr.At(name.Origin, err)
	}
	if _, _, err := s.database(ctx, database); err != nil {
		return nil, sqlerr.At(name.Origin, err)
	}
	old, err := store.Table(ctx, database, tableName)
	return &creation{store, &catalog.Table{Database: database, Name: tableName}, old}, err
}

// finishCreation commits. The query that gives the first rows may be nil.
func (s *Session) finishCreation(ctx context.Context, c *creation, mode io.Mode, q *Query) (err error) {
	w := &tableWrite{session: s, ctx: ctx, access: s.Access(), table: c.table}
	w.transaction, err = c.store.Create(ctx, catalog.Creation{Table: c.table, Replace: mode == io.Overwrite, Old: c.old, WithRows: q != nil}, w.access)
	if err != nil {
		return err
	}
	err = w.run(func(w *tableWrite) error {
		if q == nil {
			return nil
		}
		if err := w.adopt(q); err != nil {
			return err
		}
		return q.write(&dataSink{write: w, always: &table.Partition{}})
	})
	return ignoring(mode == io.Ignore, sqlerr.TableAlreadyExists, err)
}

func (s *Session) createTable(ctx context.Context, stmt *statement.CreateTable) error {
	if stmt.Like != nil {
		return s.createTableLike(ctx, stmt)
	}
	return retrying(ctx, func() error {
		if t, logged := s.tableAtPath(ctx, stmt.Table); logged != nil {
			return s.createLogged(ctx, t, logged, stmt)
		}
		if name := stmt.Table.Name; len(name) == 2 && name[0] == "delta" && stmt.Format == name[0] && !s.Access().Known(name[0]) {
			return s.Access().CheckRead(name[0], nil) // which names the import that is missing
		}
		c, err := s.startCreation(ctx, stmt.Table)
		switch {
		case err != nil:
			return err
		case c.old == nil && stmt.MustExist:
			return s.notFound(ctx, stmt.Table)
		case c.old == nil:
		case stmt.Mode == io.ErrorIfExists || stmt.Mode == io.Ignore:
			return ignoring(stmt.Mode == io.Ignore, sqlerr.TableAlreadyExists, catalog.Exists(c.old))
		case c.old.View != nil:
			return sqlerr.New("EXPECT_TABLE_NOT_VIEW.NO_ALTERNATIVE", "`%v` is a view, which a table cannot replace.", c.old)
		case stmt.Mode == io.Append || stmt.Query != nil && overwritesOnlySome(stmt.Options):
			return s.saveInto(ctx, c.old, stmt)
		}
		err = s.createAnew(ctx, c, stmt)
		if stmt.Mode == io.Append && stmt.Location == "" && errors.Is(err, sqlerr.TableAlreadyExists) {
			return table.Conflict("created the table")
		}
		return err
	})
}

func (s *Session) createAnew(ctx context.Context, c *creation, stmt *statement.CreateTable) (err error) {
	t := c.table
	t.Comment, t.Properties = stmt.Comment, stmt.Properties
	t.Format = cmp.Or(stmt.Format, "parquet")
	t.Options = formats.TableOptions(t.Format, stmt.Options, stmt.Properties)
	maps.DeleteFunc(t.Options, func(key, _ string) bool { return isWriteOption(key) })
	t.LoadFormat = t.Format
	if t.LoadOptions, _, err = s.Access().SplitOptions(t.Format, t.Options); err != nil {
		return err
	}
	if stmt.Location != "" {
		t.External = true
		if t.Location, err = absolute(stmt.Location); err != nil {
			return err
		}
	}
	var q *Query
	switch logged := s.Access().TableAt(t.Format, t.Location); {
	case logged != nil && stmt.Location != "":
		err = s.nameLogged(ctx, t, logged, stmt)
	case logged != nil && s.Access().CheckWritable(t.Format) != nil:
		err = s.Access().CheckWritable(t.Format)
	case writeNumberIn(io.NewOptions(stmt.Options)).appID != "":
		err = errUnnumbered(t)
	case stmt.Query != nil:
		if q, err = s.Analyze(ctx, stmt.Query); err == nil {
			err = takeColumns(t, q, q.boundedColumns(), stmt.PartitionBy)
		}
	case stmt.Location != "":
		err = s.discoverColumns(ctx, t, stmt)
	case stmt.Columns == nil:
		err = sqlerr.New(sqlerr.CannotInferSchema, "The table `%v` needs columns, a LOCATION or a query.", t)
	default:
		err = setColumns(t, stmt.Columns, stmt.PartitionBy)
	}
	for _, column := range t.Columns {
		if err == nil && column.Default != "" {
			_, err = s.defaultValue(ctx, t, column)
		}
	}
	if err != nil {
		return err
	}
	return s.finishCreation(ctx, c, stmt.Mode, q)
}

// takeColumns gives a new table the columns of a query, and puts the query's in the same order.
func takeColumns(t *catalog.Table, q *Query, outputs, partitionBy []table.Column) error {
	for i := range outputs {
		outputs[i].Inferred = true
	}
	if err := setColumns(t, outputs, partitionBy); err != nil {
		return err
	}
	ordered, attributes := &logical.Project{Input: q.analyzed}, q.analyzed.Output()
	for _, column := range t.Columns {
		ordered.Items = append(ordered.Items, attributes[table.Find(outputs, column.Name)])
	}
	q.analyzed = ordered
	return nil
}

func isWriteOption(key string) bool {
	return slices.ContainsFunc(writeOptions, func(name string) bool { return strings.EqualFold(key, name) })
}

// overwritesOnlySome reports whether a write's options keep an overwrite from replacing the whole table.
func overwritesOnlySome(given map[string]string) bool {
	options := io.NewOptions(given)
	_, hasCondition := options.Lookup(replaceWhereOption)
	return hasCondition || !options.Bool(overwriteSchemaOption, true) || !strings.EqualFold(options.Text(overwriteModeOption, "static"), "static")
}

// saveInto is SaveAsTable where the table stays.
func (s *Session) saveInto(ctx context.Context, t *catalog.Table, stmt *statement.CreateTable) error {
	if given := table.NamesOf(stmt.PartitionBy); len(given) > 0 && !slices.EqualFunc(given, t.PartitionBy, strings.EqualFold) {
		return sqlerr.New("INVALID_PARTITION_OPERATION", "The table `%v` is partitioned by %q, not %q.", t, t.PartitionBy, given)
	}
	if location, _ := absolute(stmt.Location); stmt.Location != "" && location != t.Location {
		return sqlerr.New(sqlerr.InvalidOptions, "The table `%v` is in %s, not %s.", t, t.Location, location)
	}
	name := &logical.Relation{Name: t.FullName(), Origin: stmt.Table.Origin}
	if t.ID == pathID {
		name = stmt.Table
	}
	options := maps.Clone(stmt.Options)
	maps.DeleteFunc(options, func(key, _ string) bool { return !isWriteOption(key) })
	_, err := s.insert(ctx, &statement.Insert{
		Table: name, Overwrite: stmt.Mode == io.Overwrite,
		ByName: true, Exact: true, Options: options, Query: stmt.Query,
	})
	return err
}

func absolute(location string) (string, error) {
	if files.IsURL(location) {
		return strings.TrimSuffix(location, "/"), nil
	}
	return filepath.Abs(files.LocalPath(location))
}

// discoverColumns takes from the files in a table's location what the statement leaves out.
func (s *Session) discoverColumns(ctx context.Context, t *catalog.Table, stmt *statement.CreateTable) error {
	access := s.Access()
	source := files.OnDisk(access.Disk(), t.Location)
	found, err := source.List(ctx, access.Store)
	if err != nil && !errors.Is(err, sqlerr.PathNotFound) {
		return err
	}
	columns, partitionBy := stmt.Columns, stmt.PartitionBy
	if partitionBy == nil && len(found) > 0 {
		for _, name := range files.PartitionColumns(found[0].Partition.Name) {
			partitionBy = append(partitionBy, table.Column{Name: name})
		}
	}
	if columns == nil || stmt.PartitionBy == nil && len(partitionBy) > 0 {
		var stated columnar.Schema
		if columns != nil {
			stated = table.FieldsOf(columns)
		}
		rows, err := access.Open(ctx, t.Format, source, stated, t.LoadOptions)
		if err != nil {
			return err
		}
		for _, c := range table.ColumnsOf(rows.Schema()) {
			key := table.Find(partitionBy, c.Name)
			if table.Find(stmt.Columns, c.Name) < 0 && (key < 0 || partitionBy[key].Type == nil) {
				columns = append(slices.Clip(columns), c)
			}
		}
	}
	return setColumns(t, columns, partitionBy)
}

// setColumns puts the partition columns last.
func setColumns(t *catalog.Table, columns, partitionBy []table.Column) error {
	if err := cmp.Or(analyzer.CheckDistinct(table.NamesOf(columns)), analyzer.CheckDistinct(table.NamesOf(partitionBy))); err != nil {
		return err
	}
	data, keys := slices.Clone(columns), slices.Clone(partitionBy)
	for i, key := range keys {
		if key.Type == nil {
			place := table.Find(data, key.Name)
			if place < 0 {
				return sqlerr.New("COLUMN_NOT_DEFINED_IN_TABLE", "There is no column `%s` to partition by.%s", key.Name, sqlerr.Suggest(key.Name, table.NamesOf(data)))
			}
			keys[i] = data[place]
			data = slices.Delete(data, place, place+1)
		}
		if typ := keys[i].Type; typ.IsNested() || typ.Kind == columnar.KindVoid || key.Name == "" {
			return sqlerr.New("INVALID_PARTITION_COLUMN_DATA_TYPE", "Cannot partition by `%s`, of type %v.", key.Name, typ)
		}
	}
	if len(data) == 0 {
		return sqlerr.New("ALL_PARTITION_COLUMNS_NOT_ALLOWED", "Cannot use all columns for partition columns.")
	}
	t.Columns, t.PartitionBy = slices.Concat(data, keys), table.NamesOf(keys)
	return analyzer.CheckDistinct(table.NamesOf(t.Columns))
}

// createTableLike makes an empty table with the columns, partitioning and format of another.
func (s *Session) createTableLike(ctx context.Context, stmt *statement.CreateTable) error {
	source, err := s.described(ctx, stmt.Like)
	if err != nil {
		return err
	}
	create := *stmt
	create.Like = nil
	for _, c := range source.Columns {
		c.Stored, c.Initial = columnar.Field{}, nil // which describe the source's files
		create.Columns = append(create.Columns, c)
	}
	create.PartitionBy = []table.Column{} // and not nil, which has those in a location discovered
	for _, name := range source.PartitionBy {
		create.PartitionBy = append(create.PartitionBy, table.Column{Name: name})
	}
	if create.Format == "" {
		create.Format, create.Options = cmp.Or(source.LoadFormat, source.Format), source.Options
		if create.Format != source.Format {
			create.Options = source.LoadOptions
		}
	}
	return s.createTable(ctx, &create)
}
