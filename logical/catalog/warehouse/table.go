package warehouse

import (
	"context"
	"slices"

	"github.com/glintdf/glint/logical/catalog"
	"github.com/glintdf/glint/sqlerr"
)

// Create adds a table or a view, with the rows of a stage unless that is nil. If
// replaced is not nil, it takes that one's place in the same commit.
func (w *Warehouse) Create(ctx context.Context, t *catalog.Table, rows *Stage, replaced *Basis) error {
	record := newRecord(t)
	if _, err := w.describe(t.Database, t.Name, record); err != nil {
		return sqlerr.New("UNSUPPORTED_DATA_TYPE_FOR_DATASOURCE", "A column of `%v` has a type that cannot be stored: %v.", t, catalog.SchemaOf(t.Columns))
	}
	var err error
	if record.Partitions, err = rows.partitions(ctx); err != nil {
		return err
	}
	return w.exclusively(ctx, func() error {
		if err := w.checkDatabase(ctx, t.Database); err != nil {
			return err
		}
		old, err := w.readTable(t.Database, t.Name)
		switch {
		case err != nil:
			return err
		case old != nil && replaced == nil:
			return Exists(t)
		case old != nil && (replaced.Read || (old.View == nil) != (t.View == nil)):
			err = replaced.check(old)
		}
		if err == nil && record.lease() != "" && old.lease() == "" {
			err = w.checkFolderIsFree(t)
		}
		if err != nil {
			return err
		}
		return w.commit(t.Database, t.Name, old, record, rows)
	})
}

// Exists returns the error for a table's name that is taken.
func Exists(t *catalog.Table) error {
	return sqlerr.New(sqlerr.TableAlreadyExists, "There is already a table or view named `%v`.", t)
}

// checkFolderIsFree keeps a new table's files from mixing with another program's.
func (w *Warehouse) checkFolderIsFree(t *catalog.Table) error {
	folder := w.Folder(t.Database, t.Name)
	names, err := children(folder)
	if len(names) > 0 {
		return sqlerr.New("LOCATION_ALREADY_EXISTS", "The folder of `%v`, %s, already has files. Remove them, or read them with LOCATION.", t, folder)
	}
	return err
}

// A Basis is the table that a change was prepared for.
type Basis struct {
	Table *catalog.Table
	// Read means that the change replaces rows with what it computed from them, so
	// that it would undo any commit made since.
	Read bool
}

func (b *Basis) check(now *tableRecord) error {
	if now == nil || now.ID != b.Table.ID {
		return replacedMeanwhile(b.Table)
	}
	if b.Read && now.Commit != b.Table.Commit {
		return sqlerr.New(sqlerr.ConcurrentWrite, "The table `%v` changed while its replacement was computed from it. Nothing was written; try again.", b.Table)
	}
	return nil
}

func replacedMeanwhile(t *catalog.Table) error {
	return sqlerr.New(sqlerr.TableNotFound, "The table `%v` was dropped or replaced while the statement ran.", t)
}

// A Change is what one commit does to a table's rows.
type Change struct {
	Basis
	// Adds, unless nil, has new files.
	Adds *Stage
	// Clears, unless nil, picks the partitions that lose their old rows. It is told whether they get new ones.
	Clears func(partition string, written bool) bool
	// KeepsEmpty leaves the cleared partitions listed.
	KeepsEmpty bool
}

// Apply commits a change.
func (w *Warehouse) Apply(ctx context.Context, change Change) error {
	added, err := change.Adds.partitions(ctx)
	if err != nil {
		return err
	}
	t := change.Table
	return w.exclusively(ctx, func() error {
		old, err := w.readTable(t.Database, t.Name)
		if err == nil {
			err = change.check(old)
		}
		if err != nil {
			return err
		}
		record := *old
		record.Commit, record.Partitions = old.Commit+1, added
		for partition, names := range old.Partitions {
			if change.Clears == nil || !change.Clears(partition, added[partition] != nil) {
				record.Partitions[partition] = append(slices.Clip(names), added[partition]...)
				continue
			}
			if record.Epoch = old.Epoch + 1; change.KeepsEmpty && added[partition] == nil {
				record.Partitions[partition] = []string{}
			}
		}
		return w.commit(t.Database, t.Name, old, &record, change.Adds)
	})
}

// Drop removes a table or a view, and the files that the warehouse wrote for it.
func (w *Warehouse) Drop(ctx context.Context, t *catalog.Table) error {
	return w.exclusively(ctx, func() error {
		old, err := w.readTable(t.Database, t.Name)
		if err == nil {
			err = (&Basis{Table: t}).check(old)
		}
		if err != nil {
			return err
		}
		return w.commit(t.Database, t.Name, old, nil, nil)
	})
}
