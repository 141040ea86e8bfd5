// Package rewrite holds what the optimizer's rules have in common: building
// expressions, replacing columns, and what is known for certain about a plan.
//
// Every rule keeps a node's output columns, their IDs and their order, and each
// ID is defined once in the whole plan.
package rewrite

import (
	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/expr/function"
)

// A Builder makes resolved expressions. It keeps the first error to itself, so
// that a rewrite reads as a formula; the optimizer checks it after each rule.
type Builder struct {
	Binder *function.Binder
	Err    error
}

// Fail ends the optimization once the current rule returns.
func (b *Builder) Fail(err error) {
	if b.Err == nil {
		b.Err = err
	}
}

// Call binds a function or operator.
func (b *Builder) Call(name string, args ...expr.Expr) expr.Expr {
	bound, err := b.Binder.Call(name, args...)
	b.Fail(err)
	return bound
}

// Count returns count(*).
func (b *Builder) Count() expr.Expr { return b.Call("count", expr.IntLiteral(columnar.Int, 1)) }

// If returns then where condition is true, and otherwise elsewhere.
func If(condition, then, otherwise expr.Expr) expr.Expr {
	return &expr.Case{Args: []expr.Expr{condition, then, otherwise}}
}

// Define names e, and returns the column that it then is.
func Define(e expr.Expr, name string) (*expr.Alias, *expr.Attribute) {
	alias := expr.NewAlias(e, name)
	return alias, expr.Output(alias)
}
