package analyzer

import (
	"slices"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/internal/coerce"
	"github.com/glintdf/glint/internal/tree"
	"github.com/glintdf/glint/logical"
	"github.com/glintdf/glint/sqlerr"
)

// An enclosing is the clause around a subquery, whose columns the subquery may name.
type enclosing struct {
	resolver *resolver
	since    int // the analyzer's step when the subquery began
}

// An outerUse records that a plan depends on something outside itself: a column
// of an enclosing query or, with no column, the rows of an enclosing recursion.
type outerUse struct {
	since int // the step at which that thing came into scope
	attr  *expr.Attribute
}

// correlated resolves a plan that may name the columns of this clause. It also
// returns the columns from outside that the plan does name.
func (r *resolver) correlated(p logical.Plan) (result *relation, outer []*expr.Attribute) {
	inner, first := r.scope, len(r.outerUses)
	inner.outer, inner.hints = &enclosing{r, r.steps}, nil
	result = inner.plan(p)
	seen := expr.IDSet{}
	for _, use := range r.usesBeyond(first, inner.outer.since) {
		if use.attr != nil && !seen[use.attr.ID] {
			seen[use.attr.ID] = true
			outer = append(outer, use.attr)
		}
	}
	return result, outer
}

// usesBeyond returns the uses, from number first on, of what was in scope at a step.
func (a *analyzer) usesBeyond(first, step int) []outerUse {
	return keep(a.outerUses[first:], func(use outerUse) bool { return use.since <= step })
}

func (r *resolver) subquery(q *expr.Subquery) expr.Expr {
	values := r.values(q.Values)
	result, outer := r.correlated(q.Plan.(logical.Plan))
	if len(r.params) > 0 && (len(outer) > 0 || len(values) > 0) {
		r.fail("UNSUPPORTED_SUBQUERY_EXPRESSION_CATEGORY.HIGHER_ORDER_FUNCTION", "A lambda cannot contain this kind of subquery.")
	}
	types := result.types()
	switch {
	case q.Kind == expr.ScalarSubquery && len(types) != 1:
		r.fail("INVALID_SUBQUERY_EXPRESSION.SCALAR_SUBQUERY_RETURN_MORE_THAN_ONE_OUTPUT_COLUMN",
			"A subquery that is used as a value must have one column, not %d.", len(types))
	case q.Kind == expr.InSubquery:
		r.unifyIn(values, types)
	}
	plan := r.converted(result, types)
	if q.Kind == expr.InSubquery {
		plan = r.comparableRows(plan)
	}
	r.spellings[q] = r.spellList(expr.List(outer))
	resolved := &expr.Subquery{Kind: q.Kind, Plan: plan, Values: values, Outer: outer, Text: q.Text, Origin: q.Origin}
	if q.Comparison != "" {
		return r.comparedWithAny(q.Comparison, resolved)
	}
	return resolved
}

// unifyIn casts the left side of IN, and sets the types that the right must have.
func (a *analyzer) unifyIn(values []expr.Expr, types []*columnar.Type) {
	if len(values) != len(types) {
		a.fail(sqlerr.DatatypeMismatch+".IN_SUBQUERY_LENGTH_MISMATCH", "IN has %d values on its left, but a subquery of %d columns.", len(values), len(types))
	}
	for i, value := range values {
		common := coerce.Common(value.Type(), types[i])
		if common == nil || !common.IsOrderable() {
			a.fail(sqlerr.DatatypeMismatch+".IN_SUBQUERY_DATA_TYPE_MISMATCH", "IN cannot compare %s with %s.", value.Type(), types[i])
		}
		values[i], types[i] = a.comparableForm(a.cast(value, common)), common
	}
}

// outerAggregate hands an aggregate over only the enclosing query's columns to
// that query, as the SQL standard says.
func (r *resolver) outerAggregate(bound expr.Expr, firstUse int) expr.Expr {
	if r.outer == nil {
		return bound
	}
	foreign := expr.IDSet{}
	for _, use := range r.usesBeyond(firstUse, r.outer.since) {
		if use.attr != nil {
			foreign[use.attr.ID] = true
		}
	}
	if len(foreign) == 0 || !foreign.Covers(bound) {
		return bound
	}
	owner := r.outer.resolver.grouping
	if owner == nil || !owner.inputs.Covers(bound) {
		r.fail("UNSUPPORTED_SUBQUERY_EXPRESSION_CATEGORY.CORRELATED_REFERENCE", "A subquery can aggregate the enclosing query's columns only in HAVING.")
	}
	bound, r.outerUses = r.lift(owner, bound), r.outerUses[:firstUse]
	for _, attr := range tree.Collect[*expr.Attribute](bound) {
		r.outerUses = append(r.outerUses, outerUse{r.outer.since, attr})
	}
	return bound
}

// redirected returns a subquery that names other outer columns.
func redirected(q *expr.Subquery, outer []*expr.Attribute) *expr.Subquery {
	if slices.Equal(q.Outer, outer) {
		return q
	}
	bindings := logical.Bindings{}
	for i, column := range q.Outer {
		bindings[column.ID] = outer[i]
	}
	next := *q
	next.Plan, next.Outer = bindings.Plan(q.Plan.(logical.Plan)), outer
	return &next
}
