package frame

import (
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/logical"
	"github.com/glintdf/glint/sqlerr"
)

// Scalar returns the value of a frame of one column and at most one row, for use in another frame's expressions:
//
//	orders.Filter(expr.Col("amount").Gt(orders.Agg(expr.Avg("amount")).Scalar()))
//
// A frame of one column can also be the argument of expr.Column.In.
func (df *DataFrame) Scalar() expr.Column {
	s := df.step()
	// A macro's input cannot refer to the query around it, so a missing column is an error and not the outer frame's.
	sealed := s.macro("Scalar", df.plan, nil, func(call logical.MacroCall) (logical.Plan, error) { return call.Input, nil })
	return expr.Wrap(&expr.Deferred{Text: "scalarsubquery()", Build: func(backend expr.Parser, _ []expr.Expr) (expr.Expr, error) {
		if sealed.err == nil && backend != df.session.backend {
			return nil, sqlerr.New(sqlerr.InvalidParameter, "The two frames belong to different sessions.")
		}
		return &expr.Subquery{Kind: expr.ScalarSubquery, Plan: sealed.plan, Origin: s.origin}, sealed.err
	}})
}
