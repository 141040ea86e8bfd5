package function

import (
	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/sqlerr"
)

// An Anonymous is an unresolved call of a function that no registry has.
type Anonymous struct {
	Func   *Func
	Args   []expr.Expr
	Origin *sqlerr.Origin
}

// Type implements expr.Expr.
func (a *Anonymous) Type() *columnar.Type { return nil }

// Children implements expr.Expr.
func (a *Anonymous) Children() []expr.Expr { return a.Args }

// WithChildren implements expr.Expr.
func (a *Anonymous) WithChildren(args []expr.Expr) expr.Expr {
	return &Anonymous{Func: a.Func, Args: args, Origin: a.Origin}
}

func (a *Anonymous) String() string { return a.Func.Name + "(" + expr.Format(a.Args) + ")" }

// BindAnonymous resolves a call whose arguments are resolved.
func (b *Binder) BindAnonymous(call *Anonymous) (expr.Expr, error) {
	own := *b
	own.Registry = b.Registry.With(call.Func)
	return own.Bind(&expr.Invoke{Name: call.Func.Name, Args: call.Args, Origin: call.Origin}, nil)
}
