package engine

import (
	"context"
	"fmt"
	"time"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/expr/function"
	"github.com/glintdf/glint/internal/config"
	"github.com/glintdf/glint/internal/memory"
	"github.com/glintdf/glint/io"
	"github.com/glintdf/glint/io/files"
	"github.com/glintdf/glint/io/formats"
	"github.com/glintdf/glint/logical"
	"github.com/glintdf/glint/logical/analyzer"
	"github.com/glintdf/glint/logical/catalog"
	"github.com/glintdf/glint/logical/statement"
	"github.com/glintdf/glint/optimizer"
	"github.com/glintdf/glint/physical"
	"github.com/glintdf/glint/physical/eval"
	"github.com/glintdf/glint/physical/exec"
	"github.com/glintdf/glint/sqlerr"
)

// A Query is an analyzed plan, with the settings and the files that it saw. One action uses it, once.
type Query struct {
	engine   *Engine
	ctx      context.Context
	settings *config.Settings
	binder   *function.Binder
	view     *catalog.View
	// storedView is like view, for one that is to be stored.
	storedView *catalog.Table
	stored     *stored
	caching

	unresolved, analyzed, optimized logical.Plan
	physical                        exec.Node
	timed                           bool
	execution                       *exec.Query
}

// Analyze opens a plan's tables and resolves its names and types.
func (e *Engine) Analyze(ctx context.Context, plan logical.Plan) (*Query, error) {
	return e.analyze(ctx, plan, nil)
}

// analyze takes the plan as that of a view being defined, unless view is nil.
func (e *Engine) analyze(ctx context.Context, plan logical.Plan, view *catalog.View) (*Query, error) {
	q := &Query{engine: e, ctx: ctx, settings: e.Settings(), unresolved: plan, view: view}
	return q, q.start()
}

func (q *Query) start() error {
	e := q.engine
	q.stored = e.newStored(q.settings)
	q.binder = &function.Binder{
		Registry: e.Catalog.Functions(), Zone: q.Zone(), Now: time.Now(), Database: e.Catalog.Database(), User: e.user, Evaluate: eval.Constant,
	}
	err := e.WhileOpen(q.ctx, q.analyze)
	if err != nil && len(q.cached) > 0 {
		// Kept rows lack the columns that their plan dropped, which ORDER BY may still name.
		q.caching = caching{filling: q.filling, disabled: true}
		return e.WhileOpen(q.ctx, q.analyze)
	}
	return err
}

func (q *Query) analyze(ctx context.Context) (err error) {
	defer sqlerr.Recover(&err)
	if err := ctx.Err(); err != nil {
		return err
	}
	e := q.engine
	q.analyzed, err = analyzer.Analyze(ctx, q.unresolved, analyzer.Env{
		Catalog: e.Catalog, Binder: q.binder, Settings: q.settings, Open: q.open, Collect: q.collectSubquery,
		IsFormat: formats.Known, Before: e.UnresolvedRules, After: e.ResolvedRules, Trace: e.Trace, Defining: q.view,
		Cached: q.cacheLookup(), Inputs: q.recordInputs(), Stored: q.stored, DefiningStored: q.storedView,
	})
	return err
}

func (q *Query) open(ctx context.Context, read *logical.Read) (io.Table, error) {
	scope := q.engine.Pool.NewScope(ctx, q.settings)
	defer scope.Close()
	if ctx = memory.WithAccount(ctx, scope.Account("Inferring a schema")); read.Open != nil {
		return read.Open(ctx)
	}
	return formats.Open(ctx, q.settings, read.Format, files.OnDisk(q.engine.disk(), read.Paths...), read.Schema, read.Options)
}

// collectSubquery runs a plan that the analysis of this query depends on.
func (q *Query) collectSubquery(ctx context.Context, resolved logical.Plan) (*columnar.Batch, error) {
	inner := &Query{engine: q.engine, ctx: ctx, settings: q.settings, binder: q.binder, analyzed: resolved, caching: q.caching, stored: q.stored}
	rows := columnar.NewBatchBuilder(inner.Schema().Types())
	err := inner.ForEachBatch(func(batch *columnar.Batch) error {
		rows.Append(batch)
		return nil
	})
	return rows.Finish(), err
}

// Schema returns the result's columns.
func (q *Query) Schema() columnar.Schema { return expr.Schema(q.analyzed.Output()) }

// Zone returns the session's time zone when the query began.
func (q *Query) Zone() *time.Location { return config.TimeZone.Get(q.settings) }

// Threads returns how many workers the query may use.
func (q *Query) Threads() int { return config.Threads.Get(q.settings) }

// plan optimizes the query and chooses its operators.
func (q *Query) plan(ctx context.Context) (err error) {
	defer sqlerr.Recover(&err)
	o := optimizer.New(ctx, q.binder, q.settings, q.engine.OptimizerRules...)
	o.Trace = q.engine.Trace
	if q.optimized, err = o.Optimize(q.analyzed); err != nil {
		return err
	}
	q.physical, err = physical.Plan(q.optimized, physical.Options{
		Settings: q.settings, Estimator: o.Estimator(), Binder: q.binder, Strategies: q.engine.Strategies,
	})
	return err
}

// Explain draws the query's plans. In the mode Analyze it runs the query first.
func (q *Query) Explain(mode statement.ExplainMode) (string, error) {
	if q.timed = mode == statement.Analyze; q.timed {
		if err := q.Discard(); err != nil {
			return "", err
		}
		return q.execution.Format(q.physical), nil
	}
	defer q.stored.Close()
	if err := q.engine.WhileOpen(q.ctx, q.plan); err != nil {
		return "", err
	}
	operators := "== Physical plan ==\n" + exec.Format(q.physical)
	if mode == statement.Physical {
		return operators, nil
	}
	return fmt.Sprintf("== Unresolved plan ==\n%s\n== Analyzed plan ==\n%s\n== Optimized plan ==\n%s\n%s",
		logical.Format(q.unresolved), logical.Format(q.analyzed), logical.Format(q.optimized), operators), nil
}
