package frame

import (
	"fmt"
	"slices"
	"strings"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/logical"
	"github.com/glintdf/glint/sqlerr"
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

// A place is what a name refers to, or would once it is added: a column, or a field within one.
type place struct {
	column string
	// path leads from the column to the field, in the form that expr.Column.WithField takes. It is empty for a whole column.
	path string
}

// locate applies the rule for names with dots, as the analyzer does, to a name that is about to be changed.
func locate(call logical.MacroCall, name *expr.Name) (place, error) {
	if name.Whole == "" {
		return place{column: name.Parts[0]}, nil
	}
	if typeOfColumn(call.Schema, name.Whole) != nil {
		_, err := call.TypeOf(name) // fails if the name is a path as well
		return place{column: name.Whole}, err
	}
	parts := name.Parts
	if isQualified(call, name) {
		parts = parts[1:]
	}
	if len(parts) == 1 {
		return place{column: parts[0]}, nil
	}
	if t := typeOfColumn(call.Schema, parts[0]); t == nil || !t.IsNested() {
		return place{column: name.Whole}, nil
	}
	i := slices.IndexFunc(call.Schema, func(f columnar.Field) bool { return strings.EqualFold(f.Name, parts[0]) })
	return place{column: call.Schema[i].Name, path: quotePath(parts[1:])}, nil
}

// isQualified reports whether a name starts with that of a frame, given by As.
func isQualified(call logical.MacroCall, name *expr.Name) bool {
	if len(name.Parts) < 2 || typeOfColumn(call.Schema, name.Parts[0]) != nil || typeOfColumn(call.Schema, name.Parts[1]) == nil {
		return false
	}
	_, err := call.TypeOf(&expr.Name{Parts: name.Parts[:2], Of: name.Of})
	return err == nil
}

// typeOfColumn returns nil if no column has the name.
func typeOfColumn(schema columnar.Schema, name string) *columnar.Type {
	for _, f := range schema {
		if strings.EqualFold(f.Name, name) {
			return f.Type
		}
	}
	return nil
}

func quotePath(parts []string) string {
	quoted := make([]string, len(parts))
	for i, part := range parts {
		quoted[i] = part
		if strings.ContainsAny(part, ".`") {
			quoted[i] = "`" + strings.ReplaceAll(part, "`", "``") + "`"
		}
	}
	return strings.Join(quoted, ".")
}

// editColumn replaces the column that holds a place with what edit makes of it.
func (s *step) editColumn(input logical.Plan, at place, edit func(expr.Column) expr.Column) logical.Plan {
	edited := edit(expr.Wrap(s.exactly(at.column))).Expr()
	if macro, ok := edited.(*expr.Macro); ok {
		macro.Origin = s.origin
	}
	return withColumn(input, at.column, edited)
}

// assign gives a place a value.
func (s *step) assign(input logical.Plan, at place, value expr.Expr) logical.Plan {
	if at.path == "" {
		return withColumn(input, at.column, value)
	}
	// A value that makes rows, such as explode's, can only be a whole column.
	scratch := scratchName()
	edited := s.editColumn(withColumn(input, scratch, value), at, func(c expr.Column) expr.Column {
		return c.WithField(at.path, expr.Wrap(s.exactly(scratch)))
	})
	return s.without(edited, scratch)
}

// assignTo is the frame in which a column or a field, which need not exist yet, has a value.
func (s *step) assignTo(df *DataFrame, method, name string, value expr.Expr) *DataFrame {
	target := s.name(name)
	if target.Whole == "" {
		return s.frame(withColumn(df.plan, name, value))
	}
	return s.macro(method, df.plan, []expr.Expr{target, value}, func(call logical.MacroCall) (logical.Plan, error) {
		at, err := locateOne(call, target)
		return s.assign(call.Input, at, call.Args[1]), err
	})
}

// locateOne is locate for a change that must not spread to the columns of that name on other sides of a join.
func locateOne(call logical.MacroCall, name *expr.Name) (place, error) {
	at, err := locate(call, name)
	if err == nil && typeOfColumn(call.Schema, at.column) != nil {
		_, err = call.TypeOf(&expr.Name{Parts: []string{at.column}, Origin: name.Origin})
	}
	return at, err
}

// A rewrite computes a new value for a column or a field from the old one.
type rewrite func(old expr.Expr, t *columnar.Type) (expr.Expr, error)

// rewriteEach replaces the values that the names refer to.
func (s *step) rewriteEach(call logical.MacroCall, names []expr.Expr, change rewrite) (logical.Plan, error) {
	plan := call.Input
	for _, e := range names {
		name := e.(*expr.Name)
		t, err := call.TypeOf(name)
		if err != nil {
			return nil, err
		}
		at, err := locateOne(call, name)
		if err != nil {
			return nil, err
		}
		if at.path != "" && crossesArray(call, name) {
			return nil, sqlerr.New(sqlerr.Unsupported, "`%s` lies within an array. Change it with expr.Transform and WithField.", name)
		}
		value, err := change(name, t)
		if err != nil {
			return nil, err
		}
		plan = s.assign(plan, at, value)
	}
	return plan, nil
}

// crossesArray reports whether a field is that of an array's structs, so that its name stands for all their values at once.
func crossesArray(call logical.MacroCall, name *expr.Name) bool {
	parent, err := call.TypeOf(&expr.Name{Parts: name.Parts[:len(name.Parts)-1]})
	return err == nil && parent.Kind == columnar.KindArray
}
