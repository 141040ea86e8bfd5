package physical

import (
	"slices"

	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/logical"
	"github.com/glintdf/glint/physical/internal/keyfilter"
	"github.com/glintdf/glint/physical/internal/scan"
)

// A runtimeFilter is a test of one column that becomes known while the query runs: the keys of a join's build side, or
// the cutoff of a top-k. It travels down to the scans along the passages that a written filter takes.
//
// Unlike a written filter it is best effort: a scan may drop some of the rows that fail it and keep others. Beneath an
// aggregate that leaves partial groups, and beneath an outer join, rows that have lost their match. The operator that
// made the filter discards these stray rows, so they are harmless unless something on their way up can fail on them.
type runtimeFilter struct {
	column expr.ID
	// keys is nil for a cutoff. One without a value only tells which rows are best read first.
	keys   *keyfilter.Slot
	cutoff scan.Cutoff
	// anyOrder means that nothing on the way up depends on the order of the rows.
	anyOrder bool
	// forbidsStrays is set once the filter has passed an operator that can fail.
	forbidsStrays bool
}

// on returns the same test of another column, for the input of an operator that can or cannot fail.
func (f runtimeFilter) on(column expr.ID, canFail bool) runtimeFilter {
	f.column = column
	f.forbidsStrays = f.forbidsStrays || canFail
	return f
}

// into returns the requirements of one input of a node: the same columns, no limit, and the filters that pass.
func (r requirements) into(plan logical.Plan, input int) requirements {
	below := requirements{columns: r.columns}
	if len(r.filters) == 0 {
		return below
	}
	passage := logical.PassageInto(plan, input)
	canFail := failsOnSomeRows(plan)
	for _, filter := range r.filters {
		source, passes := passage.Source(filter.column)
		filter.anyOrder = filter.anyOrder && takesRowsAlone(plan)
		if passes && (!filter.forbidsStrays || !combinesRows(plan)) {
			below.filters = append(below.filters, filter.on(source, canFail))
		}
	}
	return below
}

// intoJoin is into for a side of a join. The keys of a join further up go two more ways: to the column that a key of
// this join equates theirs with, and to a side that this join pads with nulls, since a null is never among them.
func (r requirements) intoJoin(join *logical.Join, keys []logical.JoinKey, side int) requirements {
	below := r.into(join, side)
	if len(r.filters) == 0 || logical.AnyExpr(join, expr.IsVolatile) {
		return below
	}
	canFail := failsOnSomeRows(join)
	makesStrays := !join.Type.Unpadded()[side] && join.Type != logical.SemiJoin
	for _, filter := range r.filters {
		if filter.keys == nil || makesStrays && filter.forbidsStrays {
			continue
		}
		isFiltered := func(column *expr.Attribute) bool { return column.ID == filter.column }
		if makesStrays && slices.ContainsFunc(join.Children()[side].Output(), isFiltered) {
			below.filters = append(below.filters, filter.on(filter.column, canFail))
		}
		for _, key := range keys {
			own, other := keyColumn(key, side), keyColumn(key, 1-side)
			if own != nil && other != nil && isFiltered(other) {
				below.filters = append(below.filters, filter.on(own.ID, canFail))
			}
		}
	}
	return below
}

// keyColumn returns a side of a join key if it is a bare column whose nulls match nothing, and otherwise nil.
func keyColumn(key logical.JoinKey, side int) *expr.Attribute {
	if key.NullSafe {
		return nil
	}
	column, _ := [2]expr.Expr{key.Left, key.Right}[side].(*expr.Attribute)
	return column
}

// combinesRows reports whether a row that a node emits depends on other rows with the same keys.
func combinesRows(plan logical.Plan) bool {
	switch plan.(type) {
	case *logical.Aggregate, *logical.Window:
		return true
	default:
		return false
	}
}

// takesRowsAlone reports whether what a node makes of a row depends on nothing else.
func takesRowsAlone(plan logical.Plan) bool {
	switch plan.(type) {
	case *logical.Project, *logical.Filter:
		return true
	default:
		return false
	}
}

// failsOnSomeRows reports whether a node may fail on a row that the query does not have.
func failsOnSomeRows(plan logical.Plan) bool {
	if join, ok := plan.(*logical.Join); ok && join.Type == logical.SingleJoin {
		return true
	}
	return logical.AnyExpr(plan, expr.NeedsGuard)
}
