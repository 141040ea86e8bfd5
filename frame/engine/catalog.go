package engine

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/glintdf/glint/internal/config"
	"github.com/glintdf/glint/logical"
	"github.com/glintdf/glint/logical/catalog"
	"github.com/glintdf/glint/logical/catalog/warehouse"
	"github.com/glintdf/glint/logical/statement"
	"github.com/glintdf/glint/sqlerr"
)

// catalogKeys are the settings that say where tables are. SQL cannot change them.
var catalogKeys = []string{config.WarehouseDir.Key(), config.MetastoreURIs.Key(), config.HadoopMetastoreURIs.Key()}

func checkChangeable(key string) error {
	if slices.Contains(catalogKeys, key) {
		return sqlerr.New("CANNOT_MODIFY_STATIC_CONFIG", "SQL cannot change `%s`. Set it when the session starts.", key)
	}
	return nil
}

// withCatalogOf returns settings that keep their tables where others do.
func withCatalogOf(others, settings *config.Settings) *config.Settings {
	for _, entry := range others.List() {
		if entry.IsSet && slices.Contains(catalogKeys, entry.Key) {
			settings = settings.MustWith(entry.Key, entry.Value)
		}
	}
	return settings
}

// openStore returns the metastore that the settings name, or else the warehouse.
func openStore(settings *config.Settings) (catalog.Store, error) {
	for _, uris := range []string{config.MetastoreURIs.Get(settings), config.HadoopMetastoreURIs.Get(settings)} {
		if uris == "none" {
			continue
		}
		if catalog.OpenMetastore == nil {
			return nil, sqlerr.New(sqlerr.Unsupported, `To read a Hive metastore, the program must import _ "github.com/glintdf/glint/logical/catalog/hive".`)
		}
		return catalog.OpenMetastore(uris)
	}
	return warehouse.Open(config.WarehouseDir.Get(settings))
}

// warehouse returns the store, to be changed.
func (e *Engine) warehouse() (*warehouse.Warehouse, error) {
	store, err := openStore(e.Settings())
	w, writable := store.(*warehouse.Warehouse)
	if err == nil && !writable {
		err = sqlerr.New(sqlerr.Unsupported+".CATALOG_OPERATION", "The Hive metastore is read-only.")
	}
	return w, err
}

// Databases returns the sorted names of the databases.
func (e *Engine) Databases(ctx context.Context) ([]string, error) {
	store, err := openStore(e.Settings())
	if err != nil {
		return nil, err
	}
	names, err := store.Databases(ctx)
	slices.Sort(names)
	return names, err
}

// database returns a database that must exist, and its store.
func (e *Engine) database(ctx context.Context, name string) (catalog.Store, *catalog.Database, error) {
	store, err := openStore(e.Settings())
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
func (e *Engine) Use(ctx context.Context, name string) error {
	_, database, err := e.database(ctx, name)
	if err == nil {
		e.Catalog.Use(database.Name)
	}
	return err
}

// Tables returns the stored tables and views of a database, in order of name.
func (e *Engine) Tables(ctx context.Context, name string) ([]*catalog.Table, error) {
	store, database, err := e.database(ctx, name)
	if err != nil {
		return nil, err
	}
	tables, err := store.Tables(ctx, database.Name)
	slices.SortFunc(tables, func(a, b *catalog.Table) int { return strings.Compare(a.Name, b.Name) })
	return tables, err
}

// temporary returns the temporary view that a name means, or nil.
func (e *Engine) temporary(name *logical.Relation) *catalog.View {
	if len(name.Name) > 1 {
		return nil
	}
	return e.Catalog.View(name.Name[0], nil)
}

// findStored returns the stored table or view of a name, or nil.
func (e *Engine) findStored(ctx context.Context, name *logical.Relation) (*catalog.Table, error) {
	database, table, ok := catalog.Qualify(name.Name, e.Catalog.Database())
	if !ok {
		return nil, nil
	}
	return e.newStored(e.Settings()).Lookup(ctx, database, table)
}

func (e *Engine) notFound(ctx context.Context, name *logical.Relation) error {
	database, _, _ := catalog.Qualify(name.Name, e.Catalog.Database())
	return sqlerr.At(name.Origin, e.Catalog.NotFound(strings.Join(name.Name, "."), e.newStored(e.Settings()).Names(ctx, database)...))
}

// table returns the table of a name, for a statement that cannot take a view.
func (e *Engine) table(ctx context.Context, name *logical.Relation) (*catalog.Table, error) {
	t, err := e.findStored(ctx, name)
	switch {
	case e.temporary(name) != nil || t != nil && t.View != nil:
		return nil, sqlerr.At(name.Origin, sqlerr.New("EXPECT_TABLE_NOT_VIEW.NO_ALTERNATIVE", "`%s` is a view, and this statement needs a table.", strings.Join(name.Name, ".")))
	case t == nil && err == nil:
		return nil, e.notFound(ctx, name)
	}
	return t, err
}

func (e *Engine) createDatabase(ctx context.Context, s *statement.CreateDatabase) error {
	w, err := e.warehouse()
	if err != nil {
		return err
	}
	if err := catalog.CheckName(s.Name); err != nil {
		return err
	}
	return ignoring(s.IfNotExists, sqlerr.DatabaseAlreadyExists, w.CreateDatabase(ctx, strings.ToLower(s.Name), s.Comment))
}

func (e *Engine) dropDatabase(ctx context.Context, s *statement.DropDatabase) error {
	w, err := e.warehouse()
	if err != nil {
		return err
	}
	tables, err := e.Tables(ctx, s.Name)
	if err == nil {
		err = w.DropDatabase(ctx, strings.ToLower(s.Name), s.Cascade)
	}
	if err == nil {
		err = e.afterTablesEnd(tables...)
	}
	return ignoring(s.IfExists, sqlerr.DatabaseNotFound, err)
}

func (e *Engine) drop(ctx context.Context, s *statement.Drop) error {
	if view := e.temporary(s.Table); view != nil {
		e.Catalog.DropView(view.Name)
		return e.afterViewEnds(view)
	}
	t, err := e.findStored(ctx, s.Table)
	switch {
	case err != nil:
		return err
	case t == nil:
		return ignoring(s.IfExists, sqlerr.TableNotFound, e.notFound(ctx, s.Table))
	case s.View && t.View == nil:
		return sqlerr.New("WRONG_COMMAND_FOR_OBJECT_TYPE", "`%v` is a table. Use DROP TABLE.", t)
	case !s.View && t.View != nil:
		return sqlerr.New("WRONG_COMMAND_FOR_OBJECT_TYPE", "`%v` is a view. Use DROP VIEW.", t)
	}
	w, err := e.warehouse()
	if err == nil {
		err = w.Drop(ctx, t)
	}
	if err == nil {
		err = e.afterTablesEnd(t)
	}
	return ignoring(s.IfExists, sqlerr.TableNotFound, err)
}

// ignoring returns err, unless it has the condition that IF EXISTS or its like allows.
func ignoring(allowed bool, condition sqlerr.Condition, err error) error {
	if allowed && errors.Is(err, condition) {
		return nil
	}
	return err
}
