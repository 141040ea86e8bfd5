package physical

import (
	"slices"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/logical"
	"github.com/glintdf/glint/physical/eval"
	"github.com/glintdf/glint/physical/exec"
	"github.com/glintdf/glint/physical/internal/join"
)

func (p *planner) asOfJoin(plan *logical.AsOfJoin, need requirements) planned {
	node := &join.Node{Type: plan.Type, AsOf: &join.AsOf{Direction: plan.Direction, Strict: plan.Strict, Label: plan.String}}
	var leftColumns, rightColumns []expr.Expr
	for _, key := range plan.Keys {
		leftColumns, rightColumns = append(leftColumns, key.Left), append(rightColumns, key.Right)
		node.NullSafe = append(node.NullSafe, key.NullSafe)
	}
	below, keys := need.reading(plan.Tolerance), len(plan.Keys)
	left, leftPlaces := p.withColumns(plan.Left, append(leftColumns, plan.LeftOrder), below.into(plan, 0))
	right, rightPlaces := p.withColumns(plan.Right, append(rightColumns, plan.RightOrder), below.into(plan, 1))
	node.ProbeRows = p.Estimator.Rows(plan.Left)
	node.Left = join.Side{Input: left.node, Keys: leftPlaces[:keys], Bounds: []join.Bound{{Column: leftPlaces[keys]}}}
	node.Right = join.Side{
		Input: &join.Numbered{Unary: exec.Unary{Input: right.node}, Column: rightPlaces[keys]},
		Keys:  rightPlaces[:keys], Bounds: []join.Bound{{Column: rightPlaces[keys], Lesser: true}},
	}

	all := slices.Concat(left.columns, right.columns, []*expr.Attribute{expr.NewAttribute("number", columnar.BigInt)})
	if plan.Tolerance != nil {
		program, err := eval.CompileCondition(plan.Tolerance, all)
		p.fail(err)
		node.Residual = program
	}
	columns, positions := need.requiredOf(all)
	node.Output = positions
	return planned{node, columns}
}
