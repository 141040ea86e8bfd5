package physical

import (
	"slices"

	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/internal/config"
	"github.com/glintdf/glint/logical"
	"github.com/glintdf/glint/physical/eval"
	"github.com/glintdf/glint/physical/internal/join"
	"github.com/glintdf/glint/physical/internal/keyfilter"
	"github.com/glintdf/glint/shuffle"
)

func (p *planner) join(plan *logical.Join, w wish) planned {
	keys, residual := plan.Keys()
	node := &join.Node{Type: plan.Type, Condition: plan.Condition, Writer: p.writer()}
	p.chooseJoin(node, plan, keys)
	if node.Strategy == join.Cartesian {
		keys, residual = nil, plan.Condition
	}
	var leftKeys, rightKeys []expr.Expr
	for _, key := range keys {
		leftKeys, rightKeys = append(leftKeys, key.Left), append(rightKeys, key.Right)
		node.NullSafe = append(node.NullSafe, key.NullSafe)
	}
	var bounds []logical.JoinBound
	if len(keys) == 0 {
		bounds = plan.Bounds()
	}
	for _, bound := range bounds {
		leftKeys, rightKeys = append(leftKeys, bound.Left), append(rightKeys, bound.Right)
	}
	leftWish, rightWish := p.sideWishes(node, plan, keys, w.reading(residual))
	left, leftPlaces := p.withColumns(plan.Left, leftKeys, leftWish)
	right, rightPlaces := p.withColumns(plan.Right, rightKeys, rightWish)
	node.Left, node.Right = join.Side{Input: left.node, Keys: leftPlaces[:len(keys)]}, join.Side{Input: right.node, Keys: rightPlaces[:len(keys)]}
	for i, bound := range bounds {
		node.Left.Bounds = append(node.Left.Bounds, join.Bound{Column: leftPlaces[i], Lesser: bound.LeftIsLesser})
		node.Right.Bounds = append(node.Right.Bounds, join.Bound{Column: rightPlaces[i], Lesser: !bound.LeftIsLesser})
	}

	all := slices.Concat(left.columns, right.columns)
	if residual != nil {
		program, err := eval.CompileCondition(residual, all)
		p.fail(err)
		node.Residual = program
	}
	if plan.Mark != nil {
		all = append(all, plan.Mark)
	}
	columns, positions := w.kept(all)
	node.Output = positions
	return planned{node, columns}
}

// chooseJoin picks the strategy and the build side: by a hint that can apply, or
// else by the estimated sizes.
func (p *planner) chooseJoin(node *join.Node, plan *logical.Join, keys []logical.JoinKey) {
	left, right := p.Estimator.Bytes(plan.Left), p.Estimator.Bytes(plan.Right)
	node.BuildLeft = left+p.indexBytes(plan.Left) < right+p.indexBytes(plan.Right)
	hinted := func(s logical.JoinStrategy) bool {
		if l, r := plan.LeftHint == s, plan.RightHint == s; l != r {
			node.BuildLeft = l
		}
		return plan.LeftHint == s || plan.RightHint == s
	}
	small := min(left, right) <= float64(config.BroadcastBytes(p.Settings))
	equi, inner := len(keys) > 0, plan.Type == logical.InnerJoin
	switch broadcast := hinted(logical.Broadcast); {
	case broadcast && equi:
		node.Strategy = join.BroadcastHash
	case broadcast:
		node.Strategy = join.BroadcastNestedLoop
	case equi && hinted(logical.SortMerge):
		node.Strategy, node.Writer = join.SortMerge, string(shuffle.Sort)
	case equi && hinted(logical.ShuffledHash):
		node.Strategy = join.ShuffledHash
	case inner && hinted(logical.Cartesian), inner && !equi && !small:
		node.Strategy = join.Cartesian
	case !equi:
		node.Strategy = join.BroadcastNestedLoop
	case small:
		node.Strategy = join.BroadcastHash
	default:
		node.Strategy = join.ShuffledHash
	}
}

// indexBytes is the part of a table's cost that does not depend on its columns.
func (p *planner) indexBytes(plan logical.Plan) float64 { return 32 * p.Estimator.Rows(plan) }

// sideWishes passes the sieves from above to both sides, and adds the join's own
// for its probe side.
func (p *planner) sideWishes(node *join.Node, plan *logical.Join, keys []logical.JoinKey, w wish) (left, right wish) {
	left, right = w, w
	left.sieves, right.sieves = slices.Clip(w.sieves), slices.Clip(w.sieves)
	// A top-k's bound rejects nulls, which an outer join would only put back.
	if plan.Type != logical.InnerJoin {
		isBound := func(s sieve) bool { return s.keys == nil }
		right.sieves = slices.DeleteFunc(slices.Clone(w.sieves), isBound)
		if plan.Type == logical.RightJoin || plan.Type == logical.FullJoin {
			left.sieves = slices.Clone(right.sieves)
		}
	}
	keepsLeft := plan.Type != logical.InnerJoin && plan.Type != logical.SemiJoin && plan.Type != logical.RightJoin
	keepsRight := plan.Type == logical.RightJoin || plan.Type == logical.FullJoin
	probe, probePlan, keepsProbe := &left, plan.Left, keepsLeft
	if node.BuildLeft {
		probe, probePlan, keepsProbe = &right, plan.Right, keepsRight
	}
	node.ProbeRows = p.Estimator.Rows(probePlan)
	for _, key := range keys {
		slot := &keyfilter.Slot{}
		node.Filters = append(node.Filters, slot)
		l, isLeftColumn := key.Left.(*expr.Attribute)
		r, isRightColumn := key.Right.(*expr.Attribute)
		if key.NullSafe {
			continue
		}
		// What holds for a key on one side holds for its matches on the other.
		for _, s := range w.sieves {
			switch {
			case !isLeftColumn || !isRightColumn || s.keys == nil:
			case s.column == l.ID:
				right.sieves = append(right.sieves, sieve{column: r.ID, keys: s.keys})
			case s.column == r.ID:
				left.sieves = append(left.sieves, sieve{column: l.ID, keys: s.keys})
			}
		}
		column := l
		if node.BuildLeft {
			column = r
		}
		if column != nil && !keepsProbe && node.Strategy == join.BroadcastHash {
			probe.sieves = append(probe.sieves, sieve{column: column.ID, keys: slot})
		}
	}
	return left, right
}
