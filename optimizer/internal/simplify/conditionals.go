package simplify

import (
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/optimizer/internal/rewrite"
)

// reduceCase drops the branches that cannot be taken.
//
//	CASE WHEN false THEN a WHEN true THEN b ELSE c END  =>  b
func reduceCase(c *expr.Case) expr.Expr {
	var args []expr.Expr
	otherwise := c.Default()
	for i := 0; i+1 < len(c.Args); i += 2 {
		if rewrite.IsBool(c.Args[i], true) {
			otherwise = c.Args[i+1]
			break
		}
		if !rewrite.NeverTrue(c.Args[i]) {
			args = append(args, c.Args[i], c.Args[i+1])
		}
	}
	// A last branch that yields the default decides nothing. Its condition may be
	// there to raise an error, though.
	for n := len(args); n > 0 && expr.Equal(args[n-1], otherwise) && !expr.CanFail(args[n-2]); n -= 2 {
		args = args[:n-2]
	}
	switch len(args) {
	case 0:
		return otherwise
	case len(c.Args) - 1:
		return c
	default:
		return &expr.Case{Args: append(args, otherwise)}
	}
}

// reduceCoalesce drops nulls, and all that follows a constant.
//
//	coalesce(NULL, x, 1, y)  =>  coalesce(x, 1)
func reduceCoalesce(c *expr.FirstNonNull) expr.Expr {
	var args []expr.Expr
	for _, arg := range c.Args {
		if rewrite.IsNull(arg) {
			continue
		}
		args = append(args, arg)
		if _, constant := arg.(*expr.Literal); constant {
			break
		}
	}
	switch len(args) {
	case 0:
		return c.Args[0]
	case 1:
		return args[0]
	case len(c.Args):
		return c
	default:
		return &expr.FirstNonNull{Args: args}
	}
}
