// Package udf declares a program's Go functions as SQL functions.
package udf

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"time"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/expr/function"
	"github.com/glintdf/glint/internal/govalue"
	"github.com/glintdf/glint/sqlerr"
)

var errorType = reflect.TypeFor[error]()

// A goFunc is a function that may return an error after its other results.
type goFunc struct {
	name    string
	value   reflect.Value
	in, out []reflect.Type
	fails   bool
}

// inspect checks that fn is a function with so many results, an error aside; shape spells what is wanted.
func inspect(name string, fn any, results int, shape string) (*goFunc, error) {
	f := &goFunc{name: name, value: reflect.ValueOf(fn)}
	if f.value.Kind() != reflect.Func || f.value.IsNil() || f.value.Type().IsVariadic() {
		return nil, misshapen(name, fn, shape)
	}
	for t := range f.value.Type().Ins() {
		f.in = append(f.in, t)
	}
	for t := range f.value.Type().Outs() {
		f.out = append(f.out, t)
	}
	if last := len(f.out) - 1; last >= 0 && f.out[last] == errorType {
		f.out, f.fails = f.out[:last], true
	}
	if len(f.out) != results {
		return nil, misshapen(name, fn, shape)
	}
	return f, nil
}

func misshapen(name string, fn any, shape string) error {
	return sqlerr.New("INVALID_UDF_IMPLEMENTATION", "`%s` needs a %s, which may also return an error, not a %T.", name, shape, fn)
}

// invoke calls the function by reflection, and returns its error apart from its other results.
func (f *goFunc) invoke(args ...reflect.Value) ([]reflect.Value, error) {
	results := f.value.Call(args)
	if last := len(results) - 1; f.fails && !results[last].IsNil() {
		return nil, results[last].Interface().(error)
	}
	return results, nil
}

// guard runs calls of the function, and makes its error or its panic the query's error.
func (f *goFunc) guard(calls func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = sqlerr.New(sqlerr.FunctionFailed, "The function `%s` panicked: %v", f.name, cause)
		}
	}()
	if err := calls(); err != nil {
		return sqlerr.New(sqlerr.FunctionFailed, "The function `%s` failed: %w", f.name, err)
	}
	return nil
}

// call is one guarded invoke.
func (f *goFunc) call(args ...reflect.Value) (results []reflect.Value, err error) {
	err = f.guard(func() (err error) {
		results, err = f.invoke(args...)
		return err
	})
	return results, err
}

// converting restates a value's failure to reach or leave the function. Its row within a batch would mean nothing.
func (f *goFunc) converting(err error) error {
	if e, ok := errors.AsType[*govalue.ValueError](err); ok {
		return sqlerr.New(sqlerr.FunctionFailed, "In the function `%s`, %s.", f.name, e.Reason)
	}
	return err
}

// declare returns a function whose parameters have the given Go types.
func declare(name string, params []reflect.Type, bind func(*function.Site, *arguments) expr.Expr) *function.Func {
	f := &function.Func{Name: name, Doc: "A Go function of this session."}
	for i, t := range params {
		f.Params = append(f.Params, parameter(fmt.Sprint("arg", i+1), t))
	}
	f.Bind = func(s *function.Site) expr.Expr {
		args := &arguments{types: params}
		for i, arg := range s.Args {
			decoder, err := govalue.NewDecoder(arg.Type(), params[i], cmp.Or(s.Zone, time.UTC))
			if err != nil {
				return s.Refuse(err)
			}
			args.decoders = append(args.decoders, decoder)
		}
		return bind(s, args)
	}
	return f
}

// parameter takes as it is what the Go type can hold, and casts the rest as for a built-in function.
func parameter(name string, t reflect.Type) function.Param {
	return function.Param{Name: name, Expects: "a Go " + t.String(), Coerce: func(from *columnar.Type) *columnar.Type {
		if _, err := govalue.NewDecoder(from, t, time.UTC); err == nil {
			return from
		}
		if e, err := govalue.NewEncoder(t); err == nil {
			return function.Typed(name, e.Type).Coerce(from)
		}
		return nil
	}}
}

// arguments turn a batch of a call's arguments into Go slices.
type arguments struct {
	types    []reflect.Type
	decoders []*govalue.Decoder
}

// decode leaves out each row that has a null for a parameter that cannot hold one, and lists the rest.
func (g *arguments) decode(a *columnar.Arena, n int, vectors []*columnar.Vector) (rows []int32, slices []reflect.Value, err error) {
	var valid columnar.Bitmap
	for i, v := range vectors {
		if !govalue.HoldsNull(g.types[i]) {
			valid = valid.And(a, v.Validity(a), n)
		}
	}
	if rows = a.Sequence(0, n); valid != nil {
		rows = valid.Indices(a, n, true)
	}
	for i, v := range vectors {
		if len(rows) < n {
			v = v.Take(a, rows)
		}
		slices = append(slices, govalue.MakeSlice(g.types[i], len(rows)))
		if err := g.decoders[i].Decode(a, v, slices[i]); err != nil {
			return nil, nil, err
		}
	}
	return rows, slices, nil
}
