package grouping

import (
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/logical"
	"github.com/glintdf/glint/optimizer/internal/rewrite"
)

// DropKeys computes once for each group the keys that others determine, and drops
// a DISTINCT of rows that already differ.
//
//	Aggregate [x, x + 1, 'a']  =>  Project x, x + 1, 'a' (Aggregate [x])
func DropKeys(a *logical.Aggregate) logical.Plan {
	columns := expr.IDSet{}
	for _, key := range a.Keys {
		if column, ok := expr.Unaliased(key).(*expr.Attribute); ok && keepsValues(column) {
			columns[column.ID] = true
		}
	}
	if len(a.Keys) > 0 && len(a.Aggregates) == 0 && rewrite.IsUnique(a.Input, columns) && len(rewrite.Where(a.Keys, keepsValues)) == len(a.Keys) {
		return rewrite.Project(a.Keys, a.Input)
	}
	if len(a.Keys) < 2 {
		return a
	}
	grouped := rewrite.Substitution{} // leads from the input's columns to the keys that have them
	keys, dropped := rewrite.Partition(a.Keys, func(key expr.Expr) bool {
		column, ok := expr.Unaliased(key).(*expr.Attribute)
		if !ok {
			return !columns.Covers(key) || expr.IsVolatile(key)
		}
		if grouped[column.ID] != nil {
			return false
		}
		grouped[column.ID] = expr.Output(key)
		return true
	})
	if len(keys) == 0 { // without any key, no rows would still make a group
		keys, dropped = dropped[:1], dropped[1:]
	}
	if len(dropped) == 0 {
		return a
	}
	derived := rewrite.Substitution{}
	for _, key := range dropped {
		if !rewrite.IsAlias(key) && !expr.Equal(grouped[rewrite.ID(key)], key) {
			return a // its ID would be defined twice
		}
		derived[rewrite.ID(key)] = grouped.Apply(expr.Unaliased(key))
	}
	return derived.Project(a.Output(), &logical.Aggregate{Keys: keys, Aggregates: a.Aggregates, Input: a.Input})
}
