package optimizer

import (
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/logical"
	"github.com/glintdf/glint/optimizer/internal/rewrite"
)

// propagateEmpty removes the work above and beside a plan that has no rows.
//
//	Join a (Filter false b)  =>  no rows
func propagateEmpty(p logical.Plan) logical.Plan {
	var empty bool
	switch n := p.(type) {
	case *logical.Union:
		return dropEmptyInputs(n)
	case *logical.Join:
		return dropEmptySide(n)
	case *logical.Filter:
		empty = rewrite.NeverTrue(n.Condition) || rewrite.IsEmpty(n.Input)
	case *logical.Limit:
		empty = n.N == 0 || rewrite.IsEmpty(n.Input)
	case *logical.Aggregate:
		empty = len(n.Keys) > 0 && rewrite.IsEmpty(n.Input)
	case *logical.Project, *logical.Sort, *logical.Window, *logical.Generate, *logical.Expand, *logical.Repartition, *logical.Recursion:
		empty = rewrite.IsEmpty(p.Children()[0])
	}
	if empty {
		return logical.Empty(p.Output())
	}
	return p
}

func dropEmptySide(j *logical.Join) logical.Plan {
	present, absent := j.Left, j.Right
	needsMatch := j.Type.NeedsMatch()
	dropped := needsMatch[0]
	switch {
	case rewrite.IsEmpty(j.Left):
		present, absent, dropped = j.Right, j.Left, needsMatch[1]
	case !rewrite.IsEmpty(j.Right):
		return j
	}
	if dropped || rewrite.IsEmpty(present) {
		return logical.Empty(j.Output())
	}
	padding := rewrite.Nulls(absent.Output())
	if j.Mark != nil {
		padding[j.Mark.ID] = expr.BoolLiteral(false)
	}
	return padding.Project(j.Output(), present)
}

// dropEmptyInputs removes the inputs of a union that have no rows.
func dropEmptyInputs(union *logical.Union) logical.Plan {
	switch inputs := rewrite.Where(union.Inputs, func(p logical.Plan) bool { return !rewrite.IsEmpty(p) }); len(inputs) {
	case 0:
		return logical.Empty(union.Columns)
	case 1:
		return rewrite.Rename(union.Columns, inputs[0])
	case len(union.Inputs):
		return union
	default:
		return union.WithChildren(inputs)
	}
}
