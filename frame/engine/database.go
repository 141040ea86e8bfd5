package engine

import (
	"context"
	"slices"
	"strings"

	"github.com/glintdf/glint/logical/catalog"
	"github.com/glintdf/glint/logical/statement"
	"github.com/glintdf/glint/sqlerr"
)

// Databases returns the sorted names of the databases.
func (s *Session) Databases(ctx context.Context) ([]string, error) {
	store, err := s.Runtime.openStore(s.Settings())
	if err != nil {
		return nil, err
	}
	names, err := store.Databases(ctx)
	slices.Sort(names)
	return names, err
}

// database returns a database that must exist, and its store.
func (s *Session) database(ctx context.Context, name string) (catalog.Store, *catalog.Database, error) {
	store, err := s.Runtime.openStore(s.Settings())
	if err != nil {
		return nil, nil, err
	}
	if catalog.IsValidName(name) {
		if database, err := store.Database(ctx, strings.ToLower(name)); database != nil || err != nil {
			return store, database, err
		}
	}
	others, _ := store.Databases(ctx) // only to suggest one
	return nil, nil, catalog.NoDatabase(name, others...)
}

// Use makes a database the current one.
func (s *Session) Use(ctx context.Context, name string) error {
	_, database, err := s.database(ctx, name)
	if err == nil {
		s.Catalog.Use(database.Name)
	}
	return err
}

func (s *Session) createDatabase(ctx context.Context, stmt *statement.CreateDatabase) error {
	w, err := s.writableStore()
	if err != nil {
		return err
	}
	if strings.EqualFold(stmt.Name, catalog.GlobalDatabase) {
		return sqlerr.New("INVALID_SCHEMA_OR_RELATION_NAME", "`%s` is where global temporary views are, so no database can have that name.", stmt.Name)
	}
	if err := catalog.CheckName(stmt.Name); err != nil {
		return err
	}
	return ignoring(stmt.IfNotExists, sqlerr.DatabaseAlreadyExists, w.CreateDatabase(ctx, strings.ToLower(stmt.Name), stmt.Comment))
}

func (s *Session) dropDatabase(ctx context.Context, stmt *statement.DropDatabase) error {
	w, err := s.writableStore()
	if err != nil {
		return err
	}
	tables, err := s.Tables(ctx, stmt.Name)
	if err == nil {
		err = w.DropDatabase(ctx, strings.ToLower(stmt.Name), stmt.Cascade)
	}
	if err == nil {
		err = s.afterTablesEnd(tables...)
	}
	return ignoring(stmt.IfExists, sqlerr.DatabaseNotFound, err)
}
