package decorrelate

import (
	"slices"

	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/internal/tree"
	"github.com/glintdf/glint/logical"
	"github.com/glintdf/glint/optimizer/internal/rewrite"
	"github.com/glintdf/glint/sqlerr"
)

// A lifted is a subquery's plan with its correlation taken out. For any outer row,
// the original's rows are those of plan that meet the conditions. plan has the
// original's columns, and others that the conditions read.
type lifted struct {
	plan       logical.Plan
	conditions []expr.Expr
}

// A lifter takes the correlation out of one subquery.
type lifter struct {
	*outer
	// columns are the outer columns that the subquery reads, and ids their set.
	columns []*expr.Attribute
	ids     expr.IDSet
}

func (o *outer) newLifter(subquery logical.Plan) *lifter {
	l := &lifter{outer: o, ids: expr.IDSet{}}
	if o.visible == nil {
		o.visible = expr.IDs(o.plan.Output())
	}
	for node := range tree.All(subquery) {
		for _, e := range logical.Exprs(node) {
			for _, column := range tree.Collect[*expr.Attribute](e) {
				if o.visible[column.ID] && !l.ids[column.ID] {
					l.columns, l.ids[column.ID] = append(l.columns, column), true
				}
			}
		}
	}
	return l
}

func (o *outer) isCorrelated(subquery logical.Plan) bool {
	return len(o.newLifter(subquery).columns) > 0
}

func (o *outer) lift(subquery logical.Plan) lifted { return o.newLifter(subquery).lift(subquery) }

func (l *lifter) readsOuter(e expr.Expr) bool { return rewrite.Reads(e, l.ids) }

func (l *lifter) dependsOnOuter(p logical.Plan) bool {
	return tree.Exists(p, func(p logical.Plan) bool { return logical.AnyExpr(p, l.readsOuter) })
}

func (l *lifter) lift(p logical.Plan) lifted {
	if !l.dependsOnOuter(p) {
		return lifted{plan: p}
	}
	switch n := p.(type) {
	case *logical.Filter:
		return l.liftFilter(expr.Conjuncts(n.Condition), l.lift(n.Input))
	case *logical.Project:
		input, bound := l.inputOf(n)
		return lifted{&logical.Project{Items: passOn(bound.Items(n.Items), input), Input: input.plan}, input.conditions}
	case *logical.Generate:
		input, bound := l.inputOf(n)
		return lifted{n.MapExprs(bound.Apply).WithChildren([]logical.Plan{input.plan}), input.conditions}
	case *logical.Sort, *logical.Repartition:
		return l.lift(p.Children()[0])
	case *logical.Aggregate:
		return l.liftAggregate(n)
	case *logical.Window:
		return l.liftWindow(n)
	case *logical.Limit:
		return l.liftLimit(n)
	case *logical.Expand:
		return l.liftExpand(n)
	case *logical.Join:
		return l.liftJoin(n)
	case *logical.Union:
		return l.liftUnion(n)
	case *logical.Let:
		if l.dependsOnOuter(n.Definition) {
			return l.lift(rewrite.Inline(n))
		}
		body := l.lift(n.Body)
		return lifted{n.WithChildren([]logical.Plan{n.Definition, body.plan}), body.conditions}
	default:
		l.Fail(sqlerr.New("UNSUPPORTED_SUBQUERY_EXPRESSION_CATEGORY.ACCESSING_OUTER_QUERY_COLUMN_IS_NOT_ALLOWED",
			"A subquery cannot refer to an outer column under %s.", p))
		return lifted{plan: p}
	}
}

// liftFilter lifts the terms that read outer columns, and those that they may guard.
func (l *lifter) liftFilter(terms []expr.Expr, input lifted) lifted {
	var local []expr.Expr
	for _, term := range terms {
		if l.readsOuter(term) || len(input.conditions) > 0 && expr.NeedsGuard(term) {
			input.conditions = append(input.conditions, term)
		} else {
			local = append(local, term)
		}
	}
	return lifted{rewrite.Filter(local, input.plan), input.conditions}
}

// inputOf lifts the input of a node. The substitution frees the node's own
// expressions of outer columns.
func (l *lifter) inputOf(p logical.Plan) (lifted, rewrite.Substitution) {
	input := l.lift(p.Children()[0])
	if logical.AnyExpr(p, l.readsOuter) {
		return l.bind(input)
	}
	return input, nil
}

