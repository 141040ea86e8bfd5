package analyzer

import (
	"cmp"
	"slices"
	"strings"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/internal/coerce"
	"github.com/glintdf/glint/logical"
)

// maxPivotValues is Spark's limit on the values that a pivot finds by itself.
const maxPivotValues = 10_000

// pivot computes each aggregate once for each value, with a FILTER.
func (s scope) pivot(n *logical.Pivot) *relation {
	input := s.plan(n.Input)
	r := s.resolver(input)
	column := r.scalar(n.Column, "A pivot's column")
	if !column.Type().IsOrderable() {
		s.fail("INCOMPARABLE_PIVOT_COLUMN", "Values of type %s cannot be pivoted.", column.Type())
	}
	calls := r.values(n.Aggregates)
	keys := n.Keys
	if n.ImplicitKeys {
		keys = unread(input, append(slices.Clip(calls), column))
	}
	// Where all results are numbers, Spark gives null for a value without rows.
	numeric := !slices.ContainsFunc(calls, func(e expr.Expr) bool { return !e.Type().IsNumeric() && e.Type().Kind != columnar.KindBoolean })
	items := slices.Clone(keys)
	for _, value := range r.pivotValues(n, column.Type()) {
		matches := s.call("<=>", column, value.Input)
		for i, call := range calls {
			name := value.Name
			if len(calls) > 1 {
				name += "_" + s.title(n.Aggregates[i])
			}
			cell := s.restricted(call, matches)
			if numeric {
				cell = s.call("when", s.call("bool_or", matches), cell)
			}
			items = append(items, &expr.Alias{Input: ready{cell}, Name: name})
		}
	}
	result := s.selectFrom(input, items, &logical.Group{Keys: keys})
	return &relation{plan: result.plan, columns: result.columns}
}

// unread returns the columns of input that no expression reads.
func unread(input *relation, list []expr.Expr) (items []expr.Expr) {
	read := expr.References(list...)
	for _, c := range input.columns {
		if !read[c.attr.ID] {
			items = append(items, &expr.Alias{Input: c.attr, Name: c.name})
		}
	}
	return items
}

// restricted makes the aggregates in e see only the rows that meet a condition.
func (a *analyzer) restricted(e, condition expr.Expr) expr.Expr {
	if !contains[*expr.Aggregate](e) {
		a.fail("PIVOT_AGGREGATE_REQUIRED", "A pivot computes aggregates, but %s is none.", e)
	}
	return expr.TransformUp(e, func(e expr.Expr) expr.Expr {
		call, ok := e.(*expr.Aggregate)
		if !ok {
			return e
		}
		filtered := *call
		filtered.Filter = expr.Conjunction(condition, call.Filter)
		return &filtered
	})
}

// pivotValues returns constants of type t, named as their columns will be.
func (r *resolver) pivotValues(n *logical.Pivot, t *columnar.Type) []*expr.Alias {
	sources := n.Values
	if len(sources) == 0 {
		sources = r.distinctValues(n)
	}
	values := make([]*expr.Alias, len(sources))
	for i, source := range sources {
		value := r.value(source)
		if !expr.IsFoldable(value) {
			r.fail("NON_LITERAL_PIVOT_VALUES", "A pivot's values must be constants, but %s is not.", r.spell(source))
		}
		converted, err := r.Binder.Cast(value, t)
		if err != nil {
			r.fail("PIVOT_VALUE_DATA_TYPE_MISMATCH", "The value %s is %s, but the pivot's column is %s.", r.spell(source), value.Type(), t)
		}
		values[i] = &expr.Alias{Input: &expr.Literal{Value: r.constant(converted)}, Name: "null"}
		if alias, ok := source.(*expr.Alias); ok {
			values[i].Name = alias.Name
		} else if text := r.constant(r.cast(value, columnar.String)); !text.IsNull(0) {
			values[i].Name = strings.Clone(text.Text(0))
		}
	}
	return values
}

func (s scope) distinctValues(n *logical.Pivot) []expr.Expr {
	query := &logical.Limit{N: maxPivotValues + 1, Input: &logical.Sort{
		Keys:  []*expr.SortKey{expr.Ascending(&expr.Ordinal{Position: 1})},
		Input: &logical.Distinct{Input: &logical.Project{Items: []expr.Expr{n.Column}, Input: n.Input}},
	}}
	rows, err := s.Collect(s.ctx, s.withPositions(s.withShared(s.plan(query).exact())))
	s.refuse(err)
	if rows.Len > maxPivotValues {
		s.fail("PIVOT_TOO_MANY_VALUES", "The pivot's column has more than %d values. List those that you want.", maxPivotValues)
	}
	values := make([]expr.Expr, rows.Len)
	for i := range values {
		values[i] = &expr.Literal{Value: rows.Column(nil, 0).Scalar(i)}
	}
	return values
}

// unpivot emits each row once for every group of columns.
func (s scope) unpivot(n *logical.Unpivot) *relation {
	input := s.plan(n.Input)
	r, kept, groups := s.resolver(input), n.Kept, n.Groups
	if n.ImplicitKept {
		kept = unread(input, r.values(slices.Concat(groups...)))
	}
	if len(groups) == 0 {
		for _, e := range unread(input, r.values(kept)) {
			groups = append(groups, []expr.Expr{e})
		}
	}
	if len(groups) == 0 {
		s.fail("UNPIVOT_REQUIRES_VALUE_COLUMNS", "There are no columns to unpivot.")
	}
	width := len(n.ValueNames)
	if slices.ContainsFunc(groups, func(group []expr.Expr) bool { return len(group) != width }) {
		s.fail("UNPIVOT_VALUE_SIZE_MISMATCH", "Each group to unpivot must have %d columns.", width)
	}
	selected := s.selectFrom(input, slices.Concat(kept, slices.Concat(groups...)), nil).trimmed()
	split := len(selected.columns) - len(groups)*width
	passed, cells := attributes(selected.columns[:split]), slices.Collect(slices.Chunk(selected.columns[split:], width))

	values := s.unpivotedColumns(n.ValueNames, cells)
	expand := &logical.Expand{Input: selected.plan}
	expand.Columns = slices.Concat(passed, []*expr.Attribute{expr.NewAttribute(n.LabelName, columnar.String)}, values)
	for i, group := range cells {
		label := strings.Join((&relation{columns: group}).names(), "_")
		if i < len(n.Labels) {
			label = cmp.Or(n.Labels[i], label)
		}
		row := append(expr.List(passed), expr.StringLiteral(label))
		for j, cell := range group {
			row = append(row, s.cast(cell.attr, values[j].DataType))
		}
		expand.Projections = append(expand.Projections, row)
	}
	if !n.ExcludeNulls {
		return newRelation(expand)
	}
	present := make([]expr.Expr, width)
	for j, value := range values {
		present[j] = s.call("isnotnull", value)
	}
	return newRelation(expand).filtered(expr.Disjunction(present...))
}

func (a *analyzer) unpivotedColumns(names []string, groups [][]*column) []*expr.Attribute {
	values := make([]*expr.Attribute, len(names))
	for j, name := range names {
		types := make([]*columnar.Type, len(groups))
		for i, group := range groups {
			types[i] = group[j].attr.DataType
		}
		t := coerce.WithoutParsing(types...)
		if t == nil {
			a.fail("UNPIVOT_VALUE_DATA_TYPE_MISMATCH", "The columns to unpivot into `%s` have no common type: %v.", name, types)
		}
		values[j] = expr.NewAttribute(name, t)
	}
	return values
}
