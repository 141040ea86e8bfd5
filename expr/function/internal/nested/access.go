package nested

import (
	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/expr/function"
	"github.com/glintdf/glint/expr/function/internal/loop"
	"github.com/glintdf/glint/expr/kernel"
	"github.com/glintdf/glint/internal/coerce"
	"github.com/glintdf/glint/sqlerr"
)

// lookup is the kernel of a function that reads a little of its first argument,
// which is therefore never copied: it may be a large constant, or an array that a
// lambda has captured.
func lookup(run kernel.Func, infallible bool) *kernel.Scalar {
	return &kernel.Scalar{Run: run, Nulls: kernel.MaskNulls, Dictionaries: true, Infallible: infallible}
}

// spansOf returns where each row of an array or map vector, in any form, starts
// and ends among its elements.
func spansOf(a *columnar.Arena, v *columnar.Vector) (elements *columnar.Vector, starts, ends []int32) {
	if v.Form == columnar.Flat {
		return v.Children[0], v.Offsets[:v.Len], v.Offsets[1 : v.Len+1]
	}
	codes := v.Codes
	if v.Form == columnar.Constant {
		codes = columnar.Zeros[int32](a, v.Len)
	}
	return v.Base.Children[0], columnar.Gather(a, v.Base.Offsets, codes), columnar.Gather(a, v.Base.Offsets[1:], codes)
}

func collection(name string) function.Param {
	isList := func(t *columnar.Type) bool { return t.Elem != nil }
	return function.Matching(name, "an array or map", isList, columnar.Array(columnar.Void))
}

var size = &function.Func{
	Name:    "size",
	Aliases: []string{"cardinality"},
	Params:  []function.Param{collection("collection")},
	Doc:     "The number of elements of an array, or of entries of a map.",
	Example: function.Example{SQL: "size(array(1, NULL))", Want: "2"},
	Bind: function.Returns(columnar.Int, lookup(func(c *kernel.Call) *columnar.Vector {
		_, starts, ends := spansOf(c.Arena, c.Args[0])
		out, sizes := kernel.Result[int32](c)
		for row := range sizes {
			sizes[row] = ends[row] - starts[row]
		}
		return out
	}, true)),
}

var arraySize = &function.Func{
	Name:    "array_size",
	Params:  oneArray,
	Doc:     "The number of elements of an array.",
	Example: function.Example{SQL: "array_size(array())", Want: "0"},
	Bind:    size.Bind,
}

var elementAt = &function.Func{
	Name:    "element_at",
	Params:  []function.Param{collection("collection"), function.Any("key")},
	Doc:     "The element of an array at a position, counted from 1 or back from -1; or a map's value for a key, null if it has none.",
	Example: function.Example{SQL: "element_at(array('a', 'b'), -1)", Want: "b"},
	Bind:    bindElementAt(outOfBounds("INVALID_ARRAY_INDEX_IN_ELEMENT_AT", "try_element_at")),
}

var tryElementAt = &function.Func{
	Name:    "try_element_at",
	Params:  elementAt.Params,
	Doc:     "As element_at, but null for a position outside the array.",
	Example: function.Example{SQL: "try_element_at(array('a', 'b'), 3)", Want: "NULL"},
	Bind:    bindElementAt(nil),
}

func bindElementAt(outside loop.Explainer) func(*function.Site) expr.Expr {
	return func(s *function.Site) expr.Expr {
		t, key := s.Args[0].Type(), s.Args[1]
		if t.Kind == columnar.KindMap {
			m, key := withKey(s, s.Args[0], key)
			return s.Call("map_subscript", m, key)
		}
		if index("", columnar.Int).Coerce(key.Type()) == nil {
			return s.Mismatch("the position must be an int, but is %s", key.Type())
		}
		return s.Apply(t.Elem, elementsAt(1, outside), s.Args[0], s.Cast(key, columnar.Int))
	}
}

