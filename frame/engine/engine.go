// Package engine takes a plan through the analyzer, the optimizer and the planner, and runs it. It is all that lies
// behind a frame.Session.
package engine

import (
	"context"
	"sync"
	"sync/atomic"

	"github.com/glintdf/glint/expr/function/builtin"
	"github.com/glintdf/glint/frame/engine/activity"
	"github.com/glintdf/glint/frame/engine/confine"
	"github.com/glintdf/glint/frame/internal/cache"
	"github.com/glintdf/glint/internal/config"
	"github.com/glintdf/glint/internal/memory"
	"github.com/glintdf/glint/logical"
	"github.com/glintdf/glint/logical/catalog"
	"github.com/glintdf/glint/physical"
	"github.com/glintdf/glint/sql"
	"github.com/glintdf/glint/sqlerr"
)

// An Engine is one session's state. Its methods are safe for concurrent use; its fields are set before any is called.
type Engine struct {
	Catalog *catalog.Catalog
	Pool    *memory.Pool
	Cache   *cache.Registry
	// Backend runs the session's plans. It is the engine itself, unless the session is remote.
	Backend Backend

	// Parse reads a query or a statement.
	Parse func(text string, options sql.Options) (logical.Plan, error)
	// UnresolvedRules run on each node during analysis, ResolvedRules after it, and OptimizerRules among the optimizer's own.
	UnresolvedRules, ResolvedRules, OptimizerRules []logical.Rule
	Strategies                                     []physical.Strategy
	// Trace and OnProgress may be nil.
	Trace      func(batch, rule string, before, after logical.Plan)
	OnProgress func(Progress)
	// Activity, unless nil, records the queries for a monitoring page.
	Activity *activity.Log
	// Folders, unless nil, are the only ones that SQL can name.
	Folders *confine.Folders

	// A fork has a server, a user, and a number that marks its own cache entries.
	server *Engine
	user   string
	number int64
	forks  atomic.Int64

	settings atomic.Pointer[config.Settings]
	initial  *config.Settings // what RESET returns to, unless nil

	mu      sync.Mutex // orders changes of settings, and the start of a query against Close
	closed  context.Context
	close   context.CancelFunc
	running sync.WaitGroup
}

// New returns an engine with the default settings and the built-in functions.
func New() *Engine {
	e := &Engine{Catalog: catalog.New(builtin.Registry()), Pool: new(memory.Pool), Cache: new(cache.Registry), Parse: sql.Parse}
	e.Backend = e
	e.settings.Store(config.Defaults())
	e.closed, e.close = context.WithCancel(context.Background())
	return e
}

var errClosed = sqlerr.New(sqlerr.SessionClosed, "The session is closed.")

// Close cancels the running queries and waits for them, then frees the cache.
func (e *Engine) Close() error {
	e.mu.Lock()
	e.close()
	e.mu.Unlock()
	e.running.Wait()
	return e.Cache.Remove(func(entry *cache.Entry) bool { return e.server == nil || entry.Session == e.number })
}

// WhileOpen calls run with a context that Close cancels.
func (e *Engine) WhileOpen(ctx context.Context, run func(context.Context) error) error {
	e.mu.Lock()
	open := e.closed.Err() == nil
	if open {
		e.running.Add(1)
		defer e.running.Done()
	}
	e.mu.Unlock()
	if !open {
		return errClosed
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(e.closed, cancel)()
	err := run(ctx)
	if err != nil && e.closed.Err() != nil {
		return errClosed
	}
	return err
}
