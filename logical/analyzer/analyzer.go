// Package analyzer resolves plans: it finds the table, column or function behind
// every name, types every expression, and refuses what Spark refuses.
//
// Resolution is one pass from the leaves up. Each node yields a relation: a
// resolved plan with the names by which the next node may refer to its columns.
// A subplan that occurs twice is resolved twice, so no two columns share an ID.
package analyzer

import (
	"context"
	"slices"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/expr/function"
	"github.com/glintdf/glint/internal/config"
	"github.com/glintdf/glint/io"
	"github.com/glintdf/glint/logical"
	"github.com/glintdf/glint/logical/catalog"
	"github.com/glintdf/glint/sqlerr"
)

// Env is what the analyzer needs from the session.
type Env struct {
	Catalog  *catalog.Catalog
	Binder   *function.Binder
	Settings *config.Settings
	// Stored, unless nil, has the tables and views that outlast the session.
	Stored Stored
	// IsFormat tells format.`path` from database.table.
	IsFormat func(name string) bool
	// Open opens the table that a Read describes.
	Open func(context.Context, *logical.Read) (io.Table, error)
	// Collect runs a resolved plan. Only a pivot without a list of values needs it.
	Collect func(context.Context, logical.Plan) (*columnar.Batch, error)
	// Defining, unless nil, is the view that the plan is about to become. The plan
	// must not read the view that it replaces.
	Defining *catalog.View
	// DefiningStored is the same for a stored view. Its columns, unless nil, name the plan's.
	DefiningStored *catalog.Table
	// Cached, unless nil, returns the kept rows of an unresolved plan, or nil.
	Cached func(logical.Plan) *Cached
	// Inputs, unless nil, is told what the plan reads. The plan's rows are then to be cached, and it may get more columns.
	Inputs *Inputs
	// Before are rules for each unresolved node, and After for the whole resolved plan.
	Before, After []logical.Rule
	// Trace is as in logical.Executor.
	Trace func(batch, rule string, before, after logical.Plan)
}

// Analyze returns the resolved form of a plan.
func Analyze(ctx context.Context, plan logical.Plan, env Env) (logical.Plan, error) {
	resolve := func(p logical.Plan) (logical.Plan, error) { return newAnalyzer(ctx, env).resolve(p) }
	executor := logical.Executor{Trace: env.Trace, Batches: []logical.Batch{
		{Name: "resolution", Rules: []logical.Rule{{Name: "resolve", Apply: resolve}}},
		{Name: "after resolution", FixedPoint: true, Rules: env.After},
	}}
	return executor.Run(plan)
}

// Limits on a query once its views and shared subplans are written out.
const (
	maxDepth = 10_000
	maxPlans = 100_000
	maxSteps = 1_000_000 // plans and expressions
)

// An analyzer is the state of one resolution. It owns the nodes that it makes, and
// may add columns to them until it returns. Its methods abandon the whole
// resolution at the first error.
type analyzer struct {
	Env
	ctx                 context.Context
	at                  *sqlerr.Origin // the innermost place known to be under way
	depth, plans, steps int

	tables      map[tableKey]io.Table
	shared      []*commonTable
	occurrences map[logical.Plan][]*relation
	outerUses   []outerUse
	spellings   spellings
	sizes       map[expr.Expr]int
	metadata    map[metadataKey]*expr.Attribute
	declared    map[expr.ID]declaration
	// keptIdentities are those of the scans of cached plans.
	keptIdentities map[*logical.Scan]*keptIdentity
	// unnamed are the columns of a stored view's query whose names were made up.
	unnamed expr.IDSet
	// caseTwins are stored columns whose names differ only in letter case.
	caseTwins expr.IDSet
	// guessed is the last name that could have meant either side of a self-join.
	guessed *expr.Name
}

func newAnalyzer(ctx context.Context, env Env) *analyzer {
	binder := *env.Binder
	binder.HeedsCollations, env.Binder = true, &binder
	return &analyzer{
		Env: env, ctx: ctx,
		tables:         map[tableKey]io.Table{},
		occurrences:    map[logical.Plan][]*relation{},
		spellings:      spellings{},
		sizes:          map[expr.Expr]int{},
		metadata:       map[metadataKey]*expr.Attribute{},
		declared:       map[expr.ID]declaration{},
		keptIdentities: map[*logical.Scan]*keptIdentity{},
		unnamed:        expr.IDSet{},
		caseTwins:      expr.IDSet{},
	}
}

// abandoned carries an error from refuse up to resolve.
type abandoned struct{ error }

func (a *analyzer) resolve(p logical.Plan) (_ logical.Plan, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			failure, ok := cause.(abandoned)
			if !ok {
				panic(cause)
			}
			err = failure.error
		}
	}()
	root := scope{analyzer: a}
	if a.Defining != nil {
		root.views = []*catalog.View{a.Defining}
	}
	if a.DefiningStored != nil {
		return a.withPositions(a.withShared(root.definition(p).exact())), nil
	}
	resolved := a.withShared(root.plan(p).exact())
	if a.Inputs != nil {
		return a.forKeeping(resolved), nil
	}
	return a.withPositions(resolved), nil
}

// withShared puts above p the common tables that depend on nothing around them.
func (a *analyzer) withShared(p logical.Plan) logical.Plan {
	for _, table := range slices.Backward(a.shared) {
		if table.reads > 0 {
			p = table.let.WithChildren([]logical.Plan{table.let.Definition, p})
		}
	}
	return p
}

func (a *analyzer) fail(condition sqlerr.Condition, format string, args ...any) {
	a.refuse(sqlerr.New(condition, format, args...))
}

// refuse abandons the resolution, unless err is nil.
func (a *analyzer) refuse(err error) {
	if err != nil {
		panic(abandoned{sqlerr.At(a.at, err)})
	}
}

// enter begins the resolution of a node. Its result is for leave.
func (a *analyzer) enter(origin *sqlerr.Origin) (outer *sqlerr.Origin) {
	const stepsPerCheck = 1024
	outer = a.at
	if origin != nil {
		a.at = origin
	}
	if a.depth++; a.depth > maxDepth {
		a.fail("QUERY_TOO_COMPLEX", "The query is more than %d levels deep.", maxDepth)
	}
	if a.steps++; a.steps > maxSteps {
		a.tooLarge()
	}
	if a.steps%stepsPerCheck == 0 {
		a.refuse(a.ctx.Err())
	}
	return outer
}

func (a *analyzer) leave(outer *sqlerr.Origin) { a.at, a.depth = outer, a.depth-1 }

func (a *analyzer) tooLarge() {
	a.fail("QUERY_TOO_COMPLEX", "The query has more than %d steps or %d expressions once those that it repeats are written out.", maxPlans, maxSteps)
}
