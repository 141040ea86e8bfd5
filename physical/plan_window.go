package physical

import (
	"slices"

	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/logical"
	"github.com/glintdf/glint/physical/internal/scan"
	"github.com/glintdf/glint/physical/internal/window"
)

func (p *planner) window(plan *logical.Window, need requirements) planned {
	over := expr.Unaliased(plan.Items[0]).(*expr.Windowed).Over
	// The input is the columns that are required, then whatever else the window reads.
	below := need.reading(plan.Items...).into(plan, 0)
	if plan.Top > 0 && len(over.OrderBy) > 0 {
		below.filters = append(below.filters, bestFirst(over.OrderBy[0])...)
	}
	input := p.plan(plan.Input, below)
	kept, _ := need.requiredOf(input.columns)
	items := selectList{items: expr.List(kept)}
	node := &window.Window{
		PartitionBy: items.addAll(over.PartitionBy...), OrderBy: ordering(over.OrderBy, items.addAll(keyInputs(over.OrderBy)...)),
		Passed: len(kept), Top: plan.Top,
	}
	for _, item := range plan.Items {
		node.Calls = append(node.Calls, windowCall(expr.Unaliased(item).(*expr.Windowed), &items))
	}
	node.Input = p.compute(input, items.items, nil).node
	return planned{node, slices.Concat(kept, expr.Outputs(plan.Items))}
}

// bestFirst asks a scan to start with the rows that come first by a key, if that is a column.
func bestFirst(key *expr.SortKey) []runtimeFilter {
	column, ok := key.Input.(*expr.Attribute)
	if !ok || column.DataType.IsNested() {
		return nil
	}
	return []runtimeFilter{{column: column.ID, cutoff: scan.Cutoff{Descending: key.Descending}, anyOrder: true}}
}

func windowCall(e *expr.Windowed, items *selectList) window.Call {
	call := window.Call{Type: e.Type()}
	switch f := e.Func.(type) {
	case *expr.Aggregate:
		call.Name, call.Aggregate, call.Args = f.Name, f.Kernel, items.addAll(f.Args...)
		if f.Filter != nil {
			call.Filter = items.addAll(f.Filter)
		}
	case *expr.WindowFunc:
		call.Name, call.IgnoreNulls = f.Name, f.IgnoreNulls
		// The arguments are (n), (value, n) or (value, n, default).
		for i, arg := range f.Args {
			switch literal, isLiteral := arg.(*expr.Literal); {
			case i == min(1, len(f.Args)-1):
				call.N = literal.Value.Int64(0)
			case i == 0 || !isLiteral || !literal.Value.IsNull(0):
				call.Args = append(call.Args, items.add(arg))
			}
		}
	}
	if frame := e.Over.Frame; frame != nil {
		bound := func(b expr.Bound) window.Bound {
			switch {
			case b.Offset == nil:
				return window.Bound{Kind: b.Kind}
			case frame.Range:
				return window.Bound{Kind: b.Kind, Column: items.add(b.Offset)}
			default:
				return window.Bound{Kind: b.Kind, Rows: b.Offset.(*expr.Literal).Value.Int64(0)}
			}
		}
		call.Frame = window.Frame{Range: frame.Range, Start: bound(frame.Start), End: bound(frame.End)}
	}
	return call
}
