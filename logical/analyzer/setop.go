package analyzer

import (
	"slices"
	"strings"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/internal/coerce"
	"github.com/glintdf/glint/logical"
	"github.com/glintdf/glint/sqlerr"
)

func (s scope) setOperation(n *logical.SetOperation, left, right *relation) *relation {
	if n.ByName {
		left, right = s.alignByName(left, right, n.AllowMissing)
	}
	types := s.commonTypes(n.Operator, left, right)
	l, r := s.converted(left, types), s.converted(right, types)
	if n.Operator != logical.UnionOp || !n.All {
		s.requireComparable(l.Output())
	}
	var p logical.Plan
	switch {
	case n.Operator == logical.UnionOp && n.All:
		p = union(l, r)
	case n.Operator == logical.UnionOp:
		p = s.deduplicated(union(l, r))
	case n.All: // numbering the copies of each row makes a bag a set
		p = s.matching(n.Operator, s.numbered(l), s.numbered(r))
	default:
		p = s.deduplicated(s.matching(n.Operator, l, r))
	}
	return left.as(p)
}

func (a *analyzer) commonTypes(operator logical.SetOperator, left, right *relation) []*columnar.Type {
	if len(left.columns) != len(right.columns) {
		a.fail("NUM_COLUMNS_MISMATCH", "%s has %d columns on its left and %d on its right.", operator, len(left.columns), len(right.columns))
	}
	types := left.types()
	for i, c := range right.columns {
		common := coerce.Common(types[i], c.attr.DataType)
		if common == nil {
			common = coerce.Common(types[i], coerce.WithNamesOf(types[i], c.attr.DataType))
		}
		if common == nil {
			a.fail("INCOMPATIBLE_COLUMN_TYPE", "Column %d of %s, `%s`, is %s on the left and %s on the right.", i+1, operator, left.columns[i].name, types[i], c.attr.DataType)
		}
		types[i] = common
	}
	return types
}

func (a *analyzer) requireComparable(columns []*expr.Attribute) {
	for _, c := range columns {
		if !c.DataType.IsGroupable() {
			a.fail(sqlerr.Unsupported+".SET_OPERATION_ON_MAP_TYPE", "Rows cannot be compared, since the column `%s` is of type %s.", c.Name, c.DataType)
		}
	}
}

// union keeps a chain of unions flat.
func union(left, right logical.Plan) logical.Plan {
	inputs := []logical.Plan{left}
	if chain, ok := left.(*logical.Union); ok {
		inputs = chain.Inputs
	}
	return &logical.Union{Inputs: append(inputs, right), Columns: expr.NewAttributes(expr.Schema(left.Output()))}
}

func (a *analyzer) deduplicated(p logical.Plan) logical.Plan {
	if slices.ContainsFunc(p.Output(), isCollated) {
		return a.deduplicatedByCollations(p)
	}
	if len(p.Output()) == 0 {
		return &logical.Limit{N: 1, Input: p}
	}
	return &logical.Aggregate{Keys: expr.List(p.Output()), Input: p}
}

// matching keeps the rows of left that are, or for EXCEPT are not, in right.
func (a *analyzer) matching(operator logical.SetOperator, left, right logical.Plan) logical.Plan {
	join := &logical.Join{Type: logical.SemiJoin, Left: left, Right: right}
	if operator == logical.ExceptOp {
		join.Type = logical.AntiJoin
	}
	terms, others := expr.List(left.Output()), right.Output()
	for i, c := range terms {
		terms[i] = a.call("<=>", c, others[i])
	}
	join.Condition = expr.Conjunction(terms...)
	return join
}

// numbered adds a column that counts the copies of each row.
func (s scope) numbered(p logical.Plan) logical.Plan {
	anyOrder := []*expr.SortKey{expr.Ascending(expr.BoolLiteral(true))}
	call := &expr.Invoke{Name: "row_number", Over: &expr.WindowSpec{PartitionBy: expr.List(p.Output()), OrderBy: anyOrder}}
	p, _ = extractWindows(p, []expr.Expr{s.resolver(noColumns()).value(call)})
	return p
}

