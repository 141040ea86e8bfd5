package decorrelate

import (
	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/expr/function"
	"github.com/glintdf/glint/internal/tree"
	"github.com/glintdf/glint/logical"
	"github.com/glintdf/glint/optimizer/internal/rewrite"
)

// An outer is the plan to which subqueries are being joined, one after another.
type outer struct {
	*rewrite.Builder
	plan logical.Plan
	// visible, once a subquery has asked, are the columns that subqueries may read: those of plan before any was joined.
	visible expr.IDSet
	// lets are definitions that plan refers to, earliest first, still without bodies.
	lets []*logical.Let
	// source, once a domain has been needed, is the Let that holds the outer rows,
	// and sourceRef is how plan reads it.
	source    *logical.Let
	sourceRef *logical.Ref
	// scalars has the value of each scalar subquery so far, by the ID of its column.
	scalars map[expr.ID]expr.Expr
}

// finish returns the plan inside its Lets.
func (o *outer) finish() logical.Plan { return rewrite.Within(o.lets, o.plan) }

// share arranges for a plan to be computed once.
func (o *outer) share(name string, definition logical.Plan) *logical.Let {
	let := rewrite.NewLet(name, definition)
	o.lets = append(o.lets, let)
	return let
}

// domain returns the distinct values that some outer columns take, under new IDs.
func (o *outer) domain(columns []*expr.Attribute) logical.Plan {
	if o.source == nil || !expr.IDs(o.sourceRef.Columns).Covers(rewrite.Together(columns)) {
		definition, _ := logical.Renew(o.plan)
		o.source = o.share("outer", definition)
		o.sourceRef = rewrite.NewRef(o.source)
		o.sourceRef.Columns = o.plan.Output()
		o.plan = o.sourceRef
	}
	rows := rewrite.NewRef(o.source)
	return &logical.Aggregate{Keys: rewrite.Pairing(o.sourceRef.Columns, rows.Columns).All(expr.List(columns)), Input: rows}
}

// filter keeps the rows that meet all the terms.
func (o *outer) filter(terms []expr.Expr) {
	plain, rest := splitAtSubqueries(terms)
	o.plan = rewrite.Filter(plain, o.plan)
	for _, term := range rest {
		operand, negated := term, false
		if not := rewrite.AsCall(term, "not"); not != nil {
			operand, negated = not.Args[0], true
		}
		switch subquery, ok := operand.(*expr.Subquery); {
		case !ok || subquery.Kind == expr.ScalarSubquery:
			o.keep(o.condition(term))
		case !negated:
			o.join(logical.SemiJoin, o.matches(o.prepare(subquery)))
		case subquery.Kind == expr.ExistsSubquery:
			o.join(logical.AntiJoin, o.matches(o.prepare(subquery)))
		default:
			o.keepNotIn(o.prepare(subquery))
		}
	}
}

func (o *outer) keep(condition expr.Expr) { o.plan = rewrite.Filter([]expr.Expr{condition}, o.plan) }

func (o *outer) join(kind logical.JoinType, right lifted) *logical.Join {
	join := rewrite.Join(kind, o.plan, right.plan, right.conditions...)
	o.plan = join
	return join
}

// mark returns a column that says whether a row has a match.
func (o *outer) mark(right lifted) expr.Expr {
	join := o.join(logical.MarkJoin, right)
	join.Mark = expr.NewAttribute("exists", columnar.Boolean)
	return join.Mark
}

// condition is value for an expression in which null is as good as false.
func (o *outer) condition(e expr.Expr) expr.Expr {
	switch e := e.(type) {
	case *expr.Junction:
		return tree.MapChildren[expr.Expr](e, o.condition)
	case *expr.Subquery:
		if e.Kind == expr.InSubquery {
			return o.mark(o.matches(o.prepare(e)))
		}
	}
	return o.value(e)
}

// value joins the subqueries in e, and returns e in terms of the joined columns.
func (o *outer) value(e expr.Expr) expr.Expr {
	if value, lambda := asParameterBinding(e); lambda != nil {
		return o.value(logical.Bindings{lambda.Params[0].ID: o.compute(value)}.Expr(lambda.Body))
	}
	subquery, ok := e.(*expr.Subquery)
	if !ok {
		return tree.MapChildren(e, o.value)
	}
	switch subquery.Kind {
	case expr.ScalarSubquery:
		return o.scalarOnce(subquery)
	case expr.ExistsSubquery:
		return o.mark(o.matches(o.prepare(subquery)))
	default:
		return o.in(o.prepare(subquery))
	}
}

// asParameterBinding takes apart a with(value, parameter -> body) whose parameter a subquery may depend on, as in the
// body of a SQL function. The value must then be a column of the outer rows. For any other expression the lambda is nil.
func asParameterBinding(e expr.Expr) (value expr.Expr, lambda *expr.Lambda) {
	call := rewrite.AsCall(e, function.WithName)
	if call == nil {
		return nil, nil
	}
	lambda = call.Args[1].(*expr.Lambda)
	parameter := expr.IDs(lambda.Params)
	depends := tree.Exists(lambda.Body, func(e expr.Expr) bool {
		_, isSubquery := e.(*expr.Subquery)
		return (isSubquery || rewrite.AsCall(e, function.WithName) != nil && hasSubquery(e)) && rewrite.Reads(e, parameter)
	})
	if !depends {
		return nil, nil
	}
	return call.Args[0], lambda
}

// compute adds a column to the outer rows.
func (o *outer) compute(e expr.Expr) *expr.Attribute {
	definition, column := rewrite.Define(o.value(e), "argument")
	o.plan = rewrite.Extend(o.plan, definition)
	if o.visible != nil {
		o.visible[column.ID] = true
	}
	return column
}

// A query is a subquery that has none left inside it.
type query struct {
	plan logical.Plan
	// values are the left side of IN.
	values []expr.Expr
}

// prepare works on a copy, since a function such as nullif repeats its argument, and with it the IDs of a subquery's columns.
func (o *outer) prepare(subquery *expr.Subquery) query {
	plan, _ := logical.Renew(subquery.Plan.(logical.Plan))
	values, _ := tree.Map(subquery.Values, o.value)
	return query{Plan(o.Builder, plan), values}
}

// matches returns the right side and the condition of the join that finds the rows
// for which an EXISTS or an IN is true.
func (o *outer) matches(q query) lifted {
	if len(q.values) == 0 {
		right := o.lift(withoutShaping(q.plan))
		if len(right.conditions) == 0 {
			right.plan = &logical.Limit{N: 1, Input: right.plan}
		}
		return right
	}
	right := o.lift(q.plan)
	for i, column := range q.plan.Output() {
		right.conditions = append(right.conditions, o.Call("=", q.values[i], column))
	}
	return right
}

// withoutShaping drops the top nodes that cannot change whether there is a row.
func withoutShaping(p logical.Plan) logical.Plan {
	switch n := p.(type) {
	case *logical.Project, *logical.Sort:
		return withoutShaping(p.Children()[0])
	case *logical.Limit:
		if n.N != 0 && n.Offset == 0 {
			return withoutShaping(n.Input)
		}
	case *logical.Aggregate:
		if len(n.Keys) == 0 {
			return logical.OneRow()
		}
		return withoutShaping(n.Input)
	}
	return p
}
