package engine

import (
	"context"
	"time"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/expr/function"
	"github.com/glintdf/glint/internal/config"
	"github.com/glintdf/glint/internal/display"
	"github.com/glintdf/glint/internal/memory"
	"github.com/glintdf/glint/io"
	"github.com/glintdf/glint/io/files"
	"github.com/glintdf/glint/io/formats"
	"github.com/glintdf/glint/logical"
	"github.com/glintdf/glint/logical/analyzer"
	"github.com/glintdf/glint/logical/catalog"
	"github.com/glintdf/glint/optimizer"
	"github.com/glintdf/glint/physical"
	"github.com/glintdf/glint/physical/eval"
	"github.com/glintdf/glint/physical/exec"
	"github.com/glintdf/glint/sqlerr"
)

// A Query is an analyzed plan, with the settings and the files that it saw. One action uses it, once.
type Query struct {
	session  *Session
	ctx      context.Context
	settings *config.Settings
	access   *formats.Access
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
	// consumer and expectedRows are for the Run that an activity lists.
	consumer     string
	expectedRows map[exec.Node]float64
}

// Analyze opens a plan's tables and resolves its names and types.
func (s *Session) Analyze(ctx context.Context, plan logical.Plan) (*Query, error) {
	return s.analyze(ctx, plan, nil)
}

// analyze takes the plan as that of a view being defined, unless view is nil.
func (s *Session) analyze(ctx context.Context, plan logical.Plan, view *catalog.View) (*Query, error) {
	q := &Query{session: s, ctx: ctx, settings: s.Settings(), unresolved: plan, view: view}
	return q, q.start()
}

func (q *Query) start() error {
	s := q.session
	q.access = s.Runtime.Access(q.settings)
	q.stored = s.newStored(q.settings)
	q.binder = q.newBinder()
	err := s.WhileOpen(q.ctx, q.analyze)
	if err != nil && len(q.cached) > 0 {
		// Kept rows lack the columns that their plan dropped, which ORDER BY may still name.
		q.caching = caching{filling: q.filling, disabled: true}
		return s.WhileOpen(q.ctx, q.analyze)
	}
	return err
}

func (q *Query) newBinder() *function.Binder {
	s := q.session
	return &function.Binder{
		Registry: s.Catalog.Functions(), Zone: q.Zone(), Now: time.Now(), Database: s.Catalog.Database(), User: s.user, Evaluate: eval.Constant,
		BinaryStyle: string(q.BinaryStyle()),
	}
}

func (q *Query) analyze(ctx context.Context) (err error) {
	defer sqlerr.Recover(&err)
	if err := ctx.Err(); err != nil {
		return err
	}
	s := q.session
	inputs := q.recordInputs()
	defer func() { q.binder.Depends = nil }() // Later phases may bind from many goroutines.
	q.analyzed, err = analyzer.Analyze(ctx, q.unresolved, analyzer.Env{
		Catalog: s.Catalog, Binder: q.binder, Settings: q.settings, Open: q.open, Collect: q.collectSubquery,
		IsFormat: q.access.Known, Before: s.Runtime.UnresolvedRules, After: s.Runtime.ResolvedRules, Trace: s.Runtime.Trace, Defining: q.view,
		Cached: q.cacheLookup(), Inputs: inputs, Stored: q.stored, DefiningStored: q.storedView,
	})
	return err
}

func (q *Query) open(ctx context.Context, read *logical.Read) (io.Table, error) {
	scope := q.pool().NewScope(ctx, q.settings)
	defer scope.Close()
	if ctx = memory.WithAccount(ctx, scope.Account("Inferring a schema")); read.Open != nil {
		return read.Open(ctx)
	}
	return q.access.Open(ctx, read.Format, files.OnDisk(q.access.Disk(), read.Paths...), read.Schema, read.Options)
}

func (q *Query) pool() *memory.Pool { return &q.session.Runtime.Resources(q.settings).Pool }

// collectSubquery runs a plan that the analysis of this query depends on.
func (q *Query) collectSubquery(ctx context.Context, resolved logical.Plan) (*columnar.Batch, error) {
	inner := &Query{session: q.session, ctx: ctx, settings: q.settings, access: q.access, binder: q.binder, analyzed: resolved, caching: q.caching, stored: q.stored}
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

// BinaryStyle returns how the session prints binaries, or "" if it leaves that to each output.
func (q *Query) BinaryStyle() display.BinaryStyle {
	return display.BinaryStyle(config.BinaryOutputStyle.Get(q.settings))
}

// Threads returns how many workers the query may use.
func (q *Query) Threads() int { return config.Threads.Get(q.settings) }

// plan optimizes the query and chooses its operators.
func (q *Query) plan(ctx context.Context) (err error) {
	defer sqlerr.Recover(&err)
	o := optimizer.New(ctx, q.binder, q.settings, q.session.Runtime.OptimizerRules...)
	o.Trace = q.session.Runtime.Trace
	if q.optimized, err = o.Optimize(q.analyzed); err != nil {
		return err
	}
	options := physical.Options{Settings: q.settings, Estimator: o.Estimator(), Binder: q.binder, Strategies: q.session.Runtime.Strategies}
	if q.session.Runtime.IsWatched {
		q.expectedRows = map[exec.Node]float64{nil: options.Estimator.Rows(q.optimized)}
		options.OnScan = func(scan *logical.Scan, node exec.Node) { q.expectedRows[node] = options.Estimator.Rows(scan) }
	}
	q.physical, err = physical.Plan(q.optimized, options)
	return err
}
