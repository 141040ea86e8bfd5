package frame

import (
	"slices"
	"strings"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/logical"
	"github.com/glintdf/glint/sqlerr"
)

// Unnest puts the fields of each named struct column in its place, under their own names.
func (df *DataFrame) Unnest(columns ...string) *DataFrame {
	s := df.step()
	if len(columns) == 0 {
		s.refuse("Unnest needs the name of a struct.")
	}
	return s.macro("Unnest", df.plan, s.names(columns), func(call logical.MacroCall) (logical.Plan, error) {
		structs, err := s.typedColumns(call, nil)
		if err != nil {
			return nil, err
		}
		for _, c := range structs {
			if c.typ.Kind != columnar.KindStruct || typeOfColumn(call.Schema, c.name) == nil {
				return nil, sqlerr.New(sqlerr.DatatypeMismatch, "Unnest takes whole columns that are structs, which `%s` is not.", c.name)
			}
		}
		return s.spread(call, func(c typedColumn) []typedColumn {
			if slices.ContainsFunc(structs, func(other typedColumn) bool { return strings.EqualFold(other.name, c.name) }) {
				return fieldsOf(c, "")
			}
			return []typedColumn{c}
		})
	})
}

// Flatten puts the fields of every struct, at any depth, in its place. Their names are the steps of their paths with a
// separator between them: with "_", user.home.zip becomes user_home_zip. Arrays and maps stay as they are.
func (df *DataFrame) Flatten(separator string) *DataFrame {
	s := df.step()
	var leaves func(c typedColumn) []typedColumn
	leaves = func(c typedColumn) (all []typedColumn) {
		if c.typ.Kind != columnar.KindStruct {
			return []typedColumn{c}
		}
		for _, field := range fieldsOf(c, c.name+separator) {
			all = append(all, leaves(field)...)
		}
		return all
	}
	return s.macro("Flatten", df.plan, nil, func(call logical.MacroCall) (logical.Plan, error) { return s.spread(call, leaves) })
}

func fieldsOf(record typedColumn, prefix string) (fields []typedColumn) {
	for _, f := range record.typ.Fields {
		fields = append(fields, typedColumn{prefix + f.Name, record.value.Get(f.Name), f.Type})
	}
	return fields
}

// spread replaces each column with the columns that it is made into, whose names must differ.
func (s *step) spread(call logical.MacroCall, into func(typedColumn) []typedColumn) (logical.Plan, error) {
	var items []expr.Expr
	seen := map[string]bool{}
	for _, f := range call.Schema {
		for _, c := range into(typedColumn{f.Name, expr.Wrap(s.exactly(f.Name)), f.Type}) {
			key := strings.ToLower(c.name)
			if seen[key] {
				return nil, sqlerr.New("COLUMN_ALREADY_EXISTS", "Two columns would be named `%s`. Rename one first.", c.name)
			}
			seen[key] = true
			items = append(items, c.value.As(c.name).Expr())
		}
	}
	return &logical.Project{Items: items, Input: call.Input}, nil
}
