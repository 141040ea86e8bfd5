package nested

import (
	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/expr/function"
	"github.com/glintdf/glint/expr/kernel"
)

var (
	arrayAndLambda = []function.Param{function.Array("array"), function.Lambda("f")}
	mapAndLambda   = []function.Param{function.Map("map"), function.Lambda("f")}
)

// returning checks the type of a lambda's result.
func returning(s *function.Site, t *columnar.Type, lambda *expr.Lambda) *expr.Lambda {
	if got := lambda.Type(); got.Kind != columnar.KindVoid && !sameShape(got, t) {
		s.Mismatch("the lambda must return %s, not %s", t, got)
	}
	return &expr.Lambda{Params: lambda.Params, Body: s.Cast(lambda.Body, t)}
}

// sameShape is Equal but for the names of fields.
func sameShape(t, u *columnar.Type) bool {
	switch {
	case t.Kind != u.Kind || len(t.Fields) != len(u.Fields):
		return false
	case t.Elem != nil:
		return sameShape(t.Elem, u.Elem)
	}
	for i, field := range t.Fields {
		if !sameShape(field.Type, u.Fields[i].Type) {
			return false
		}
	}
	return t.Kind == columnar.KindStruct || t.Equal(u)
}

// elementLambda resolves a lambda of an array's element and optionally its index,
// or of a map's key and value.
func elementLambda(s *function.Site) *expr.Lambda {
	t := s.Args[0].Type()
	if t.Kind == columnar.KindMap {
		return s.Lambda(s.Args[1], 2, t.Key(), t.Value())
	}
	return s.Lambda(s.Args[1], 1, t.Elem, columnar.Int)
}

// applyToElements evaluates an elementLambda for all elements of all rows at once.
func applyToElements(c *kernel.Call) (lists, *columnar.Vector) {
	l := listArg(c, 0)
	rows := l.owners(c.Arena)
	if c.Args[0].Type.Kind == columnar.KindMap {
		keys, values := l.entries(c.Arena)
		return l, c.Lambdas[0](rows, keys, values)
	}
	indices := columnar.Gather(c.Arena, l.offsets, rows)
	for e, first := range indices {
		indices[e] = int32(e) - first
	}
	return l, c.Lambdas[0](rows, l.elements, columnar.Of(c.Arena, columnar.Int, indices))
}

var transform = &function.Func{
	Name:    "transform",
	Params:  arrayAndLambda,
	Doc:     "The array of f's result for each element, and optionally its index from 0.",
	Example: function.Example{SQL: "transform(array(5, 6), (x, i) -> x * 10 + i)", Want: "[50,61]"},
	Bind: func(s *function.Site) expr.Expr {
		f := elementLambda(s)
		return s.Apply(columnar.Array(f.Type()), total(func(c *kernel.Call) *columnar.Vector {
			l, results := applyToElements(c)
			return l.with(c, results)
		}), s.Args[0], f)
	},
}

var transformKeys = &function.Func{
	Name:    "transform_keys",
	Params:  mapAndLambda,
	Doc:     "The map with each key replaced by f's result for that key and its value.",
	Example: function.Example{SQL: "transform_keys(map('a', 1), (k, v) -> upper(k))", Want: `{"A":1}`},
	Bind: func(s *function.Site) expr.Expr {
		f := elementLambda(s)
		return s.Apply(mapType(s, f.Type(), s.Args[0].Type().Value()), &kernel.Scalar{Run: func(c *kernel.Call) *columnar.Vector {
			l, keys := applyToElements(c)
			return checkKeys(c, l.withEntries(c, keys, l.elements.Field(c.Arena, 1)))
		}}, s.Args[0], f)
	},
}

var transformValues = &function.Func{
	Name:    "transform_values",
	Params:  mapAndLambda,
	Doc:     "The map with each value replaced by f's result for its key and that value.",
	Example: function.Example{SQL: "transform_values(map('a', 1), (k, v) -> v + 1)", Want: `{"a":2}`},
	Bind: func(s *function.Site) expr.Expr {
		f := elementLambda(s)
		return s.Apply(columnar.Map(s.Args[0].Type().Key(), f.Type()), total(func(c *kernel.Call) *columnar.Vector {
			l, values := applyToElements(c)
			return l.withEntries(c, l.elements.Field(c.Arena, 0), values)
		}), s.Args[0], f)
	},
}

