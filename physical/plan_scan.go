package physical

import (
	"slices"

	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/internal/config"
	"github.com/glintdf/glint/io"
	"github.com/glintdf/glint/logical"
	"github.com/glintdf/glint/physical/eval"
	"github.com/glintdf/glint/physical/exec"
	"github.com/glintdf/glint/physical/internal/scan"
	"github.com/glintdf/glint/physical/internal/stream"
)

func (p *planner) values(plan *logical.Values) planned {
	return planned{&stream.Values{Leaf: exec.Leaf{Columns: expr.Types(plan.Columns)}, Rows: plan.Rows}, plan.Columns}
}

func (p *planner) filter(plan *logical.Filter, need requirements) planned {
	if source, ok := plan.Input.(*logical.Scan); ok && !expr.IsVolatile(plan.Condition) {
		return p.scan(source, plan.Condition, need)
	}
	input := p.plan(plan.Input, need.into(plan, 0).reading(plan.Condition))
	condition, err := eval.CompileCondition(plan.Condition, input.columns)
	p.fail(err)
	return planned{&stream.Filter{Unary: exec.Unary{Input: input.node}, Condition: condition, Label: plan.String}, input.columns}
}

// scan plans a scan that applies a condition, unless that is nil, as it reads.
func (p *planner) scan(plan *logical.Scan, condition expr.Expr, need requirements) planned {
	output, positions := need.requiredOf(plan.Columns)
	node := &scan.Node{
		Leaf: exec.Leaf{Columns: expr.Types(output)}, Output: positions,
		Table: plan.Table, Positions: plan.Positions, Schema: expr.Schema(plan.Columns), Label: plan.String, Limit: need.limit,
	}
	if p.OnScan != nil {
		p.OnScan(plan, node)
	}
	if condition != nil {
		node.Limit, node.Label = 0, func() string { return plan.String() + " where " + condition.String() }
	}
	for _, term := range expr.Conjuncts(condition) {
		if predicate, ok := scan.AsPredicate(term, plan.Columns); ok {
			node.Predicates = append(node.Predicates, predicate)
		}
	}
	terms, ranges := eval.Ranges(expr.Conjuncts(condition))
	for i, term := range terms {
		program, err := eval.CompileCondition(term, plan.Columns)
		p.fail(err)
		node.Conjuncts = append(node.Conjuncts, scan.Conjunct{Program: program, CanFail: expr.CanFail(term), Range: scan.AsRange(ranges[i], plan.Columns)})
	}
	if config.RuntimeFilters.Get(p.Settings) {
		addRuntimeFilters(node, plan.Columns, need.filters)
	}
	return planned{node, output}
}

func addRuntimeFilters(node *scan.Node, columns []*expr.Attribute, filters []runtimeFilter) {
	for _, filter := range filters {
		column := slices.IndexFunc(columns, func(c *expr.Attribute) bool { return c.ID == filter.column })
		if filter.keys != nil {
			filter.keys.Wanted = true
			node.JoinFilters = append(node.JoinFilters, scan.JoinFilter{Column: column, Slot: filter.keys})
			continue
		}
		if filter.anyOrder && node.Ranking == nil {
			node.Ranking = &io.Ranking{Column: column, Descending: filter.cutoff.Descending}
		}
		if filter.cutoff.Value != nil {
			filter.cutoff.Column = column
			node.Cutoffs = append(node.Cutoffs, filter.cutoff)
		}
	}
}
