package engine

import (
	"context"
	"errors"
	"slices"
	"sync"

	"github.com/glintdf/glint/frame/internal/cache"
	"github.com/glintdf/glint/internal/config"
	"github.com/glintdf/glint/io"
	"github.com/glintdf/glint/io/formats"
	"github.com/glintdf/glint/io/table"
	"github.com/glintdf/glint/logical"
	"github.com/glintdf/glint/logical/analyzer"
	"github.com/glintdf/glint/logical/catalog"
	"github.com/glintdf/glint/sql"
)

// stored is the tables of one query, each of which it looks up and opens once. It implements analyzer.Stored.
type stored struct {
	session *Session
	access  *formats.Access
	store   func() (catalog.Store, error)
	tables  map[[2]string]*catalog.Table
	rows    map[string]*tableRows
}

func (s *Session) newStored(settings *config.Settings) *stored {
	return &stored{
		session: s, access: s.Runtime.Access(settings), store: sync.OnceValues(func() (catalog.Store, error) { return s.Runtime.openStore(settings) }),
		tables: map[[2]string]*catalog.Table{}, rows: map[string]*tableRows{},
	}
}

func (st *stored) Lookup(ctx context.Context, database, name string) (*catalog.Table, error) {
	key := [2]string{database, name}
	if table, known := st.tables[key]; known || !catalog.IsValidName(database) || !catalog.IsValidName(name) {
		return table, nil
	}
	store, err := st.store()
	if err != nil {
		return nil, err
	}
	table, err := store.Table(ctx, database, name)
	if err == nil {
		table = st.withOwnSchema(ctx, table)
		st.tables[key] = table
	}
	return table, err
}

func (st *stored) Names(ctx context.Context, database string) (names []string) {
	tables, _ := st.session.Tables(ctx, database)
	for _, table := range tables {
		names = append(names, table.Name)
	}
	return names
}

func (st *stored) Rows(t *catalog.Table) io.Table { return st.rowsOf(t) }

func (st *stored) KeepsHistory(format string) bool { return st.access.TableAt(format, "") != nil }

func (st *stored) rowsOf(t *catalog.Table) *tableRows {
	if st.rows[t.String()] == nil {
		st.rows[t.String()] = &tableRows{schema: &t.Schema, access: st.access, open: func() (table.Table, error) {
			store, err := st.store()
			if err != nil {
				return nil, err
			}
			return store.Open(t, st.access), nil
		}}
	}
	return st.rows[t.String()]
}

func (st *stored) Parse(view *catalog.ViewText) (logical.Plan, error) {
	return st.session.ParseSQL(view.SQL, st.parserOptions(view))
}

func (st *stored) parserOptions(text *catalog.ViewText) sql.Options {
	zone := config.TimeZone.Get(st.access.Settings())
	return sql.Options{QuotedNames: text.QuotedNames, Collation: text.Collation, Zone: zone, Constant: st.session.constant}
}

// Close lets go of the files that a run has read. Another run sees the tables as they are then.
func (st *stored) Close() (err error) {
	for _, rows := range st.rows {
		err = errors.Join(err, rows.release())
	}
	return err
}

// changed reports whether a table has had a commit since it was looked up, perhaps by another process.
func (st *stored) changed(ctx context.Context, tables []*catalog.Table) bool {
	return slices.ContainsFunc(tables, func(old *catalog.Table) bool {
		now, _ := st.Lookup(ctx, old.Database, old.Name)
		return now == nil || now.ID != old.ID || now.Commit != old.Commit
	})
}

// afterTablesChange invalidates the cached rows that came from tables.
func (s *Session) afterTablesChange(tables ...*catalog.Table) error {
	return s.Runtime.Cache.Invalidate(func(inputs *analyzer.Inputs) bool {
		return slices.ContainsFunc(inputs.Tables, func(input *catalog.Table) bool {
			return slices.ContainsFunc(tables, func(t *catalog.Table) bool { return t.String() == input.String() })
		})
	})
}

// afterTablesEnd also stops caching the tables themselves.
func (s *Session) afterTablesEnd(tables ...*catalog.Table) error {
	return errors.Join(s.afterTablesChange(tables...), s.Runtime.Cache.Remove(func(entry *cache.Entry) bool {
		name, ok := entry.Plan.(*logical.Relation)
		return ok && slices.ContainsFunc(tables, func(t *catalog.Table) bool { return slices.Equal(name.Name, t.FullName()) })
	}))
}

// refresh has cached rows that came from a table or a view computed anew.
func (s *Session) refresh(ctx context.Context, name *logical.Relation) error {
	if view := s.temporary(name); view != nil {
		own := s.Runtime.Cache.Find(s.number, view.Plan)
		return errors.Join(own.Invalidate(), s.Runtime.Cache.Invalidate(func(inputs *analyzer.Inputs) bool { return slices.Contains(inputs.Views, view) }))
	}
	t, err := s.findStored(ctx, name)
	switch {
	case err != nil:
		return err
	case t == nil:
		return s.notFound(ctx, name)
	}
	return s.afterTablesChange(t)
}
