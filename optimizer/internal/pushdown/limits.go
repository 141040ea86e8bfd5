package pushdown

import (
	"math"

	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/logical"
	"github.com/glintdf/glint/optimizer/internal/rewrite"
)

// Limits merges limits, and moves or copies them to where they spare work.
//
//	Limit 5 (Project (Limit 3 x))  =>  Project (Limit 3 x)
//	Limit 5 (Union a b)            =>  Limit 5 (Union (Limit 5 a) (Limit 5 b))
func Limits(root logical.Plan) logical.Plan { return rewrite.Bottom(pushLimit)(root) }

func pushLimit(limit *logical.Limit) logical.Plan {
	if limit.Offset == 0 && (limit.N == logical.NoLimit || atMost(limit.Input, limit.N)) {
		return limit.Input
	}
	switch n := limit.Input.(type) {
	case *logical.Limit:
		return pushLimit(mergeLimits(limit, n))
	case *logical.Project:
		if limit.Offset == 0 || !logical.AnyExpr(n, expr.IsVolatile) {
			return &logical.Project{Items: n.Items, Input: pushLimit(&logical.Limit{N: limit.N, Offset: limit.Offset, Input: n.Input})}
		}
	case *logical.Union:
		return over(limit, logical.MapChildren(n, func(input logical.Plan) logical.Plan { return capped(input, limit) }))
	case *logical.Join:
		if n.Type == logical.LeftJoin || n.Type == logical.MarkJoin || n.Type == logical.SingleJoin {
			if left := capped(n.Left, limit); left != n.Left {
				return over(limit, n.WithChildren([]logical.Plan{left, n.Right}))
			}
		}
	}
	return limit
}

func over(limit *logical.Limit, input logical.Plan) logical.Plan {
	return logical.MapChildren(limit, func(logical.Plan) logical.Plan { return input })
}

func mergeLimits(outer, inner *logical.Limit) *logical.Limit {
	merged := &logical.Limit{N: outer.N, Offset: saturatedSum(outer.Offset, inner.Offset), Input: inner.Input}
	if left := max(inner.N-outer.Offset, 0); inner.N != logical.NoLimit && (outer.N == logical.NoLimit || left < outer.N) {
		merged.N = left
	}
	return merged
}

// Reach returns how many rows of its input a limit with an N looks at.
func Reach(limit *logical.Limit) int64 { return saturatedSum(limit.N, limit.Offset) }

func saturatedSum(a, b int64) int64 { return a + min(b, math.MaxInt64-a) }

// capped returns no more rows of p than the limit looks at.
func capped(p logical.Plan, limit *logical.Limit) logical.Plan {
	if limit.N == logical.NoLimit {
		return p
	}
	return pushLimit(&logical.Limit{N: Reach(limit), Input: p})
}

// atMost reports whether p is known to have at most n rows.
func atMost(p logical.Plan, n int64) bool {
	switch p := p.(type) {
	case *logical.Limit:
		return p.N != logical.NoLimit && p.N <= n || atMost(p.Input, n)
	case *logical.Project:
		return atMost(p.Input, n)
	case *logical.Values:
		return int64(p.Rows.Len) <= n
	case *logical.Join:
		return (rewrite.OnlyTestsRight(p.Type) || p.Type == logical.SingleJoin) && atMost(p.Left, n)
	default:
		return n > 0 && rewrite.HasOneRow(p)
	}
}
