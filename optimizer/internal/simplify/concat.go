package simplify

import (
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/optimizer/internal/rewrite"
)

// flattenConcat has a chain of concatenations copy each byte once. Binding cannot do this, since the analyzer must
// still find a grouping key inside the chain.
//
//	concat(concat(a, b), c)  =>  concat(a, b, c)
func flattenConcat(call *expr.Call) expr.Expr {
	if rewrite.AsCall(call, "concat") == nil {
		return call
	}
	var parts []expr.Expr
	for _, arg := range call.Args {
		if inner := rewrite.AsCall(arg, "concat"); inner != nil {
			parts = append(parts, inner.Args...)
		} else {
			parts = append(parts, arg)
		}
	}
	if len(parts) == len(call.Args) {
		return call
	}
	return call.WithChildren(parts)
}
