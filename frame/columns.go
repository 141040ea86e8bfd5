package frame

import (
	"slices"

	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/logical"
)

// Select computes the given columns. A string is a column's name or, if there is none of that name, a SQL
// expression such as "price * 2 AS doubled".
func (df *DataFrame) Select(columns ...expr.ColumnOrName) *DataFrame {
	s := df.step()
	return s.frame(&logical.Project{Items: expr.ToList(columns, s.selected), Input: df.plan})
}

// WithColumn adds a column, or replaces the one with that name.
func (df *DataFrame) WithColumn(name string, value expr.ColumnOrValue) *DataFrame {
	s := df.step()
	item := &expr.Alias{Input: expr.Unaliased(s.value(value)), Name: name}
	return s.frame(&logical.WithColumns{Items: []expr.Expr{item}, Input: df.plan})
}

// WithColumnRenamed renames a column. As in Spark, it does nothing if there is no such column.
func (df *DataFrame) WithColumnRenamed(from, to string) *DataFrame {
	return df.step().frame(&logical.Rename{From: from, To: to, Input: df.plan})
}

// ToDF renames all the columns, by position.
func (df *DataFrame) ToDF(names ...string) *DataFrame {
	s := df.step()
	return s.frame(&logical.Alias{Columns: append([]string{}, names...), Input: df.plan, Origin: s.origin})
}

// Drop removes columns. As in Spark, it passes over those that do not exist.
func (df *DataFrame) Drop(columns ...expr.ColumnOrName) *DataFrame {
	s := df.step()
	names := expr.ToList(columns, func(arg any) expr.Expr {
		if name, ok := arg.(string); ok {
			return s.names([]string{name})[0]
		}
		return s.column(arg)
	})
	if slices.ContainsFunc(names, func(e expr.Expr) bool { _, ok := e.(*expr.Name); return !ok }) {
		s.refuse("Drop takes columns, not expressions.")
	}
	return s.frame(&logical.Drop{Columns: names, Input: df.plan})
}

// As names the frame, so that "name.column" refers to its columns after a join.
func (df *DataFrame) As(name string) *DataFrame {
	s := df.step()
	return s.frame(&logical.Alias{Name: name, Input: df.plan, Origin: s.origin})
}

// FillNull replaces null and NaN with a value in the named columns, or in all. Columns whose type does not suit the
// value stay as they are.
func (df *DataFrame) FillNull(value expr.ColumnOrValue, columns ...string) *DataFrame {
	s := df.step()
	return s.frame(&logical.FillNull{Value: s.value(value), Columns: s.names(columns), Input: df.plan})
}

// Explode repeats each row for every element of an array column, with the element in the array's place. Rows whose
// array is null or empty disappear; expr.ExplodeOuter keeps them.
func (df *DataFrame) Explode(column string) *DataFrame {
	s := df.step()
	element := &expr.Invoke{Name: "explode", Args: s.names([]string{column}), Origin: s.origin}
	return s.frame(&logical.WithColumns{Items: []expr.Expr{&expr.Alias{Input: element, Name: column}}, Input: df.plan})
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
