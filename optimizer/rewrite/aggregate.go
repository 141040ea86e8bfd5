package rewrite

import (
	"slices"
	"strconv"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/expr/kernel"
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

// CanSplit reports whether Split applies to the function.
func CanSplit(f *expr.Aggregate) bool {
	return !f.Distinct && !f.Kernel.Growing && !f.Kernel.Ordered && !expr.IsVolatile(f)
}

// Split divides an item of logical.Aggregate.Aggregates in two. The partial item
// aggregates finer groups into a struct of the function's state, and the final item
// merges those states, as workers do, into the original column. A state that a join
// repeats counts as many times, and a null state not at all.
func Split(item expr.Expr) (partial, final expr.Expr) {
	f := Function(item)
	fields := make(columnar.Schema, len(f.Kernel.State))
	for i, t := range f.Kernel.State {
		fields[i] = columnar.Field{Name: "_" + strconv.Itoa(i), Type: t}
	}
	first, firstKernel := *f, *f.Kernel
	first.Name, first.DataType, first.Kernel = "partial_"+f.Name, columnar.Struct(fields...), &firstKernel
	firstKernel.New = func() kernel.Accumulator { return stateWriter{f.Kernel.New(), first.DataType} }
	partial, state := Define(&first, f.Name)

	merger := &kernel.Aggregate{State: f.Kernel.State, New: func() kernel.Accumulator { return stateMerger{f.Kernel.New()} }}
	second := &expr.Aggregate{Name: "merge_" + f.Name, Args: []expr.Expr{state}, DataType: f.DataType, Kernel: merger, Variant: f.Variant}
	return partial, As(second, expr.Output(item))
}

// A stateWriter has its state as its result.
type stateWriter struct {
	kernel.Accumulator
	typ *columnar.Type
}

func (w stateWriter) Result(a *columnar.Arena, from, to int) (*columnar.Vector, error) {
	return columnar.NewStruct(a, w.typ, to-from, w.State(a, from, to)), nil
}

// A stateMerger has states as its input.
type stateMerger struct{ kernel.Accumulator }

func (m stateMerger) Update(a *columnar.Arena, groups []int32, args []*columnar.Vector) error {
	state := a.Vectors(len(args[0].Type.Fields))
	for i := range state {
		state[i] = args[0].Field(a, i)
	}
	return m.Merge(a, groups, state)
}
