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
	"github.com/glintdf/glint/io/memtable"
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

// The options of a data frame's write that are about the table and not its files.
const (
	mergeSchemaOption     = "mergeSchema"
	overwriteSchemaOption = "overwriteSchema"
	overwriteModeOption   = "partitionOverwriteMode"
	replaceWhereOption    = "replaceWhere"
	appIDOption           = "txnAppId"
	appVersionOption      = "txnVersion"
)

var writeOptions = []string{mergeSchemaOption, overwriteSchemaOption, overwriteModeOption, replaceWhereOption, appIDOption, appVersionOption}

// An insertion is an Insert whose options have been read.
type insertion struct {
	statement.Insert
	mergeSchema, dynamic bool
	number               writeNumber
}

func (s *Session) newInsertion(stmt *statement.Insert) (_ *insertion, err error) {
	options := io.NewOptions(stmt.Options)
	in := &insertion{Insert: *stmt, mergeSchema: options.Bool(mergeSchemaOption, false)}
	in.dynamic = options.OneOf(overwriteModeOption, config.PartitionOverwriteMode.Get(s.Settings()), "static", "dynamic") == "dynamic"
	in.number = writeNumberIn(options)
	options.OneOf(overwriteSchemaOption, "false", "false")
	if in.mergeSchema && !in.ByName {
		options.Reject(mergeSchemaOption, "true", "false where columns match by position; use SaveAsTable")
	}
	if condition, ok := options.Lookup(replaceWhereOption); ok {
		if !in.Overwrite {
			options.Reject(replaceWhereOption, condition, "left out unless the mode is Overwrite")
		}
		in.Overwrite = false
		in.Replaces, err = s.ParseExpr(condition, stmt.Table.Origin)
	}
	return in, cmp.Or(err, options.Err())
}

// insert counts rows only for REPLACE WHERE.
func (s *Session) insert(ctx context.Context, stmt *statement.Insert) (counts rowCounts, _ error) {
	in, err := s.newInsertion(stmt)
	if err != nil {
		return counts, sqlerr.At(stmt.Table.Origin, err)
	}
	operation := appendOrOverwrite(in.Overwrite)
	if in.Replaces != nil {
		operation = table.ReplaceWhere
	}
	err = s.changeTable(ctx, stmt.Table, operation, func(w *tableWrite) error {
		if err := w.once(in.number); err != nil {
			return err
		}
		spec, err := s.partitionSpec(ctx, w.table, stmt.Partition)
		if err != nil {
			return err
		}
		if stmt.Partition != nil && len(stmt.Partition) < len(spec) {
			return sqlerr.New("INVALID_PARTITION_OPERATION", "PARTITION must name every partition column of `%v`: %q.", w.table, w.table.PartitionBy)
		}
		if in.mergeSchema {
			if err := w.evolveFor(in.Query, func(columnar.Field) bool { return true }); err != nil {
				return err
			}
		}
		if err := w.insert(spec, in); err != nil || in.Replaces == nil {
			return err
		}
		var inserted int64
		for _, file := range w.change.Added {
			inserted += file.Rows
		}
		deletion := &analyzer.RowChanges{On: in.Replaces, Clauses: []statement.MergeClause{{Action: statement.DeleteRow}}}
		counts, err = w.changeRows(statement.Target{}, deletion)
		counts[statement.InsertRow] = inserted
		return err
	})
	return counts, err
}

// insertionResult has no columns, as in Spark, unless the statement also deletes.
func insertionResult(stmt *statement.Insert, counts rowCounts) *memtable.Table {
	if stmt.Replaces == nil {
		return memtable.New(nil)
	}
	return countsTable([]string{affectedRows, deletedRows, insertedRows}, counts.total(), counts[statement.DeleteRow], counts[statement.InsertRow])
}

func (w *tableWrite) insert(spec partitionSpec, in *insertion) error {
	assignment, err := w.assignment()
	if err != nil {
		return err
	}
	if assignment.Static, err = w.staticValues(spec); err != nil {
		return err
	}
	assignment.Names, assignment.ByName, assignment.Exact = in.Columns, in.ByName, in.Exact
	assignment.Condition, assignment.Input = in.Replaces, in.Query
	q, err := w.analyze(&assignment)
	if err != nil {
		return err
	}
	sink := &dataSink{write: w}
	if !slices.Contains(spec, nil) && (in.Overwrite || len(spec) > 0) {
		sink.always = &table.Partition{Values: spec}
	}
	if err := q.write(sink); err != nil {
		return err
	}
	switch {
	case !in.Overwrite:
	case in.dynamic && slices.Contains(spec, nil):
		w.change.Clears = files.ClearingWritten(w.change.Added)
	default:
		w.change.Clears = spec.matches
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
		return w.insert(spec, &insertion{Insert: statement.Insert{Overwrite: stmt.Overwrite, ByName: true, Query: read}})
	})
}

func (s *Session) writeDirectory(ctx context.Context, stmt *statement.WriteDirectory) error {
	q, err := s.Analyze(ctx, stmt.Query)
	if err != nil {
		return err
	}
	return q.Write(Destination{Format: stmt.Format, Options: stmt.Options, Target: files.Target{Path: stmt.Path, Folder: true, Mode: io.Overwrite}})
}
