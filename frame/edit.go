package frame

import (
	"slices"
	"strings"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/internal/ddl"
	"github.com/glintdf/glint/logical"
	"github.com/glintdf/glint/sqlerr"
)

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
			quoted[i] = ddl.Quote(part)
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

// An assignment gives a place a value.
type assignment struct {
	to    place
	value expr.Expr
}

// assign computes all the values from the input's columns, and puts each in its place.
func (s *step) assign(input logical.Plan, assignments ...assignment) logical.Plan {
	if len(assignments) == 0 {
		return input
	}
	// A field's value is first a column of its own, since one that makes rows, such as explode's, can be nothing else.
	computed := &logical.WithColumns{Input: input}
	plan := logical.Plan(computed)
	for _, a := range assignments {
		item := &expr.Alias{Input: a.value, Name: a.to.column}
		computed.Items = append(computed.Items, item)
		if a.to.path == "" {
			continue
		}
		item.Name = scratchName()
		plan = s.editColumn(plan, a.to, func(c expr.Column) expr.Column { return c.WithField(a.to.path, expr.Wrap(s.exactly(item.Name))) })
		plan = s.without(plan, item.Name)
	}
	return plan
}

// assignAll puts each item in the place that it is named after.
func (s *step) assignAll(call logical.MacroCall, items []expr.Expr) (logical.Plan, error) {
	var assignments []assignment
	seen := map[string]bool{}
	for _, item := range items {
		named, err := namedAfterSource(item)
		if err != nil {
			return nil, err
		}
		alias, ok := named.(*expr.Alias)
		if !ok { // a column, in its own place
			alias = &expr.Alias{Input: named, Name: named.String()}
		}
		key := strings.ToLower(alias.Name)
		if seen[key] {
			return nil, sqlerr.New("COLUMN_ALREADY_EXISTS", "Two of the results are named `%s`. Name them with As, Prefix or Suffix.", alias.Name)
		}
		seen[key] = true
		to, err := locateOne(call, s.name(alias.Name))
		if err != nil {
			return nil, err
		}
		assignments = append(assignments, assignment{to, alias.Input})
	}
	return s.assign(call.Input, assignments...), nil
}

// assignTo is the frame in which a column or a field, which need not exist yet, has a value.
func (s *step) assignTo(df *DataFrame, method, name string, value expr.Expr) *DataFrame {
	target := s.name(name)
	if target.Whole == "" {
		return s.frame(withColumn(df.plan, name, value))
	}
	return s.macro(method, df.plan, []expr.Expr{target, value}, func(call logical.MacroCall) (logical.Plan, error) {
		at, err := locateOne(call, target)
		return s.assign(call.Input, assignment{at, call.Args[1]}), err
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
	var assignments []assignment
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
		if !slices.ContainsFunc(assignments, func(a assignment) bool { return a.to == at }) {
			assignments = append(assignments, assignment{at, value})
		}
	}
	return s.assign(call.Input, assignments...), nil
}

// crossesArray reports whether a field is that of an array's structs, so that its name stands for all their values at once.
func crossesArray(call logical.MacroCall, name *expr.Name) bool {
	parent, err := call.TypeOf(&expr.Name{Parts: name.Parts[:len(name.Parts)-1]})
	return err == nil && parent.Kind == columnar.KindArray
}
