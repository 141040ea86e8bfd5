package main

import (
	"context"
	"errors"
	"io/fs"
	"iter"

	"github.com/glintdf/glint/io"
	"github.com/glintdf/glint/io/formats"
	"github.com/glintdf/glint/io/table"
	"github.com/glintdf/glint/logical/catalog"
)

// shelf is a read-only catalog.Store with one table.
type shelf struct{}

func openShelf(string, func(string) (string, bool)) (catalog.Store, error) { return shelf{}, nil }

var poem = &catalog.Table{
	Database: catalog.DefaultDatabase, Name: "poem", Location: "mem://shelf/poem",
	Schema: table.Schema{Columns: table.ColumnsOf(linesSchema), Format: "lines"},
}

func (shelf) Databases(context.Context) ([]string, error) { return []string{poem.Database}, nil }

func (shelf) Database(_ context.Context, name string) (*catalog.Database, error) {
	if name != poem.Database {
		return nil, nil
	}
	return &catalog.Database{Name: name}, nil
}

func (shelf) Tables(context.Context, string) ([]*catalog.Table, error) {
	return []*catalog.Table{poem}, nil
}

func (shelf) Table(_ context.Context, database, name string) (*catalog.Table, error) {
	if database != poem.Database || name != poem.Name {
		return nil, nil
	}
	return poem, nil
}

// Open would return access.Folder(t.Location, &t.Schema) for a table that is all the files of its folder.
func (shelf) Open(t *catalog.Table, _ *formats.Access) table.Table {
	return manifest{&t.Schema, []table.DataFile{{Path: t.Location + "/1.lines", Size: 36}}}
}

// A manifest is a table that lists its files. It never changes, so it is its own table.Snapshot.
type manifest struct {
	schema *table.Schema
	files  []table.DataFile
}

func (m manifest) Snapshot(_ context.Context, at table.At) (table.Snapshot, error) {
	if !at.IsNow() {
		return nil, errors.ErrUnsupported
	}
	return m, nil
}

func (manifest) Begin(context.Context, table.Snapshot, table.Operation) (table.Transaction, error) {
	return nil, catalog.ReadOnly()
}

func (m manifest) Schema() *table.Schema                               { return m.schema }
func (manifest) Partitions(context.Context) ([]table.Partition, error) { return nil, nil }
func (manifest) FS() fs.FS                                             { return nil }
func (manifest) Close() error                                          { return nil }

// Files need not use the predicates. Glint skips the files whose bounds or partitions rule them out.
func (m manifest) Files(context.Context, []io.Predicate) iter.Seq2[table.DataFile, error] {
	return func(yield func(table.DataFile, error) bool) {
		for _, file := range m.files {
			if !yield(file, nil) {
				return
			}
		}
	}
}
