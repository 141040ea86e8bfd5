package catalog

import (
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/glintdf/glint/logical"
	"github.com/glintdf/glint/sqlerr"
)

// GlobalDatabase qualifies the temporary views that all of a server's sessions see. Such a view's name is "global_temp.name".
const GlobalDatabase = "global_temp"

// A View is a named query. It is immutable.
type View struct {
	Name string
	// Plan is unresolved: each query that reads the view analyzes it anew.
	Plan logical.Plan
	// Database is the one that was current when the view was defined.
	Database string
	// Collation is the default one, which Plan was read with and a later ALTER VIEW keeps.
	Collation string
	// Comments, unless nil, has one for each column.
	Comments []string
	// pinned are views that Plan keeps reading even after they are replaced.
	pinned map[string]*View
}

// Pins reports whether the view, which may be nil, has pinned the view of a name.
func (v *View) Pins(name string) bool { return v != nil && v.pinned[strings.ToLower(name)] != nil }

// ViewName returns the name of the temporary view that a name in parts may mean. It is false if it cannot mean one.
func ViewName(parts []string) (string, bool) {
	return strings.Join(parts, "."), len(parts) == 1 || len(parts) == 2 && strings.EqualFold(parts[0], GlobalDatabase)
}

// IsGlobal reports whether a temporary view's name is that of a global one.
func IsGlobal(name string) bool { return strings.HasPrefix(strings.ToLower(name), GlobalDatabase+".") }

// A viewSet is safe for concurrent use.
type viewSet struct {
	mu     sync.RWMutex
	byName map[string]*View // in lower case
}

func newViewSet() *viewSet { return &viewSet{byName: map[string]*View{}} }

func (s *viewSet) names() []string {
	s.mu.RLock()
	defer s.mu.RUnlock()
	return slices.Sorted(maps.Keys(s.byName))
}

func (c *Catalog) setOf(name string) *viewSet {
	if IsGlobal(name) {
		return c.globalViews
	}
	return c.views
}

// View returns the view that a name means inside another view, or in a query if
// within is nil. It returns nil if there is none.
func (c *Catalog) View(name string, within *View) *View {
	name = strings.ToLower(name)
	if within.Pins(name) {
		return within.pinned[name]
	}
	views := c.setOf(name)
	views.mu.RLock()
	defer views.mu.RUnlock()
	return views.byName[name]
}

// ViewNames returns the sorted names of the session's own views, in lower case.
func (c *Catalog) ViewNames() []string { return c.views.names() }

// GlobalViewNames is ViewNames for the global views.
func (c *Catalog) GlobalViewNames() []string { return c.globalViews.names() }

// Pin returns a view that keeps reading the views that its plan names now, as
// a data frame's does. It can therefore replace one of them.
func (c *Catalog) Pin(name string, plan logical.Plan) *View {
	view := &View{Name: name, Plan: plan, Database: c.Database(), pinned: map[string]*View{}}
	seen := map[logical.Plan]bool{} // data frames share their subplans
	var visit func(logical.Plan)
	visit = func(p logical.Plan) {
		if seen[p] {
			return
		}
		seen[p] = true
		if relation, ok := p.(*logical.Relation); ok {
			if name, ok := ViewName(relation.Name); ok {
				view.pinned[strings.ToLower(name)] = c.View(name, nil)
			}
		}
		for _, child := range logical.Subplans(p) {
			visit(child)
		}
	}
	visit(plan)
	return view
}

// CreateView defines a view. Unless replace is set, its name must be free.
func (c *Catalog) CreateView(view *View, replace bool) error {
	views, key := c.setOf(view.Name), strings.ToLower(view.Name)
	views.mu.Lock()
	defer views.mu.Unlock()
	if views.byName[key] != nil && !replace {
		return sqlerr.New(sqlerr.TempViewAlreadyExists, "The view `%s` already exists. Drop it, or replace it.", view.Name)
	}
	views.byName[key] = view
	return nil
}

// DropView removes a view, and reports whether there was one.
func (c *Catalog) DropView(name string) bool {
	views, key := c.setOf(name), strings.ToLower(name)
	views.mu.Lock()
	defer views.mu.Unlock()
	_, found := views.byName[key]
	delete(views.byName, key)
	return found
}
