package engine

import (
	"context"
	"errors"
	"slices"
	"sync"

	"github.com/glintdf/glint/frame/internal/cache"
	"github.com/glintdf/glint/internal/config"
	"github.com/glintdf/glint/io"
	"github.com/glintdf/glint/logical"
	"github.com/glintdf/glint/logical/analyzer"
	"github.com/glintdf/glint/logical/catalog"
	"github.com/glintdf/glint/logical/catalog/tablescan"
	"github.com/glintdf/glint/sql"
)

// stored is the tables of one query, each of which it looks up and opens once. It implements analyzer.Stored.
type stored struct {
	engine   *Engine
	settings *config.Settings
	store    func() (catalog.Store, error)
	tables   map[[2]string]*catalog.Table
	rows     map[string]*tablescan.Table
}

func (e *Engine) newStored(settings *config.Settings) *stored {
	return &stored{
		engine: e, settings: settings, store: sync.OnceValues(func() (catalog.Store, error) { return openStore(settings) }),
		tables: map[[2]string]*catalog.Table{}, rows: map[string]*tablescan.Table{},
	}
}

func (s *stored) Lookup(ctx context.Context, database, name string) (*catalog.Table, error) {
	key := [2]string{database, name}
	if table, known := s.tables[key]; known || !catalog.IsValidName(database) || !catalog.IsValidName(name) {
		return table, nil
	}
	store, err := s.store()
	if err != nil {
		return nil, err
	}
	table, err := store.Table(ctx, database, name)
	if err == nil {
		s.tables[key] = table
	}
	return table, err
}

func (s *stored) Names(ctx context.Context, database string) (names []string) {
	tables, _ := s.engine.Tables(ctx, database)
	for _, table := range tables {
		names = append(names, table.Name)
	}
	return names
}

func (s *stored) Rows(table *catalog.Table) io.Table { return s.rowsOf(table) }

func (s *stored) rowsOf(table *catalog.Table) *tablescan.Table {
	if s.rows[table.String()] == nil {
		s.rows[table.String()] = tablescan.New(table, s.settings, s.engine.disk(), func(ctx context.Context) (catalog.Snapshot, error) {
			store, err := s.store()
			if err != nil {
				return nil, err
			}
			return store.Snapshot(ctx, table)
		})
	}
	return s.rows[table.String()]
}

func (s *stored) Parse(view *catalog.ViewText) (logical.Plan, error) {
	return s.engine.ParseSQL(view.SQL, sql.Options{QuotedNames: view.QuotedNames, Zone: config.TimeZone.Get(s.settings)})
}

// Close lets go of the files that a run has read. Another run sees the tables as they are then.
func (s *stored) Close() (err error) {
	for _, rows := range s.rows {
		err = errors.Join(err, rows.Release())
	}
	return err
}

// changed reports whether a table has had a commit since it was looked up, perhaps by another process.
func (s *stored) changed(ctx context.Context, tables []*catalog.Table) bool {
	return slices.ContainsFunc(tables, func(old *catalog.Table) bool {
		now, _ := s.Lookup(ctx, old.Database, old.Name)
		return now == nil || now.ID != old.ID || now.Commit != old.Commit
	})
}

// afterTablesChange invalidates the cached rows that came from tables.
func (e *Engine) afterTablesChange(tables ...*catalog.Table) error {
	return e.Cache.Invalidate(func(inputs *analyzer.Inputs) bool {
		return slices.ContainsFunc(inputs.Tables, func(input *catalog.Table) bool {
			return slices.ContainsFunc(tables, func(t *catalog.Table) bool { return t.String() == input.String() })
		})
	})
}

// afterTablesEnd also stops caching the tables themselves.
func (e *Engine) afterTablesEnd(tables ...*catalog.Table) error {
	return errors.Join(e.afterTablesChange(tables...), e.Cache.Remove(func(entry *cache.Entry) bool {
		name, ok := entry.Plan.(*logical.Relation)
		return ok && slices.ContainsFunc(tables, func(t *catalog.Table) bool { return slices.Equal(name.Name, t.FullName()) })
	}))
}

// refresh has cached rows that came from a table or a view computed anew.
func (e *Engine) refresh(ctx context.Context, name *logical.Relation) error {
	if view := e.temporary(name); view != nil {
		own := e.Cache.Find(e.number, view.Plan)
		return errors.Join(own.Invalidate(), e.Cache.Invalidate(func(inputs *analyzer.Inputs) bool { return slices.Contains(inputs.Views, view) }))
	}
	t, err := e.findStored(ctx, name)
	switch {
	case err != nil:
		return err
	case t == nil:
		return e.notFound(ctx, name)
	}
	return e.afterTablesChange(t)
}
