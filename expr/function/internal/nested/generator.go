package nested

import (
	"slices"
	"strconv"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/expr/function"
)

var explode = &function.Func{
	Name:    "explode",
	Params:  []function.Param{function.Any("collection")},
	Doc:     "One row for each element of an array, or for each key and value of a map.",
	Example: function.Example{SQL: "explode(array(1, 2))", Want: "1\n2"},
	Bind:    bindGenerator(expr.Generator{}),
}

var explodeOuter = &function.Func{
	Name:    "explode_outer",
	Params:  explode.Params,
	Doc:     "As explode, with a row of nulls for a null or empty collection.",
	Example: function.Example{SQL: "explode_outer(array())", Want: "NULL"},
	Bind:    bindGenerator(expr.Generator{Outer: true}),
}

var posexplode = &function.Func{
	Name:    "posexplode",
	Params:  explode.Params,
	Doc:     "As explode, with a first column that counts the elements from 0.",
	Example: function.Example{SQL: "posexplode(array('a', 'b'))", Want: "0\ta\n1\tb"},
	Bind:    bindGenerator(expr.Generator{Position: true}),
}

var posexplodeOuter = &function.Func{
	Name:    "posexplode_outer",
	Params:  explode.Params,
	Doc:     "As posexplode, with a row of nulls for a null or empty collection.",
	Example: function.Example{SQL: "posexplode_outer(array())", Want: "NULL\tNULL"},
	Bind:    bindGenerator(expr.Generator{Position: true, Outer: true}),
}

var inline = &function.Func{
	Name:    "inline",
	Params:  []function.Param{function.Any("input")},
	Doc:     "One row for each struct of an array, with a column for each field.",
	Example: function.Example{SQL: "inline(array((1, 'a'), (2, 'b')))", Want: "1\ta\n2\tb"},
	Bind:    bindGenerator(expr.Generator{Inline: true}),
}

var inlineOuter = &function.Func{
	Name:    "inline_outer",
	Params:  inline.Params,
	Doc:     "As inline, with a row of nulls for a null or empty array.",
	Example: function.Example{SQL: "inline_outer(slice(array((1, 'a')), 1, 0))", Want: "NULL\tNULL"},
	Bind:    bindGenerator(expr.Generator{Inline: true, Outer: true}),
}

func bindGenerator(template expr.Generator) func(*function.Site) expr.Expr {
	return func(s *function.Site) expr.Expr {
		g, t := template, s.Args[0].Type()
		switch g.Input = s.Args[0]; {
		case g.Inline && (t.Kind != columnar.KindArray || t.Elem.Kind != columnar.KindStruct):
			return s.Mismatch("it takes an array of structs, not %s", t)
		case g.Inline, t.Kind == columnar.KindMap:
			g.Inline, g.Columns = true, t.Elem.Fields
		case t.Kind == columnar.KindArray:
			g.Columns = columnar.Schema{{Name: "col", Type: t.Elem}}
		default:
			return s.Mismatch("it takes an array or map, not %s", t)
		}
		if g.Position {
			g.Columns = slices.Concat(columnar.Schema{{Name: "pos", Type: columnar.Int}}, g.Columns)
		}
		return &g
	}
}

var stack = &function.Func{
	Name:    "stack",
	Params:  []function.Param{index("n", columnar.Int), function.Any("value").Variadic()},
	Doc:     "The values laid out as n rows, one row after another. Nulls fill the rest.",
	Example: function.Example{SQL: "stack(2, 1, 'a', 2)", Want: "1\ta\n2\tNULL"},
	Bind: func(s *function.Site) expr.Expr {
		count, values := s.Constant(s.Args[0]), s.Args[1:]
		if count.IsNull(0) || count.Int64(0) < 1 {
			return s.Mismatch("the number of rows must be positive")
		}
		n := int(count.Int64(0))
		types := slices.Repeat([]*columnar.Type{columnar.Void}, (len(values)+n-1)/n)
		for i, value := range values {
			if t := &types[i%len(types)]; (*t).Kind == columnar.KindVoid {
				*t = value.Type()
			} else if value.Type().Kind != columnar.KindVoid && !sameShape(*t, value.Type()) {
				return s.Mismatch("a column would be both %s and %s", *t, value.Type())
			}
		}
		var rows []expr.Expr
		for row := range slices.Chunk(values, len(types)) {
			rows = append(rows, stackRow(s, types, row))
		}
		filling := s.Call("array_repeat", stackRow(s, types, nil), integer(n-len(rows)))
		if len(rows) == n {
			return s.Call("inline", s.Call("array", rows...))
		}
		return s.Call("inline", s.Call("array_concat", s.Call("array", rows...), filling))
	},
}

func stackRow(s *function.Site, types []*columnar.Type, values []expr.Expr) expr.Expr {
	var pairs []expr.Expr
	for i, t := range types {
		var value expr.Expr = expr.Null(t)
		if i < len(values) {
			value = s.Cast(values[i], t)
		}
		pairs = append(pairs, expr.StringLiteral("col"+strconv.Itoa(i)), value)
	}
	return s.Call("named_struct", pairs...)
}
