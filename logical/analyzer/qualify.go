package analyzer

import (
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/internal/tree"
	"github.com/glintdf/glint/logical"
	"github.com/glintdf/glint/sqlerr"
)

func (s scope) qualify(n *logical.Qualify) *relation {
	if group, ok := n.Input.(*logical.Group); ok {
		return s.selectQualified(s.plan(group.Input), group.Items, group, n.Condition)
	}
	project := n.Input.(*logical.Project)
	return s.selectQualified(s.plan(project.Input), project.Items, nil, n.Condition)
}

// qualifying resolves a QUALIFY condition as it would an item at the end of the list, so a name
// there is an input column or else an alias. The grouping is nil unless the list aggregates.
func (b *selection) qualifying(r *resolver, g *grouping, source expr.Expr) expr.Expr {
	defer b.leave(b.enter(exprOrigin(source)))
	condition := r.value(source)
	for _, call := range tree.Collect[*expr.Aggregate](condition) {
		if alias := b.aliasIn(call); alias != nil && aggregates(condition) {
			b.fail(sqlerr.Unsupported+".LATERAL_COLUMN_ALIAS_IN_AGGREGATE_FUNC", "The alias `%s` cannot be aggregated in QUALIFY.", alias.name)
		}
	}
	if g != nil {
		condition = b.lift(g, condition)
	} else if aggregates(condition) {
		b.fail("MISSING_GROUP_BY", "QUALIFY has an aggregate function without OVER, but the query does not aggregate.")
	}
	if !contains[*expr.Windowed](condition) && len(b.windowedItems()) == 0 {
		b.fail("QUALIFY_REQUIRES_WINDOW_FUNCTION", "QUALIFY needs a window function, in its condition or in the select list. Use WHERE or HAVING.")
	}
	return b.predicate(condition, sqlerr.DatatypeMismatch+".FILTER_NOT_BOOLEAN")
}

// windowedItems returns the columns of the items that have window functions.
func (b *selection) windowedItems() (columns []expr.Expr) {
	for _, it := range b.items {
		if it.generated == nil && contains[*expr.Windowed](it.value) {
			columns = append(columns, it.attr)
		}
	}
	return columns
}

// applyQualify filters the plan, once every window of the list has seen all the rows.
func (b *selection) applyQualify() {
	prepared := b.prepare(append(b.windowedItems(), b.qualifies)...)
	b.plan = &logical.Filter{Condition: prepared[len(prepared)-1], Input: b.plan}
}
