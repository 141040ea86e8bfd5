package rewrite

import (
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/logical"
)

// Join returns the join of two plans on all the terms.
func Join(kind logical.JoinType, left, right logical.Plan, terms ...expr.Expr) *logical.Join {
	return &logical.Join{Type: kind, Left: left, Right: right, Condition: expr.Conjunction(terms...)}
}

// Retyped returns a copy of a join with another type.
func Retyped(j *logical.Join, kind logical.JoinType) *logical.Join {
	changed := *j
	changed.Type = kind
	return &changed
}

// Swapped returns a copy of a join with its sides exchanged and another type. The
// order of its columns differs.
func Swapped(j *logical.Join, kind logical.JoinType) *logical.Join {
	changed := Retyped(j, kind)
	changed.Left, changed.Right, changed.LeftHint, changed.RightHint = j.Right, j.Left, j.RightHint, j.LeftHint
	return changed
}

// HasHint reports whether the user chose the join's strategy, and so its sides.
func HasHint(j *logical.Join) bool {
	return j.LeftHint != logical.AnyStrategy || j.RightHint != logical.AnyStrategy
}

// OnlyTestsRight reports whether the join asks no more of its right side than
// whether there is a match.
func OnlyTestsRight(kind logical.JoinType) bool {
	return kind == logical.SemiJoin || kind == logical.AntiJoin || kind == logical.MarkJoin
}
