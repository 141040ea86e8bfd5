package physical

import (
	"slices"

	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/internal/config"
	"github.com/glintdf/glint/logical"
	"github.com/glintdf/glint/physical/exec"
	"github.com/glintdf/glint/physical/internal/aggregate"
	"github.com/glintdf/glint/physical/internal/stream"
	"github.com/glintdf/glint/shuffle"
)

func (p *planner) aggregate(plan *logical.Aggregate, need requirements) planned {
	output := plan.Output()
	node := &aggregate.Node{Keys: len(plan.Keys), Label: plan.String}
	// The input is the keys, then each distinct argument once.
	var args expr.Index
	var needsWide []bool
	place := func(e expr.Expr, acceptsNarrow bool) int {
		i := args.Add(e)
		if i == len(needsWide) {
			needsWide = append(needsWide, false)
		}
		needsWide[i] = needsWide[i] || !acceptsNarrow
		return node.Keys + i
	}
	for _, item := range plan.Aggregates {
		e := expr.Unaliased(item).(*expr.Aggregate)
		call := aggregate.Call{Kernel: e.Kernel, Type: e.DataType, Filter: aggregate.NoFilter, Distinct: e.Distinct}
		for _, arg := range e.Args {
			call.Args = append(call.Args, place(arg, e.Kernel.Narrow && !e.Distinct))
		}
		if e.Filter != nil {
			call.Filter = place(e.Filter, false)
		}
		node.Calls = append(node.Calls, call)
	}
	p.chooseAggregation(node, plan)
	isNumbered := numberOrderedCalls(node, node.Keys+len(args.Items))
	narrow := make([]bool, node.Keys)
	for _, wide := range needsWide {
		narrow = append(narrow, !wide && !node.Ordered && node.Strategy != aggregate.Presorted)
	}
	items := slices.Concat(plan.Keys, args.Items)
	input := p.plan(plan.Input, need.into(plan, 0).readingOnly(items...))
	node.Input = p.compute(input, items, narrow).node
	if isNumbered {
		node.Input = &stream.Number{Unary: exec.Unary{Input: node.Input}}
	}
	return planned{onCodes(node, plan, input, items), output}
}

func (p *planner) chooseAggregation(node *aggregate.Node, plan *logical.Aggregate) {
	has := func(test func(aggregate.Call) bool) bool { return slices.ContainsFunc(node.Calls, test) }
	node.Writer = p.writer()
	switch {
	case isGroupedBy(plan.Input, plan.Keys) && !has(func(c aggregate.Call) bool { return c.Distinct }):
		node.Strategy = aggregate.Presorted
	case node.Keys > 0 && !config.HashAggregation.Get(p.Settings):
		node.Strategy, node.Writer = aggregate.Sort, string(shuffle.Sort)
	}
	// Order costs parallelism, so it is kept where the user asked for one, and where
	// there is a single result that should not vary from run to run.
	node.Ordered = has(func(c aggregate.Call) bool { return c.Kernel.Ordered }) && (node.Keys == 0 || sortedBy(plan.Input) != nil)
}

// numberOrderedCalls has the calls that depend on the rows' order go by a column of their numbers, and reports whether any does.
func numberOrderedCalls(node *aggregate.Node, column int) (isNumbered bool) {
	cannot := func(c aggregate.Call) bool { return c.Kernel.Ordered && (c.Kernel.Numbered == nil || c.Distinct) }
	if node.Strategy == aggregate.Presorted || node.Ordered && slices.ContainsFunc(node.Calls, cannot) {
		return false
	}
	node.Ordered = false
	for i := range node.Calls {
		if call := &node.Calls[i]; call.Kernel.Ordered && !cannot(*call) {
			call.Kernel, call.Args = call.Kernel.Numbered, append(call.Args, column)
			isNumbered = true
		}
	}
	return isNumbered
}

// writer names the writer of a shuffle by hash.
func (p *planner) writer() string {
	return string(shuffle.Options{Partitions: shuffle.DefaultPartitions(p.Settings)}.Strategy(p.Settings))
}
