package simplify

import (
	"slices"

	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/expr/kernel"
	"github.com/glintdf/glint/optimizer/internal/rewrite"
)

// foldCall computes a call that reads no column.
//
//	1 + 2  =>  3
func (s *Simplifier) foldCall(call *expr.Call) expr.Expr {
	for _, arg := range call.Args {
		switch arg.(type) {
		case *expr.Literal, *expr.Lambda:
		default:
			return call
		}
	}
	if !expr.IsFoldable(call) {
		return call
	}
	return s.fold(call)
}

// fold leaves a failing expression in place, since no row may ever reach it.
func (s *Simplifier) fold(e expr.Expr) expr.Expr {
	value, err := s.Binder.Evaluate(e)
	if err != nil {
		return e
	}
	return &expr.Literal{Value: value}
}

// propagateNull knows the result of a function that never sees nulls.
//
//	x + NULL  =>  NULL
func propagateNull(call *expr.Call) expr.Expr {
	if call.Kernel.Nulls != kernel.SeeNulls && slices.ContainsFunc(call.Args, rewrite.IsNull) {
		return expr.Null(call.DataType)
	}
	return call
}

// extractField reads a field straight from where the struct is made.
//
//	named_struct('a', x, 'b', y).b  =>  y
func (s *Simplifier) extractField(field *expr.GetField) expr.Expr {
	if _, constant := field.Input.(*expr.Literal); constant {
		return s.fold(field)
	}
	if call := rewrite.AsCall(field.Input, "named_struct"); call != nil {
		return call.Args[field.Index]
	}
	return field
}
