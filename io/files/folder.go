package files

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"iter"
	"slices"
	"strings"
	"sync"

	"github.com/glintdf/glint/columnar/temporal"
	"github.com/glintdf/glint/io"
	"github.com/glintdf/glint/io/table"
	"github.com/glintdf/glint/sqlerr"
)

// A Folder is a table.Table of whatever files are in a folder, on disk or in a store, with a
// name=value subfolder for each partition. It has no history.
type Folder struct {
	schema *table.Schema
	disk   fs.FS
	target Target
}

// NewFolder returns the table at target.Path, without any I/O. Of the target it also uses Zone, Stores and SpoolDir.
// The disk is a Disk, or stands in for one.
func NewFolder(schema *table.Schema, disk fs.FS, target Target) *Folder {
	target.Path, target.Zone = LocalPath(target.Path), cmp.Or(target.Zone, temporal.UTC)
	target.Folder, target.PartitionBy = true, schema.PartitionBy
	return &Folder{schema, disk, target}
}

// NoHistory returns the error of a table that keeps only its latest snapshot, or nil if that is the one meant.
func NoHistory(at table.At) error {
	if at.IsNow() {
		return nil
	}
	return sqlerr.New(sqlerr.Unsupported+".TIME_TRAVEL", "The table does not keep its earlier versions.")
}

// Snapshot implements table.Table. The folder is listed when its files are first asked for.
func (f *Folder) Snapshot(_ context.Context, at table.At) (table.Snapshot, error) {
	if err := NoHistory(at); err != nil {
		return nil, err
	}
	return &folderSnapshot{folder: f}, nil
}

// Begin implements table.Table. Without a log, two writers could not tell that they change the same
// rows, so only whole partitions can be added to or replaced.
func (f *Folder) Begin(ctx context.Context, _ table.Snapshot, operation table.Operation) (table.Transaction, error) {
	target := f.target
	switch operation {
	case table.Append:
		target.Mode = io.Append
	case table.Overwrite, table.Replace:
		target.Mode, target.OnlyWrittenPartitions = io.Overwrite, operation == table.Overwrite
	default:
		return nil, sqlerr.New(sqlerr.Unsupported+".TABLE_OPERATION", "The table is whatever files are in %s, so it does not support %s.", target.Path, operation)
	}
	if disk, ok := f.disk.(localFS); ok {
		var err error
		if target, err = disk.Target(target); err != nil {
			return nil, err
		}
	}
	old, err := target.stat(ctx)
	if err == nil && old != nil && !old.IsDir() {
		err = errNotFolder
	}
	if err != nil {
		return nil, target.failed(err)
	}
	transaction, err := beginFolder(ctx, target, f.schema, old != nil)
	if err != nil {
		return nil, target.failed(err)
	}
	return transaction, nil
}

type folderSnapshot struct {
	folder *Folder

	mu         sync.Mutex // guards the rest
	listed     bool
	entries    []*entry
	partitions []table.Partition
}

func (s *folderSnapshot) Schema() *table.Schema { return s.folder.schema }
func (s *folderSnapshot) FS() fs.FS             { return nil }
func (s *folderSnapshot) Close() error          { return nil }

func (s *folderSnapshot) list(ctx context.Context) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.listed {
		return nil
	}
	f := s.folder
	entries, err := OnDisk(f.disk, f.target.Path).list(ctx, ReadOptions{Stores: f.target.Stores})
	if err != nil && !errors.Is(err, sqlerr.PathNotFound) {
		return err
	}
	byPartition := func(a, b table.Partition) int { return strings.Compare(a.Name, b.Name) }
	slices.SortStableFunc(entries, func(a, b *entry) int { return byPartition(a.Partition, b.Partition) })
	if s.partitions, err = parsePartitionsOf(entries, f.schema.Partitioning(), f.target.Zone); err != nil {
		return err
	}
	s.entries, s.listed = entries, true
	return nil
}

func (s *folderSnapshot) Partitions(ctx context.Context) ([]table.Partition, error) {
	if err := s.list(ctx); err != nil {
		return nil, err
	}
	return s.partitions, nil
}

func (s *folderSnapshot) Files(ctx context.Context, _ []io.Predicate) iter.Seq2[table.DataFile, error] {
	return func(yield func(table.DataFile, error) bool) {
		if err := s.list(ctx); err != nil {
			yield(table.DataFile{}, err)
			return
		}
		for _, e := range s.entries {
			if !yield(e.DataFile, nil) {
				return
			}
		}
	}
}
