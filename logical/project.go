package logical

import (
	"fmt"

	"github.com/glintdf/glint/expr"
)

// A Project computes columns from each row.
type Project struct {
	// Items, once resolved, are each an *expr.Attribute or an *expr.Alias.
	Items []expr.Expr
	Input Plan
}

// Output implements Plan.
func (p *Project) Output() []*expr.Attribute { return expr.Outputs(p.Items) }

// Children implements Plan.
func (p *Project) Children() []Plan { return []Plan{p.Input} }

// WithChildren implements Plan.
func (p *Project) WithChildren(c []Plan) Plan {
	return with(p, func(p *Project) { p.Input = c[0] })
}

// MapExprs implements Plan.
func (p *Project) MapExprs(f func(expr.Expr) expr.Expr) Plan {
	return mapExprs(p, f, func(p *Project, m *mapper) { p.Items = m.named(p.Items) })
}

func (p *Project) String() string { return "Project " + expr.Format(p.Items) }

// An Expand emits each row once for every projection. It serves grouping sets
// and unpivoting.
type Expand struct {
	Projections [][]expr.Expr
	Columns     []*expr.Attribute
	Input       Plan
}

// Output implements Plan.
func (e *Expand) Output() []*expr.Attribute { return e.Columns }

// Children implements Plan.
func (e *Expand) Children() []Plan { return []Plan{e.Input} }

// WithChildren implements Plan.
func (e *Expand) WithChildren(c []Plan) Plan {
	return with(e, func(e *Expand) { e.Input = c[0] })
}

// MapExprs implements Plan.
func (e *Expand) MapExprs(f func(expr.Expr) expr.Expr) Plan {
	return mapExprs(e, f, func(e *Expand, m *mapper) { e.Projections = m.rows(e.Projections) })
}

func (e *Expand) String() string {
	return fmt.Sprintf("Expand %v AS [%s]", e.Projections, expr.Format(e.Columns))
}

// A Generate joins each row to the rows that a generator makes of it.
type Generate struct {
	// Generator, once resolved, is an *expr.Generator.
	Generator expr.Expr
	Generated []*expr.Attribute
	Input     Plan
}

// Output implements Plan.
func (g *Generate) Output() []*expr.Attribute { return outputOf(g) }

// Children implements Plan.
func (g *Generate) Children() []Plan { return []Plan{g.Input} }

// WithChildren implements Plan.
func (g *Generate) WithChildren(c []Plan) Plan {
	return with(g, func(g *Generate) { g.Input = c[0] })
}

// MapExprs implements Plan.
func (g *Generate) MapExprs(f func(expr.Expr) expr.Expr) Plan {
	return mapExprs(g, f, func(g *Generate, m *mapper) { g.Generator = m.one(g.Generator) })
}

func (g *Generate) String() string {
	return fmt.Sprintf("Generate %s AS [%s]", g.Generator, expr.Format(g.Generated))
}
