// Package catalog holds the names that a session has defined, its temporary views,
// variables and functions, and defines the Store of those that outlast it.
package catalog

import (
	"sync"

	"github.com/glintdf/glint/expr/function"
	"github.com/glintdf/glint/sqlerr"
)

// The names of the one catalog and of the database that it always has.
const (
	Name            = "spark_catalog"
	DefaultDatabase = "default"
)

// A Catalog is safe for concurrent use.
type Catalog struct {
	views, globalViews *viewSet

	Variables Definitions[Variable]
	// SQLFunctions are the temporary ones.
	SQLFunctions Definitions[Function]

	mu        sync.RWMutex
	functions *function.Registry
	database  string
}

// New returns a catalog with the given functions and no views.
func New(functions *function.Registry) *Catalog {
	return &Catalog{views: newViewSet(), globalViews: newViewSet(), functions: functions, database: DefaultDatabase}
}

// Fork returns the catalog of another session, with the same functions and the global views.
func (c *Catalog) Fork() *Catalog {
	fork := New(c.Functions())
	fork.globalViews = c.globalViews
	return fork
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

// NotFound returns the error for a table that does not exist. It suggests a
// view, or one of the other names given.
func (c *Catalog) NotFound(name string, others ...string) error {
	return sqlerr.New(sqlerr.TableNotFound, "There is no table or view named `%s`.%s", name, sqlerr.Suggest(name, append(c.ViewNames(), others...)))
}
