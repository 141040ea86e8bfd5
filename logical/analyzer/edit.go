package analyzer

import (
	"slices"
	"strings"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/logical"
)

func (s scope) rename(n *logical.Rename) *relation {
	input := s.plan(n.Input)
	return s.edited(input, func(c *column) (string, expr.Expr) {
		if strings.EqualFold(c.name, n.From) {
			return n.To, c.attr
		}
		return "", nil
	})
}

// edited replaces the columns for which edit returns a name and a value.
func (s scope) edited(input *relation, edit func(*column) (string, expr.Expr)) *relation {
	columns := slices.Clone(input.columns)
	var aliases []expr.Expr
	for i, c := range columns {
		if name, value := edit(c); value != nil {
			alias := expr.NewAlias(value, name)
			columns[i], aliases = &column{name: name, attr: expr.Output(alias)}, append(aliases, alias)
		}
	}
	return input.showing(extended(input.plan, aliases...), columns)
}

func (s scope) drop(n *logical.Drop) *relation {
	input := s.plan(n.Input)
	dropped := expr.IDSet{}
	for _, e := range n.Columns {
		name, ok := e.(*expr.Name)
		if !ok {
			continue
		}
		matches := input.named(name.String())
		if name.Of != nil || len(matches) == 0 {
			c, fields := s.columnsIn(input)(name)
			if matches = nil; c != nil && len(fields) == 0 {
				matches = []*column{c}
			}
		}
		for _, c := range matches {
			dropped[c.attr.ID] = true
		}
	}
	return input.showing(input.plan, keep(input.columns, func(c *column) bool { return !dropped[c.attr.ID] }))
}

func (s scope) fillNull(n *logical.FillNull) *relation {
	input := s.plan(n.Input)
	value := s.resolver(input).scalar(n.Value, "The value to fill in")
	return s.edited(input, func(c *column) (string, expr.Expr) {
		t := c.attr.DataType
		if suits := t.Kind == value.Type().Kind || t.IsNumeric() && value.Type().IsNumeric(); !suits {
			return "", nil
		}
		return c.name, s.call("if", s.present(c.attr), c.attr, s.cast(value, t))
	})
}

// present tests that a value is neither null nor NaN.
func (a *analyzer) present(e expr.Expr) expr.Expr {
	if e.Type().IsFloating() {
		return expr.Conjunction(a.call("isnotnull", e), a.call("not", a.call("isnan", e)))
	}
	return a.call("isnotnull", e)
}

func (s scope) dropNull(n *logical.DropNull) *relation {
	input := s.plan(n.Input)
	tests := s.valuesNamed(input, n.Columns)
	for i, c := range tests {
		tests[i] = s.present(c)
	}
	return input.filtered(expr.Conjunction(append(tests, expr.BoolLiteral(true))...))
}

// describe aggregates once, and spreads the results over one row for each statistic.
func (s scope) describe(n *logical.Describe) *relation {
	input := s.plan(n.Input)
	input, named := s.withNamed(input, n.Columns)
	columns := keep(named, func(c *expr.Attribute) bool {
		return c.DataType.IsNumeric() || c.DataType.Kind == columnar.KindString
	})
	g := s.newGrouping(input, nil, nil)
	s.lift(g, s.call("count", expr.BoolLiteral(true))) // an aggregation needs a column
	expand := &logical.Expand{Columns: []*expr.Attribute{expr.NewAttribute("summary", columnar.String)}, Input: g.plan}
	for _, c := range columns {
		expand.Columns = append(expand.Columns, expr.NewAttribute(c.Name, columnar.String))
	}
	for _, statistic := range []string{"count", "mean", "stddev", "min", "max"} {
		row := []expr.Expr{expr.StringLiteral(statistic)}
		for _, c := range columns {
			value := expr.Expr(c)
			if c.DataType.Kind == columnar.KindString && (statistic == "mean" || statistic == "stddev") {
				value = s.call("try_cast", c, expr.Null(columnar.Double))
			}
			row = append(row, s.cast(s.lift(g, s.call(statistic, value)), columnar.String))
		}
		expand.Projections = append(expand.Projections, row)
	}
	return newRelation(expand)
}
