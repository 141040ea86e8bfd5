package optimizer

import (
	"slices"

	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/logical"
	"github.com/glintdf/glint/optimizer/internal/rewrite"
)

// reduceOuterJoins stops a join from padding rows with nulls that a condition
// further up rejects.
//
//	Filter b.x > 1 (Join left a b)  =>  Filter b.x > 1 (Join inner a b)
func (o *Optimizer) reduceOuterJoins(root logical.Plan) logical.Plan {
	return o.reduceUnder(nil, root)
}

// reduceUnder is given conditions that a row of p must meet to have any effect.
func (o *Optimizer) reduceUnder(conditions []expr.Expr, p logical.Plan) logical.Plan {
	switch n := p.(type) {
	case *logical.Join:
		return o.reduceJoin(conditions, n)
	case *logical.Filter:
		conditions = append(slices.Clip(conditions), n.Condition)
	case *logical.Project:
	default:
		conditions = nil
	}
	return logical.MapChildren(p, func(child logical.Plan) logical.Plan { return o.reduceUnder(conditions, child) })
}

func (o *Optimizer) reduceJoin(conditions []expr.Expr, j *logical.Join) logical.Plan {
	rejected := func(side logical.Plan) bool {
		return slices.ContainsFunc(conditions, func(e expr.Expr) bool { return o.simplifier.RejectsNulls(e, side.Output()) })
	}
	kind := j.Type
	if kind == logical.FullJoin && rejected(j.Left) {
		kind = logical.LeftJoin
	} else if kind == logical.FullJoin && rejected(j.Right) {
		kind = logical.RightJoin
	}
	if kind == logical.LeftJoin && rejected(j.Right) || kind == logical.RightJoin && rejected(j.Left) {
		kind = logical.InnerJoin
	}
	if kind != j.Type {
		j = rewrite.Retyped(j, kind)
	}
	inherits, needsMatch := kind.Unpadded(), kind.NeedsMatch()
	side := -1
	return logical.MapChildren(j, func(child logical.Plan) logical.Plan {
		var below []expr.Expr
		if side++; inherits[side] {
			below = slices.Clip(conditions)
		}
		if needsMatch[side] && j.Condition != nil {
			below = append(below, j.Condition)
		}
		return o.reduceUnder(below, child)
	})
}
