package physical

import (
	"slices"

	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/logical"
	"github.com/glintdf/glint/physical/eval"
	"github.com/glintdf/glint/physical/exec"
	"github.com/glintdf/glint/physical/internal/scan"
	"github.com/glintdf/glint/physical/internal/stream"
)

func (p *planner) values(plan *logical.Values) planned {
	return planned{&stream.Values{Leaf: exec.Leaf{Columns: expr.Types(plan.Columns)}, Rows: plan.Rows}, plan.Columns}
}

func (p *planner) filter(plan *logical.Filter, w wish) planned {
	volatile := expr.IsVolatile(plan.Condition)
	if source, ok := plan.Input.(*logical.Scan); ok && !volatile {
		return p.scan(source, plan.Condition, w)
	}
	if w = w.reading(plan.Condition); volatile {
		w = w.everyRow()
	}
	input := p.plan(plan.Input, w)
	condition, err := eval.CompileCondition(plan.Condition, input.columns)
	p.fail(err)
	return planned{&stream.Filter{Unary: exec.Unary{Input: input.node}, Condition: condition, Label: plan.String}, input.columns}
}

// scan plans a scan that applies a condition, unless that is nil, as it reads.
func (p *planner) scan(plan *logical.Scan, condition expr.Expr, w wish) planned {
	output, positions := w.kept(plan.Columns)
	node := &scan.Node{
		Leaf: exec.Leaf{Columns: expr.Types(output)}, Output: positions,
		Table: plan.Table, Positions: plan.Positions, Schema: expr.Schema(plan.Columns), Label: plan.String, Limit: w.limit,
	}
	if condition != nil {
		node.Limit, node.Label = 0, func() string { return plan.String() + " where " + condition.String() }
	}
	for _, term := range expr.Conjuncts(condition) {
		if predicate, ok := scan.AsPredicate(term, plan.Columns); ok {
			node.Predicates = append(node.Predicates, predicate)
		}
	}
	for _, term := range eval.FuseRanges(expr.Conjuncts(condition)) {
		program, err := eval.CompileCondition(term, plan.Columns)
		p.fail(err)
		node.Conjuncts = append(node.Conjuncts, scan.Conjunct{Program: program, CanFail: expr.CanFail(term)})
	}
	for _, s := range w.sieves {
		switch column := slices.IndexFunc(plan.Columns, func(c *expr.Attribute) bool { return c.ID == s.column }); {
		case column < 0:
		case s.keys != nil:
			s.keys.Wanted = true
			node.JoinFilters = append(node.JoinFilters, scan.JoinFilter{Column: column, Slot: s.keys})
		default:
			s.cutoff.Column = column
			node.Cutoffs = append(node.Cutoffs, s.cutoff)
		}
	}
	return planned{node, output}
}
