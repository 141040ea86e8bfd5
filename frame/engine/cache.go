package engine

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"github.com/glintdf/glint/frame/internal/cache"
	"github.com/glintdf/glint/io"
	"github.com/glintdf/glint/io/formats"
	"github.com/glintdf/glint/logical"
	"github.com/glintdf/glint/logical/analyzer"
	"github.com/glintdf/glint/logical/catalog"
	"github.com/glintdf/glint/logical/statement"
)

// caching is a query's dealings with the cache.
type caching struct {
	// cached are the tables that the query reads.
	cached   []*cache.Table
	disabled bool
	// filling is the entry whose rows the query computes, from inputs.
	filling *cache.Entry
	inputs  *analyzer.Inputs
}

func (q *Query) recordInputs() *analyzer.Inputs {
	if q.filling != nil {
		q.inputs = &analyzer.Inputs{}
	}
	return q.inputs
}

func (q *Query) cacheLookup() func(logical.Plan) *analyzer.Cached {
	if q.disabled || len(q.engine.Cache.Entries()) == 0 {
		return nil
	}
	return func(p logical.Plan) *analyzer.Cached {
		entry := q.engine.Cache.Find(q.engine.number, p)
		if entry == nil || entry == q.filling {
			return nil
		}
		analyze := func() (*cache.Version, error) { return q.newVersion(entry) }
		version, err := entry.Version(q.Zone().String(), q.cached, analyze)
		if version != nil && !slices.Contains(q.cached, version.Table) && q.stored.changed(q.ctx, version.Inputs.Tables) {
			if err = entry.Invalidate(); err == nil {
				version, err = entry.Version(q.Zone().String(), q.cached, analyze)
			}
		}
		if err != nil || version == nil {
			return nil // Resolving the plan itself will meet the error, in its place.
		}
		q.cached = append(q.cached, version.Table)
		return &analyzer.Cached{Name: entry.Name, Table: version.Table, Inputs: version.Inputs}
	}
}

func (q *Query) newVersion(entry *cache.Entry) (*cache.Version, error) {
	source := &Query{engine: q.engine, ctx: q.ctx, settings: q.settings, unresolved: entry.Plan, caching: caching{filling: entry}}
	if err := source.start(); err != nil {
		return nil, err
	}
	table := cache.NewTable(source.Schema(), q.settings, q.engine.Pool, func(ctx context.Context, sink io.Sink) error {
		run := *source
		run.ctx, run.engine = ctx, cmp.Or(q.engine.server, q.engine) // This session may have closed by then.
		return run.write(sink)
	})
	return &cache.Version{Table: table, Inputs: source.inputs, Zone: q.Zone().String()}, nil
}

// cacheKey returns the plan under which rows are kept. That of a view's name is
// the view's own, so that every way to reach the view finds them.
func (e *Engine) cacheKey(p logical.Plan) (name string, key logical.Plan) {
	if relation, ok := p.(*logical.Relation); ok {
		name = strings.Join(relation.Name, ".")
		if view := e.Catalog.View(name, nil); view != nil {
			return name, view.Plan
		}
		if database, table, ok := catalog.Qualify(relation.Name, e.Catalog.Database()); ok && (len(relation.Name) != 2 || !formats.Known(database)) {
			return database + "." + table, &logical.Relation{Name: []string{catalog.Name, database, table}}
		}
		return name, p
	}
	return "frame", p
}

// CachePlan has the rows of an unresolved plan kept from their first use on.
func (e *Engine) CachePlan(p logical.Plan) {
	name, key := e.cacheKey(p)
	session := e.number
	if relation, ok := p.(*logical.Relation); ok && e.temporary(relation) == nil {
		session = cache.Shared // A stored table is the same in every session.
	}
	e.Cache.Add(session, name, key)
}

// UncachePlan undoes CachePlan.
func (e *Engine) UncachePlan(p logical.Plan) error {
	_, key := e.cacheKey(p)
	found := e.Cache.Find(e.number, key)
	return e.Cache.Remove(func(entry *cache.Entry) bool { return entry == found })
}

func (e *Engine) clearCache() error {
	return e.Cache.Remove(func(entry *cache.Entry) bool { return entry.Serves(e.number) })
}

func (e *Engine) cacheTable(ctx context.Context, s *statement.Cache) error {
	if s.Query != nil {
		if err := e.createView(ctx, &statement.CreateView{Name: strings.Join(s.Table.Name, "."), Query: s.Query}); err != nil {
			return err
		}
	}
	e.CachePlan(s.Table)
	q, err := e.Analyze(ctx, &logical.Limit{N: 0, Input: s.Table})
	if err == nil && !s.Lazy {
		err = q.Discard()
	}
	if err != nil {
		return errors.Join(err, e.UncachePlan(s.Table))
	}
	return nil
}

func (e *Engine) uncacheTable(ctx context.Context, s *statement.Uncache) error {
	if s.Table == nil {
		return e.clearCache()
	}
	if _, key := e.cacheKey(s.Table); e.temporary(s.Table) == nil && e.Cache.Find(e.number, key) == nil && !s.IfExists {
		if t, err := e.findStored(ctx, s.Table); t != nil || err != nil {
			return err
		}
		return e.notFound(ctx, s.Table)
	}
	return e.UncachePlan(s.Table)
}

// afterViewEnds drops the rows of a view that was dropped or replaced, unless it is
// nil, and invalidates those that were computed from it.
func (e *Engine) afterViewEnds(view *catalog.View) error {
	if view == nil {
		return nil
	}
	return errors.Join(
		e.Cache.Remove(func(entry *cache.Entry) bool {
			return entry.Plan == view.Plan && strings.EqualFold(entry.Name, view.Name)
		}),
		e.Cache.Invalidate(func(inputs *analyzer.Inputs) bool { return slices.Contains(inputs.Views, view) }))
}

// anywhere is the path of a write to a sink whose place is not known.
const anywhere = "\x00"

// afterWrite invalidates the rows that a write to path may have outdated, and
// passes on the write's error.
func (e *Engine) afterWrite(writeErr error, path string) error {
	if writeErr != nil || path == "" {
		return writeErr
	}
	return e.Cache.Invalidate(func(inputs *analyzer.Inputs) bool {
		return slices.ContainsFunc(inputs.Sources, func(s analyzer.Source) bool {
			return path == anywhere || s.Read.Open != nil ||
				slices.ContainsFunc(s.Read.Paths, func(read string) bool { return overlap(read, path) })
		}) || slices.ContainsFunc(inputs.Tables, func(t *catalog.Table) bool {
			return t.Location != "" && (path == anywhere && t.External || overlap(t.Location, path))
		})
	})
}

// overlap reports whether a path or glob that was read may cover one that was written.
func overlap(read, written string) bool {
	read, written = strings.Replace(read, "s3a://", "s3://", 1), strings.Replace(written, "s3a://", "s3://", 1)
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
