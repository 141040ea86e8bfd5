package physical

import (
	"math"
	"slices"

	"github.com/glintdf/glint/columnar/rowkey"
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/logical"
	"github.com/glintdf/glint/physical/exec"
	"github.com/glintdf/glint/physical/internal/exchange"
	"github.com/glintdf/glint/physical/internal/scan"
	"github.com/glintdf/glint/physical/internal/sort"
	"github.com/glintdf/glint/physical/internal/stream"
)

func keyInputs(keys []*expr.SortKey) []expr.Expr {
	inputs := make([]expr.Expr, len(keys))
	for i, key := range keys {
		inputs[i] = key.Input
	}
	return inputs
}

// ordering returns the order by keys whose values are in the given columns.
func ordering(keys []*expr.SortKey, columns []int) []rowkey.Order {
	order := make([]rowkey.Order, len(keys))
	for i, key := range keys {
		order[i] = rowkey.Order{Column: columns[i], Descending: key.Descending, NullsFirst: key.NullsFirst}
	}
	return order
}

func (p *planner) sort(plan *logical.Sort, need requirements) planned {
	// An input that was not repartitioned is one partition.
	if partitioned, ok := plan.Input.(*logical.Repartition); ok && plan.WithinPartitions {
		return p.repartition(partitioned, plan.Keys, need.into(plan, 0))
	}
	input, columns := p.withColumns(plan.Input, keyInputs(plan.Keys), need.into(plan, 0))
	return planned{&sort.Sort{Unary: exec.Unary{Input: input.node}, Order: ordering(plan.Keys, columns)}, input.columns}
}

func (p *planner) topK(plan *logical.TopK, need requirements) planned {
	node, first := &sort.TopK{N: plan.N}, plan.Keys[0]
	need = need.into(plan, 0)
	if column, ok := first.Input.(*expr.Attribute); ok && !column.DataType.IsNested() {
		cutoff := scan.Cutoff{Descending: first.Descending, NullsFirst: first.NullsFirst, Value: &node.Bound}
		need.filters = append(need.filters, runtimeFilter{column: column.ID, cutoff: cutoff, anyOrder: true, forbidsStrays: failsOnSomeRows(plan)})
	}
	input, columns := p.withColumns(plan.Input, keyInputs(plan.Keys), need)
	node.Input, node.Order = input.node, ordering(plan.Keys, columns)
	return planned{node, input.columns}
}

// repartition plans a repartitioning whose partitions are sorted by any keys given.
func (p *planner) repartition(plan *logical.Repartition, within []*expr.SortKey, need requirements) planned {
	hashed, ranged := len(plan.Keys), len(plan.Keys)+len(plan.RangeKeys)
	keys := slices.Concat(plan.Keys, keyInputs(plan.RangeKeys), keyInputs(within))
	input, columns := p.withColumns(plan.Input, keys, need.into(plan, 0))
	return planned{&exchange.Repartition{
		Unary: exec.Unary{Input: input.node}, Partitions: plan.Partitions, Settings: p.Settings,
		Keys: columns[:hashed], Ranges: ordering(plan.RangeKeys, columns[hashed:]), Order: ordering(within, columns[ranged:]),
	}, input.columns}
}

func (p *planner) limit(plan *logical.Limit, need requirements) planned {
	node := &stream.Limit{From: plan.Offset, To: stream.NoEnd}
	need = need.into(plan, 0)
	if plan.N != logical.NoLimit && plan.N < math.MaxInt64-plan.Offset {
		node.To = plan.Offset + plan.N
		need.limit = node.To
	}
	input := p.plan(plan.Input, need)
	node.Input = input.node
	if source, ok := input.node.(*scan.Node); ok && source.EmitsEveryRow() {
		source.Offset, node.From = node.From, 0
		if node.To != stream.NoEnd {
			node.To = plan.N
		}
	}
	return planned{node, input.columns}
}

// sortedBy returns the keys that a plan's rows are known to be in order of.
func sortedBy(plan logical.Plan) []*expr.SortKey {
	switch plan := plan.(type) {
	case *logical.Sort:
		if _, partitioned := plan.Input.(*logical.Repartition); !partitioned || !plan.WithinPartitions {
			return plan.Keys
		}
	case *logical.TopK:
		return plan.Keys
	case *logical.Project, *logical.Filter, *logical.Limit:
		return sortedBy(plan.Children()[0])
	}
	return nil
}

// isGroupedBy reports whether a plan's order brings equal keys together.
func isGroupedBy(plan logical.Plan, keys []expr.Expr) bool {
	order := sortedBy(plan)
	if len(keys) == 0 || len(order) < len(keys) {
		return false
	}
	var leading expr.Index
	for _, key := range order[:len(keys)] {
		leading.Add(key.Input)
	}
	var found expr.Index
	for _, key := range keys {
		if found.Add(expr.Unaliased(key)); leading.Find(expr.Unaliased(key)) < 0 {
			return false
		}
	}
	return len(found.Items) == len(leading.Items)
}
