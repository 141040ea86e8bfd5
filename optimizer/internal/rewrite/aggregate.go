package rewrite

import (
	"slices"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/expr"
)

// Function returns the call in an item of logical.Aggregate.Aggregates.
func Function(item expr.Expr) *expr.Aggregate { return expr.Unaliased(item).(*expr.Aggregate) }

// AllFunctions reports whether the call in every such item passes a test.
func AllFunctions(items []expr.Expr, test func(*expr.Aggregate) bool) bool {
	return !slices.ContainsFunc(items, func(item expr.Expr) bool { return !test(Function(item)) })
}

// IgnoresDuplicates reports whether repeating a row leaves the result as it is.
func IgnoresDuplicates(f *expr.Aggregate) bool {
	return (f.Distinct || f.Name == "min" || f.Name == "max") && !expr.IsVolatile(f)
}

// EmptyResult returns what the function yields for no rows.
func (b *Builder) EmptyResult(f *expr.Aggregate) *expr.Literal {
	accumulator := f.Kernel.New()
	accumulator.Resize(1)
	result, err := accumulator.Result(nil, 0, 1)
	if b.Fail(err); err != nil || result.IsNull(0) {
		return expr.Null(f.DataType)
	}
	if f.DataType.Kind == columnar.KindDecimal {
		result = result.Widen(nil, f.DataType)
	}
	return &expr.Literal{Value: result.Scalar(0)}
}
