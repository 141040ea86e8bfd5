// Package catalog holds the names that a session has defined, its temporary views,
// variables and functions, and defines the Store of those that outlast it.
package catalog

import (
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/glintdf/glint/expr/function"
	"github.com/glintdf/glint/logical"
	"github.com/glintdf/glint/sqlerr"
)

// The names of the one catalog and of the database that it always has.
const (
	Name            = "spark_catalog"
	DefaultDatabase = "default"
)

// A View is a named query. It is immutable.
type View struct {
	Name string
	// Plan is unresolved: each query that reads the view analyzes it anew.
	Plan logical.Plan
	// Database is the one that was current when the view was defined.
	Database string
	// pinned are views that Plan keeps reading even after they are replaced.
	pinned map[string]*View
}

// Pins reports whether the view, which may be nil, has pinned the view of a name.
func (v *View) Pins(name string) bool { return v != nil && v.pinned[strings.ToLower(name)] != nil }

// A Catalog is safe for concurrent use.
type Catalog struct {
	Variables Definitions[Variable]
	// SQLFunctions are the temporary ones.
	SQLFunctions Definitions[Function]

	mu        sync.RWMutex
	views     map[string]*View // by name in lower case
	functions *function.Registry
	database  string
}

// New returns a catalog with the given functions and no views.
func New(functions *function.Registry) *Catalog {
	return &Catalog{views: map[string]*View{}, functions: functions, database: DefaultDatabase}
}

// Database returns the name of the current database.
func (c *Catalog) Database() string {
	c.mu.RLock()
	defer c.mu.RUnlock()
	return c.database
}

// Use makes a database the current one.
func (c *Catalog) Use(database string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.database = database
}

// Functions returns the functions defined so far.
func (c *Catalog) Functions() *function.Registry {
	c.mu.RLock()
	defer c.mu.RUnlock()
	return c.functions
}

// AddFunctions defines functions, replacing any of the same names.
func (c *Catalog) AddFunctions(funcs ...*function.Func) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.functions = c.functions.With(funcs...)
}

// View returns the view that a name means inside another view, or in a query if
// within is nil. It returns nil if there is none.
func (c *Catalog) View(name string, within *View) *View {
	name = strings.ToLower(name)
	if within.Pins(name) {
		return within.pinned[name]
	}
	c.mu.RLock()
	defer c.mu.RUnlock()
	return c.views[name]
}

// ViewNames returns the sorted names of the views, in lower case.
func (c *Catalog) ViewNames() []string {
	c.mu.RLock()
	defer c.mu.RUnlock()
	return slices.Sorted(maps.Keys(c.views))
}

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
		if relation, ok := p.(*logical.Relation); ok && len(relation.Name) == 1 {
			view.pinned[strings.ToLower(relation.Name[0])] = c.View(relation.Name[0], nil)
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
	c.mu.Lock()
	defer c.mu.Unlock()
	key := strings.ToLower(view.Name)
	if c.views[key] != nil && !replace {
		return sqlerr.New(sqlerr.TempViewAlreadyExists, "The view `%s` already exists. Drop it, or replace it.", view.Name)
	}
	c.views[key] = view
	return nil
}

// DropView removes a view, and reports whether there was one.
func (c *Catalog) DropView(name string) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	key := strings.ToLower(name)
	_, found := c.views[key]
	delete(c.views, key)
	return found
}

// NotFound returns the error for a table that does not exist. It suggests a
// view, or one of the other names given.
func (c *Catalog) NotFound(name string, others ...string) error {
	return sqlerr.New(sqlerr.TableNotFound, "There is no table or view named `%s`.%s", name, sqlerr.Suggest(name, append(c.ViewNames(), others...)))
}
