package warehouse

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/glintdf/glint/io/files"
	"github.com/glintdf/glint/logical/catalog"
	"github.com/glintdf/glint/sqlerr"
)

// functionsFolder, beside a database's tables, has a record for each function. No table can have that name.
const functionsFolder = ".functions"

type functionRecord struct {
	header
	Function catalog.ViewText `json:"function"`
}

func (w *Warehouse) functionRecord(database, name string) string {
	return w.meta("databases", database, functionsFolder, name+recordSuffix)
}

// Function implements catalog.FunctionStore.
func (w *Warehouse) Function(_ context.Context, database, name string) (*catalog.Function, error) {
	record, err := readRecord[functionRecord](w.functionRecord(database, name))
	if record == nil {
		return nil, err
	}
	return &catalog.Function{Database: database, Name: name, Text: record.Function}, nil
}

// Functions implements catalog.FunctionStore.
func (w *Warehouse) Functions(_ context.Context, database string) ([]string, error) {
	names, err := children(w.meta("databases", database, functionsFolder))
	for i := range names {
		names[i] = strings.TrimSuffix(names[i], recordSuffix)
	}
	return slices.DeleteFunc(names, func(name string) bool { return !catalog.IsValidName(name) }), failed(err)
}

// CreateFunction implements catalog.FunctionStore.
func (w *Warehouse) CreateFunction(ctx context.Context, f *catalog.Function, replace bool) error {
	return w.exclusively(ctx, func() error {
		if err := w.checkDatabase(ctx, f.Database); err != nil {
			return err
		}
		old, err := w.Function(ctx, f.Database, f.Name)
		if err != nil {
			return err
		}
		if old != nil && !replace {
			return catalog.FunctionExists(f.String())
		}
		return writeRecord(w.functionRecord(f.Database, f.Name), &functionRecord{header{Version: 1}, f.Text})
	})
}

// DropFunction implements catalog.FunctionStore.
func (w *Warehouse) DropFunction(ctx context.Context, database, name string) error {
	missing := sqlerr.New(catalog.FunctionNotFound, "There is no function named `%s.%s`.", database, name)
	if f, err := w.Function(ctx, database, name); err != nil {
		return err
	} else if f == nil {
		return missing
	}
	return w.exclusively(ctx, func() error {
		err := os.Remove(w.functionRecord(database, name))
		if errors.Is(err, fs.ErrNotExist) {
			return missing
		} else if err != nil {
			return err
		}
		return files.SyncFolder(w.meta("databases", database, functionsFolder))
	})
}