// bind joins a plan to the domain, so that each row belongs to one combination of
// outer values. The substitution leads from each outer column to its copy.
func (l *lifter) bind(input lifted) (lifted, rewrite.Substitution) {
	for _, column := range l.columns {
		if !column.DataType.IsOrderable() {
			l.Fail(sqlerr.New("UNSUPPORTED_SUBQUERY_EXPRESSION_CATEGORY.UNSUPPORTED_CORRELATED_REFERENCE_DATA_TYPE",
				"A subquery cannot be correlated on `%s`, which is %s.", column.Name, column.DataType))
		}
	}
	domain := l.domain(l.columns)
	copies := rewrite.Pairing(l.columns, domain.Output())
	return l.keyedBy(rewrite.Join(logical.InnerJoin, input.plan, domain, copies.All(input.conditions)...), copies), copies
}

// keyedBy returns a plan whose rows belong to the outer rows with equal copies.
func (l *lifter) keyedBy(plan logical.Plan, copies rewrite.Substitution) lifted {
	return lifted{plan, l.sameCopies(nil, copies)}
}

// sameCopies returns the conditions that two copies of the outer columns are equal.
func (l *lifter) sameCopies(a, b rewrite.Substitution) []expr.Expr {
	conditions := make([]expr.Expr, len(l.columns))
	for i, column := range l.columns {
		conditions[i] = l.Call("<=>", a.Apply(column), b.Apply(column))
	}
	return conditions
}

// carried returns the columns of a lifted plan that its conditions read.
func carried(input lifted) []*expr.Attribute {
	read := expr.References(input.conditions...)
	return rewrite.Where(input.plan.Output(), func(column *expr.Attribute) bool { return read[column.ID] })
}

// passOn adds to a select list what the lifted conditions read.
func passOn(items []expr.Expr, input lifted) []expr.Expr {
	items = slices.Clip(items)
	present := expr.IDs(expr.Outputs(items))
	for _, column := range carried(input) {
		if !present[column.ID] {
			items = append(items, column)
		}
	}
	return items
}

func (l *lifter) liftExpand(n *logical.Expand) lifted {
	input, bound := l.inputOf(n)
	extra := carried(input)
	copies := expr.NewAttributes(expr.Schema(extra))
	expand := &logical.Expand{Columns: slices.Concat(n.Columns, copies), Input: input.plan}
	for _, projection := range n.Projections {
		expand.Projections = append(expand.Projections, slices.Concat(bound.All(projection), expr.List(extra)))
	}
	return lifted{expand, rewrite.Pairing(extra, copies).All(input.conditions)}
}

func (l *lifter) liftUnion(n *logical.Union) lifted {
	copies := expr.NewAttributes(expr.Schema(l.columns))
	union := &logical.Union{Columns: slices.Concat(n.Columns, copies)}
	for _, input := range n.Inputs {
		bound, own := l.bind(l.lift(input))
		items := slices.Concat(expr.List(input.Output()), own.All(expr.List(l.columns)))
		union.Inputs = append(union.Inputs, rewrite.Project(items, bound.plan))
	}
	return l.keyedBy(union, rewrite.Pairing(l.columns, copies))
}

func (l *lifter) liftJoin(n *logical.Join) lifted {
	left, right := l.lift(n.Left), l.lift(n.Right)
	join := *n
	terms := expr.Conjuncts(n.Condition)
	join.Left, join.Right = left.plan, right.plan
	switch correlated := l.readsOuter(n.Condition); {
	case n.Type == logical.InnerJoin:
		join.Condition = nil
		return l.liftFilter(terms, lifted{&join, slices.Concat(left.conditions, right.conditions)})
	case n.Type == logical.RightJoin:
		join, left, right = *rewrite.Swapped(&join, logical.LeftJoin), right, left
		fallthrough
	case n.Type != logical.FullJoin:
		if !correlated && len(right.conditions) == 0 {
			return lifted{&join, left.conditions}
		}
		left, copies := l.bind(left)
		join.Left, join.Condition = left.plan, copies.Apply(expr.Conjunction(slices.Concat(right.conditions, terms)...))
		return lifted{&join, left.conditions}
	}
	left, leftCopies := l.bind(left)
	right, rightCopies := l.bind(right)
	join.Left, join.Right = left.plan, right.plan
	join.Condition = expr.Conjunction(append(l.sameCopies(leftCopies, rightCopies), leftCopies.Apply(n.Condition))...)
	either := make([]expr.Expr, len(l.columns))
	for i, column := range l.columns {
		either[i] = expr.NewAlias(&expr.FirstNonNull{Args: []expr.Expr{leftCopies[column.ID], rightCopies[column.ID]}}, column.Name)
	}
	return l.keyedBy(rewrite.Extend(&join, either...), rewrite.Pairing(l.columns, expr.Outputs(either)))
}
