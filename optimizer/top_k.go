package optimizer

import (
	"slices"

	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/logical"
	"github.com/glintdf/glint/optimizer/internal/pushdown"
	"github.com/glintdf/glint/optimizer/internal/rewrite"
)

// topK keeps only the rows of a sort that a limit wants.
//
//	Limit 10 (Sort x)  =>  TopK 10 x
func topK(limit *logical.Limit) logical.Plan {
	sort, ok := limit.Input.(*logical.Sort)
	if !ok || sort.WithinPartitions || limit.N == logical.NoLimit {
		return limit
	}
	top := pushTopK(&logical.TopK{Keys: sort.Keys, N: pushdown.Reach(limit), Input: sort.Input})
	if limit.Offset == 0 {
		return top
	}
	return limit.WithChildren([]logical.Plan{top})
}

// pushTopK picks the rows before a projection or a left join does its work on them.
func pushTopK(top *logical.TopK) logical.Plan {
	keys := rewrite.Together(top.Keys)
	if expr.IsVolatile(keys) || logical.AnyExpr(top.Input, expr.IsVolatile) {
		return top
	}
	switch n := top.Input.(type) {
	case *logical.Project:
		if !rewrite.Reads(keys, expr.IDs(expr.Outputs(rewrite.Where(n.Items, rewrite.Computes)))) {
			below := top.MapExprs(rewrite.Definitions(n.Items).Apply).WithChildren(n.Children())
			return n.WithChildren([]logical.Plan{pushTopK(below.(*logical.TopK))})
		}
	case *logical.Join:
		if n.Type == logical.LeftJoin && expr.IDs(n.Left.Output()).Covers(keys) {
			left := pushTopK(&logical.TopK{Keys: top.Keys, N: top.N, Input: n.Left})
			return top.WithChildren([]logical.Plan{n.WithChildren([]logical.Plan{left, n.Right})})
		}
	}
	return top
}

// topKPerGroup tells a window of ranks how many rows of each partition are wanted.
//
//	Filter r <= 3 (Window rank() AS r)  =>  Filter r <= 3 (Window top 3 rank() AS r)
func topKPerGroup(filter *logical.Filter) logical.Plan {
	window, ok := filter.Input.(*logical.Window)
	if !ok || window.Top > 0 || slices.ContainsFunc(window.Items, func(item expr.Expr) bool { return !isRank(item) }) {
		return filter
	}
	for _, term := range expr.Conjuncts(filter.Condition) {
		test, bound := rewrite.AsConstantTest(term)
		if test == nil || bound.IsNull() || rewrite.AsCall(test, "<", "<=", "=") == nil {
			continue
		}
		i := slices.IndexFunc(window.Items, func(item expr.Expr) bool { return expr.Equal(expr.Output(item), test.Args[0]) })
		if i < 0 {
			continue
		}
		top := &logical.Window{Items: slices.Clone(window.Items), Top: bound.Value.Int64(0), Input: window.Input}
		if test.Name == "<" {
			top.Top--
		}
		top.Top = max(top.Top, 1)
		top.Items[0], top.Items[i] = top.Items[i], top.Items[0]
		return rewrite.Select(filter.Output(), filter.WithChildren([]logical.Plan{top}))
	}
	return filter
}

// isRank reports whether a window's item depends only on the rows that sort before.
func isRank(item expr.Expr) bool {
	f, ok := expr.Unaliased(item).(*expr.Windowed).Func.(*expr.WindowFunc)
	return ok && (f.Name == "row_number" || f.Name == "rank" || f.Name == "dense_rank")
}
