package engine

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"github.com/glintdf/glint/frame/internal/cache"
	"github.com/glintdf/glint/io/files"
	"github.com/glintdf/glint/logical"
	"github.com/glintdf/glint/logical/analyzer"
	"github.com/glintdf/glint/logical/catalog"
	"github.com/glintdf/glint/logical/statement"
	"github.com/glintdf/glint/sqlerr"
)

// cacheKey returns the plan under which rows are kept. That of a view's name is
// the view's own, so that every way to reach the view finds them. A frame has no name.
func (s *Session) cacheKey(p logical.Plan) (name string, key logical.Plan) {
	if relation, ok := p.(*logical.Relation); ok {
		name = strings.Join(relation.Name, ".")
		if view := s.Catalog.View(name, nil); view != nil {
			return name, view.Plan
		}
		if database, table, ok := catalog.Qualify(relation.Name, s.Catalog.Database()); ok && (len(relation.Name) != 2 || !s.Access().Known(database)) {
			return database + "." + table, &logical.Relation{Name: []string{catalog.Name, database, table}}
		}
		return name, p
	}
	return "", p
}

// CachePlan has the rows of an unresolved plan kept from their first use on.
func (s *Session) CachePlan(p logical.Plan, call *sqlerr.Origin) {
	name, key := s.cacheKey(p)
	if name == "" {
		name = "frame"
		if line := call.GoLine(); line != "" {
			name += " of " + filepath.Base(line)
		}
	}
	session := s.number
	if relation, ok := p.(*logical.Relation); ok && s.temporary(relation) == nil {
		session = cache.Shared // A stored table is the same in every session.
	}
	s.Runtime.Cache.Add(session, name, key)
}

// UncachePlan undoes CachePlan.
func (s *Session) UncachePlan(p logical.Plan) error {
	_, key := s.cacheKey(p)
	return s.Runtime.Cache.Release(s.number, key)
}

func (s *Session) clearCache() error {
	return s.Runtime.Cache.Remove(func(entry *cache.Entry) bool { return entry.Serves(s.number) })
}

func (s *Session) cacheTable(ctx context.Context, stmt *statement.Cache) error {
	if stmt.Query != nil {
		if err := s.createView(ctx, &statement.CreateView{Name: strings.Join(stmt.Table.Name, "."), Query: stmt.Query}); err != nil {
			return err
		}
	}
	s.CachePlan(stmt.Table, nil)
	q, err := s.Analyze(ctx, stmt.Table)
	if err == nil && !stmt.Lazy {
		err = q.withInputs(context.Context.Err) // Having its inputs is having the rows.
	}
	if err != nil {
		return errors.Join(err, s.UncachePlan(stmt.Table))
	}
	return nil
}

func (s *Session) uncacheTable(ctx context.Context, stmt *statement.Uncache) error {
	if stmt.Table == nil {
		return s.clearCache()
	}
	if _, key := s.cacheKey(stmt.Table); s.temporary(stmt.Table) == nil && s.Runtime.Cache.Find(s.number, key) == nil && !stmt.IfExists {
		if t, err := s.findStored(ctx, stmt.Table); t != nil || err != nil {
			return err
		}
		return s.notFound(ctx, stmt.Table)
	}
	return s.UncachePlan(stmt.Table)
}

// afterViewEnds drops the rows of a view that was dropped or replaced, unless it is
// nil, and invalidates those that were computed from it.
func (s *Session) afterViewEnds(view *catalog.View) error {
	if view == nil {
		return nil
	}
	registry := &s.Runtime.Cache
	err := registry.Invalidate(func(inputs *analyzer.Inputs) bool { return slices.Contains(inputs.Views, view) })
	if entry := registry.Find(s.number, view.Plan); entry != nil && strings.EqualFold(entry.Name, view.Name) {
		return errors.Join(err, registry.Release(s.number, view.Plan))
	}
	return err
}

// anywhere is the path of a write to a sink whose place is not known.
const anywhere = "\x00"

// afterWrite invalidates the rows that a write to path may have outdated, and
// passes on the write's error.
func (s *Session) afterWrite(writeErr error, path string) error {
	if writeErr != nil || path == "" {
		return writeErr
	}
	return s.Runtime.Cache.Invalidate(func(inputs *analyzer.Inputs) bool {
		return slices.ContainsFunc(inputs.Sources, func(source analyzer.Source) bool {
			return path == anywhere || source.Read.Open != nil ||
				slices.ContainsFunc(source.Read.Paths, func(read string) bool { return overlap(read, path) })
		}) || slices.ContainsFunc(inputs.Tables, func(t *catalog.Table) bool {
			return t.Location != "" && (path == anywhere && t.External || overlap(t.Location, path))
		})
	})
}

// sameStore spells in one way the schemes that name the same objects.
var sameStore = strings.NewReplacer("s3a://", "s3://", "abfs://", "abfss://")

// overlap reports whether a path or glob that was read may cover one that was written.
func overlap(read, written string) bool {
	read, written = sameStore.Replace(files.LocalPath(read)), sameStore.Replace(files.LocalPath(written))
	if wild := strings.IndexAny(read, "*?[{"); wild >= 0 {
		read = filepath.Dir(read[:wild] + "_")
	}
	read, written = canonical(read), canonical(written)
	return strings.HasPrefix(read, written) || strings.HasPrefix(written, read)
}

// canonical spells a path in one way, with a separator at its end.
func canonical(path string) string {
	if absolute, err := filepath.Abs(path); err == nil {
		path = absolute
	}
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		path = resolved
	}
	return strings.TrimSuffix(path, string(filepath.Separator)) + string(filepath.Separator)
}
