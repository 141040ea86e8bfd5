package rewrite

import (
	"maps"
	"slices"

	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/logical"
)

// IsUnique reports whether no two rows of p can agree on all the given columns.
// With no columns, that means p has at most one row. It rests on the plan's shape
// alone, never on statistics.
func IsUnique(p logical.Plan, columns expr.IDSet) bool {
	switch n := p.(type) {
	case *logical.Values:
		return n.Rows.Len <= 1
	case *logical.Aggregate:
		return !slices.ContainsFunc(n.Keys, func(key expr.Expr) bool { return !columns[ID(key)] })
	case *logical.Limit:
		return n.N == 1 || IsUnique(n.Input, columns)
	case *logical.TopK:
		return n.N == 1 || IsUnique(n.Input, columns)
	case *logical.Filter, *logical.Sort, *logical.Window, *logical.Repartition:
		return IsUnique(p.Children()[0], columns)
	case *logical.Project:
		below := expr.IDSet{}
		for _, item := range n.Items {
			if source, ok := expr.Unaliased(item).(*expr.Attribute); ok && columns[ID(item)] {
				below[source.ID] = true
			}
		}
		return IsUnique(n.Input, below)
	case *logical.Join:
		switch n.Type {
		case logical.SemiJoin, logical.AntiJoin, logical.MarkJoin, logical.SingleJoin:
			return IsUnique(n.Left, columns)
		case logical.InnerJoin, logical.LeftJoin:
			return IsUnique(n.Left, columns) && matchesOnce(n, columns)
		}
	}
	return false
}

// MatchesOnce reports whether a left row of the join can match at most one right row.
func MatchesOnce(j *logical.Join) bool { return matchesOnce(j, nil) }

// matchesOnce is MatchesOnce among the right rows that agree on some columns.
func matchesOnce(j *logical.Join, agreed expr.IDSet) bool {
	columns := expr.IDSet{}
	maps.Copy(columns, agreed)
	keys, _ := j.Keys()
	for _, key := range keys {
		if column, ok := key.Right.(*expr.Attribute); ok {
			columns[column.ID] = true
		}
	}
	return IsUnique(j.Right, columns)
}

// HasOneRow reports whether p always has exactly one row.
func HasOneRow(p logical.Plan) bool {
	switch n := p.(type) {
	case *logical.Values:
		return n.Rows.Len == 1
	case *logical.Aggregate:
		return len(n.Keys) == 0
	case *logical.Project:
		return HasOneRow(n.Input)
	case *logical.Join:
		paired := n.Type == logical.InnerJoin && n.Condition == nil && HasOneRow(n.Right)
		return (paired || n.Type == logical.SingleJoin || n.Type == logical.MarkJoin) && HasOneRow(n.Left)
	default:
		return false
	}
}

// IsEmpty reports whether p is known to be no rows.
func IsEmpty(p logical.Plan) bool {
	values, ok := p.(*logical.Values)
	return ok && values.Rows.Len == 0
}
