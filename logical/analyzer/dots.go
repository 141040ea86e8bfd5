package analyzer

import (
	"slices"
	"strings"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/sqlerr"
)

// settleDots decides what the dots in a data frame's name mean. They are part of the name if a column is spelled so,
// and otherwise lead from a table to a column or from a struct to a field.
func (r *resolver) settleDots(name *expr.Name) *expr.Name {
	if name.Whole == "" {
		return name
	}
	whole := &expr.Name{Parts: []string{name.Whole}, Of: name.Of, Origin: name.Origin}
	if c, _ := r.lookup(whole); c == nil {
		return name
	}
	if c, fields := r.lookup(name); c != nil && hasPath(c.attr.DataType, fields) {
		r.at = name.Origin
		r.fail(sqlerr.AmbiguousReference, "The name %q could be the column `%s` or the path `%s`. Say which with those backticks.",
			name.Whole, name.Whole, strings.Join(name.Parts, "`.`"))
	}
	return whole
}

// hasPath reports whether the fields lead somewhere within a type.
func hasPath(t *columnar.Type, path []string) bool {
	if len(path) == 0 || t.Kind == columnar.KindMap {
		return true
	}
	fields, _ := fieldsOf(t)
	return slices.ContainsFunc(fields, func(f columnar.Field) bool {
		return strings.EqualFold(f.Name, path[0]) && hasPath(f.Type, path[1:])
	})
}

// valuesNamed resolves the names of columns, or of fields within them. An empty list means all columns.
func (s scope) valuesNamed(input *relation, names []expr.Expr) []expr.Expr {
	if len(names) == 0 {
		return expr.List(attributes(input.columns))
	}
	return s.resolver(input).values(names)
}

// withNamed is valuesNamed for a node that needs whole columns. It adds one to the plan for each field.
func (s scope) withNamed(input *relation, names []expr.Expr) (*relation, []*expr.Attribute) {
	var attrs []*expr.Attribute
	var fields []expr.Expr
	for i, value := range s.valuesNamed(input, names) {
		if _, isColumn := value.(*expr.Attribute); !isColumn {
			value = expr.NewAlias(value, names[i].String())
			fields = append(fields, value)
		}
		attrs = append(attrs, expr.Output(value))
	}
	if len(fields) > 0 {
		input = input.over(extended(input.plan, fields...))
	}
	return input, attrs
}
