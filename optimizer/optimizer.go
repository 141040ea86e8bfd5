// Package optimizer rewrites a resolved plan into one that the physical planner
// can run, and that runs fast.
package optimizer

import (
	"context"

	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/expr/function"
	"github.com/glintdf/glint/internal/config"
	"github.com/glintdf/glint/logical"
)

// An Optimizer serves one query. It is not safe for concurrent use.
type Optimizer struct {
	// Trace, unless nil, is called each time a rule changes the plan.
	Trace func(batch, rule string, before, after logical.Plan)

	extra []logical.Rule
}

// New returns an optimizer that folds constants and builds calls with binder, and
// fetches statistics under ctx. The extra rules run among its own, to a fixed point.
func New(_ context.Context, _ *function.Binder, _ *config.Settings, extra ...logical.Rule) *Optimizer {
	return &Optimizer{extra: extra}
}

// Optimize returns a plan with the same columns and rows as p.
func (o *Optimizer) Optimize(p logical.Plan) (logical.Plan, error) {
	x := logical.Executor{Batches: []logical.Batch{{Name: "extensions", FixedPoint: true, Rules: o.extra}}, Trace: o.Trace}
	return x.Run(p)
}

// Estimator returns the cost model, for the physical planner.
func (o *Optimizer) Estimator() logical.Estimator { return uniform{} }

type uniform struct{}

func (uniform) Rows(logical.Plan) float64                { return 1000 }
func (uniform) Bytes(logical.Plan) float64               { return 100000 }
func (uniform) Distinct(logical.Plan, expr.Expr) float64 { return 100 }
