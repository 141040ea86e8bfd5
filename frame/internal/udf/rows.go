package udf

import (
	"reflect"

	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/expr/function"
	"github.com/glintdf/glint/internal/govalue"
)

// Group declares a func([]In) []Out over structs, which is given the rows of a group as an array.
func Group(name string, fn any) (*function.Func, error) {
	if _, err := inspectRows(name, fn); err != nil {
		return nil, err
	}
	return Scalar(name, fn)
}

// Batch declares a func([]In) []Out over structs, which is given each batch of a column of structs. The batch's first
// row gets all the results as an array, and the other rows null.
func Batch(name string, fn any) (*function.Func, error) {
	f, err := inspectRows(name, fn)
	if err != nil {
		return nil, err
	}
	declared, err := batched(f, f.out[0], []reflect.Type{f.in[0].Elem()}, func(out reflect.Value, columns []reflect.Value, fail func(int, error)) {
		if results, err := f.call(columns[0]); err != nil {
			fail(0, err)
		} else {
			out.Index(0).Set(results[0])
		}
	})
	if err != nil {
		return nil, err
	}
	bind := declared.Bind
	declared.Bind = func(s *function.Site) expr.Expr {
		bound := bind(s)
		if call, ok := bound.(*expr.Call); ok {
			call.Kernel.Volatile = true // Equal rows must not share one call.
		}
		return bound
	}
	return declared, nil
}

func inspectRows(name string, fn any) (*goFunc, error) {
	const shape = "func([]In) []Out, where In and Out are structs"
	f, err := inspect(name, fn, 1, shape)
	if err != nil {
		return nil, err
	}
	isRows := func(t reflect.Type) bool { return t.Kind() == reflect.Slice && govalue.IsRecord(t.Elem()) }
	if len(f.in) != 1 || !isRows(f.in[0]) || !isRows(f.out[0]) {
		return nil, misshapen(name, fn, shape)
	}
	return f, nil
}
