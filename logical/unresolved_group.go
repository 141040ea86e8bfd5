package logical

import (
	"fmt"

	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/sqlerr"
)

// A Group is a select list with GROUP BY or HAVING.
type Group struct {
	unresolved
	Keys []expr.Expr
	// Sets, unless nil, are grouping sets, each listing positions in Keys.
	Sets [][]int
	// Items are all the output columns, keys included.
	Items  []expr.Expr
	Having expr.Expr
	Input  Plan
}

// Children implements Plan.
func (g *Group) Children() []Plan { return []Plan{g.Input} }

// WithChildren implements Plan.
func (g *Group) WithChildren(c []Plan) Plan {
	return with(g, func(g *Group) { g.Input = c[0] })
}

// MapExprs implements Plan.
func (g *Group) MapExprs(f func(expr.Expr) expr.Expr) Plan {
	return mapExprs(g, f, func(g *Group, m *mapper) {
		g.Keys, g.Items, g.Having = m.list(g.Keys), m.list(g.Items), m.one(g.Having)
	})
}

func (g *Group) String() string {
	text := "Group [" + expr.Format(g.Keys) + "] "
	if g.Sets != nil {
		text += fmt.Sprintf("sets %v ", g.Sets)
	}
	if text += expr.Format(g.Items); g.Having != nil {
		text += " having " + g.Having.String()
	}
	return text
}

// MaxGroupingSets is the most grouping sets that one Group may have.
const MaxGroupingSets = 4096

// Rollup returns the grouping sets of ROLLUP over n keys.
func Rollup(n int) [][]int {
	keys := make([]int, n)
	sets := make([][]int, n+1)
	for i := range keys {
		keys[i] = i
	}
	for i := range sets {
		sets[i] = keys[: n-i : n-i]
	}
	return sets
}

// Cube returns the grouping sets of CUBE over n keys. It stops once they are more
// than MaxGroupingSets, which the analyzer refuses.
func Cube(n int) [][]int {
	sets := [][]int{{}}
	for key := n - 1; key >= 0 && len(sets) <= MaxGroupingSets; key-- {
		with := make([][]int, len(sets))
		for i, set := range sets {
			with[i] = append([]int{key}, set...)
		}
		sets = append(with, sets...)
	}
	return sets
}

// A Distinct keeps one row of each set of duplicates.
type Distinct struct {
	unresolved
	// On, unless empty, lists the columns that are compared.
	On    []expr.Expr
	Input Plan
}

// Children implements Plan.
func (d *Distinct) Children() []Plan { return []Plan{d.Input} }

// WithChildren implements Plan.
func (d *Distinct) WithChildren(c []Plan) Plan {
	return with(d, func(d *Distinct) { d.Input = c[0] })
}

// MapExprs implements Plan.
func (d *Distinct) MapExprs(f func(expr.Expr) expr.Expr) Plan {
	return mapExprs(d, f, func(d *Distinct, m *mapper) { d.On = m.list(d.On) })
}

func (d *Distinct) String() string { return "Distinct [" + expr.Format(d.On) + "]" }

// A Pivot aggregates once for each value of a column, side by side.
type Pivot struct {
	unresolved
	// Keys are what rows are grouped by. With ImplicitKeys they are instead all
	// columns that Column and Aggregates do not read, as in SQL.
	Keys         []expr.Expr
	ImplicitKeys bool
	Column       expr.Expr
	// Values are constants, perhaps with aliases. If there are none, the analyzer
	// runs a query to find them.
	Values     []expr.Expr
	Aggregates []expr.Expr
	Input      Plan
	Origin     *sqlerr.Origin
}

// Children implements Plan.
func (p *Pivot) Children() []Plan { return []Plan{p.Input} }

// WithChildren implements Plan.
func (p *Pivot) WithChildren(c []Plan) Plan {
	return with(p, func(p *Pivot) { p.Input = c[0] })
}

// MapExprs implements Plan.
func (p *Pivot) MapExprs(f func(expr.Expr) expr.Expr) Plan {
	return mapExprs(p, f, func(p *Pivot, m *mapper) {
		p.Keys, p.Column, p.Values, p.Aggregates = m.list(p.Keys), m.one(p.Column), m.list(p.Values), m.list(p.Aggregates)
	})
}

func (p *Pivot) String() string {
	return fmt.Sprintf("Pivot %v %v for %s in %v", p.Keys, p.Aggregates, p.Column, p.Values)
}

// An Unpivot turns groups of columns into rows.
type Unpivot struct {
	unresolved
	// Kept are the columns repeated in every row. With ImplicitKept they are
	// instead all columns that Groups do not read, as in SQL.
	Kept         []expr.Expr
	ImplicitKept bool
	// Groups each become one row. If there are none, each column that is not kept
	// is a group.
	Groups [][]expr.Expr
	// Labels, where present and not empty, replace the names of the groups.
	Labels []string
	// LabelName and ValueNames name the new columns.
	LabelName  string
	ValueNames []string
	// ExcludeNulls drops the rows whose values are all null.
	ExcludeNulls bool
	Input        Plan
	Origin       *sqlerr.Origin
}

// Children implements Plan.
func (u *Unpivot) Children() []Plan { return []Plan{u.Input} }

// WithChildren implements Plan.
func (u *Unpivot) WithChildren(c []Plan) Plan {
	return with(u, func(u *Unpivot) { u.Input = c[0] })
}

// MapExprs implements Plan.
func (u *Unpivot) MapExprs(f func(expr.Expr) expr.Expr) Plan {
	return mapExprs(u, f, func(u *Unpivot, m *mapper) {
		u.Kept, u.Groups = m.list(u.Kept), m.rows(u.Groups)
	})
}

func (u *Unpivot) String() string {
	return fmt.Sprintf("Unpivot %v %v for %s in %v", u.Kept, u.ValueNames, u.LabelName, u.Groups)
}

// A Describe summarizes columns: their count, mean, deviation, least and greatest.
type Describe struct {
	unresolved
	// Columns are empty for all numbers and strings.
	Columns []expr.Expr
	Input   Plan
}

// Children implements Plan.
func (d *Describe) Children() []Plan { return []Plan{d.Input} }

// WithChildren implements Plan.
func (d *Describe) WithChildren(c []Plan) Plan {
	return with(d, func(d *Describe) { d.Input = c[0] })
}

// MapExprs implements Plan.
func (d *Describe) MapExprs(f func(expr.Expr) expr.Expr) Plan {
	return mapExprs(d, f, func(d *Describe, m *mapper) { d.Columns = m.list(d.Columns) })
}

func (d *Describe) String() string { return "Describe [" + expr.Format(d.Columns) + "]" }
