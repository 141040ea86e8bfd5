package rewrite

import (
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/internal/tree"
	"github.com/glintdf/glint/logical"
)

// A Substitution says what to put in place of columns.
type Substitution map[expr.ID]expr.Expr

// Definitions returns the substitution that undoes the aliases among items.
func Definitions(items []expr.Expr) Substitution {
	s := Substitution{}
	for _, item := range items {
		if alias, ok := item.(*expr.Alias); ok {
			s[alias.ID] = alias.Input
		}
	}
	return s
}

// Pairing returns the substitution of each of from by the same position in to.
func Pairing[E expr.Expr](from []*expr.Attribute, to []E) Substitution {
	s := make(Substitution, len(from))
	for i, column := range from {
		s[column.ID] = to[i]
	}
	return s
}

// Nulls returns the substitution of the columns by nulls.
func Nulls(columns []*expr.Attribute) Substitution {
	s := make(Substitution, len(columns))
	for _, column := range columns {
		s[column.ID] = expr.Null(column.DataType)
	}
	return s
}

// Apply returns e, which may be nil, with its columns replaced.
func (s Substitution) Apply(e expr.Expr) expr.Expr {
	if column, ok := e.(*expr.Attribute); ok {
		if replacement, ok := s[column.ID]; ok {
			return replacement
		}
		return e
	}
	if e == nil || len(s) == 0 {
		return e
	}
	return tree.MapChildren(e, s.Apply)
}

// All applies the substitution to each expression.
func (s Substitution) All(list []expr.Expr) []expr.Expr {
	list, _ = tree.Map(list, s.Apply)
	return list
}

// Items applies the substitution to a select list, which keeps its names and IDs.
func (s Substitution) Items(items []expr.Expr) []expr.Expr {
	items, _ = tree.Map(items, func(item expr.Expr) expr.Expr {
		if column, ok := item.(*expr.Attribute); ok {
			return As(s.Apply(column), column)
		}
		return s.Apply(item)
	})
	return items
}

// Project returns the given columns, with those of the substitution computed from input.
func (s Substitution) Project(columns []*expr.Attribute, input logical.Plan) logical.Plan {
	return Project(s.Items(expr.List(columns)), input)
}

// As returns a select-list item that has the value of e, and the name and ID of column.
func As(e expr.Expr, column *expr.Attribute) expr.Expr {
	if same, ok := e.(*expr.Attribute); ok && same.ID == column.ID {
		return column
	}
	return &expr.Alias{Input: e, Name: column.Name, ID: column.ID}
}
