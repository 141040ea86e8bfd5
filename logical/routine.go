package logical

import (
	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/internal/tree"
)

// A Routine is the unresolved definition of a function that is written in SQL.
type Routine struct {
	Params  []Parameter
	Comment string

	// A scalar function has a Value. Its Type is nil to take the value's.
	Value expr.Expr
	Type  *columnar.Type
	// A table function has a Query. Its Columns are nil to take the query's.
	Query   Plan
	Columns columnar.Schema
}

// A Parameter is one of a Routine's.
type Parameter struct {
	Name string
	Type *columnar.Type
	// Default is nil if the argument must be given.
	Default expr.Expr
}

// Bindings say what to put in the place of columns: each another column, or a literal.
type Bindings map[expr.ID]expr.Expr

// Expr replaces the columns in a resolved expression, and in its subqueries too.
func (b Bindings) Expr(e expr.Expr) expr.Expr {
	switch e := e.(type) {
	case *expr.Attribute:
		if value, ok := b[e.ID]; ok {
			return value
		}
	case *expr.Subquery:
		bound := *e
		bound.Plan, bound.Outer = b.Plan(e.Plan.(Plan)), nil
		bound.Values, _ = tree.Map(e.Values, b.Expr)
		for _, column := range e.Outer {
			if column, ok := b.Expr(column).(*expr.Attribute); ok {
				bound.Outer = append(bound.Outer, column)
			}
		}
		return &bound
	}
	return tree.MapChildren(e, b.Expr)
}

// Plan replaces columns of enclosing queries in a resolved plan.
func (b Bindings) Plan(p Plan) Plan {
	return TransformUp(p, func(p Plan) Plan { return p.MapExprs(b.Expr) })
}
