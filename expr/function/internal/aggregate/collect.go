package aggregate

import (
	"slices"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/expr/function"
	"github.com/glintdf/glint/expr/kernel"
)

var collectList = &function.Func{
	Name:    "collect_list",
	Aliases: []string{"array_agg"},
	Params:  []function.Param{function.Any("col")},
	Doc:     "The values that are not null, as an array.",
	Example: function.Example{SQL: "collect_list(x) FROM VALUES 2, NULL, 1, 2 AS t(x)", Want: "[2,1,2]"},
	Bind:    func(s *function.Site) expr.Expr { return bindCollector(s, s.Args[0], nil) },
}

var listagg = &function.Func{
	Name:    "listagg",
	Aliases: []string{"string_agg"},
	Params: []function.Param{
		function.Typed("col", columnar.String, columnar.Binary), function.Typed("separator", columnar.String, columnar.Binary).Optional(),
	},
	Doc:     "The values that are not null as one string, with a separator between them, in the order that WITHIN GROUP gives.",
	Example: function.Example{SQL: "listagg(x, '-') WITHIN GROUP (ORDER BY x) FROM VALUES 'b', NULL, 'a' AS t(x)", Want: "a-b"},
	Bind: func(s *function.Site) expr.Expr {
		separator, t := expr.StringLiteral(""), s.Args[0].Type()
		if len(s.Args) > 1 {
			if value := s.Constant(s.Args[1]); !value.IsNull(0) {
				separator = expr.StringLiteral(value.Text(0))
			}
		}
		list := orderedList(s, s.Cast(s.Args[0], columnar.String))
		isEmpty := s.Call("=", s.Call("size", list), expr.IntLiteral(columnar.Int, 0))
		return s.Cast(s.Call("if", isEmpty, expr.Null(columnar.String), s.Call("array_join", list, separator)), t)
	},
}

// orderedList collects a value in the order of the call's WITHIN GROUP.
func orderedList(s *function.Site, value expr.Expr) expr.Expr {
	keys, fields := s.WithinGroup(), []expr.Expr{value}
	if len(keys) == 0 {
		return bindCollector(s, value, nil)
	}
	for _, key := range keys {
		if s.Invocation.Distinct && !expr.Equal(key.Input, s.Invocation.Args[0]) {
			return s.Fail("INVALID_WITHIN_GROUP_EXPRESSION.MISMATCH_WITH_DISTINCT_INPUT", "%s is DISTINCT, so it can be ordered only by its argument.", s.Invocation)
		}
		if fields = append(fields, key.Input); !key.Type().IsOrderable() {
			return s.Mismatch("values of type %s cannot be ordered", key.Type())
		}
	}
	list := bindCollector(s, unlessNull(s, value, s.Call("struct", fields...)), keys)
	return s.Call("array_field", list, expr.IntLiteral(columnar.Int, 0))
}

func bindCollector(s *function.Site, value expr.Expr, keys []*expr.SortKey) expr.Expr {
	t := columnar.Array(value.Type())
	return s.Aggregate(t, &kernel.Aggregate{
		State:   []*columnar.Type{t},
		New:     func() kernel.Accumulator { return &collector{typ: t, keys: keys, values: columnar.NewBuilder(t.Elem)} },
		Growing: true,
		Ordered: true,
	}, expr.Format(keys), value)
}

// A collector keeps all values in one vector, and each group's rows of it in a bag.
type collector struct {
	typ *columnar.Type
	// keys, if any, order the result by the values' fields from the second on.
	keys   []*expr.SortKey
	values *columnar.Builder
	rows   bag[int32]
}

func (c *collector) Size() int64 { return c.values.Size() + c.rows.Size() }

func (c *collector) Resize(n int) {
	if c.rows.Resize(n); n == 0 {
		c.values.Reset()
	}
}

// keep copies values, and returns their rows.
func (c *collector) keep(a *columnar.Arena, v *columnar.Vector) []int32 {
	first := c.values.Len()
	c.values.AppendVector(v)
	return a.Sequence(first, c.values.Len())
}

func (c *collector) Update(a *columnar.Arena, groups []int32, args []*columnar.Vector) error {
	c.rows.add(groups, c.keep(a, args[0]))
	return nil
}

func (c *collector) Merge(a *columnar.Arena, groups []int32, state []*columnar.Vector) error {
	lists := state[0].Flatten(a)
	c.rows.addLists(groups, lists.Offsets, c.keep(a, lists.Elements(a)))
	return nil
}

func (c *collector) State(a *columnar.Arena, from, to int) []*columnar.Vector {
	offsets, rows := c.rows.lists(a, from, to)
	return []*columnar.Vector{columnar.NewList(a, c.typ, offsets, c.values.Vector(a).Take(a, rows))}
}

func (c *collector) Result(a *columnar.Arena, from, to int) (*columnar.Vector, error) {
	lists := c.State(a, from, to)[0]
	if len(c.keys) == 0 {
		return lists, nil
	}
	values := lists.Children[0]
	order := a.Sequence(0, values.Len)
	for g := range lists.Len {
		slices.SortFunc(order[lists.Offsets[g]:lists.Offsets[g+1]], func(i, j int32) int { return c.compare(values.Children[1:], int(i), int(j)) })
	}
	return columnar.NewList(a, c.typ, lists.Offsets, values.Take(a, order)), nil
}

// compare leaves ties in the order of arrival.
func (c *collector) compare(columns []*columnar.Vector, i, j int) int {
	for k, key := range c.keys {
		column := columns[k]
		order, mirrored := columnar.Compare(column, i, column, j), key.Descending
		if order == 0 {
			continue
		}
		if column.IsNull(i) || column.IsNull(j) {
			mirrored = !key.NullsFirst
		}
		return order * (1 - 2*columnar.Bit(mirrored))
	}
	return i - j
}
