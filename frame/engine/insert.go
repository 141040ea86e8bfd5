package engine

import (
	"context"
	"path/filepath"
	"slices"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/internal/config"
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

// A target is the table that a statement names, and the partitions that its PARTITION clause picks.
type target struct {
	*catalog.Table
	spec tablescan.Spec
}

func (s *Session) target(ctx context.Context, name *logical.Relation, clause []statement.PartitionValue) (*target, error) {
	t, err := s.table(ctx, name)
	if err != nil {
		return nil, err
	}
	keys := t.Partitioning()
	spec := tablescan.Spec{Table: t, Zone: s.Access().Zone(t.Options), Values: make([]*columnar.Vector, len(keys))}
	for _, item := range clause {
		i := catalog.Find(keys, item.Column)
		if i < 0 {
			return nil, sqlerr.New("PARTITIONS_NOT_FOUND", "`%s` is not a partition column of `%v`.%s", item.Column, t, sqlerr.Suggest(item.Column, catalog.NamesOf(keys)))
		}
		if item.Value == nil {
			continue
		}
		value := &logical.Project{Items: []expr.Expr{&expr.Cast{Input: item.Value, To: keys[i].Type}}, Input: logical.OneRow()}
		q, err := s.Analyze(ctx, &analyzer.Assignment{Table: t, Columns: keys[i : i+1], Input: value})
		if err != nil {
			return nil, err
		}
		row, err := q.collectSubquery(ctx, q.analyzed)
		if err != nil {
			return nil, err
		}
		spec.Values[i] = row.Columns[0]
	}
	return &target{t, spec}, nil
}

// destination says how to append to a table, below the folders of its first partition columns. Its path is relative.
func (q *Query) destination(t *catalog.Table, folders []string) (Destination, error) {
	_, options, err := q.access.SplitOptions(t.Format, t.Options)
	return Destination{Format: t.Format, Options: options, Target: files.Target{
		Path: filepath.Join(folders...), Folder: true, Mode: io.Append, PartitionBy: catalog.NamesOf(t.Partitioning()[len(folders):]),
	}}, err
}

// reads reports whether the query names a table.
func (q *Query) reads(t *catalog.Table) bool { return q.stored.rows[t.String()] != nil }

// stage writes the rows where a commit can take them from.
func (q *Query) stage(w *warehouse.Warehouse, to Destination) (*warehouse.Stage, error) {
	stage, err := w.NewStage(q.ctx)
	if err != nil {
		return nil, err
	}
	to.Target.Path = filepath.Join(stage.Folder(), to.Target.Path)
	sink, err := q.access.Sink(to.Format, to.Target, to.Options)
	if err == nil {
		err = q.write(sink)
	}
	if err != nil {
		stage.Close()
		return nil, err
	}
	return stage, nil
}

func (s *Session) insert(ctx context.Context, stmt *statement.Insert) error {
	t, err := s.target(ctx, stmt.Table, stmt.Partition)
	if err != nil {
		return err
	}
	if stmt.Partition != nil && len(stmt.Partition) < t.PartitionColumns {
		return sqlerr.New("INVALID_PARTITION_OPERATION", "PARTITION must name every partition column of `%v`: %q.", t, catalog.NamesOf(t.Partitioning()))
	}
	return s.insertInto(ctx, t, stmt)
}

func (s *Session) insertInto(ctx context.Context, t *target, stmt *statement.Insert) error {
	w, err := s.warehouse()
	if err != nil {
		return err
	}
	folders, err := t.spec.Folders()
	if err != nil {
		return err
	}
	columns := slices.Concat(t.Data(), t.Partitioning()[len(folders):])
	q, err := s.Analyze(ctx, &analyzer.Assignment{Table: t.Table, Columns: columns, Names: stmt.Columns, ByName: stmt.ByName, Input: stmt.Query})
	if err != nil {
		return err
	}
	dynamic := config.PartitionOverwriteMode.Get(q.settings) == "dynamic"
	if t.External {
		return s.insertExternal(q, t, folders, stmt.Overwrite, dynamic)
	}
	to, err := q.destination(t.Table, folders)
	if err != nil {
		return err
	}
	change := warehouse.Change{Basis: warehouse.Basis{Table: t.Table, Read: stmt.Overwrite && q.reads(t.Table)}}
	if stmt.Overwrite {
		change.Clears = func(partition string, written bool) bool { return written || !dynamic && t.spec.Matches(partition) }
	}
	if change.Adds, err = q.stage(w, to); err != nil {
		return err
	}
	defer change.Adds.Close()
	return s.apply(ctx, w, change)
}

func (s *Session) apply(ctx context.Context, w *warehouse.Warehouse, change warehouse.Change) error {
	if err := w.Apply(ctx, change); err != nil {
		return err
	}
	return s.afterWrite(nil, change.Table.Location)
}

// insertExternal writes in place, since the table has no list of files to commit.
func (s *Session) insertExternal(q *Query, t *target, folders []string, overwrite, dynamic bool) error {
	found, err := tablescan.Discover(q.ctx, q.access, t.Location)
	if err != nil {
		return err
	}
	if i := slices.IndexFunc(found.Partitions(), t.spec.Matches); i >= 0 {
		folders = files.Folders(found.Partitions()[i])[:len(folders)] // as they are spelled: month=01
	}
	to, err := q.destination(t.Table, folders)
	if err != nil {
		return err
	}
	if to.Target.Path = t.Location + "/" + filepath.ToSlash(to.Target.Path); overwrite {
		to.Target.Mode, to.Target.OnlyWrittenPartitions = io.Overwrite, dynamic
	}
	return q.Write(to)
}

// load converts files to the table's format, and leaves them where they are.
func (s *Session) load(ctx context.Context, stmt *statement.Load) error {
	t, err := s.target(ctx, stmt.Table, stmt.Partition)
	if err != nil {
		return err
	}
	if i := slices.Index(t.spec.Values, nil); i >= 0 {
		return sqlerr.New("INVALID_PARTITION_OPERATION", "LOAD DATA needs a value for the partition column `%s`.", t.Partitioning()[i].Name)
	}
	read := &logical.Read{Format: t.LoadFormat, Paths: []string{stmt.Path}, Options: formats.Unpartitioned(t.LoadOptions)}
	if t.LoadFormat != "parquet" { // whose own schema shows a column that the table lacks
		read.Schema = catalog.SchemaOf(t.Data())
	}
	return s.insertInto(ctx, t, &statement.Insert{Overwrite: stmt.Overwrite, ByName: true, Query: read})
}

func (s *Session) truncate(ctx context.Context, stmt *statement.Truncate) error {
	t, err := s.target(ctx, stmt.Table, stmt.Partition)
	if err != nil {
		return err
	}
	w, err := s.warehouse()
	if err != nil {
		return err
	}
	if t.External {
		return sqlerr.New(sqlerr.Unsupported+".TABLE_OPERATION", "The table `%v` is external, so it cannot be truncated.", t)
	}
	if stmt.Partition != nil && !slices.Contains(t.spec.Values, nil) {
		if found, err := s.partitions(ctx, t); err != nil {
			return err
		} else if len(found) == 0 {
			return sqlerr.New("PARTITIONS_NOT_FOUND", "The table `%v` has no such partition.", t)
		}
	}
	return s.apply(ctx, w, warehouse.Change{
		Basis: warehouse.Basis{Table: t.Table}, KeepsEmpty: true,
		Clears: func(partition string, _ bool) bool { return t.spec.Matches(partition) },
	})
}

// partitions returns the sorted names of a target's partitions.
func (s *Session) partitions(ctx context.Context, t *target) ([]string, error) {
	if t.Discovered && t.Unreadable != nil {
		return nil, t.Unreadable
	}
	tables := s.newStored(s.Settings())
	defer tables.Close()
	names, err := tables.rowsOf(t.Table).Partitions(ctx)
	return slices.DeleteFunc(slices.Sorted(slices.Values(names)), func(name string) bool { return !t.spec.Matches(name) }), err
}

func (s *Session) writeDirectory(ctx context.Context, stmt *statement.WriteDirectory) error {
	q, err := s.Analyze(ctx, stmt.Query)
	if err != nil {
		return err
	}
	return q.Write(Destination{Format: stmt.Format, Options: stmt.Options, Target: files.Target{Path: stmt.Path, Folder: true, Mode: io.Overwrite}})
}
