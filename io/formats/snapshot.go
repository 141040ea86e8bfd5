package formats

import (
	"context"

	"github.com/glintdf/glint/io"
	"github.com/glintdf/glint/io/files"
	"github.com/glintdf/glint/io/table"
)

// Target returns what a table's files.Staging needs to write files with a schema to a folder.
func (a *Access) Target(folder string, schema *table.Schema) files.Target {
	return a.complete(files.Target{Path: folder, PartitionBy: schema.PartitionBy}, a.Zone(schema.Options))
}

// Folder returns the table of whatever files are in a folder, or in a format such as Delta the one that its log describes. It does no I/O.
func (a *Access) Folder(location string, schema *table.Schema) table.Table {
	if logged := a.TableAt(schema.Format, location); logged != nil {
		return logged
	}
	return files.NewFolder(schema, a.disk, a.Target(location, schema))
}

func (a *Access) readerOf(schema *table.Schema) (files.Format, error) {
	options, _, err := a.SplitOptions(schema.Format, schema.Options)
	if err != nil {
		return nil, err
	}
	reader, _, err := a.readOptions(schema.Format, "", options)
	return reader, err
}

// Rows returns the rows of a snapshot. It does no I/O.
func (a *Access) Rows(snapshot table.Snapshot) (*files.Table, error) {
	reader, err := a.readerOf(snapshot.Schema())
	if err != nil {
		return nil, err
	}
	return files.OpenSnapshot(reader, snapshot, a.disk, a.Store), nil
}

// HasRowIndex is that method of io.FileBacked, for a table with a schema.
func (a *Access) HasRowIndex(schema *table.Schema) bool {
	reader, err := a.readerOf(schema)
	return err == nil && files.HasRowIndex(reader)
}

// FetchesRows is that method of io.Fetchable, for a table with a schema.
func (a *Access) FetchesRows(schema *table.Schema) bool {
	reader, err := a.readerOf(schema)
	return err == nil && files.FetchesRows(reader)
}

// DataWriter returns a writer of files for a transaction. Always is as in files.WriteOptions.
func (a *Access) DataWriter(ctx context.Context, transaction table.Transaction, always *table.Partition) (*files.DataWriter, error) {
	schema := transaction.Schema()
	_, given, err := a.SplitOptions(schema.Format, schema.Options)
	if err != nil {
		return nil, err
	}
	options := io.NewOptions(given)
	encoding, err := a.encoding(schema.Format, "", options)
	if err == nil {
		err = options.Err()
	}
	if err != nil {
		return nil, err
	}
	target := a.Target("", schema)
	return files.NewDataWriter(ctx, encoding, transaction, files.WriteOptions{
		MostHeld: target.MostHeld, Threads: target.Threads, Bounds: true, Always: always,
	})
}
