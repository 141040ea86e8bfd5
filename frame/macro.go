package frame

import (
	"fmt"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/logical"
)

// macro returns the frame of a call whose plan depends on its input's columns.
func (s *step) macro(name string, input logical.Plan, args []expr.Expr, expand func(logical.MacroCall) (logical.Plan, error)) *DataFrame {
	return s.frame(&logical.Macro{Name: name, Args: args, Expand: expand, Input: input, Origin: s.origin})
}

// call is an unresolved call of a function, which blames the step's line.
func (s *step) call(function string, args ...expr.Expr) expr.Expr {
	return &expr.Invoke{Name: function, Args: args, Origin: s.origin}
}

// exactly refers to the column that is spelled so, dots and all.
func (s *step) exactly(name string) *expr.Name {
	return &expr.Name{Parts: []string{name}, Origin: s.origin}
}

// scratchName returns a name that no column has, for one that a call adds and drops again.
func scratchName() string { return fmt.Sprint("_scratch_", expr.NewID()) }

func withColumn(input logical.Plan, name string, value expr.Expr) logical.Plan {
	return &logical.WithColumns{Items: []expr.Expr{&expr.Alias{Input: value, Name: name}}, Input: input}
}

func (s *step) without(input logical.Plan, name string) logical.Plan {
	return &logical.Drop{Columns: []expr.Expr{s.exactly(name)}, Input: input}
}

// A typedColumn is a column or a field that a call works on.
type typedColumn struct {
	name  string
	value expr.Column
	typ   *columnar.Type
}

// typedColumns returns the columns that a macro's arguments name or, without any, those whose type suits.
func (s *step) typedColumns(call logical.MacroCall, suits func(*columnar.Type) bool) (columns []typedColumn, err error) {
	for _, name := range call.Args {
		t, err := call.TypeOf(name)
		if err != nil {
			return nil, err
		}
		columns = append(columns, typedColumn{name.String(), expr.Wrap(name), t})
	}
	for _, f := range call.Schema {
		if len(call.Args) == 0 && suits(f.Type) {
			columns = append(columns, typedColumn{f.Name, expr.Wrap(s.exactly(f.Name)), f.Type})
		}
	}
	return columns, nil
}

func anyType(*columnar.Type) bool { return true }

// byPosition gives a macro's input scratch names, so that its columns can be told apart whatever their own names are.
func (s *step) byPosition(call logical.MacroCall) (logical.Plan, []expr.Column) {
	names := make([]string, len(call.Schema))
	columns := make([]expr.Column, len(names))
	for i := range names {
		names[i] = scratchName()
		columns[i] = expr.Wrap(s.exactly(names[i]))
	}
	return &logical.Alias{Columns: names, Input: call.Input}, columns
}