var get = &function.Func{
	Name:    "get",
	Params:  []function.Param{function.Array("array"), function.Int("index")},
	Doc:     "The element of an array at an index, counted from 0, or null if there is none.",
	Example: function.Example{SQL: "get(array('a', 'b'), 1)", Want: "b"},
	Bind:    func(s *function.Site) expr.Expr { return s.Apply(s.Args[0].Type().Elem, elementsAt(0, nil), s.Args...) },
}

// arraySubscript is array[index].
var arraySubscript = &function.Func{
	Name:   "array_subscript",
	Params: []function.Param{function.Array("array"), index("index", columnar.BigInt)},
	Bind: func(s *function.Site) expr.Expr {
		return s.Apply(s.Args[0].Type().Elem, elementsAt(0, outOfBounds("INVALID_ARRAY_INDEX", "get")), s.Args...)
	},
}

func outOfBounds(condition sqlerr.Condition, lenient string) loop.Explainer {
	return func(c *kernel.Call, row int) error {
		_, from, to := c.Args[0].List(row)
		return sqlerr.New(condition, "The index %d is outside an array of %d elements. Use %s to get null instead.", c.Args[1].Int64(row), to-from, lenient)
	}
}

var errPositionZero = sqlerr.New("INVALID_INDEX_OF_ZERO", "Positions in an array count from 1, or back from -1. There is no position 0.")

// elementsAt counts from first. Counting from 1 also allows counting back from -1.
func elementsAt(first int64, outside loop.Explainer) *kernel.Scalar {
	return lookup(func(c *kernel.Call) *columnar.Vector {
		elements, starts, ends := spansOf(c.Arena, c.Args[0])
		picks := columnar.Alloc[int32](c.Arena, c.Len)
		for row, position := range c.Args[1].Int64s(c.Arena) {
			n, i := int64(ends[row]-starts[row]), position-first
			if first == 1 && position < 0 {
				i = n + position
			}
			switch picks[row] = none; {
			case uint64(i) < uint64(n):
				picks[row] = starts[row] + int32(i)
			case first == 1 && position == 0:
				c.Fail(row, errPositionZero)
			case outside != nil:
				loop.Fail(c, row, outside)
			}
		}
		return take(c.Arena, elements, picks)
	}, first == 0 && outside == nil)
}

// mapSubscript is map[key].
var mapSubscript = &function.Func{
	Name:   "map_subscript",
	Params: []function.Param{function.Map("map"), function.Any("key")},
	Bind: func(s *function.Site) expr.Expr {
		t, key := s.Args[0].Type(), s.Args[1]
		if !coerce.Implicit(key.Type(), t.Key()) {
			return s.Mismatch("the key must be %s, but is %s", t.Key(), key.Type())
		}
		return s.Apply(t.Value(), lookup(func(c *kernel.Call) *columnar.Vector {
			entries, starts, ends := spansOf(c.Arena, c.Args[0])
			return take(c.Arena, entries, find(c, entries.Field(c.Arena, 0), starts, ends)).Field(c.Arena, 1)
		}, true), s.Args[0], s.Cast(key, t.Key()))
	},
}

// arrayField is array.field, for an array of structs and a field's position as a literal.
var arrayField = &function.Func{
	Name:   "array_field",
	Params: []function.Param{function.Array("array"), function.Int("field")},
	Bind:   func(s *function.Site) expr.Expr { return fieldOfElements(s, s.Args...) },
}

func fieldOfElements(s *function.Site, args ...expr.Expr) expr.Expr {
	run := func(c *kernel.Call) *columnar.Vector {
		l := listArg(c, 0)
		return l.with(c, l.elements.Field(c.Arena, int(c.Args[1].Int64(0))))
	}
	return s.Apply(columnar.Array(fieldAt(args).Type), &kernel.Scalar{Nulls: kernel.MaskNulls, Infallible: true, Run: run}, args...)
}

// fieldAt returns the field that array_field reads.
func fieldAt(args []expr.Expr) columnar.Field {
	return args[0].Type().Elem.Fields[args[1].(*expr.Literal).Value.Int64(0)]
}
