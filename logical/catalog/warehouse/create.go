package warehouse

import (
	"context"
	"crypto/rand"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/glintdf/glint/io/files"
	"github.com/glintdf/glint/io/formats"
	"github.com/glintdf/glint/io/table"
	"github.com/glintdf/glint/logical/catalog"
	"github.com/glintdf/glint/sqlerr"
)

func newID() string { return strings.ToLower(rand.Text()) }

// Create implements catalog.Writable.
func (w *Warehouse) Create(ctx context.Context, c catalog.Creation, access *formats.Access) (table.Transaction, error) {
	record, err := newRecord(c.Table)
	if err != nil {
		return nil, err
	}
	t, err := w.describe(c.Table.Database, c.Table.Name, record)
	if err != nil {
		return nil, err
	}
	created := &creation{draft: (&managedTable{w, t, access}).newDraft(ctx, record, &t.Schema, nil), replace: c.Replace, replaced: c.Old}
	if !t.External || !c.WithRows {
		return created, nil
	}
	rows, err := beginExternal(ctx, t, c.Replace, access)
	if err != nil {
		return nil, err
	}
	return &externalCreation{rows, created}, nil
}

func newRecord(t *catalog.Table) (*tableRecord, error) {
	r := &tableRecord{
		ID: newID(), Commit: 1, Format: t.Format, Options: maps.Clone(t.Options), LoadFormat: t.LoadFormat, LoadOptions: t.LoadOptions,
		Location: t.Location, View: t.View,
	}
	if r.isManaged() {
		r.Partitions = partitions{}
		if r.Format != "parquet" || r.Options == nil {
			r.Format, r.Options = "parquet", map[string]string{}
		}
		if slices.ContainsFunc(t.Partitioning(), func(c table.Column) bool { return c.Type.IsInstant() }) {
			// The folders must mean the same instants in every session.
			maps.DeleteFunc(r.Options, func(key, _ string) bool { return strings.EqualFold(key, "timeZone") })
			r.Options["timeZone"] = "UTC"
		}
	}
	return r, r.define(&t.Schema)
}

// A creation is the transaction that adds a record.
type creation struct {
	*draft
	replace bool
	// replaced had the name at the start, unless it is nil.
	replaced *catalog.Table
}

func (c *creation) Commit(ctx context.Context, change table.Change) error {
	if err := c.sync(change.Added); err != nil {
		return err
	}
	t, w := c.table, c.warehouse
	return w.exclusively(ctx, func() error {
		if err := w.checkDatabase(ctx, t.Database); err != nil {
			return err
		}
		old, err := w.readTable(t.Database, t.Name)
		switch {
		case err != nil:
			return err
		case old != nil && (!c.replace || (old.View == nil) != (t.View == nil)):
			return catalog.Exists(t)
		case change.DependsOn != nil && !sameCommit(old, c.replaced):
			return table.Conflict("changed the table that its replacement was computed from")
		case c.next.isManaged() && !old.isManaged():
			if err := w.checkFolderIsFree(t.Database, t.Name); err != nil {
				return err
			}
		}
		return c.commit(old, change.Added)
	})
}

func sameCommit(a *tableRecord, b *catalog.Table) bool {
	return a != nil && b != nil && a.ID == b.ID && a.Commit == b.Commit
}

// checkFolderIsFree keeps a new table's files from mixing with another program's.
func (w *Warehouse) checkFolderIsFree(database, name string) error {
	folder := w.Folder(database, name)
	names, err := children(folder)
	if len(names) > 0 {
		return sqlerr.New("LOCATION_ALREADY_EXISTS", "The folder of `%s.%s`, %s, already has files. Remove them, or read them with LOCATION.", database, name, folder)
	}
	return err
}

// beginExternal starts to write the first rows of an external table.
func beginExternal(ctx context.Context, t *catalog.Table, replace bool, access *formats.Access) (table.Transaction, error) {
	folder := access.Folder(t.Location, &t.Schema)
	if replace {
		return folder.Begin(ctx, nil, table.Replace)
	}
	found, err := files.OnDisk(access.Disk(), t.Location).List(ctx, access.Store)
	if err != nil && !errors.Is(err, sqlerr.PathNotFound) {
		return nil, err
	}
	if len(found) > 0 {
		return nil, sqlerr.New("LOCATION_ALREADY_EXISTS", "The folder of `%v`, %s, already has files.", t, t.Location)
	}
	return folder.Begin(ctx, nil, table.Append)
}

// An externalCreation writes a folder, and then adds the record.
type externalCreation struct {
	table.Transaction
	record *creation
}

func (e *externalCreation) Commit(ctx context.Context, change table.Change) error {
	if err := e.Transaction.Commit(ctx, change); err != nil {
		return err
	}
	return e.record.Commit(ctx, table.Change{})
}

// readSame returns a table's record, unless the table is gone.
func (w *Warehouse) readSame(t *catalog.Table) (*tableRecord, error) {
	record, err := w.readTable(t.Database, t.Name)
	if err == nil && (record == nil || record.ID != t.ID) {
		return nil, replacedMeanwhile(t)
	}
	return record, err
}

// Drop implements catalog.Writable.
func (w *Warehouse) Drop(ctx context.Context, t *catalog.Table) error {
	return w.freeingSpace(ctx, func() error {
		old, err := w.readSame(t)
		if err != nil {
			return err
		}
		return w.commit(t.Database, t.Name, old, nil, nil)
	})
}

// Rename implements catalog.Writable. It links the files into the folder of the new name and then drops the old
// table, so that queries which are reading that go on. A crash between the two commits leaves both tables whole.
func (w *Warehouse) Rename(ctx context.Context, t *catalog.Table, database, name string) error {
	return w.exclusively(ctx, func() error {
		old, err := w.readSame(t)
		if err == nil {
			err = w.checkNameIsFree(ctx, database, name, old.isManaged())
		}
		if err != nil {
			return err
		}
		renamed := *old
		renamed.ID = newID()
		link := func(name, to string) error { return os.Link(filepath.Join(w.Folder(t.Database, t.Name), name), to) }
		if err := w.commit(database, name, nil, &renamed, link); err != nil {
			return err
		}
		_ = os.Rename(w.statisticsFile(old.ID), w.statisticsFile(renamed.ID)) // Scans can do without.
		return w.commit(t.Database, t.Name, old, nil, nil)
	})
}

func (w *Warehouse) checkNameIsFree(ctx context.Context, database, name string, needsFolder bool) error {
	if err := w.checkDatabase(ctx, database); err != nil {
		return err
	}
	switch other, err := w.readTable(database, name); {
	case err != nil:
		return err
	case other != nil:
		return catalog.Exists(&catalog.Table{Database: database, Name: name})
	case needsFolder:
		return w.checkFolderIsFree(database, name)
	default:
		return nil
	}
}
