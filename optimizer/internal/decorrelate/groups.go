package decorrelate

import (
	"slices"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/logical"
	"github.com/glintdf/glint/optimizer/internal/rewrite"
)

// A grouping is a lifted plan whose conditions keep or drop whole groups: they read
// only its keys, and any outer row matches at most one value of those.
type grouping struct {
	lifted
	keys []expr.Expr
	// bound frees expressions over the plan of outer columns.
	bound rewrite.Substitution
}

// groupingOf lifts the input of a node that looks at many rows at once, which must
// then do so within each group.
func (l *lifter) groupingOf(input logical.Plan, needsOuter bool) grouping {
	below := l.lift(input)
	if !needsOuter {
		if g, ok := l.byEqualities(below); ok {
			return g
		}
	}
	below, copies := l.bind(below)
	return grouping{below, copies.All(expr.List(l.columns)), copies}
}

// byEqualities groups by the inner sides of the conditions, if each is an equality
// with outer columns or reads nothing but those.
func (l *lifter) byEqualities(input lifted) (g grouping, ok bool) {
	var computed []expr.Expr
	var keys expr.Index
	for _, condition := range input.conditions {
		if l.ids.Covers(condition) && !expr.IsVolatile(condition) {
			g.conditions = append(g.conditions, condition)
			continue
		}
		equality := rewrite.AsCall(condition, "=", "<=>")
		if equality == nil || expr.IsVolatile(condition) {
			return g, false
		}
		inner, outside := equality.Args[0], equality.Args[1]
		if l.readsOuter(inner) {
			inner, outside = outside, inner
		}
		if l.readsOuter(inner) || !l.ids.Covers(outside) || !l.readsOuter(outside) {
			return g, false
		}
		if _, plain := inner.(*expr.Attribute); !plain {
			computed = append(computed, expr.NewAlias(inner, "key"))
			inner = expr.Output(computed[len(computed)-1])
		}
		keys.Add(inner)
		g.conditions = append(g.conditions, equality.WithChildren([]expr.Expr{outside, inner}))
	}
	g.plan, g.keys = rewrite.Extend(input.plan, computed...), keys.Items
	return g, len(g.keys) > 0
}

// group lifts an aggregate, which then has no row for an outer row that matches none.
func (l *lifter) group(n *logical.Aggregate) lifted {
	g := l.groupingOf(n.Input, logical.AnyExpr(n, l.readsOuter))
	return lifted{&logical.Aggregate{Keys: passOn(g.bound.Items(n.Keys), g.lifted), Aggregates: g.bound.All(n.Aggregates), Input: g.plan}, g.conditions}
}

func (l *lifter) liftAggregate(n *logical.Aggregate) lifted {
	if len(n.Keys) > 0 {
		return l.group(n)
	}
	// Every combination of outer values has a row, also those without any input.
	inner := &logical.Aggregate{Input: n.Input}
	for _, item := range n.Aggregates {
		inner.Aggregates = append(inner.Aggregates, expr.NewAlias(expr.Unaliased(item), expr.Output(item).Name))
	}
	grouped := l.group(inner)
	right, results := l.padResults(grouped.plan, inner.Aggregates)
	all, copies := l.bind(lifted{plan: logical.OneRow()})
	items := copies.All(expr.List(l.columns))
	for i, column := range inner.Output() {
		items = append(items, rewrite.As(results.Apply(column), expr.Output(n.Aggregates[i])))
	}
	join := rewrite.Join(logical.LeftJoin, all.plan, right, copies.All(grouped.conditions)...)
	return lifted{rewrite.Project(items, join), all.conditions}
}

func (l *lifter) liftWindow(n *logical.Window) lifted {
	g := l.groupingOf(n.Input, logical.AnyExpr(n, l.readsOuter))
	window := &logical.Window{Input: g.plan}
	for _, item := range g.bound.All(n.Items) {
		windowed := expr.Unaliased(item).(*expr.Windowed)
		over := *windowed.Over
		over.PartitionBy = slices.Concat(g.keys, over.PartitionBy)
		window.Items = append(window.Items, rewrite.As(&expr.Windowed{Func: windowed.Func, Over: &over}, expr.Output(item)))
	}
	return lifted{window, g.conditions}
}

// liftLimit numbers the rows of each group, in the order of the sort beneath.
func (l *lifter) liftLimit(n *logical.Limit) lifted {
	input, order := sortedInput(n.Input)
	g := l.groupingOf(input, slices.ContainsFunc(expr.List(order), l.readsOuter))
	over := &expr.WindowSpec{PartitionBy: g.keys, Frame: &expr.WindowFrame{End: expr.Bound{Kind: expr.CurrentRow}}}
	for _, key := range order {
		over.OrderBy = append(over.OrderBy, g.bound.Apply(key).(*expr.SortKey))
	}
	numbering, number := rewrite.Define(&expr.Windowed{Func: &expr.WindowFunc{Name: "row_number", DataType: columnar.Int}, Over: over}, "row")
	var bounds []expr.Expr
	if n.Offset > 0 {
		bounds = append(bounds, l.Call(">", number, expr.IntLiteral(columnar.BigInt, n.Offset)))
	}
	if n.N != logical.NoLimit {
		bounds = append(bounds, l.Call("<=", number, expr.IntLiteral(columnar.BigInt, n.Offset+n.N)))
	}
	return lifted{rewrite.Filter(bounds, &logical.Window{Items: []expr.Expr{numbering}, Input: g.plan}), g.conditions}
}

// sortedInput returns the rows of p in no order, and the keys by which p sorts them.
func sortedInput(p logical.Plan) (logical.Plan, []*expr.SortKey) {
	switch n := p.(type) {
	case *logical.Sort:
		return n.Input, n.Keys
	case *logical.Project:
		input, order := sortedInput(n.Input)
		project := &logical.Project{Items: slices.Clip(n.Items), Input: input}
		keys := make([]*expr.SortKey, len(order))
		for i, key := range order {
			definition, column := rewrite.Define(key.Input, "order")
			project.Items, keys[i] = append(project.Items, definition), key.WithChildren([]expr.Expr{column}).(*expr.SortKey)
		}
		return project, keys
	default:
		return p, nil
	}
}
