package engine

import (
	"cmp"
	"context"
	"slices"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/internal/config"
	"github.com/glintdf/glint/io"
	"github.com/glintdf/glint/io/files"
	"github.com/glintdf/glint/io/formats"
	"github.com/glintdf/glint/io/table"
	"github.com/glintdf/glint/logical"
	"github.com/glintdf/glint/logical/analyzer"
	"github.com/glintdf/glint/logical/statement"
	"github.com/glintdf/glint/sqlerr"
)

func appendOrOverwrite(overwrite bool) table.Operation {
	if overwrite {
		return table.Overwrite
	}
	return table.Append
}

func (s *Session) insert(ctx context.Context, stmt *statement.Insert) error {
	return s.changeTable(ctx, stmt.Table, appendOrOverwrite(stmt.Overwrite), func(w *tableWrite) error {
		spec, err := s.partitionSpec(ctx, w.table, stmt.Partition)
		if err != nil {
			return err
		}
		if stmt.Partition != nil && len(stmt.Partition) < len(spec) {
			return sqlerr.New("INVALID_PARTITION_OPERATION", "PARTITION must name every partition column of `%v`: %q.", w.table, w.table.PartitionBy)
		}
		return w.insert(spec, stmt)
	})
}

func (w *tableWrite) insert(spec partitionSpec, stmt *statement.Insert) error {
	static, err := w.staticValues(spec)
	if err != nil {
		return err
	}
	q, err := w.analyze(&analyzer.Assignment{
		Table: w.table, Columns: w.transaction.Schema().Columns, Static: static,
		Names: stmt.Columns, ByName: stmt.ByName, Exact: stmt.Exact, Input: stmt.Query,
	})
	if err != nil {
		return err
	}
	sink := &dataSink{write: w}
	if !slices.Contains(spec, nil) && (stmt.Overwrite || len(spec) > 0) {
		sink.always = &table.Partition{Values: spec}
	}
	if err := q.write(sink); err != nil {
		return err
	}
	if !stmt.Overwrite {
		w.reads = nil // Rows that are only added can undo no other commit.
		return nil
	}
	w.change.Clears = spec.matches
	if mode := cmp.Or(stmt.OverwriteMode, config.PartitionOverwriteMode.Get(q.settings)); mode == "dynamic" && slices.Contains(spec, nil) {
		w.change.Clears = files.ClearingWritten(w.change.Added)
	}
	return nil
}

// staticValues returns the values that a spec gives its columns, which must be the first, by their names.
func (w *tableWrite) staticValues(spec partitionSpec) (map[string]*columnar.Vector, error) {
	static, keys := map[string]*columnar.Vector{}, w.table.PartitionBy
	for i, value := range spec {
		if value == nil {
			continue
		}
		if i > len(static) {
			return nil, sqlerr.New("INVALID_PARTITION_OPERATION", "The partition column `%s` cannot have a value unless `%s` does.", keys[i], keys[i-1])
		}
		static[keys[i]] = value
	}
	return static, nil
}

// load converts files to the table's format, and leaves them where they are.
func (s *Session) load(ctx context.Context, stmt *statement.Load) error {
	return s.changeTable(ctx, stmt.Table, appendOrOverwrite(stmt.Overwrite), func(w *tableWrite) error {
		t := w.table
		spec, err := s.partitionSpec(ctx, t, stmt.Partition)
		if err != nil {
			return err
		}
		if i := slices.Index(spec, nil); i >= 0 {
			return sqlerr.New("INVALID_PARTITION_OPERATION", "LOAD DATA needs a value for the partition column `%s`.", t.PartitionBy[i])
		}
		read := &logical.Read{Format: t.LoadFormat, Paths: []string{stmt.Path}, Options: formats.Unpartitioned(t.LoadOptions)}
		if t.LoadFormat != "parquet" { // whose own schema shows a column that the table lacks
			read.Schema = table.FieldsOf(t.Data())
		}
		return w.insert(spec, &statement.Insert{Overwrite: stmt.Overwrite, ByName: true, Query: read})
	})
}

func (s *Session) writeDirectory(ctx context.Context, stmt *statement.WriteDirectory) error {
	q, err := s.Analyze(ctx, stmt.Query)
	if err != nil {
		return err
	}
	return q.Write(Destination{Format: stmt.Format, Options: stmt.Options, Target: files.Target{Path: stmt.Path, Folder: true, Mode: io.Overwrite}})
}
