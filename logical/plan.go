// Package logical defines the plans that say what a query computes, and the
// executor of the rules that rewrite them.
//
// The fluent API and the SQL parser both build unresolved plans. The analyzer
// resolves them: afterwards every expression has a type, and every column is
// known by an ID that one node defines.
package logical

import (
	"slices"

	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/internal/tree"
)

// A Plan is a node of an immutable tree.
type Plan interface {
	// Output returns the columns of a resolved plan. Callers must not change it.
	Output() []*expr.Attribute
	Children() []Plan
	// WithChildren returns a copy of the node with other children.
	WithChildren(children []Plan) Plan
	// MapExprs applies f to the root of each of the node's own expressions. It
	// returns the same node if f changed none.
	MapExprs(f func(expr.Expr) expr.Expr) Plan
	// String describes the node, without its children, on one line.
	String() string
}

// TransformUp applies rule to every node of p, children first.
func TransformUp(p Plan, rule func(Plan) Plan) Plan { return tree.TransformUp(p, rule) }

// TransformDown applies rule to p, then to the children of its result.
func TransformDown(p Plan, rule func(Plan) Plan) Plan { return tree.TransformDown(p, rule) }

// MapChildren applies f to the children of p only.
func MapChildren(p Plan, f func(Plan) Plan) Plan { return tree.MapChildren(p, f) }

// TransformExprs applies rule to every expression node in the tree of p,
// children first.
func TransformExprs(p Plan, rule func(expr.Expr) expr.Expr) Plan {
	rewrite := func(e expr.Expr) expr.Expr { return expr.TransformUp(e, rule) }
	return TransformUp(p, func(p Plan) Plan { return p.MapExprs(rewrite) })
}

// Exprs returns the node's own expressions.
func Exprs(p Plan) []expr.Expr {
	var list []expr.Expr
	p.MapExprs(func(e expr.Expr) expr.Expr {
		list = append(list, e)
		return e
	})
	return list
}

// AnyExpr reports whether one of the node's own expressions passes a test.
func AnyExpr(p Plan, test func(expr.Expr) bool) bool {
	found := false
	p.MapExprs(func(e expr.Expr) expr.Expr {
		found = found || test(e)
		return e
	})
	return found
}

// Format draws the plan, one node to a line, with its subqueries beneath the
// nodes that contain them.
func Format(p Plan) string {
	return tree.Format(withSubqueries{p}, withSubqueries.String)
}

type withSubqueries struct{ Plan }

func (w withSubqueries) Children() []withSubqueries {
	var children []withSubqueries
	for _, child := range Subplans(w.Plan) {
		children = append(children, withSubqueries{child})
	}
	return children
}

// Subplans returns the node's children, then the plans of its subqueries.
func Subplans(p Plan) []Plan {
	plans := slices.Clip(p.Children())
	for _, e := range Exprs(p) {
		for _, subquery := range tree.Collect[*expr.Subquery](e) {
			plans = append(plans, subquery.Plan.(Plan))
		}
	}
	return plans
}

// leaf gives a node no children.
type leaf struct{}

func (leaf) Children() []Plan { return nil }

// with returns a copy of a node, changed by set.
func with[N any](node *N, set func(*N)) *N {
	copied := *node
	set(&copied)
	return &copied
}

// A mapper applies a function to a node's expressions and notes any change.
type mapper struct {
	f       func(expr.Expr) expr.Expr
	changed bool
}

// mapExprs is the body of MapExprs: set replaces each expression in a copy of
// the node, which is kept only if one differs.
func mapExprs[N any](node *N, f func(expr.Expr) expr.Expr, set func(*N, *mapper)) *N {
	m := &mapper{f: f}
	if copied := with(node, func(n *N) { set(n, m) }); m.changed {
		return copied
	}
	return node
}

func (m *mapper) one(e expr.Expr) expr.Expr {
	if e == nil {
		return nil
	}
	next := m.f(e)
	m.changed = m.changed || next != e
	return next
}

func (m *mapper) list(list []expr.Expr) []expr.Expr {
	list, _ = tree.Map(list, m.one)
	return list
}

func (m *mapper) rows(rows [][]expr.Expr) [][]expr.Expr {
	mapped := make([][]expr.Expr, len(rows))
	for i, row := range rows {
		mapped[i] = m.list(row)
	}
	return mapped
}

// named maps the items of a select list. A column that f replaces with another
// expression keeps its name and ID.
func (m *mapper) named(list []expr.Expr) []expr.Expr {
	list, _ = tree.Map(list, func(e expr.Expr) expr.Expr {
		next := m.one(e)
		if column, ok := e.(*expr.Attribute); ok && expr.Output(next) == nil {
			return &expr.Alias{Input: next, Name: column.Name, ID: column.ID}
		}
		return next
	})
	return list
}

func (m *mapper) keys(keys []*expr.SortKey) []*expr.SortKey {
	keys, _ = tree.Map(keys, func(k *expr.SortKey) *expr.SortKey { return m.one(k).(*expr.SortKey) })
	return keys
}
