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
	return p.compute(p.plan(input, need.readingOnly(items...)), items, nil)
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
	below := p.plan(input, need.reading(extra...))
	// Keeping the input's order often saves the projection.
	items := selectList{items: make([]expr.Expr, 0, len(below.columns)+len(extra))}
	for _, column := range below.columns {
		if need.columns.has(column) || slices.ContainsFunc(extra, isColumn(column)) {
			items.items = append(items.items, column)
		}
	}
	positions := items.addAll(extra...)
	return p.compute(below, items.items, nil), positions
}

func isColumn(column *expr.Attribute) func(expr.Expr) bool {
	return func(e expr.Expr) bool {
		other, ok := e.(*expr.Attribute)
		return ok && other.ID == column.ID
	}
}

// A selectList is the distinct expressions that an operator wants of its input. The columns that it only passes on, which
// may be thousands in each of a chain of operators, are appended to items as they are.
type selectList struct {
	items []expr.Expr
	// computed are the items that are not columns, and places where they are.
	computed expr.Index
	places   []int
}

// add returns the place of e, adding it if it is new.
func (l *selectList) add(e expr.Expr) int {
	if column, ok := e.(*expr.Attribute); ok {
		if place := slices.IndexFunc(l.items, isColumn(column)); place >= 0 {
			return place
		}
	} else if i := l.computed.Add(e); i < len(l.places) {
		return l.places[i]
	} else {
		l.places = append(l.places, len(l.items))
	}
	l.items = append(l.items, e)
	return len(l.items) - 1
}

func (l *selectList) addAll(list ...expr.Expr) []int {
	places := make([]int, len(list))
	for i, e := range list {
		places[i] = l.add(e)
	}
	return places
}

func (p *planner) expand(plan *logical.Expand, need requirements) planned {
	input := p.plan(plan.Input, need.into(plan, 0).readingOnly(slices.Concat(plan.Projections...)...))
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
