package logical

import (
	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/sqlerr"
)

// A Macro is a data frame call whose plan depends on the columns of its input, such as one that fills every numeric
// column. Once those are known it expands into ordinary unresolved nodes, so it needs no operator and runs on any backend.
type Macro struct {
	unresolved
	// Name is the call's.
	Name string
	// Args are the call's expressions. Expand must take them from its argument, since a rule may have rewritten them.
	Args   []expr.Expr
	Expand func(MacroCall) (Plan, error)
	Input  Plan
	Origin *sqlerr.Origin
}

// A MacroCall is what a macro expands from.
type MacroCall struct {
	Args []expr.Expr
	// Input is still unresolved, and Schema has its columns.
	Input  Plan
	Schema columnar.Schema
	// TypeOf returns the type of an unresolved expression over the input.
	TypeOf func(expr.Expr) (*columnar.Type, error)
}

// Children implements Plan.
func (m *Macro) Children() []Plan { return []Plan{m.Input} }

// WithChildren implements Plan.
func (m *Macro) WithChildren(c []Plan) Plan {
	return with(m, func(m *Macro) { m.Input = c[0] })
}

// MapExprs implements Plan.
func (m *Macro) MapExprs(f func(expr.Expr) expr.Expr) Plan {
	return mapExprs(m, f, func(m *Macro, mapper *mapper) { m.Args = mapper.list(m.Args) })
}

func (m *Macro) String() string { return m.Name + " [" + expr.Format(m.Args) + "]" }
