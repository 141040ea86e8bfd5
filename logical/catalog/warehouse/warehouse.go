// Package warehouse keeps databases and tables in a folder that any number of
// processes may share. docs/tables.md describes the files.
//
// A table's record lists its data files, which never change, so replacing the record
// is the commit. Writers take turns for that moment only, and readers never wait.
package warehouse

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/glintdf/glint/io/files"
	"github.com/glintdf/glint/logical/catalog"
	"github.com/glintdf/glint/sqlerr"
)

// A Warehouse is a catalog.Writable. All its state is on disk.
type Warehouse struct{ dir string }

// Open returns the warehouse in a folder, which need not exist.
func Open(dir string) (*Warehouse, error) {
	if dir = files.LocalPath(dir); strings.Contains(dir, "://") {
		return nil, sqlerr.New(sqlerr.Unsupported, "The warehouse %s is not a local folder.", dir)
	}
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	w := &Warehouse{dir}
	_, err = readRecord[header](w.meta(markerFile))
	return w, err
}

// The names in the folder of metadata. None is a valid name for a table or a database.
const (
	metaFolder   = ".catalog"
	markerFile   = "warehouse.json"
	databaseFile = ".database.json"
	pendingFile  = "pending.json"
	recordSuffix = ".json"
)

func (w *Warehouse) meta(names ...string) string {
	return filepath.Join(w.dir, metaFolder, filepath.Join(names...))
}

func (w *Warehouse) databaseRecord(name string) string {
	return w.meta("databases", name, databaseFile)
}

func (w *Warehouse) tableRecord(database, name string) string {
	return w.meta("databases", database, name+recordSuffix)
}

// Folder returns where a database's files are or, given a table's name too, that table's. The layout is Spark's.
func (w *Warehouse) Folder(database string, table ...string) string {
	if database == catalog.DefaultDatabase {
		return filepath.Join(w.dir, filepath.Join(table...))
	}
	return filepath.Join(w.dir, database+".db", filepath.Join(table...))
}

// children returns the names in a folder that may not exist.
func children(dir string) ([]string, error) {
	entries, err := os.ReadDir(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	names := make([]string, len(entries))
	for i, entry := range entries {
		names[i] = entry.Name()
	}
	return names, err
}

// Databases implements catalog.Store.
func (w *Warehouse) Databases(ctx context.Context) ([]string, error) {
	folders, err := children(w.meta("databases"))
	names := []string{catalog.DefaultDatabase}
	for _, name := range folders {
		if name == catalog.DefaultDatabase || !catalog.IsValidName(name) {
			continue
		}
		if database, err := w.Database(ctx, name); err != nil {
			return nil, err
		} else if database != nil {
			names = append(names, name)
		}
	}
	return names, failed(err)
}

// Database implements catalog.Store.
func (w *Warehouse) Database(_ context.Context, name string) (*catalog.Database, error) {
	if name == catalog.DefaultDatabase {
		return &catalog.Database{Name: name, Comment: "default database", Location: w.dir}, nil
	}
	record, err := readRecord[databaseRecord](w.databaseRecord(name))
	if record == nil {
		return nil, err
	}
	return &catalog.Database{Name: name, Comment: record.Comment, Location: w.Folder(name)}, nil
}

func (w *Warehouse) tableNames(database string) ([]string, error) {
	names, err := children(w.meta("databases", database))
	for i := range names {
		names[i] = strings.TrimSuffix(names[i], recordSuffix)
	}
	return slices.DeleteFunc(names, func(name string) bool { return !catalog.IsValidName(name) }), failed(err)
}

// Tables implements catalog.Store.
func (w *Warehouse) Tables(ctx context.Context, database string) (tables []*catalog.Table, err error) {
	names, err := w.tableNames(database)
	for _, name := range names {
		if table, err := w.Table(ctx, database, name); err != nil {
			// One bad record must not hide the other tables.
			tables = append(tables, &catalog.Table{Database: database, Name: name, Unreadable: err})
		} else if table != nil {
			tables = append(tables, table)
		}
	}
	return tables, err
}

// Table implements catalog.Store.
func (w *Warehouse) Table(_ context.Context, database, name string) (*catalog.Table, error) {
	record, err := w.readTable(database, name)
	if record == nil {
		return nil, err
	}
	return w.describe(database, name, record)
}

// CreateDatabase adds an empty database.
func (w *Warehouse) CreateDatabase(ctx context.Context, name, comment string) error {
	exists := sqlerr.New(sqlerr.DatabaseAlreadyExists, "The database `%s` already exists.", name)
	if name == catalog.DefaultDatabase {
		return exists
	}
	return w.exclusively(ctx, func() error {
		if old, err := w.Database(ctx, name); err != nil {
			return err
		} else if old != nil {
			return exists
		}
		return writeRecord(w.databaseRecord(name), &databaseRecord{header{baseVersion}, comment})
	})
}

// DropDatabase removes a database. Unless cascade is set, it must have no tables.
func (w *Warehouse) DropDatabase(ctx context.Context, name string, cascade bool) error {
	if name == catalog.DefaultDatabase {
		return sqlerr.New(sqlerr.Unsupported+".DROP_DATABASE", "The database `%s` cannot be dropped.", name)
	}
	return w.freeingSpace(ctx, func() error {
		if err := w.checkDatabase(ctx, name); err != nil {
			return err
		}
		tables, err := w.tableNames(name)
		if err != nil {
			return err
		}
		functions, err := w.Functions(ctx, name)
		if err != nil {
			return err
		}
		if len(tables)+len(functions) > 0 && !cascade {
			return sqlerr.New("SCHEMA_NOT_EMPTY", "The database `%s` has tables or functions. Add CASCADE to drop them too.", name)
		}
		for _, table := range tables {
			old, err := w.readTable(name, table)
			if err == nil {
				err = w.commit(name, table, old, nil, nil)
			}
			if err != nil {
				return err
			}
		}
		if err := os.RemoveAll(w.meta("databases", name)); err != nil {
			return err
		}
		removeEmpty(w.Folder(name), w.dir)
		return files.SyncFolder(w.meta("databases"))
	})
}

func (w *Warehouse) checkDatabase(ctx context.Context, name string) error {
	database, err := w.Database(ctx, name)
	if database == nil && err == nil {
		return catalog.NoDatabase(name)
	}
	return err
}

// failed gives a condition to an error that has none.
func failed(err error) error {
	if _, named := errors.AsType[*sqlerr.Error](err); err == nil || named || errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded) {
		return err
	}
	return sqlerr.New("WAREHOUSE_FAILED", "Cannot use the warehouse: %w.", err)
}
