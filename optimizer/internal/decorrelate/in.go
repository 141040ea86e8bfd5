package decorrelate

import (
	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/logical"
	"github.com/glintdf/glint/optimizer/internal/rewrite"
)

// in returns the three-valued result of IN: true with a match, else null if some
// row would match but for nulls, else false.
func (o *outer) in(q query) expr.Expr {
	q, again := o.reuse(q)
	found := o.mark(o.matches(q))
	return expr.Disjunction(found, expr.Conjunction(o.mightMatch(q.values, again), expr.Null(columnar.Boolean)))
}

// keepNotIn keeps the rows for which IN is false.
func (o *outer) keepNotIn(q query) {
	if o.isCorrelated(q.plan) {
		o.join(logical.AntiJoin, o.possibleMatches(q))
		return
	}
	q, again := o.reuse(q)
	o.join(logical.AntiJoin, o.matches(q))
	o.keep(o.Call("not", o.mightMatch(q.values, again)))
}

// reuse returns q, and a source of more copies of its rows.
func (o *outer) reuse(q query) (query, func() logical.Plan) {
	if o.isCorrelated(q.plan) {
		return q, func() logical.Plan {
			copied, _ := logical.Renew(q.plan)
			return copied
		}
	}
	let := o.share("in", q.plan)
	return query{rewrite.NewRef(let), q.values}, func() logical.Plan { return rewrite.NewRef(let) }
}

// mightMatch returns, for values that no row equals, whether one would but for nulls.
func (o *outer) mightMatch(values []expr.Expr, rows func() logical.Plan) expr.Expr {
	plan := rows()
	switch {
	case o.isCorrelated(plan): // the correlation gives the join its keys
		return o.mark(o.possibleMatches(query{plan, values}))
	case len(values) == 1:
		all, total := rewrite.Define(o.Count(), "rows")
		known, present := rewrite.Define(o.Call("count", plan.Output()[0]), "present")
		o.join(logical.InnerJoin, lifted{plan: &logical.Aggregate{Aggregates: []expr.Expr{all, known}, Input: plan}})
		hasRows := o.Call(">", total, expr.IntLiteral(columnar.BigInt, 0))
		return expr.Disjunction(o.Call("<", present, total), expr.Conjunction(o.anyNull(values), hasRows))
	}
	// Only pairs with a null are compared one by one: the subquery's rows that have
	// one, and then, singled out by a join key, the outer rows that have one.
	withNulls := rewrite.Filter([]expr.Expr{o.anyNull(expr.List(plan.Output()))}, plan)
	first := o.mark(o.possibleMatches(query{withNulls, values}))
	all := o.possibleMatches(query{rows(), values})
	always, key := rewrite.Define(expr.IntLiteral(columnar.Int, 1), "key")
	wanted := rewrite.If(o.anyNull(values), always.Input, expr.Null(columnar.Int))
	return expr.Disjunction(first, o.mark(lifted{rewrite.Extend(all.plan, always), append(all.conditions, o.Call("=", wanted, key))}))
}

// possibleMatches is matches with null equal to everything.
func (o *outer) possibleMatches(q query) lifted {
	right := o.lift(q.plan)
	for i, column := range q.plan.Output() {
		pair := []expr.Expr{q.values[i], column}
		right.conditions = append(right.conditions, expr.Disjunction(o.Call("=", pair...), o.anyNull(pair)))
	}
	return right
}

func (o *outer) anyNull(values []expr.Expr) expr.Expr {
	tests := make([]expr.Expr, len(values))
	for i, value := range values {
		tests[i] = o.Call("isnull", value)
	}
	return expr.Disjunction(tests...)
}
