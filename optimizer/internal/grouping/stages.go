// Package grouping makes aggregates cheaper: it drops keys that decide nothing,
// aggregates before a join, computes coarse grouping sets from fine ones, and spares
// the rows whose repetition changes no result.
package grouping

import (
	"strconv"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/expr/kernel"
)

// Any aggregate function can run in stages, by the means with which workers combine
// their results: one stage yields the function's state as a struct, and the next merges
// those. A state that a join repeats counts as many times, and a null one not at all.

// canStage excludes the functions whose states are no smaller than their input, or
// depend on its order.
func canStage(f *expr.Aggregate) bool {
	return !f.Distinct && !f.Kernel.Growing && !f.Kernel.Ordered && !expr.IsVolatile(f)
}

// partial returns the call whose result is the state of f.
func partial(f *expr.Aggregate) *expr.Aggregate {
	fields := make(columnar.Schema, len(f.Kernel.State))
	for i, t := range f.Kernel.State {
		fields[i] = columnar.Field{Name: "_" + strconv.Itoa(i), Type: t}
	}
	staged, writer := *f, *f.Kernel
	staged.Name, staged.DataType, staged.Kernel = "partial_"+f.Name, columnar.Struct(fields...), &writer
	writer.New = func() kernel.Accumulator { return stateWriter{f.Kernel.New(), staged.DataType} }
	return &staged
}

// merge returns the call that has the result of f, given its states.
func merge(f *expr.Aggregate, states expr.Expr) *expr.Aggregate {
	merger := &kernel.Aggregate{State: f.Kernel.State, New: func() kernel.Accumulator { return stateMerger{f.Kernel.New()} }}
	return &expr.Aggregate{Name: "merge_" + f.Name, Args: []expr.Expr{states}, DataType: f.DataType, Kernel: merger, Variant: f.Variant}
}

// finish returns the result of f, given one state for each group.
func finish(f *expr.Aggregate, states expr.Expr) expr.Expr {
	finisher := &kernel.Scalar{New: func() kernel.Func {
		merger := stateMerger{f.Kernel.New()}
		return func(c *kernel.Call) *columnar.Vector {
			merger.Resize(0)
			merger.Resize(c.Len)
			var results *columnar.Vector
			err := merger.Update(c.Arena, c.Arena.Sequence(0, c.Len), c.Args)
			if err == nil {
				results, err = merger.Result(c.Arena, 0, c.Len)
			}
			if err != nil {
				c.Fail(0, err)
				return columnar.Nulls(c.Arena, c.Type, c.Len)
			}
			return results
		}
	}}
	return &expr.Call{Name: "finish_" + f.Name, Args: []expr.Expr{states}, DataType: f.DataType, Kernel: finisher, Variant: f.Variant}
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

// keepsValues reports whether grouping by a column hands on every value as it was.
// Maps cannot be grouped, and -0.0 comes out as 0.0.
func keepsValues(column expr.Expr) bool {
	return column.Type().IsOrderable() && !column.Type().Contains((*columnar.Type).IsFloating)
}
