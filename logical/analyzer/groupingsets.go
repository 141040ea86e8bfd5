package analyzer

import (
	"math/bits"
	"slices"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/internal/tree"
	"github.com/glintdf/glint/logical"
	"github.com/glintdf/glint/sqlerr"
)

// expandSets makes the aggregation see each row once for every grouping set, with
// nulls for the keys outside that set. The last key is the set's ID: one bit for
// each absent key, the first key's highest, and above those a number that tells
// repeated sets apart.
func (a *analyzer) expandSets(g *grouping, sets [][]int, positions []int) {
	const idBits = 63
	keys := g.node.Keys
	if len(sets) > logical.MaxGroupingSets {
		a.fail(sqlerr.Unsupported, "There are more than %d grouping sets.", logical.MaxGroupingSets)
	}
	if computed := keep(keys, func(key expr.Expr) bool { return expr.Unaliased(key) != key }); computed != nil {
		g.node.Input = extended(g.node.Input, computed...)
	}
	passed, keyColumns := g.input.plan.Output(), expr.Outputs(keys)
	expand := &logical.Expand{Input: g.node.Input}
	repeats := map[int64]int64{}
	var emptySets []int64
	for _, set := range sets {
		row, id := expr.List(passed), int64(0)
		for i, key := range keyColumns {
			if id <<= 1; slices.ContainsFunc(set, func(k int) bool { return positions[k] == i }) {
				row = append(row, key)
			} else {
				row, id = append(row, expr.Null(key.DataType)), id|1
			}
		}
		repeat := repeats[id]
		if repeats[id]++; len(keys)+bits.Len64(uint64(repeat)) > idBits {
			a.fail("GROUPING_SIZE_LIMIT_EXCEEDED", "Grouping sets cannot have more than %d keys.", idBits)
		}
		if id |= repeat << len(keys); len(set) == 0 {
			emptySets = append(emptySets, id)
		}
		expand.Projections = append(expand.Projections, append(row, expr.IntLiteral(columnar.BigInt, id)))
	}
	g.setID = expr.NewAttribute("grouping_id", columnar.BigInt)
	setKeys := append(expr.NewAttributes(expr.Schema(keyColumns)), g.setID)
	expand.Columns = slices.Concat(passed, setKeys)
	g.node.Keys, g.node.Input = expr.List(setKeys), expand
	if emptySets != nil {
		a.ensureTotals(g, emptySets)
	}
}

// grandTotals gives an empty grouping set its one row even when there is no input,
// by a full join with the aggregates of nothing.
type grandTotals struct {
	ofNothing *logical.Aggregate
	missing   expr.Expr // whether the real aggregation lacks the row
	merged    *logical.Project
}

func (a *analyzer) ensureTotals(g *grouping, setIDs []int64) {
	ids := columnar.NewBatchBuilder([]*columnar.Type{columnar.BigInt})
	for _, id := range setIDs {
		columnar.Append(ids.Columns[0], id)
		ids.Len++
	}
	wanted := expr.NewAttribute(g.setID.Name, columnar.BigInt)
	t := &grandTotals{missing: a.call("isnull", g.setID), ofNothing: &logical.Aggregate{
		Keys:  []expr.Expr{wanted},
		Input: &logical.Values{Columns: []*expr.Attribute{wanted}, Rows: ids.Finish()},
	}}
	id := expr.NewAlias(a.call("coalesce", g.setID, wanted), wanted.Name)
	t.merged = &logical.Project{
		Items: append(slices.Clone(g.node.Keys[:len(g.node.Keys)-1]), id),
		Input: &logical.Join{Type: logical.FullJoin, Left: g.node, Right: t.ofNothing, Condition: a.call("=", g.setID, wanted)},
	}
	g.totals, g.plan, g.setID = t, t.merged, expr.Output(id)
}

// addTotal returns the column that stands for an aggregate above the join.
func (a *analyzer) addTotal(t *grandTotals, computed *expr.Alias) *expr.Alias {
	call := *computed.Input.(*expr.Aggregate)
	call.Filter, call.Distinct = expr.BoolLiteral(false), false
	call.Args, _ = tree.Map(call.Args, func(arg expr.Expr) expr.Expr {
		if expr.IsFoldable(arg) {
			return arg
		}
		return expr.Null(arg.Type())
	})
	empty := expr.NewAlias(&call, computed.Name)
	merged := expr.NewAlias(a.call("if", t.missing, expr.Output(empty), expr.Output(computed)), computed.Name)
	t.ofNothing.Aggregates = append(t.ofNothing.Aggregates, empty)
	t.merged.Items = append(t.merged.Items, merged)
	return merged
}

// groupingBits reads grouping(key) or grouping_id(keys) from the set's ID.
func (a *analyzer) groupingBits(g *grouping, call *expr.GroupingBits) expr.Expr {
	if g.setID == nil {
		a.noGroupingSets()
	}
	n := len(g.keys.Items)
	positions := make([]int, len(call.Args))
	for i, arg := range call.Args {
		if positions[i] = g.keys.Find(g.canonical(arg)); positions[i] < 0 {
			positions[i] = slices.IndexFunc(g.keyColumns[:n], func(key *expr.Attribute) bool { return expr.Equal(key, arg) })
		}
	}
	number := func(n int64) expr.Expr { return expr.IntLiteral(columnar.BigInt, n) }
	if !call.AllKeys {
		if positions[0] < 0 {
			a.fail("GROUPING_COLUMN_MISMATCH", "The argument of grouping must be one of the keys.")
		}
		return a.cast(a.call("!=", a.call("&", g.setID, number(1<<(n-1-positions[0]))), number(0)), call.Type())
	}
	for i, position := range positions {
		if position != i || len(positions) != n {
			a.fail("GROUPING_ID_COLUMN_MISMATCH", "The arguments of grouping_id must be all the keys, in order.")
		}
	}
	return a.call("&", g.setID, number(1<<n-1))
}

func (a *analyzer) noGroupingSets() {
	a.fail("UNSUPPORTED_GROUPING_EXPRESSION", "grouping and grouping_id need ROLLUP, CUBE or GROUPING SETS.")
}
