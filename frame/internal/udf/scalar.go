package udf

import (
	"fmt"
	"reflect"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/expr/function"
	"github.com/glintdf/glint/expr/kernel"
	"github.com/glintdf/glint/internal/govalue"
)

// Scalar declares a func(A, B, ...) R, which is called for each row.
func Scalar(name string, fn any) (*function.Func, error) {
	f, err := inspect(name, fn, 1, "func(A, B, ...) R")
	if err != nil {
		return nil, err
	}
	calls := directLoop(fn)
	if calls == nil {
		calls = f.callRows
	}
	return batched(f, f.out[0], f.in, func(out reflect.Value, columns []reflect.Value, fail func(int, error)) {
		row := 0
		rest := func() error { return calls(out, columns, &row) }
		for err := f.guard(rest); err != nil; err = f.guard(rest) {
			out.Index(row).SetZero()
			fail(row, err)
			row++
		}
	})
}

// callRows is the rowLoop for any types.
func (f *goFunc) callRows(out reflect.Value, columns []reflect.Value, row *int) error {
	for args := make([]reflect.Value, len(columns)); *row < out.Len(); *row++ {
		for i, column := range columns {
			args[i] = column.Index(*row)
		}
		results, err := f.invoke(args...)
		if err != nil {
			return err
		}
		out.Index(*row).Set(results[0])
	}
	return nil
}

// Vectorized declares a func(out []R, a []A, b []B, ...), which is called for each batch.
func Vectorized(name string, fn any) (*function.Func, error) {
	const shape = "func(out []R, a []A, b []B, ...)"
	f, err := inspect(name, fn, 0, shape)
	if err != nil {
		return nil, err
	}
	var types []reflect.Type
	for _, t := range f.in {
		if t.Kind() == reflect.Slice {
			types = append(types, t.Elem())
		}
	}
	if len(types) == 0 || len(types) < len(f.in) {
		return nil, misshapen(name, fn, shape)
	}
	return batched(f, types[0], types[1:], func(out reflect.Value, columns []reflect.Value, fail func(int, error)) {
		if _, err := f.call(append([]reflect.Value{out}, columns...)...); err != nil {
			for row := range out.Len() {
				fail(row, err)
			}
		}
	})
}

// A loop fills out from one slice for each argument, and reports the rows that fail.
type loop func(out reflect.Value, args []reflect.Value, fail func(row int, err error))

func batched(f *goFunc, result reflect.Type, params []reflect.Type, run loop) (*function.Func, error) {
	encoder, err := govalue.NewEncoder(result)
	if err != nil {
		return nil, err
	}
	compute := func(c *kernel.Call, args *arguments) (*columnar.Vector, error) {
		rows, columns, err := args.decode(c.Arena, c.Len, c.Args)
		if err != nil || len(rows) == 0 {
			return columnar.Nulls(c.Arena, c.Type, c.Len), err
		}
		out := govalue.MakeSlice(result, len(rows))
		run(out, columns, func(i int, err error) { c.Fail(int(rows[i]), err) })
		v, err := encoder.Encode(c.Arena, out)
		if err != nil {
			return columnar.Nulls(c.Arena, c.Type, c.Len), err
		}
		return govalue.Spread(c.Arena, v, rows, c.Len), nil
	}
	variant := fmt.Sprint("go#", expr.NewID()) // A name may be registered again, with other code.
	return declare(f.name, params, func(s *function.Site, args *arguments) expr.Expr {
		k := &kernel.Scalar{Nulls: kernel.SeeNulls, Run: func(c *kernel.Call) *columnar.Vector {
			v, err := compute(c, args)
			if err != nil {
				err = f.converting(err)
				for row := range c.Len {
					c.Fail(row, err)
				}
			}
			return v
		}}
		call := s.Apply(encoder.Type, k, s.Args...)
		call.Variant = variant
		return call
	}), nil
}
