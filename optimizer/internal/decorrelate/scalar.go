package decorrelate

import (
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/logical"
	"github.com/glintdf/glint/optimizer/internal/rewrite"
)

// scalarOnce is scalar for a subquery that an expression may repeat.
func (o *outer) scalarOnce(subquery *expr.Subquery) expr.Expr {
	id := subquery.Plan.Output()[0].ID
	if o.scalars == nil {
		o.scalars = map[expr.ID]expr.Expr{}
	}
	if o.scalars[id] == nil {
		o.scalars[id] = o.scalar(o.prepare(subquery).plan)
	}
	return o.scalars[id]
}

// scalar joins a scalar subquery and returns its value.
func (o *outer) scalar(plan logical.Plan) expr.Expr {
	if !o.isCorrelated(plan) {
		// One row may join at any point, and its value can filter a scan.
		value := plan.Output()[0]
		if !rewrite.HasOneRow(plan) {
			plan = rewrite.Join(logical.SingleJoin, logical.OneRow(), plan)
		}
		o.join(logical.InnerJoin, lifted{plan: plan})
		return value
	}
	switch value, base := peel(plan); base := base.(type) {
	case *logical.Aggregate:
		if len(base.Keys) == 0 {
			grouped := o.newLifter(base).group(base)
			plan, results := o.padResults(grouped.plan, base.Aggregates)
			o.join(logical.LeftJoin, lifted{plan, grouped.conditions})
			return results.Apply(value)
		}
	case *logical.Values:
		if base.Rows.Len == 1 && len(base.Columns) == 0 {
			return value
		}
	}
	o.join(logical.SingleJoin, o.lift(plan))
	return plan.Output()[0]
}

// maxPeeledSize stops nested projections from multiplying an expression.
const maxPeeledSize = 1000

// peel returns what lies beneath the projections and filters at the top of a scalar
// subquery, and the subquery's value if that is one row.
func peel(p logical.Plan) (value expr.Expr, base logical.Plan) {
	value = p.Output()[0]
	for rewrite.Size(value, maxPeeledSize) <= maxPeeledSize && !logical.AnyExpr(p, expr.IsVolatile) {
		switch n := p.(type) {
		case *logical.Project:
			value, p = rewrite.Definitions(n.Items).Apply(value), n.Input
		case *logical.Filter:
			value, p = rewrite.If(n.Condition, value, expr.Null(value.Type())), n.Input
		default:
			return value, p
		}
	}
	return value, p
}

// padResults prepares grouped aggregates for the right side of a left join. The
// substitution gives each aggregate, where the join finds no group, its result for
// no rows: 0, not null, for count.
func (o *outer) padResults(grouped logical.Plan, aggregates []expr.Expr) (logical.Plan, rewrite.Substitution) {
	results := rewrite.Substitution{}
	definition, found := rewrite.Define(expr.BoolLiteral(true), "found")
	for _, item := range aggregates {
		if empty := o.EmptyResult(rewrite.Function(item)); !empty.IsNull() {
			results[rewrite.ID(item)] = rewrite.If(found, expr.Output(item), empty)
		}
	}
	if len(results) > 0 {
		grouped = rewrite.Extend(grouped, definition)
	}
	return grouped, results
}
