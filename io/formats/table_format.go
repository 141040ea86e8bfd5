package formats

import (
	"context"
	"path/filepath"
	"strconv"
	"time"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/io"
	"github.com/glintdf/glint/io/files"
	"github.com/glintdf/glint/io/table"
	"github.com/glintdf/glint/sqlerr"
)

// The options that pick an earlier snapshot of a table format.
const (
	VersionAsOf   = "versionAsOf"
	TimestampAsOf = "timestampAsOf"
)

// TableAt returns the table in a folder, without any I/O, or nil unless the format is one that has a Table.
func (a *Access) TableAt(format, location string) table.Table {
	f, _ := a.formats.Lookup(format)
	if f.Table == nil {
		return nil
	}
	return f.Table(a, filepath.ToSlash(files.LocalPath(location)))
}

// Use calls read with a file open, such as one of a table's log. In a store, its Size must be given.
func (a *Access) Use(ctx context.Context, file table.DataFile, read func(files.File) error) error {
	return files.Use(ctx, a.disk, a.Store, file, read)
}

// openTable is Open for a format that has a Table. Its snapshots hold nothing that needs closing.
func (a *Access) openTable(ctx context.Context, name string, source *files.Source, schema columnar.Schema, given map[string]string) (io.Table, error) {
	fsys, location, ok := source.OnlyPath()
	if !ok || schema != nil {
		return nil, sqlerr.New(sqlerr.InvalidOptions, "A table in the format %s is read by one path, and has its own schema.", name)
	}
	at, err := a.PointInHistory(given)
	if err != nil {
		return nil, err
	}
	inSource := *a
	inSource.disk = fsys
	snapshot, err := inSource.TableAt(name, location).Snapshot(ctx, at)
	if err != nil {
		return nil, err
	}
	rows, err := inSource.Rows(snapshot)
	if err != nil {
		return nil, err
	}
	return rows, nil
}

// PointInHistory reads the options that pick a snapshot, and refuses others.
func (a *Access) PointInHistory(given map[string]string) (at table.At, _ error) {
	o := io.NewOptions(given)
	if text, ok := o.Lookup(VersionAsOf); ok {
		switch version, err := strconv.ParseInt(text, 10, 64); {
		case err == nil:
			at.Version = &version
		case text == "":
			o.Reject(VersionAsOf, text, "a number or a name")
		default:
			at.Ref = text
		}
	}
	if text, ok := o.Lookup(TimestampAsOf); ok {
		moment, _ := files.ParseValues(columnar.TextScalar(columnar.String, text), columnar.Timestamp, a.Zone(nil))
		if moment == nil || moment.IsNull(0) || !at.IsNow() {
			o.Reject(TimestampAsOf, text, "a timestamp, and not be given with "+VersionAsOf)
		} else {
			at.Time = time.UnixMicro(moment.Int64(0))
		}
	}
	return at, o.Err()
}
