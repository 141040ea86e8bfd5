package physical

import (
	"slices"

	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/logical"
	"github.com/glintdf/glint/physical/eval"
	"github.com/glintdf/glint/physical/exec"
	"github.com/glintdf/glint/physical/internal/stream"
)

func (p *planner) project(plan *logical.Project, need requirements) planned {
	output := plan.Output()
	below := need.into(plan, 0)
	below.limit = need.limit
	return planned{p.columnsOf(plan.Input, plan.Items, below).node, output}
}

// columnsOf plans an input so that column i of the result is items[i].
func (p *planner) columnsOf(input logical.Plan, items []expr.Expr, need requirements) planned {
	need.columns = expr.References(items...)
	return p.compute(p.plan(input, need), items, nil)
}

// compute puts a projection over an input, unless it emits just the items already.
func (p *planner) compute(input planned, items []expr.Expr, narrow []bool) planned {
	columns := make([]*expr.Attribute, len(items))
	for i, item := range items {
		if columns[i] = expr.Output(item); columns[i] == nil {
			columns[i] = expr.NewAttribute("_", item.Type())
		}
	}
	if slices.EqualFunc(input.columns, items, func(c *expr.Attribute, item expr.Expr) bool { return expr.Equal(c, expr.Unaliased(item)) }) {
		return planned{input.node, columns}
	}
	program, err := eval.CompileNarrow(items, narrow, input.columns)
	p.fail(err)
	return planned{&stream.Project{
		Unary: exec.Unary{Input: input.node}, Programs: []*eval.Program{program}, Columns: expr.Types(items),
		Label: func() string { return "Project " + expr.Format(items) },
	}, columns}
}

// withColumns plans an input so that it emits the columns that are required and
// also the extra expressions, whose places it returns.
func (p *planner) withColumns(input logical.Plan, extra []expr.Expr, need requirements) (planned, []int) {
	below, bare := p.plan(input, need.reading(extra...)), expr.IDSet{}
	for _, e := range extra {
		if column, ok := e.(*expr.Attribute); ok {
			bare[column.ID] = true
		}
	}
	// Keeping the input's order often saves the projection.
	var items expr.Index
	for _, column := range below.columns {
		if need.columns[column.ID] || bare[column.ID] {
			items.Add(column)
		}
	}
	positions := make([]int, len(extra))
	for i, e := range extra {
		positions[i] = items.Add(e)
	}
	return p.compute(below, items.Items, nil), positions
}

func (p *planner) expand(plan *logical.Expand, need requirements) planned {
	below := need.into(plan, 0)
	below.columns = expr.References(slices.Concat(plan.Projections...)...)
	input := p.plan(plan.Input, below)
	node := &stream.Project{Unary: exec.Unary{Input: input.node}, Columns: expr.Types(plan.Columns), Label: plan.String}
	for _, items := range plan.Projections {
		program, err := eval.Compile(items, input.columns)
		p.fail(err)
		node.Programs = append(node.Programs, program)
	}
	return planned{node, plan.Columns}
}

func (p *planner) generate(plan *logical.Generate, need requirements) planned {
	g := plan.Generator.(*expr.Generator)
	kept, _ := need.requiredOf(plan.Input.Output())
	input := p.columnsOf(plan.Input, append(expr.List(kept), g.Input), need.into(plan, 0))
	columns := slices.Concat(kept, plan.Generated)
	return planned{&stream.Generate{
		Unary: exec.Unary{Input: input.node}, Inline: g.Inline, Position: g.Position, Outer: g.Outer,
		Columns: expr.Types(columns), Label: plan.String,
	}, columns}
}
