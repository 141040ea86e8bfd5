package analyzer

import (
	"math"
	"slices"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/internal/tree"
	"github.com/glintdf/glint/logical"
	"github.com/glintdf/glint/sqlerr"
)

// A lateClause resolves a filter or an ordering. Besides its input's columns, it
// may name those that the select lists beneath have dropped, and may aggregate if
// they did.
type lateClause struct {
	*resolver
	dropped expr.IDSet
}

func (s scope) lateClause(input *relation) lateClause {
	c := lateClause{s.resolver(input), expr.IDSet{}}
	last := input
	for last.grouping == nil && last.beneath != nil {
		last = last.beneath
	}
	c.grouping = last.grouping
	c.names = append(c.names, func(name *expr.Name) (*column, []string) {
		for r := input; r.beneath != nil; r = r.beneath {
			if found, fields := s.columnsIn(r.beneath)(name); found != nil {
				c.dropped[found.attr.ID] = true
				return found, fields
			}
			if r.grouping != nil {
				break
			}
		}
		return nil, nil
	})
	return c
}

// resolve also makes the input's plan output what the expression reads.
func (c lateClause) resolve(source expr.Expr) expr.Expr {
	e := c.value(source)
	if g := c.grouping; g != nil {
		var loose *expr.Attribute
		if e, loose = c.tryLift(g, e); loose != nil {
			c.unresolved(&expr.Name{Parts: []string{loose.Name}})
		}
		for _, attr := range slices.Concat(g.keyColumns[:len(g.keys.Items)], g.results) {
			c.dropped[attr.ID] = true
		}
		if g.setID != nil {
			c.dropped[g.setID.ID] = true
		}
	}
	for _, attr := range tree.Collect[*expr.Attribute](e) {
		if c.dropped[attr.ID] {
			expose(c.input.plan, attr)
		}
	}
	return e
}

func (s scope) filter(n *logical.Filter) *relation {
	input := s.plan(n.Input)
	defer s.leave(s.enter(exprOrigin(n.Condition)))
	condition := s.lateClause(input).resolve(n.Condition)
	s.requireScalar(condition, "INVALID_WHERE_CONDITION", "WHERE")
	return input.filtered(s.predicate(condition, sqlerr.DatatypeMismatch+".FILTER_NOT_BOOLEAN"))
}

func (r *relation) filtered(condition expr.Expr) *relation {
	return r.over(&logical.Filter{Condition: condition, Input: r.plan})
}

func (s scope) sort(n *logical.Sort) *relation {
	input := s.plan(n.Input)
	plan, keys := s.orderBy(input, n.Keys)
	if len(keys) == 0 {
		return input.over(plan)
	}
	return input.over(&logical.Sort{Keys: keys, WithinPartitions: n.WithinPartitions, Input: plan})
}

// orderBy resolves sort keys, and returns the plan that they are over.
func (s scope) orderBy(input *relation, sources []*expr.SortKey) (logical.Plan, []*expr.SortKey) {
	clause := s.lateClause(input)
	clause.fallsBack = true
	if len(sources) == 1 && clause.isAll(sources[0].Input) {
		all := sources[0]
		sources = nil
		for _, c := range input.columns {
			sources = append(sources, all.WithChildren([]expr.Expr{c.attr}).(*expr.SortKey))
		}
	}
	values := make([]expr.Expr, len(sources))
	for i, source := range sources {
		values[i] = clause.orderValue(source.Input)
	}
	plan, values := extractWindows(input.plan, values)
	keys := make([]*expr.SortKey, len(sources))
	for i, source := range sources {
		keys[i] = s.ordered(source, s.comparableForm(values[i]))
	}
	return plan, keys
}

func (c lateClause) orderValue(source expr.Expr) expr.Expr {
	defer c.leave(c.enter(exprOrigin(source)))
	if ordinal, ok := source.(*expr.Ordinal); ok {
		if n := len(c.input.columns); ordinal.Position < 1 || ordinal.Position > n {
			c.fail("ORDER_BY_POS_OUT_OF_RANGE", "ORDER BY %d is outside the select list, which has %d items.", ordinal.Position, n)
		}
		return c.input.columns[ordinal.Position-1].attr
	}
	value := c.resolve(source)
	if aggregates(value) {
		c.requireScalar(value, "UNSUPPORTED_EXPR_FOR_OPERATOR", "The ordering of a query that does not aggregate")
	}
	return value
}

func (s scope) repartition(input *relation, n *logical.Repartition) *relation {
	sources := slices.Clone(n.RangeKeys)
	for _, key := range n.Keys {
		sources = append(sources, expr.Ascending(key))
	}
	plan, keys := s.orderBy(input, sources)
	resolved := &logical.Repartition{Partitions: n.Partitions, Input: plan}
	if len(n.RangeKeys) > 0 {
		resolved.RangeKeys = keys
		return input.over(resolved)
	}
	for _, key := range keys {
		resolved.Keys = append(resolved.Keys, key.Input)
	}
	return input.over(resolved)
}

func (s scope) slice(n *logical.Slice) *relation {
	input := s.plan(n.Input)
	limit := &logical.Limit{N: logical.NoLimit, Input: input.plan}
	if n.Limit != nil {
		limit.N = s.rowCount(input, n.Limit, "LIMIT")
	}
	if n.Offset != nil {
		limit.Offset = s.rowCount(input, n.Offset, "OFFSET")
	}
	if limit.N > math.MaxInt64-limit.Offset {
		limit.N = logical.NoLimit
	}
	return input.over(limit)
}

func (s scope) rowCount(input *relation, e expr.Expr, clause string) int64 {
	const invalid = "INVALID_LIMIT_LIKE_EXPRESSION"
	value := s.constant(s.resolver(input).value(e))
	switch {
	case value == nil:
		s.fail(invalid+".IS_UNFOLDABLE", "%s must be a constant.", clause)
	case !value.Type.IsInteger():
		s.fail(invalid+".DATA_TYPE", "%s must be an integer, not %s.", clause, value.Type)
	case value.IsNull(0):
		s.fail(invalid+".IS_NULL", "%s cannot be null.", clause)
	case value.Int64(0) < 0:
		s.fail(invalid+".IS_NEGATIVE", "%s cannot be negative.", clause)
	}
	return value.Int64(0)
}

func noColumns() *relation { return newRelation(logical.OneRow()) }

func (s scope) sample(n *logical.Sample) *relation {
	input := s.plan(n.Input)
	if !(0 <= n.Fraction && n.Fraction <= 1) {
		s.fail("INVALID_FRACTION_OF_SAMPLE", "A sample's fraction must be from 0 to 1, not %v.", n.Fraction)
	}
	var seed []expr.Expr
	if n.Seed != nil {
		seed = append(seed, expr.IntLiteral(columnar.BigInt, *n.Seed))
	}
	return input.filtered(s.call("<", s.call("rand", seed...), expr.DoubleLiteral(n.Fraction)))
}
