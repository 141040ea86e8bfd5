package analyzer

import (
	"slices"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/internal/tree"
	"github.com/glintdf/glint/logical"
)

// A grouping is an aggregation under construction. It gains an aggregate whenever
// a clause above it turns out to need one.
type grouping struct {
	input  *relation
	inputs expr.IDSet
	// keys and aggregates are expressions over the input, and keyColumns and
	// results the columns that hold their values.
	keys, aggregates    expr.Index
	keyColumns, results []*expr.Attribute
	keysHaveLambdas     bool
	// keySizes spare most expressions the hashing that finding a key takes.
	keySizes map[int]bool
	measure  func(expr.Expr) int

	node *logical.Aggregate
	plan logical.Plan
	// setID is nil without grouping sets, and totals unless one of them is empty.
	setID  *expr.Attribute
	totals *grandTotals
}

func (a *analyzer) newGrouping(input *relation, keys []expr.Expr, sets [][]int) *grouping {
	g := &grouping{input: input, inputs: expr.IDs(input.plan.Output()), node: &logical.Aggregate{Input: input.plan}}
	g.plan, g.keysHaveLambdas = g.node, slices.ContainsFunc(keys, contains[*expr.Lambda])
	g.keySizes, g.measure = map[int]bool{}, a.measure
	positions := make([]int, len(keys))
	for i, key := range keys {
		g.keySizes[a.measure(key)] = true
		if other := swapped(key); other != nil && g.keys.Find(g.canonical(other)) >= 0 {
			key = other
		}
		if positions[i] = g.keys.Add(g.canonical(key)); positions[i] < len(g.node.Keys) {
			continue
		}
		key = a.groupable(key)
		if attr, ok := key.(*expr.Attribute); !ok || !g.inputs[attr.ID] {
			key = expr.NewAlias(key, "key")
		}
		g.node.Keys = append(g.node.Keys, key)
	}
	if sets != nil {
		a.expandSets(g, sets, positions)
	}
	g.keyColumns = expr.Outputs(g.node.Keys)
	a.groupByCollations(g)
	return g
}

// groupable puts the entries of each map in order, so that equal maps form one group.
func (a *analyzer) groupable(key expr.Expr) expr.Expr {
	switch t := key.Type(); {
	case t.IsGroupable():
		return key
	case t.Kind == columnar.KindArray:
		return a.transformed(key, a.groupable)
	case t.Kind == columnar.KindStruct:
		fields := make([]expr.Expr, len(t.Fields))
		for i, f := range t.Fields {
			fields[i] = &expr.Alias{Input: a.groupable(&expr.GetField{Input: key, Index: i}), Name: f.Name}
		}
		return a.call("when", a.call("isnotnull", key), a.call("struct", fields...))
	case t.Kind != columnar.KindMap || !t.Elem.IsOrderable():
		a.fail("GROUP_EXPRESSION_TYPE_IS_NOT_ORDERABLE", "Rows cannot be grouped by a value of type %s.", t)
	}
	return a.call("map_from_entries", a.call("sort_array", a.call("map_entries", key)))
}

// key returns the column of the key that e equals, or nil.
func (g *grouping) key(e expr.Expr) *expr.Attribute {
	if !g.keySizes[g.measure(e)] {
		return nil
	}
	if i := g.keys.Find(g.canonical(e)); i >= 0 {
		return g.keyColumns[i]
	}
	return nil
}

var commutative = []string{"+", "*", "=", "<=>", "&", "|", "^"}

// swapped returns b + a for a + b, and nil for an expression whose operands cannot change places.
func swapped(e expr.Expr) expr.Expr {
	call, ok := e.(*expr.Call)
	if !ok || len(call.Args) != 2 || !slices.Contains(commutative, call.Name) {
		return nil
	}
	return call.WithChildren([]expr.Expr{call.Args[1], call.Args[0]})
}

// swappedKey returns the column of the key b + a for a + b, or nil.
func (g *grouping) swappedKey(call *expr.Call) *expr.Attribute {
	if other := swapped(call); other != nil {
		return g.key(other)
	}
	return nil
}

