package analyzer

import (
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/expr/function"
)

// anonymous resolves the call of a Go function that the program gave without a name.
func (r *resolver) anonymous(call *function.Anonymous) expr.Expr {
	bound, err := r.Binder.BindAnonymous(&function.Anonymous{Func: call.Func, Args: r.values(call.Args), Origin: call.Origin})
	r.refuse(err)
	return bound
}
