package logical

import (
	"github.com/glintdf/glint/expr"
)

// A Union is the rows of its inputs, one input after another. Columns match by
// position, and once resolved have the same types in every input.
type Union struct {
	Inputs []Plan
	// Columns have IDs of their own.
	Columns []*expr.Attribute
}

// Output implements Plan.
func (u *Union) Output() []*expr.Attribute { return u.Columns }

// Children implements Plan.
func (u *Union) Children() []Plan { return u.Inputs }

// WithChildren implements Plan.
func (u *Union) WithChildren(c []Plan) Plan { return &Union{c, u.Columns} }

// MapExprs implements Plan.
func (u *Union) MapExprs(func(expr.Expr) expr.Expr) Plan { return u }

func (u *Union) String() string { return "Union [" + expr.Format(u.Columns) + "]" }
