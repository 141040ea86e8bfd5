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

func (p *planner) join(plan *logical.Join, need requirements) planned {
	keys, residual := plan.Keys()
	node := &join.Node{Type: plan.Type, Condition: plan.Condition, Writer: p.writer()}
	p.chooseJoin(node, plan, keys)
	if node.Strategy == join.Cartesian {
		keys, residual = nil, plan.Condition
	}
	node.NullSafe = nullSafety(keys)
	indexed := slices.Clip(keys)
	var bounds []logical.JoinBound
	switch node.Strategy {
	case join.SortMerge:
	case join.DisjunctiveHash:
		for _, alternative := range plan.Alternatives() {
			indexed = append(indexed, alternative.Keys...)
		}
	default:
		bounds = plan.Bounds()
	}
	var leftKeys, rightKeys []expr.Expr
	for _, key := range indexed {
		leftKeys, rightKeys = append(leftKeys, key.Left), append(rightKeys, key.Right)
	}
	for _, bound := range bounds {
		leftKeys, rightKeys = append(leftKeys, bound.Left), append(rightKeys, bound.Right)
	}
	below := need.reading(residual)
	sides := [2]requirements{below.intoJoin(plan, keys, 0), below.intoJoin(plan, keys, 1)}
	probe := 0
	if node.BuildLeft {
		probe = 1
	}
	node.ProbeRows = p.Estimator.Rows(plan.Children()[probe])
	sides[probe].filters = append(sides[probe].filters, keyFilters(node, keys, probe)...)
	left, leftPlaces := p.withColumns(plan.Left, leftKeys, sides[0])
	right, rightPlaces := p.withColumns(plan.Right, rightKeys, sides[1])
	node.Left, node.Right = join.Side{Input: left.node, Keys: leftPlaces[:len(keys)]}, join.Side{Input: right.node, Keys: rightPlaces[:len(keys)]}
	for i, bound := range bounds {
		node.Left.Bounds = append(node.Left.Bounds, join.Bound{Column: leftPlaces[len(keys)+i], Lesser: bound.LeftIsLesser})
		node.Right.Bounds = append(node.Right.Bounds, join.Bound{Column: rightPlaces[len(keys)+i], Lesser: !bound.LeftIsLesser})
	}

	all := slices.Concat(left.columns, right.columns)
	if node.Strategy == join.DisjunctiveHash {
		node.Alternatives = p.alternatives(plan, all, leftPlaces, rightPlaces)
	} else if residual != nil {
		node.Residual = p.joinCondition(residual, all)
	}
	if plan.Mark != nil {
		all = append(all, plan.Mark)
	}
	columns, positions := need.requiredOf(all)
	node.Output = positions
	return planned{node, columns}
}

func nullSafety(keys []logical.JoinKey) (nullSafe []bool) {
	for _, key := range keys {
		nullSafe = append(nullSafe, key.NullSafe)
	}
	return nullSafe
}

func (p *planner) joinCondition(condition expr.Expr, columns []*expr.Attribute) *eval.Program {
	program, err := eval.CompileCondition(condition, columns)
	p.fail(err)
	return program
}

// chooseJoin picks the strategy and the build side: by a hint that can apply, or
// else by the estimated sizes.
func (p *planner) chooseJoin(node *join.Node, plan *logical.Join, keys []logical.JoinKey) {
	left, right := p.Estimator.Bytes(plan.Left), p.Estimator.Bytes(plan.Right)
	node.BuildLeft = p.tableBytes(plan.Left) < p.tableBytes(plan.Right)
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
	case !equi && !hinted(logical.Cartesian) && plan.Alternatives() != nil:
		node.Strategy = join.DisjunctiveHash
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

// tableBytes is the size to plan for if an input is built.
func (p *planner) tableBytes(plan logical.Plan) float64 {
	const indexBytes = 32
	rowBytes := p.Estimator.Bytes(plan) / p.Estimator.Rows(plan)
	return (rowBytes + indexBytes) * p.Estimator.RowsToHold(plan)
}

// keyFilters gives a join a slot for each key's filter, and returns those that its probe side may apply.
func keyFilters(node *join.Node, keys []logical.JoinKey, probe int) []runtimeFilter {
	canFilter := node.Strategy == join.BroadcastHash && node.Type.NeedsMatch()[probe]
	// Keys are computed for every row of the probe side; the rest of the condition only for matches.
	canFail := slices.ContainsFunc(keys, func(key logical.JoinKey) bool {
		return expr.NeedsGuard(key.Left) || expr.NeedsGuard(key.Right)
	})
	var filters []runtimeFilter
	for _, key := range keys {
		slot := &keyfilter.Slot{}
		node.Filters = append(node.Filters, slot)
		if column := keyColumn(key, probe); column != nil && canFilter {
			filters = append(filters, runtimeFilter{column: column.ID, keys: slot, forbidsStrays: canFail})
		}
	}
	return filters
}
