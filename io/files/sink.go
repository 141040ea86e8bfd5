package files

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/internal/fieldnames"
	"github.com/glintdf/glint/io"
	"github.com/glintdf/glint/io/table"
	"github.com/glintdf/glint/sqlerr"
)

// NewSink returns a sink that writes files aside, and moves them into place when
// they are whole.
func NewSink(encoding Encoding, target Target) io.Sink {
	target.Path, target.MostHeld = LocalPath(target.Path), cmp.Or(target.MostHeld, DefaultMostHeld)
	return &sink{encoding: encoding, Target: target}
}

type sink struct {
	encoding Encoding
	Target
}

func (s *sink) Begin(ctx context.Context, schema columnar.Schema) (io.Transaction, error) {
	transaction, err := s.begin(ctx, schema)
	return transaction, s.failed(err)
}

func (s *sink) begin(ctx context.Context, schema columnar.Schema) (io.Transaction, error) {
	if s.Writer != nil {
		return s.beginStream(ctx, s.Writer, schema, func() error { return nil })
	}
	if s.Path == "" {
		return nil, errors.New("the path is empty")
	}
	if err := checkDistinctNames(schema); err != nil {
		return nil, err
	}
	old, err := s.stat(ctx)
	isFolder := s.Folder || len(s.PartitionBy) > 0 || os.IsPathSeparator(s.Path[len(s.Path)-1])
	switch {
	case err != nil:
		return nil, err
	case old == nil:
		isFolder = isFolder || !s.hasExtension()
	case !old.IsDir() && !old.Mode().IsRegular():
		return s.beginDevice(ctx, schema)
	case s.Mode == io.Ignore:
		return io.Discard.Begin(ctx, schema)
	case s.Mode == io.ErrorIfExists:
		return nil, fs.ErrExist
	case isFolder && !old.IsDir():
		return nil, errNotFolder
	default:
		isFolder = old.IsDir()
	}
	switch {
	case isFolder:
		return s.beginFolder(ctx, schema, old != nil)
	case IsURL(s.Path):
		return s.beginObject(ctx, schema, old)
	default:
		return s.beginLocalFile(ctx, schema, old)
	}
}

func checkDistinctNames(schema columnar.Schema) error {
	names := map[string]bool{}
	for _, f := range schema {
		if names[f.Name] {
			return sqlerr.New(sqlerr.ColumnAlreadyExists, "The column `%s` appears twice. Rename one before writing a file.", f.Name)
		}
		names[f.Name] = true
	}
	return nil
}

// hasExtension is false for a bucket, whatever its name.
func (s *sink) hasExtension() bool {
	if _, name, _ := strings.Cut(s.Path, "://"); IsURL(s.Path) {
		return strings.Contains(name, "/") && path.Ext(name) != ""
	}
	return filepath.Ext(s.Path) != ""
}

func (s *sink) beginDevice(ctx context.Context, schema columnar.Schema) (io.Transaction, error) {
	if s.Within != "" {
		return nil, errors.New("it is a pipe or a device")
	}
	device, err := os.OpenFile(s.Path, os.O_WRONLY, 0)
	if err != nil {
		return nil, err
	}
	return s.beginStream(ctx, device, schema, device.Close)
}

// A folderWrite is the io.Transaction that fills a folder.
type folderWrite struct {
	ctx         context.Context
	transaction *folderTransaction
	writer      *DataWriter
}

func (s *sink) beginFolder(ctx context.Context, fields columnar.Schema, exists bool) (io.Transaction, error) {
	schema, err := partitionedSchema(fields, s.PartitionBy)
	if err != nil {
		return nil, err
	}
	target := s.Target
	target.PartitionBy = schema.PartitionBy
	transaction, err := beginFolder(ctx, target, schema, exists)
	if err != nil {
		return nil, err
	}
	writer, err := NewDataWriter(ctx, s.encoding, transaction, WriteOptions{MostHeld: s.MostHeld, Threads: s.Threads, Always: &table.Partition{}})
	if err != nil {
		return nil, errors.Join(err, transaction.Close())
	}
	return &folderWrite{ctx, transaction, writer}, nil
}

func partitionedSchema(fields columnar.Schema, partitionBy []string) (*table.Schema, error) {
	schema := &table.Schema{Columns: table.ColumnsOf(fields)}
	for i := range fields {
		schema.Columns[i].Stored = fields[i] // with its field id
	}
	for _, name := range partitionBy {
		i := find(fields, name)
		switch {
		case i < 0:
			return nil, sqlerr.New(sqlerr.UnresolvedColumn, "There is no column `%s` to partition by.%s", name, sqlerr.Suggest(name, fieldnames.Of(fields)))
		case slices.Contains(schema.PartitionBy, fields[i].Name):
			return nil, sqlerr.New(sqlerr.ColumnAlreadyExists, "The column `%s` is named twice as a partition column.", name)
		case fields[i].Type.IsNested() || name == "":
			return nil, sqlerr.New("INVALID_PARTITION_COLUMN_DATA_TYPE", "Cannot partition by `%s`, of type %v.", name, fields[i].Type)
		}
		schema.PartitionBy = append(schema.PartitionBy, fields[i].Name)
	}
	if len(partitionBy) > 0 && len(partitionBy) == len(fields) {
		return nil, sqlerr.New("ALL_PARTITION_COLUMNS_NOT_ALLOWED", "Cannot use all columns for partition columns.")
	}
	return schema, nil
}

func (w *folderWrite) NewEncoder() io.Encoder {
	return Explaining(w.transaction.target.Path, w.writer.NewEncoder())
}

func (w *folderWrite) Commit() error {
	target := w.transaction.target
	added, err := w.writer.Finish()
	if err == nil {
		change := table.Change{Added: added}
		if target.Mode == io.Overwrite {
			change.Clears = ClearingWritten(added)
		}
		err = w.transaction.Commit(w.ctx, change)
	}
	return errors.Join(target.failed(err), w.Abort())
}

func (w *folderWrite) Abort() error { return w.transaction.target.failed(w.transaction.Close()) }
