package engine

import (
	"context"
	"slices"
	"strings"

	"github.com/glintdf/glint/internal/config"
	"github.com/glintdf/glint/logical"
	"github.com/glintdf/glint/logical/catalog"
	"github.com/glintdf/glint/logical/catalog/warehouse"
	"github.com/glintdf/glint/sqlerr"
)

// openStore returns the catalog that the settings name, or else the warehouse.
func (r *Runtime) openStore(settings *config.Settings) (catalog.Store, error) {
	const hiveScheme = "thrift"
	var scheme, uri string
	switch {
	case config.CatalogURI.Get(settings) != "none":
		uri = config.CatalogURI.Get(settings)
		scheme, _, _ = strings.Cut(uri, ":")
	case config.MetastoreURIs.Get(settings) != "none":
		scheme, uri = hiveScheme, config.MetastoreURIs.Get(settings)
	case config.HadoopMetastoreURIs.Get(settings) != "none":
		scheme, uri = hiveScheme, config.HadoopMetastoreURIs.Get(settings)
	default:
		return warehouse.Open(config.WarehouseDir.Get(settings))
	}
	open, ok := r.Catalogs.Lookup(scheme)
	switch {
	case ok:
		return open(uri, settings.Lookup)
	case scheme == hiveScheme:
		return nil, sqlerr.New(sqlerr.Unsupported, `To read a Hive metastore, the program must import _ "github.com/glintdf/glint/logical/catalog/hive".`)
	case scheme == "http" || scheme == "https":
		return nil, sqlerr.New(sqlerr.Unsupported, `To read an Iceberg REST catalog, the program must import _ "github.com/glintdf/glint/logical/catalog/icebergrest".`)
	default:
		return nil, sqlerr.New("CATALOG_NOT_FOUND", "No catalog is registered for `%s`.%s", scheme, sqlerr.Suggest(scheme, r.Catalogs.Names()))
	}
}

// writableStore returns the store, to be changed.
func (s *Session) writableStore() (catalog.Writable, error) {
	store, err := s.Runtime.openStore(s.Settings())
	writable, ok := store.(catalog.Writable)
	if err == nil && !ok {
		err = catalog.ReadOnly()
	}
	return writable, err
}

// Tables returns the stored tables and views of a database, in order of name.
func (s *Session) Tables(ctx context.Context, name string) ([]*catalog.Table, error) {
	store, database, err := s.database(ctx, name)
	if err != nil {
		return nil, err
	}
	tables, err := store.Tables(ctx, database.Name)
	slices.SortFunc(tables, func(a, b *catalog.Table) int { return strings.Compare(a.Name, b.Name) })
	return tables, err
}

// temporary returns the temporary view that a name means, or nil.
func (s *Session) temporary(name *logical.Relation) *catalog.View {
	if view, ok := catalog.ViewName(name.Name); ok {
		return s.Catalog.View(view, nil)
	}
	return nil
}

// findStored returns the stored table or view of a name, or nil.
func (s *Session) findStored(ctx context.Context, name *logical.Relation) (*catalog.Table, error) {
	database, table, ok := catalog.Qualify(name.Name, s.Catalog.Database())
	if !ok {
		return nil, nil
	}
	return s.newStored(s.Settings()).Lookup(ctx, database, table)
}

func (s *Session) notFound(ctx context.Context, name *logical.Relation) error {
	database, _, _ := catalog.Qualify(name.Name, s.Catalog.Database())
	return sqlerr.At(name.Origin, s.Catalog.NotFound(strings.Join(name.Name, "."), s.newStored(s.Settings()).Names(ctx, database)...))
}

// storedOnly returns the stored table or view of a name, for a statement that cannot take a temporary view.
func (s *Session) storedOnly(ctx context.Context, name *logical.Relation) (*catalog.Table, error) {
	if view := s.temporary(name); view != nil {
		return nil, sqlerr.At(name.Origin, sqlerr.New("EXPECT_PERMANENT_VIEW_NOT_TEMP", "`%s` is a temporary view, and this statement needs a stored one.", view.Name))
	}
	t, err := s.findStored(ctx, name)
	if t == nil && err == nil {
		return nil, s.notFound(ctx, name)
	}
	return t, err
}

// table returns the table of a name, for a statement that cannot take a view.
func (s *Session) table(ctx context.Context, name *logical.Relation) (*catalog.Table, error) {
	t, err := s.findStored(ctx, name)
	switch {
	case s.temporary(name) != nil || t != nil && t.View != nil:
		return nil, sqlerr.At(name.Origin, sqlerr.New("EXPECT_TABLE_NOT_VIEW.NO_ALTERNATIVE", "`%s` is a view, and this statement needs a table.", strings.Join(name.Name, ".")))
	case t == nil && err == nil:
		return nil, s.notFound(ctx, name)
	}
	return t, err
}
