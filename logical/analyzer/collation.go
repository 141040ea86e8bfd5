package analyzer

import (
	"slices"

	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/logical"
)

// comparableForm returns a value that operators, which compare bytes, can sort or match in place of e.
func (a *analyzer) comparableForm(e expr.Expr) expr.Expr {
	if !e.Type().IsCollated() {
		return e
	}
	return a.call("collation_key", e)
}

func isCollated(column *expr.Attribute) bool { return column.DataType.IsCollated() }

// groupByCollations makes a grouping group by the keys of its collated strings. Each group shows the first of its spellings.
func (a *analyzer) groupByCollations(g *grouping) {
	for i, key := range g.node.Keys {
		if value := expr.Unaliased(key); value.Type().IsCollated() {
			g.node.Keys[i] = expr.NewAlias(a.comparableForm(value), "key")
			if g.totals != nil {
				g.totals.merged.Items[i] = expr.Output(g.node.Keys[i])
			}
			g.keyColumns[i] = a.result(g, a.call("first", value).(*expr.Aggregate))
		}
	}
}

// deduplicatedByCollations is deduplicated for rows that have a collated string.
func (a *analyzer) deduplicatedByCollations(p logical.Plan) logical.Plan {
	g := a.newGrouping(newRelation(p), expr.List(p.Output()), nil)
	items := make([]expr.Expr, len(p.Output()))
	for i, column := range p.Output() {
		items[i] = expr.NewAlias(g.key(column), column.Name)
	}
	return &logical.Project{Items: items, Input: g.plan}
}

// comparableRows returns a plan with the comparable form of each column.
func (a *analyzer) comparableRows(p logical.Plan) logical.Plan {
	if !slices.ContainsFunc(p.Output(), isCollated) {
		return p
	}
	items := expr.List(p.Output())
	for i, item := range items {
		items[i] = expr.NewAlias(a.comparableForm(item), "key")
	}
	return &logical.Project{Items: items, Input: p}
}
