package engine

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/glintdf/glint/expr/function"
	"github.com/glintdf/glint/frame/internal/cache"
	"github.com/glintdf/glint/io"
	"github.com/glintdf/glint/io/files"
	"github.com/glintdf/glint/io/memtable"
	"github.com/glintdf/glint/logical"
	"github.com/glintdf/glint/logical/analyzer"
)

// caching is a query's dealings with the cache.
type caching struct {
	// cached are the kept rows that the query reads.
	cached   []*cache.Version
	disabled bool
	// filling, unless nil, is the entry whose rows the query computes, from inputs.
	filling *cache.Entry
	inputs  *analyzer.Inputs
	depends function.Dependencies
}

// recordInputs has the analysis of a cached plan note what its rows depend on.
func (q *Query) recordInputs() *analyzer.Inputs {
	if q.filling != nil {
		q.inputs = &analyzer.Inputs{}
		q.binder.Depends = &q.depends
	}
	return q.inputs
}

func (q *Query) cacheLookup() func(logical.Plan) *analyzer.Cached {
	if q.disabled || len(q.session.Runtime.Cache.Entries()) == 0 {
		return nil
	}
	return func(p logical.Plan) *analyzer.Cached {
		entry, version := q.keptRows(p)
		if version == nil {
			return nil
		}
		q.cached = append(q.cached, version)
		return &analyzer.Cached{Name: entry.Name, Table: version.Table, Inputs: version.Inputs}
	}
}

// keptRows returns the rows that may stand for a plan, or no version.
func (q *Query) keptRows(p logical.Plan) (*cache.Entry, *cache.Version) {
	registry := &q.session.Runtime.Cache
	own := registry.Find(q.session.number, p)
	if own == nil {
		return q.alikeRows(p)
	}
	if own == q.filling {
		return nil, nil
	}
	if own.Begun() == nil {
		for other := range registry.Alike(q.session.number, p) {
			if other != own && other.Name == own.Name && q.wouldCompute(other.Begun()) && registry.Join(own, other) {
				own = other
				break
			}
		}
	}
	return own, q.versionOf(own)
}

// alikeRows finds the rows of another plan that is written as p is, and gives what p would.
func (q *Query) alikeRows(p logical.Plan) (*cache.Entry, *cache.Version) {
	for entry := range q.session.Runtime.Cache.Alike(q.session.number, p) {
		version := entry.Begun()
		// A query that fills an entry holds its lock, and so must not wait for another's.
		if version == nil && q.filling == nil {
			version = q.versionOf(entry)
		}
		if q.wouldCompute(version) {
			return entry, version
		}
	}
	return nil, nil
}

// versionOf returns an entry's rows for this query, or nil.
func (q *Query) versionOf(entry *cache.Entry) *cache.Version {
	analyze := func() (*cache.Version, error) { return q.newVersion(entry) }
	version, err := entry.Version(q.binder, q.cached, analyze)
	if version != nil && !slices.Contains(q.cached, version) && q.stored.changed(q.ctx, version.Inputs.Tables) {
		if err = entry.Invalidate(); err == nil {
			version, err = entry.Version(q.binder, q.cached, analyze)
		}
	}
	if err != nil || version == nil || !version.SuitsUser(q.binder) {
		return nil // Resolving the plan itself will meet the error, in its place.
	}
	return version
}

// wouldCompute reports whether this query, given a version's plan, would compute the same rows. The version may be nil.
func (q *Query) wouldCompute(v *cache.Version) bool {
	if v == nil || v.Fingerprint == "" {
		return false
	}
	if !v.SuitsSettings(q.binder) || !v.SuitsUser(q.binder) || v.Binder.Registry != q.binder.Registry {
		return false
	}
	return !q.stored.changed(q.ctx, v.Inputs.Tables) && q.fingerprint(v.Inputs, v.Binder.Now) == v.Fingerprint
}

func (q *Query) newVersion(entry *cache.Entry) (*cache.Version, error) {
	source := &Query{session: q.session, ctx: q.ctx, settings: q.settings, unresolved: entry.Plan, caching: caching{filling: entry}}
	if err := source.start(); err != nil {
		return nil, err
	}
	table := cache.NewTable(source.Schema(), q.settings, q.pool(), func(ctx context.Context, sink io.Sink) error {
		run := *source
		run.ctx, run.session = ctx, cmp.Or(q.session.server, q.session) // This session may have closed by then.
		run.consumer = "Cache " + entry.Name
		return run.write(sink)
	})
	version := &cache.Version{Table: table, Inputs: source.inputs, Binder: source.binder, Depends: source.depends}
	if source.isRepeatable() {
		version.Fingerprint = source.fingerprint(source.inputs, source.binder.Now)
	}
	return version, nil
}

// isRepeatable reports whether only a change of its files or tables could change a cached plan's rows.
func (q *Query) isRepeatable() bool {
	if q.depends.Time || q.depends.Chance || readsProgramsTable(q.unresolved, map[logical.Plan]bool{}) {
		return false
	}
	for _, view := range q.inputs.Views {
		if readsProgramsTable(view.Plan, map[logical.Plan]bool{}) {
			return false
		}
	}
	return !slices.ContainsFunc(q.cached, func(inner *cache.Version) bool { return !q.wouldCompute(inner) })
}

// readsProgramsTable reports whether an unresolved plan scans a table that may change unseen, such as a database's.
func readsProgramsTable(p logical.Plan, seen map[logical.Plan]bool) bool {
	if seen[p] {
		return false
	}
	seen[p] = true
	if scan, ok := p.(*logical.Scan); ok {
		_, isFrozen := scan.Table.(*memtable.Table)
		return !isFrozen
	}
	return slices.ContainsFunc(logical.Subplans(p), func(child logical.Plan) bool { return readsProgramsTable(child, seen) })
}

// fingerprint describes the files of a plan that was analyzed at a moment, as they are now. It is empty if it cannot.
func (q *Query) fingerprint(inputs *analyzer.Inputs, moment time.Time) string {
	var paths []string
	for _, source := range inputs.Sources {
		if source.Read.Open != nil {
			return ""
		}
		paths = append(paths, source.Read.Paths...)
	}
	for _, table := range inputs.Tables {
		switch {
		case table.Discovered:
			paths = append(paths, table.Location)
		case table.External: // Its partitions may be anywhere.
			return ""
		}
	}
	all := []string{"files:"}
	for _, path := range paths {
		one, err := files.OnDisk(q.access.Disk(), path).Fingerprint(q.ctx, q.access.Store, moment)
		if err != nil || one == "" {
			return ""
		}
		all = append(all, one)
	}
	return strings.Join(all, "")
}