// alignByName puts the right side's columns in the left's order.
func (s scope) alignByName(left, right *relation, allowMissing bool) (_, _ *relation) {
	names := left.names()
	for _, c := range right.columns {
		if len(left.named(c.name)) == 0 {
			names = append(names, c.name)
		}
	}
	var sides [2][]expr.Expr
	for _, name := range names {
		l, r := s.alignedColumn(left, name, allowMissing), s.alignedColumn(right, name, allowMissing)
		l, r = s.alignFields(l, r, allowMissing)
		sides[0], sides[1] = append(sides[0], expr.NewAlias(l, name)), append(sides[1], expr.NewAlias(r, name))
	}
	return newRelation(&logical.Project{Items: sides[0], Input: left.plan}), newRelation(&logical.Project{Items: sides[1], Input: right.plan})
}

func (s scope) alignedColumn(side *relation, name string, allowMissing bool) expr.Expr {
	if c := s.only(side.named(name), name); c != nil {
		return c.attr
	}
	if !allowMissing {
		s.fail("UNRESOLVED_COLUMN_AMONG_FIELD_NAMES", "One side of the union has no column named `%s`.%s", name, sqlerr.Suggest(name, side.names()))
	}
	return expr.Null(columnar.Void)
}

// alignFields does for the structs within two values what alignByName does for rows.
func (s scope) alignFields(l, r expr.Expr, allowMissing bool) (_, _ expr.Expr) {
	shape := s.mergedShape(l.Type(), r.Type(), allowMissing)
	return s.reshaped(l, shape), s.reshaped(r, shape)
}

// mergedShape returns a type with the struct fields of both, the left's first.
func (s scope) mergedShape(l, r *columnar.Type, allowMissing bool) *columnar.Type {
	switch {
	case l.Kind == columnar.KindArray && r.Kind == l.Kind:
		return columnar.Array(s.mergedShape(l.Elem, r.Elem, allowMissing))
	case l.Kind != columnar.KindStruct || r.Kind != l.Kind:
		return columnar.Void
	}
	var fields columnar.Schema
	for _, f := range slices.Concat(l.Fields, r.Fields) {
		switch i, j := foldedIndex(l.Fields, f.Name), foldedIndex(r.Fields, f.Name); {
		case foldedIndex(fields, f.Name) >= 0:
		case i >= 0 && j >= 0:
			fields = append(fields, columnar.Field{Name: f.Name, Type: s.mergedShape(l.Fields[i].Type, r.Fields[j].Type, allowMissing)})
		case allowMissing:
			fields = append(fields, columnar.Field{Name: f.Name, Type: columnar.Void})
		default:
			s.fail("FIELD_NOT_FOUND", "A struct on one side of the union has no field named `%s`.", f.Name)
		}
	}
	return columnar.Struct(fields...)
}

func foldedIndex(fields columnar.Schema, name string) int {
	return slices.IndexFunc(fields, func(f columnar.Field) bool { return strings.EqualFold(f.Name, name) })
}

// reshaped gives the structs in e the fields of shape, where void means any type.
func (s scope) reshaped(e expr.Expr, shape *columnar.Type) expr.Expr {
	if !shape.Contains(func(t *columnar.Type) bool { return t.Kind == columnar.KindStruct }) {
		return e
	}
	if shape.Kind == columnar.KindArray {
		return s.transformed(e, func(element expr.Expr) expr.Expr { return s.reshaped(element, shape.Elem) })
	}
	fields := make([]expr.Expr, len(shape.Fields))
	for i, f := range shape.Fields {
		value := expr.Expr(expr.Null(columnar.Void))
		if j := foldedIndex(e.Type().Fields, f.Name); j >= 0 {
			value = s.reshaped(&expr.GetField{Input: e, Index: j}, f.Type)
		}
		fields[i] = &expr.Alias{Input: value, Name: f.Name}
	}
	return s.call("when", s.call("isnotnull", e), s.call("struct", fields...))
}

// distinct keeps one row for each value of the given columns, or of all.
func (s scope) distinct(input *relation, on []expr.Expr) *relation {
	input, keys := s.withNamed(input, on)
	s.requireComparable(keys)
	if len(keys) == 0 {
		return newRelation(s.deduplicated(input.exact()))
	}
	g := s.newGrouping(input, expr.List(keys), nil)
	columns := make([]*column, len(input.columns))
	for i, c := range input.columns {
		columns[i] = &column{c.table, c.name, g.key(c.attr)}
		if columns[i].attr == nil {
			columns[i].attr = s.result(g, s.call("first", c.attr).(*expr.Aggregate))
		}
	}
	return &relation{plan: g.plan, columns: columns, hint: input.hint}
}
