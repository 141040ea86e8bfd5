package optimizer

import (
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/logical"
	"github.com/glintdf/glint/optimizer/internal/rewrite"
)

// dropSorts removes the sorts whose order nothing can see.
//
//	Aggregate sum(x) (Sort y)  =>  Aggregate sum(x)
func dropSorts(p logical.Plan) logical.Plan {
	switch n := p.(type) {
	case *logical.Sort:
		if rewrite.HasOneRow(n.Input) {
			return n.Input
		}
		if !n.WithinPartitions {
			return logical.MapChildren(p, unsorted)
		}
	case *logical.Aggregate:
		if rewrite.AllFunctions(n.Aggregates, func(f *expr.Aggregate) bool { return !f.Kernel.Ordered }) {
			return logical.MapChildren(p, unsorted)
		}
	case *logical.Join:
		if right := unsorted(n.Right); right != n.Right && rewrite.OnlyTestsRight(n.Type) {
			return n.WithChildren([]logical.Plan{n.Left, right})
		}
	}
	return p
}

func unsorted(p logical.Plan) logical.Plan {
	switch n := p.(type) {
	case *logical.Sort:
		return n.Input
	case *logical.Project, *logical.Filter:
		if next := logical.MapChildren(p, unsorted); next != p && !logical.AnyExpr(p, expr.IsVolatile) {
			return next
		}
	}
	return p
}
