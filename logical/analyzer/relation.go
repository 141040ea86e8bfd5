package analyzer

import (
	"slices"
	"strings"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/logical"
)

// A column is an output of a plan, as a query may name it.
type column struct {
	table, name string
	attr        *expr.Attribute
}

// A relation is a resolved plan and the names of its columns. The plan may have
// further columns, and another order.
type relation struct {
	plan    logical.Plan
	columns []*column
	// hidden columns answer only to a qualified name: they are the keys that a
	// join with USING merged.
	hidden []*column
	// beneath is the input of the last select list. ORDER BY and its kin may still
	// name its columns, through grouping if that is not nil.
	beneath  *relation
	grouping *grouping
	hint     logical.JoinStrategy
	// layer, unless nil, is the projection of the last WithColumn calls.
	layer *columnLayer
	// joined is set once the relation is an operand of a join.
	joined bool
	// list, unless nil, begins with columns.
	list *columnList
}

func newRelation(p logical.Plan) *relation {
	return &relation{plan: p, columns: columnsOf("", p.Output())}
}

func columnsOf(table string, attrs []*expr.Attribute) []*column {
	columns := make([]*column, len(attrs))
	for i, attr := range attrs {
		columns[i] = &column{table, attr.Name, attr}
	}
	return columns
}

func attributes(columns []*column) []*expr.Attribute {
	attrs := make([]*expr.Attribute, len(columns))
	for i, c := range columns {
		attrs[i] = c.attr
	}
	return attrs
}

// String spells the column's full name, for messages.
func (c *column) String() string { return strings.TrimPrefix(c.table+"."+c.name, ".") }

// over returns the relation of a node that passes this one's columns on.
func (r *relation) over(p logical.Plan) *relation {
	next := *r
	next.plan, next.joined = p, false
	return &next
}

// showing returns a relation over p with other columns, that leaves this one's
// within reach of ORDER BY.
func (r *relation) showing(p logical.Plan, columns []*column) *relation {
	return &relation{plan: p, columns: columns, beneath: r, hint: r.hint}
}

func withName(columns []*column, name string) []*column {
	return keep(columns, func(c *column) bool { return strings.EqualFold(c.name, name) })
}

func inTable(columns []*column, table string) []*column {
	return keep(columns, func(c *column) bool { return c.table != "" && strings.EqualFold(c.table, table) })
}

func keep[T any](items []T, test func(T) bool) (kept []T) {
	for _, item := range items {
		if test(item) {
			kept = append(kept, item)
		}
	}
	return kept
}

// exact returns a plan with exactly the relation's columns, each with an ID of its own.
func (r *relation) exact() logical.Plan {
	if slices.EqualFunc(r.plan.Output(), r.columns, func(a *expr.Attribute, c *column) bool { return a.ID == c.attr.ID && a.Name == c.name }) {
		return r.plan
	}
	return r.project()
}

func (r *relation) project() *logical.Project {
	items := make([]expr.Expr, len(r.columns))
	seen := make(expr.IDSet, len(items))
	for i, c := range r.columns {
		if items[i] = c.attr; seen[c.attr.ID] || c.attr.Name != c.name {
			items[i] = expr.NewAlias(c.attr, c.name)
		}
		seen[c.attr.ID] = true
	}
	return &logical.Project{Items: items, Input: r.plan}
}

// trimmed returns the relation over its exact plan.
func (r *relation) trimmed() *relation { return r.as(r.exact()) }

// as returns the relation of a plan whose first columns stand for this one's.
func (r *relation) as(p logical.Plan) *relation {
	columns := columnsOf("", p.Output()[:len(r.columns)])
	for i, c := range columns {
		c.table = r.columns[i].table
	}
	return &relation{plan: p, columns: columns}
}

func (r *relation) types() []*columnar.Type { return expr.Types(attributes(r.columns)) }

// extended returns p with more columns, each an alias.
func extended(p logical.Plan, items ...expr.Expr) logical.Plan {
	return &logical.Project{Items: append(expr.List(p.Output()), items...), Input: p}
}

// expose makes p output a column that the projections at its top have dropped.
func expose(p logical.Plan, attr *expr.Attribute) {
	for ; !outputs(p, attr); p = p.Children()[0] {
		if project, ok := p.(*logical.Project); ok {
			project.Items = append(project.Items, attr)
		}
	}
}

func outputs(p logical.Plan, attr *expr.Attribute) bool {
	return slices.ContainsFunc(p.Output(), func(a *expr.Attribute) bool { return a.ID == attr.ID })
}

// converted returns a plan of exactly the relation's columns, cast to types.
func (a *analyzer) converted(r *relation, types []*columnar.Type) logical.Plan {
	if slices.EqualFunc(r.types(), types, (*columnar.Type).Equal) {
		return r.exact()
	}
	project := r.project()
	for i, item := range project.Items {
		if !item.Type().Equal(types[i]) {
			project.Items[i] = expr.NewAlias(a.cast(r.columns[i].attr, types[i]), r.columns[i].name)
		}
	}
	return project
}

func (r *relation) names() []string {
	names := make([]string, len(r.columns))
	for i, c := range r.columns {
		names[i] = c.name
	}
	return names
}
