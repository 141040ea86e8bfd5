package nested

import (
	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/columnar/temporal"
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/expr/function"
	"github.com/glintdf/glint/expr/kernel"
	"github.com/glintdf/glint/internal/display"
	"github.com/glintdf/glint/sqlerr"
)

var oneMap = []function.Param{function.Map("map")}

func mapType(s *function.Site, key, value *columnar.Type) *columnar.Type {
	return columnar.Map(orderable(s, key), value)
}

// withKey converts a map and a key to one type of key.
func withKey(s *function.Site, m, key expr.Expr) (expr.Expr, expr.Expr) {
	t := commonElement(s, m.Type().Key(), key.Type())
	return s.Cast(m, columnar.Map(t, m.Type().Value())), s.Cast(key, t)
}

// entries returns the keys and the values of maps.
func (l lists) entries(a *columnar.Arena) (keys, values *columnar.Vector) {
	return l.elements.Field(a, 0), l.elements.Field(a, 1)
}

// withEntries returns the call's result: maps as long as these lists.
func (l lists) withEntries(c *kernel.Call, keys, values *columnar.Vector) *columnar.Vector {
	return l.with(c, columnar.NewStruct(c.Arena, c.Type.Elem, keys.Len, []*columnar.Vector{keys, values}))
}

// checkKeys fails the call on a null key, or a key that a map has twice.
func checkKeys(c *kernel.Call, maps *columnar.Vector) *columnar.Vector {
	l := listsOf(c.Arena, maps)
	keys, _ := l.entries(c.Arena)
	seen := newElementSet(c.Arena, keys)
	for row := 0; row < c.Len && c.Err == nil; row++ {
		seen.reset(l.size(row))
		for e, to := l.bounds(row); e < to && c.Err == nil && (c.Valid == nil || c.Valid.Get(row)); e++ {
			if keys.IsNull(int(e)) {
				c.Err = sqlerr.New("NULL_MAP_KEY", "A map's key cannot be null.")
			} else if !seen.add(e) {
				c.Err = sqlerr.New("DUPLICATED_MAP_KEY", "A map has the key %s twice.", display.Literal(keys, int(e), temporal.UTC))
			}
		}
	}
	return maps
}

var makeMap = &function.Func{
	Name:    "map",
	Params:  []function.Param{function.Any("key").Optional(), function.Any("value").Optional().Variadic()},
	Doc:     "A map of the values, each after its key.",
	Example: function.Example{SQL: "map('a', 1, 'b', 2)", Want: `{"a":1,"b":2}`},
	Bind: func(s *function.Site) expr.Expr {
		var keys, values []expr.Expr
		for i := 0; i < len(s.Args) && needPairs(s); i += 2 {
			keys, values = append(keys, s.Args[i]), append(values, s.Args[i+1])
		}
		return s.Call("map_from_arrays", s.Call("array", keys...), s.Call("array", values...))
	},
}

var mapFromArrays = &function.Func{
	Name:    "map_from_arrays",
	Params:  []function.Param{function.Array("keys"), function.Array("values")},
	Doc:     "The map from each key to the value at the same position.",
	Example: function.Example{SQL: "map_from_arrays(array(1, 2), array('a', 'b'))", Want: `{1:"a",2:"b"}`},
	Bind: func(s *function.Site) expr.Expr {
		return s.Apply(mapType(s, s.Args[0].Type().Elem, s.Args[1].Type().Elem), &kernel.Scalar{Run: func(c *kernel.Call) *columnar.Vector {
			keys, values := listArg(c, 0), listArg(c, 1)
			for row := range c.Len {
				if keys.size(row) != values.size(row) {
					c.Err = sqlerr.New(sqlerr.InvalidParameter, "A map cannot have %d keys and %d values.", keys.size(row), values.size(row))
					return nil
				}
			}
			return checkKeys(c, keys.withEntries(c, keys.elements, values.elements))
		}}, s.Args...)
	},
}

var mapFromEntries = &function.Func{
	Name:    "map_from_entries",
	Params:  []function.Param{function.Array("entries")},
	Doc:     "The map of an array of structs, each a key and a value; null if any struct is.",
	Example: function.Example{SQL: "map_from_entries(array((1, 'a'), (2, 'b')))", Want: `{1:"a",2:"b"}`},
	Bind: func(s *function.Site) expr.Expr {
		fields := s.Args[0].Type().Elem.Fields
		if len(fields) != 2 {
			return s.Mismatch("it takes an array of structs with two fields, not %s", s.Args[0].Type())
		}
		return s.Apply(mapType(s, fields[0].Type, fields[1].Type), &kernel.Scalar{Run: func(c *kernel.Call) *columnar.Vector {
			l := nullIfAnyElementIs(c)
			keys, values := l.entries(c.Arena)
			return checkKeys(c, l.withEntries(c, keys, values))
		}}, s.Args...)
	},
}

var mapConcat = &function.Func{
	Name:    "map_concat",
	Params:  []function.Param{function.Map("map").Optional().Variadic()},
	Doc:     "The entries of all the maps, which must have no key in common.",
	Example: function.Example{SQL: "map_concat(map(1, 'a'), map(2, 'b'))", Want: `{1:"a",2:"b"}`},
	Bind: func(s *function.Site) expr.Expr {
		if len(s.Args) == 0 {
			return empty(columnar.Map(columnar.String, columnar.String))
		}
		maps := s.Unify(s.Args...)
		return s.Apply(maps[0].Type(), &kernel.Scalar{Run: func(c *kernel.Call) *columnar.Vector { return checkKeys(c, concatenate(c)) }}, maps...)
	},
}

var mapEntries = &function.Func{
	Name:    "map_entries",
	Params:  oneMap,
	Doc:     "The map as an array of structs, each a key and a value.",
	Example: function.Example{SQL: "map_entries(map('a', 1))", Want: `[{"key":"a","value":1}]`},
	Bind: func(s *function.Site) expr.Expr {
		retype := func(c *kernel.Call) *columnar.Vector { return c.Args[0].As(c.Arena, c.Type) }
		return s.Apply(columnar.Array(s.Args[0].Type().Elem), constructor(retype), s.Args...)
	},
}

var mapKeys = &function.Func{
	Name:    "map_keys",
	Params:  oneMap,
	Doc:     "The keys of the map, as an array.",
	Example: function.Example{SQL: "map_keys(map('a', 1, 'b', 2))", Want: `["a","b"]`},
	Bind:    bindEntryField(0),
}

var mapValues = &function.Func{
	Name:    "map_values",
	Params:  oneMap,
	Doc:     "The values of the map, as an array.",
	Example: function.Example{SQL: "map_values(map('a', 1, 'b', 2))", Want: "[1,2]"},
	Bind:    bindEntryField(1),
}

func bindEntryField(i int) func(*function.Site) expr.Expr {
	return func(s *function.Site) expr.Expr { return fieldOfElements(s, s.Args[0], integer(i)) }
}

var mapContainsKey = &function.Func{
	Name:    "map_contains_key",
	Params:  []function.Param{function.Map("map"), function.Any("key")},
	Doc:     "Whether the map has the key.",
	Example: function.Example{SQL: "map_contains_key(map('a', NULL), 'a')", Want: "true"},
	Bind: func(s *function.Site) expr.Expr {
		return s.Call("array_contains", s.Call("map_keys", s.Args[0]), s.Args[1])
	},
}