var filter = &function.Func{
	Name:    "filter",
	Params:  arrayAndLambda,
	Doc:     "The elements for which f, given each and optionally its index from 0, is true.",
	Example: function.Example{SQL: "filter(array(1, 2, 3), x -> x % 2 = 1)", Want: "[1,3]"},
	Bind: func(s *function.Site) expr.Expr {
		return s.Apply(s.Args[0].Type(), total(func(c *kernel.Call) *columnar.Vector {
			l, keep := applyToElements(c)
			return l.kept(c, keep.TrueRows(c.Arena))
		}), s.Args[0], returning(s, columnar.Boolean, elementLambda(s)))
	},
}

var mapFilter = &function.Func{
	Name:    "map_filter",
	Params:  mapAndLambda,
	Doc:     "The entries for whose key and value f is true.",
	Example: function.Example{SQL: "map_filter(map('a', 1, 'b', 2), (k, v) -> v > 1)", Want: `{"b":2}`},
	Bind:    filter.Bind,
}

var zipWith = &function.Func{
	Name:    "zip_with",
	Params:  []function.Param{function.Array("a"), function.Array("b"), function.Lambda("f")},
	Doc:     "The array of f's result for the elements at each position of two arrays. The shorter is filled with nulls.",
	Example: function.Example{SQL: "zip_with(array(1, 2), array(10, 20), (x, y) -> x + y)", Want: "[11,22]"},
	Bind: func(s *function.Site) expr.Expr {
		f := s.Lambda(s.Args[2], 2, s.Args[0].Type().Elem, s.Args[1].Type().Elem)
		return s.Apply(columnar.Array(f.Type()), total(func(c *kernel.Call) *columnar.Vector {
			offsets, elements := zipped(c)
			l := lists{offsets: offsets}
			return l.with(c, c.Lambdas[0](l.owners(c.Arena), elements...))
		}), s.Args[0], s.Args[1], f)
	},
}

var mapZipWith = &function.Func{
	Name:    "map_zip_with",
	Params:  []function.Param{function.Map("a"), function.Map("b"), function.Lambda("f")},
	Doc:     "The map from each key of either map to f's result for that key and its two values, null where a map lacks it.",
	Example: function.Example{SQL: "map_zip_with(map(1, 'a'), map(1, 'b', 2, 'c'), (k, x, y) -> concat_ws('', x, y))", Want: `{1:"ab",2:"c"}`},
	Bind: func(s *function.Site) expr.Expr {
		a, b := s.Args[0].Type(), s.Args[1].Type()
		key := commonElement(s, a.Key(), b.Key())
		f := s.Lambda(s.Args[2], 3, key, a.Value(), b.Value())
		return s.Apply(columnar.Map(key, f.Type()), total(zipMaps),
			s.Cast(s.Args[0], columnar.Map(key, a.Value())), s.Cast(s.Args[1], columnar.Map(key, b.Value())), f)
	},
}

func zipMaps(c *kernel.Call) *columnar.Vector {
	a, left, right := c.Arena, listArg(c, 0), listArg(c, 1)
	leftKeys, leftValues := left.entries(a)
	rightKeys, rightValues := right.entries(a)
	shift := int32(leftKeys.Len)
	right = right.shifted(a, shift)
	seen := newElementSet(a, columnar.Concat(a, leftKeys.Type, []*columnar.Vector{leftKeys, rightKeys}))
	fromLeft, fromRight := columnar.Alloc[int32](a, seen.values.Len)[:0], columnar.Alloc[int32](a, seen.values.Len)[:0]
	keys := pick(c, seen.values, func(picks []int32, row int) []int32 {
		from, to := left.bounds(row)
		first := int32(len(picks)) - from
		seen.fill(left, row, 0)
		picks, fromLeft, fromRight = appendRange(picks, from, to), appendRange(fromLeft, from, to), appendNulls(fromRight, to-from)
		for e, to := right.bounds(row); e < to; e++ {
			if twin := seen.find(e); twin != none {
				fromRight[first+twin] = e - shift
			} else {
				picks, fromLeft, fromRight = append(picks, e), append(fromLeft, none), append(fromRight, e-shift)
			}
		}
		return picks
	})
	values := c.Lambdas[0](keys.owners(a), keys.elements, take(a, leftValues, fromLeft), take(a, rightValues, fromRight))
	return keys.withEntries(c, keys.elements, values)
}
