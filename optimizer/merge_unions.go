package optimizer

import (
	"slices"

	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/logical"
)

// mergeUnions lifts the inputs of nested unions.
//
//	Union (Union a b) c  =>  Union a b c
func mergeUnions(union *logical.Union) logical.Plan {
	if !slices.ContainsFunc(union.Inputs, func(input logical.Plan) bool { return unionInputs(input) != nil }) {
		return union
	}
	var inputs []logical.Plan
	for _, input := range union.Inputs {
		if nested := unionInputs(input); nested != nil {
			inputs = append(inputs, nested...)
		} else {
			inputs = append(inputs, input)
		}
	}
	return union.WithChildren(inputs)
}

// unionInputs returns the inputs of a union whose columns p at most renames, or nil.
func unionInputs(p logical.Plan) []logical.Plan {
	switch n := p.(type) {
	case *logical.Union:
		return n.Inputs
	case *logical.Project:
		renames := func(item expr.Expr, column *expr.Attribute) bool { return expr.Equal(expr.Unaliased(item), column) }
		if union, ok := n.Input.(*logical.Union); ok && slices.EqualFunc(n.Items, union.Columns, renames) {
			return union.Inputs
		}
	}
	return nil
}
