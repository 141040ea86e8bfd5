// Package optimizer rewrites a resolved plan into one that the physical planner
// can run, and that runs fast. The rules are listed here, in the order they run.
package optimizer

import (
	"cmp"
	"context"

	"github.com/glintdf/glint/expr/function"
	"github.com/glintdf/glint/internal/config"
	"github.com/glintdf/glint/logical"
	"github.com/glintdf/glint/optimizer/internal/cost"
	"github.com/glintdf/glint/optimizer/internal/decorrelate"
	"github.com/glintdf/glint/optimizer/internal/grouping"
	"github.com/glintdf/glint/optimizer/internal/joinorder"
	"github.com/glintdf/glint/optimizer/internal/prune"
	"github.com/glintdf/glint/optimizer/internal/pushdown"
	"github.com/glintdf/glint/optimizer/internal/rewrite"
	"github.com/glintdf/glint/optimizer/internal/share"
	"github.com/glintdf/glint/optimizer/internal/simplify"
)

// An Optimizer serves one query. It is not safe for concurrent use.
type Optimizer struct {
	// Trace, unless nil, is called each time a rule changes the plan.
	Trace func(batch, rule string, before, after logical.Plan)

	ctx        context.Context
	enabled    bool
	extra      []logical.Rule
	builder    *rewrite.Builder
	simplifier *simplify.Simplifier
	model      *cost.Model
}

// New returns an optimizer that folds constants and builds calls with binder, and
// fetches statistics under ctx. The extra rules run among its own, to a fixed point,
// on plans without subqueries.
func New(ctx context.Context, binder *function.Binder, settings *config.Settings, extra ...logical.Rule) *Optimizer {
	builder := &rewrite.Builder{Binder: binder}
	return &Optimizer{
		ctx: ctx, enabled: config.OptimizerEnabled.Get(settings), extra: extra,
		builder: builder, simplifier: simplify.New(builder), model: cost.New(ctx),
	}
}

// Optimize returns a plan with the same columns and rows as p, and with no subquery
// or lateral join.
func (o *Optimizer) Optimize(p logical.Plan) (logical.Plan, error) {
	p, err := (&logical.Executor{Batches: o.batches(), Trace: o.Trace}).Run(p)
	if err != nil {
		return nil, err
	}
	o.model.Observe(p)
	return p, nil
}

// Estimator returns the cost model, for planning what Optimize returned.
func (o *Optimizer) Estimator() logical.Estimator { return o.model }

type rewriteFunc = func(logical.Plan) logical.Plan

func (o *Optimizer) batches() []logical.Batch {
	unnest := o.rule("decorrelate", func(p logical.Plan) logical.Plan { return decorrelate.Plan(o.builder, p) })
	guardKeys := o.rule("guard join keys", rewrite.Bottom(guardJoinKeys))
	if !o.enabled {
		return []logical.Batch{once("subqueries", unnest, guardKeys), {Name: "extensions", FixedPoint: true, Rules: o.extra}}
	}
	simplifyExpressions := o.rule("simplify expressions", o.simplifier.Plan)
	pruneColumns := o.rule("prune columns", prune.Columns)
	hoistLets := o.rule("hoist definitions", share.Hoist)
	inlineCheap := o.rule("inline cheap definitions", share.InlineCheap)
	merge := o.rule("merge projections", rewrite.Bottom(mergeProjections))
	normalize := logical.Batch{Name: "normalize", FixedPoint: true, Rules: append([]logical.Rule{
		o.rule("reduce outer joins", o.reduceOuterJoins),
		o.rule("push filters", o.pushFilters),
		o.rule("simplify joins", rewrite.Bottom(o.simplifyJoins)),
		o.rule("propagate empty", rewrite.Bottom(propagateEmpty)),
		o.rule("merge unions", rewrite.Bottom(mergeUnions)),
		o.rule("drop group keys", rewrite.Bottom(grouping.DropKeys)),
		o.rule("merge distincts", rewrite.Bottom(grouping.MergeDistincts)),
		o.rule("drop sorts", rewrite.Bottom(dropSorts)),
		o.rule("push limits", pushdown.Limits),
		merge,
		simplifyExpressions,
	}, o.extra...)}
	return []logical.Batch{
		// Simplifying first uncovers the equalities that decorrelate cheaply.
		once("subqueries", simplifyExpressions, unnest, o.rule("grand totals", rewrite.Bottom(grouping.GrandTotals)), hoistLets, inlineCheap, pruneColumns),
		normalize,
		once("infer",
			o.costed("inline large definitions", share.InlineLarge),
			o.rule("infer filters", o.inferFilters),
			o.rule("narrow definitions", func(p logical.Plan) logical.Plan { return share.NarrowDefinitions(o.inferFilters, p) }),
		),
		normalize,
		once("joins",
			pruneColumns,
			o.costed("share repeated plans", share.Repeats),
			hoistLets,
			inlineCheap,
			simplifyExpressions,
			o.costed("compare with extremes", func(m *cost.Model, p logical.Plan) logical.Plan {
				return grouping.CompareWithExtremes(o.builder, m, p)
			}),
			o.costed("order joins", joinorder.Reorder),
		),
		once("aggregates",
			o.costed("share shifted sums", func(m *cost.Model, p logical.Plan) logical.Plan {
				return grouping.ShareShiftedSums(o.builder, m, p)
			}),
			o.rule("aggregate from summaries", rewrite.Bottom(grouping.FromSummaries)),
			o.rule("cascade grouping sets", rewrite.Bottom(grouping.Cascade)),
			hoistLets,
			pruneColumns,
			merge,
			o.costed("spare duplicates", grouping.SpareDuplicates),
			o.costed("aggregate before joins", grouping.BeforeJoins),
		),
		once("finish",
			simplifyExpressions,
			o.costed("narrow join keys", o.narrowJoinKeys),
			guardKeys,
			o.rule("bound columns", rewrite.Bottom(o.boundColumns)),
			o.rule("top-k", rewrite.Bottom(topK)),
			merge,
			o.rule("fetch late", rewrite.Bottom(o.fetchLate)),
			merge,
			o.rule("top-k per group", rewrite.Bottom(topKPerGroup)),
			o.rule("project early", prune.Tightly),
			o.rule("prune fields", prune.Fields),
			o.rule("merge JSON paths", rewrite.Bottom(o.mergeJSONPaths)),
		),
	}
}

func once(name string, rules ...logical.Rule) logical.Batch {
	return logical.Batch{Name: name, Rules: rules}
}

func (o *Optimizer) pushFilters(p logical.Plan) logical.Plan {
	return pushdown.Filters(o.simplifier, p)
}
func (o *Optimizer) inferFilters(p logical.Plan) logical.Plan { return pushdown.Infer(o.simplifier, p) }

// rule names a rewrite, and fails it if the builder has failed or the query is cancelled.
func (o *Optimizer) rule(name string, apply rewriteFunc) logical.Rule {
	return logical.Rule{Name: name, Apply: func(p logical.Plan) (logical.Plan, error) {
		p = apply(p)
		return p, cmp.Or(o.builder.Err, o.ctx.Err())
	}}
}

// costed is rule for a rewrite that consults the cost model.
func (o *Optimizer) costed(name string, apply func(*cost.Model, logical.Plan) logical.Plan) logical.Rule {
	return o.rule(name, func(p logical.Plan) logical.Plan {
		o.model.Observe(p)
		return apply(o.model, p)
	})
}