// regrouped restores the nesting of any key whose terms have been merged into a
// longer chain of ANDs or ORs.
func (g *grouping) regrouped(chain *expr.Junction) expr.Expr {
	terms := chain.Terms
	for _, key := range g.keys.Items {
		part, ok := key.(*expr.Junction)
		for i := 0; ok && part.Or == chain.Or && i+len(part.Terms) <= len(terms); i++ {
			if end := i + len(part.Terms); slices.EqualFunc(terms[i:end], part.Terms, expr.Equal) {
				terms = slices.Concat(terms[:i], []expr.Expr{part}, terms[end:])
			}
		}
	}
	return chain.WithChildren(terms)
}

// canonical renumbers the parameters of lambdas, so that two spellings of one are equal.
func (g *grouping) canonical(e expr.Expr) expr.Expr {
	if !g.keysHaveLambdas {
		return e
	}
	next := expr.ID(0)
	renumbered := map[expr.ID]*expr.Attribute{}
	return expr.TransformDown(e, func(e expr.Expr) expr.Expr {
		switch e := e.(type) {
		case *expr.Lambda:
			params, _ := tree.Map(e.Params, func(p *expr.Attribute) *expr.Attribute {
				next--
				renumbered[p.ID] = &expr.Attribute{ID: next, DataType: p.DataType}
				return renumbered[p.ID]
			})
			return &expr.Lambda{Params: params, Body: e.Body}
		case *expr.Attribute:
			if param := renumbered[e.ID]; param != nil {
				return param
			}
		}
		return e
	})
}

// lift rewrites an expression over the input as one over the aggregation's results.
func (a *analyzer) lift(g *grouping, e expr.Expr) expr.Expr {
	lifted, loose := a.tryLift(g, e)
	if loose != nil {
		a.ungrouped(g, loose)
	}
	return lifted
}

func (a *analyzer) ungrouped(g *grouping, loose *expr.Attribute) {
	if len(g.keys.Items) == 0 {
		a.fail("MISSING_GROUP_BY", "The query aggregates, so `%s` must be aggregated too, or listed in GROUP BY.", loose.Name)
	}
	a.fail("MISSING_AGGREGATION", "`%s` is neither in GROUP BY nor aggregated. Add it there, or use any_value(%[1]s).", loose.Name)
}

// tryLift also returns an input column that is neither grouped nor aggregated, if any is.
func (a *analyzer) tryLift(g *grouping, e expr.Expr) (lifted expr.Expr, loose *expr.Attribute) {
	var lift func(expr.Expr) expr.Expr
	lift = func(e expr.Expr) expr.Expr {
		// Constants stay, since kernels may rely on their being constant.
		if key := g.key(e); key != nil && !expr.IsFoldable(e) {
			return key
		}
		switch e := e.(type) {
		case *expr.Aggregate:
			return a.result(g, e)
		case *expr.GroupingBits:
			return a.groupingBits(g, e)
		case *expr.Call:
			if key := g.swappedKey(e); key != nil {
				return key
			}
		case *expr.Junction:
			return tree.MapChildren(g.regrouped(e), lift)
		case *expr.Attribute:
			if g.inputs[e.ID] && loose == nil {
				loose = e
			}
		case *expr.Subquery:
			q := tree.MapChildren(expr.Expr(e), lift).(*expr.Subquery)
			values := *e
			values.Values = q.Values
			return redirected(&values, q.Outer)
		}
		return tree.MapChildren(e, lift)
	}
	return lift(e), loose
}

// result returns the column of an aggregate, adding it if it is new.
func (a *analyzer) result(g *grouping, call *expr.Aggregate) *expr.Attribute {
	i := g.aggregates.Add(call)
	if i < len(g.results) {
		return g.results[i]
	}
	alias := expr.NewAlias(call, call.Name)
	g.node.Aggregates = append(g.node.Aggregates, alias)
	if g.totals != nil {
		alias = a.addTotal(g.totals, alias)
	}
	g.results = append(g.results, expr.Output(alias))
	return g.results[i]
}
