package expr

import (
	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/sqlerr"
)

// A Macro is an expression whose form depends on the types of its arguments, such as a struct with one more field. Once
// those are known it expands into ordinary unresolved nodes.
type Macro struct {
	untyped
	Name   string
	Args   []Expr
	Expand func(args []Expr, types []*columnar.Type) (Expr, error)
	Origin *sqlerr.Origin
}

// Children implements Expr.
func (m *Macro) Children() []Expr { return m.Args }

// WithChildren implements Expr.
func (m *Macro) WithChildren(args []Expr) Expr {
	out := *m
	out.Args = args
	return &out
}

func (m *Macro) String() string { return callText(m.Name, m.Args) }
