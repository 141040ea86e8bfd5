package frame

import (
	"slices"
	"strings"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/logical"
)

// Select computes the given columns. A string is a column's name or, if there is none of that name, a SQL
// expression over this frame's columns, such as "price * 2 AS doubled".
func (df *DataFrame) Select(columns ...expr.ColumnOrName) *DataFrame {
	s := df.step()
	return s.expanding("Select", df.plan, expr.ToList(columns, s.selected), func(input logical.Plan, items []expr.Expr) logical.Plan {
		return &logical.Project{Items: items, Input: input}
	})
}

// WithColumn adds a column, or replaces the one with that name. A name such as "user.email", where user is a struct,
// adds or replaces that field.
func (df *DataFrame) WithColumn(name string, value expr.ColumnOrValue) *DataFrame {
	s := df.step()
	return s.assignTo(df, "WithColumn", name, expr.Unaliased(s.value(value)))
}

// WithColumns is WithColumn for several at once, all computed from this frame's columns. Each is named by As, Prefix or
// Suffix, or else replaces the first column that it reads.
func (df *DataFrame) WithColumns(columns ...expr.Column) *DataFrame {
	s := df.step()
	items := s.columns([]any{columns})
	s.takeSelectors()
	return s.macro("WithColumns", df.plan, items, func(call logical.MacroCall) (logical.Plan, error) {
		items, err := expandSelectors(call.Args, call.Schema)
		if err != nil {
			return nil, err
		}
		return s.assignAll(call, items)
	})
}

// WithColumnRenamed renames a column, or a field such as "user.email" within its struct. As in Spark, it does nothing
// if there is no such column.
func (df *DataFrame) WithColumnRenamed(from, to string) *DataFrame {
	s := df.step()
	name := s.name(from)
	if name.Whole == "" {
		return s.frame(&logical.Rename{From: from, To: to, Input: df.plan})
	}
	return s.macro("WithColumnRenamed", df.plan, []expr.Expr{name}, func(call logical.MacroCall) (logical.Plan, error) {
		at, err := locateOne(call, name)
		if at.path == "" {
			return &logical.Rename{From: at.column, To: to, Input: call.Input}, err
		}
		// The new name may repeat the path to the struct.
		parent := from[:strings.LastIndex(from, ".")+1]
		field := strings.TrimPrefix(to, parent)
		return s.editColumn(call.Input, at, func(c expr.Column) expr.Column { return c.WithFieldRenamed(at.path, field) }), err
	})
}

// ToDF renames all the columns, by position.
func (df *DataFrame) ToDF(names ...string) *DataFrame {
	s := df.step()
	return s.frame(&logical.Alias{Columns: append([]string{}, names...), Input: df.plan, Origin: s.origin})
}

// Drop removes columns, and fields such as "user.email" from their structs. As in Spark, it passes over those that do
// not exist.
func (df *DataFrame) Drop(columns ...expr.ColumnOrName) *DataFrame {
	s := df.step()
	names := expr.ToList(columns, func(arg any) expr.Expr {
		if name, ok := arg.(string); ok {
			return s.name(name)
		}
		return s.column(arg)
	})
	needsSchema := s.takeSelectors()
	for _, e := range names {
		switch e := e.(type) {
		case *expr.Name:
			needsSchema = needsSchema || e.Whole != ""
		case *expr.Selector:
		default:
			s.refuse("Drop takes columns, not expressions.")
		}
	}
	if needsSchema {
		return s.macro("Drop", df.plan, names, s.dropPlaces)
	}
	return s.frame(&logical.Drop{Columns: names, Input: df.plan})
}

func (s *step) dropPlaces(call logical.MacroCall) (logical.Plan, error) {
	names, err := expandSelectors(call.Args, call.Schema)
	if err != nil {
		return nil, err
	}
	plan := call.Input
	var whole []expr.Expr
	for _, e := range names {
		name := e.(*expr.Name)
		at, err := locate(call, name)
		switch {
		case err != nil:
			return nil, err
		case at.path != "":
			plan = s.editColumn(plan, at, func(c expr.Column) expr.Column { return c.DropFields(at.path) })
		case at.column == name.Whole:
			whole = append(whole, &expr.Name{Parts: []string{at.column}, Of: name.Of, Origin: s.origin})
		default:
			whole = append(whole, name)
		}
	}
	if len(whole) == 0 {
		return plan, nil
	}
	return &logical.Drop{Columns: whole, Input: plan}, nil
}

// As names the frame, so that "name.column" refers to its columns after a join.
func (df *DataFrame) As(name string) *DataFrame {
	s := df.step()
	return s.frame(&logical.Alias{Name: name, Input: df.plan, Origin: s.origin})
}

// Explode repeats each row for every element of an array column, with the element in the array's place. Rows whose
// array is null or empty disappear; expr.ExplodeOuter keeps them.
func (df *DataFrame) Explode(column string) *DataFrame {
	s := df.step()
	name := s.name(column)
	if name.Whole == "" {
		return s.frame(withColumn(df.plan, column, s.call("explode", name)))
	}
	return s.macro("Explode", df.plan, []expr.Expr{name}, func(call logical.MacroCall) (logical.Plan, error) {
		return s.rewriteEach(call, call.Args, func(array expr.Expr, _ *columnar.Type) (expr.Expr, error) { return s.call("explode", array), nil })
	})
}

// Unpivot turns columns into rows. Each row has the kept columns, then nameColumn and valueColumn with the name and
// the value of one of the unpivoted columns. If none are given, all that are not kept are unpivoted.
func (df *DataFrame) Unpivot(kept, unpivoted []string, nameColumn, valueColumn string) *DataFrame {
	s := df.step()
	return s.frame(&logical.Unpivot{
		Kept: s.names(kept), Groups: slices.Collect(slices.Chunk(s.names(unpivoted), 1)),
		LabelName: nameColumn, ValueNames: []string{valueColumn}, Input: df.plan, Origin: s.origin,
	})
}
