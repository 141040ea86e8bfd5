package expr

import (
	"strings"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/sqlerr"
)

// A Parser reads pieces of SQL.
type Parser interface {
	ParseExpr(text string, call *sqlerr.Origin) (Expr, error)
	ParseType(text string) (*columnar.Type, error)
}

// A Deferred is what a builder could not finish: it needs the session's parser, or it has an error to report. A data
// frame builds it on receiving it, so no plan contains one.
type Deferred struct {
	untyped
	// Text spells the expression, with %s for the arguments.
	Text  string
	Args  []Expr
	Build func(p Parser, args []Expr) (Expr, error)
}

// Children implements Expr.
func (d *Deferred) Children() []Expr { return d.Args }

// WithChildren implements Expr.
func (d *Deferred) WithChildren(c []Expr) Expr {
	return &Deferred{Text: d.Text, Args: c, Build: d.Build}
}

func (d *Deferred) String() string {
	if len(d.Args) == 0 {
		return d.Text
	}
	return strings.Replace(d.Text, "%s", Format(d.Args), 1)
}

const invalidText = "<invalid>"

func invalid(origin *sqlerr.Origin, err error) Expr {
	return &Deferred{Text: invalidText, Build: func(Parser, []Expr) (Expr, error) { return nil, sqlerr.At(origin, err) }}
}
