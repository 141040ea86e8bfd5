package nested

import (
	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/expr/function"
	"github.com/glintdf/glint/expr/kernel"
	"github.com/glintdf/glint/sqlerr"
)

// arrayConcat is concat of arrays.
var arrayConcat = &function.Func{
	Name:   "array_concat",
	Params: []function.Param{function.Array("array").Variadic()},
	Bind: func(s *function.Site) expr.Expr {
		arrays := s.Unify(s.Args...)
		return s.Apply(arrays[0].Type(), total(concatenate), arrays...)
	},
}

func concatenate(c *kernel.Call) *columnar.Vector {
	all := listArgs(c)
	if all[0].elements.Len > maxElements {
		c.Err = errTooManyElements
	}
	return picked(c, all[0].elements, func(picks []int32, row int) []int32 {
		for _, l := range all {
			from, to := l.bounds(row)
			picks = appendRange(picks, from, to)
		}
		return picks
	})
}

var arrayAppend = &function.Func{
	Name:    "array_append",
	Params:  arrayAndValue,
	Doc:     "The array with the value after its elements.",
	Example: function.Example{SQL: "array_append(array(1, 2), 3)", Want: "[1,2,3]"},
	Bind: func(s *function.Site) expr.Expr {
		array, value := withElement(s, s.Args[0], s.Args[1])
		return s.Call("array_concat", array, s.Call("array", value))
	},
}

var arrayPrepend = &function.Func{
	Name:    "array_prepend",
	Params:  arrayAndValue,
	Doc:     "The array with the value before its elements.",
	Example: function.Example{SQL: "array_prepend(array(1, 2), 0)", Want: "[0,1,2]"},
	Bind: func(s *function.Site) expr.Expr {
		array, value := withElement(s, s.Args[0], s.Args[1])
		return s.Call("array_concat", s.Call("array", value), array)
	},
}

var arrayInsert = &function.Func{
	Name:    "array_insert",
	Params:  []function.Param{function.Array("array"), index("pos", columnar.Int), function.Any("value")},
	Doc:     "The array with the value at a position, counted from 1 or back from -1. Nulls fill any gap.",
	Example: function.Example{SQL: "array_insert(array(1, 2), 4, 9)", Want: "[1,2,null,9]"},
	Bind: func(s *function.Site) expr.Expr {
		array, value := withElement(s, s.Args[0], s.Args[2])
		return s.Apply(array.Type(), &kernel.Scalar{Nulls: kernel.SeeNulls, Run: insert}, array, s.Args[1], value)
	},
}

func insert(c *kernel.Call) *columnar.Vector {
	l, positions := listArg(c, 0), kernel.Values[int32](c, 1)
	c.Valid = c.Args[0].Validity(c.Arena).And(c.Arena, c.Args[1].Validity(c.Arena), c.Len)
	source := columnar.Concat(c.Arena, c.Type.Elem, []*columnar.Vector{l.elements, c.Args[2]})
	return picked(c, source, func(picks []int32, row int) []int32 {
		from, to := l.bounds(row)
		position, value := int(positions[row]), int32(l.elements.Len+row)
		switch {
		case c.Err != nil || c.Valid != nil && !c.Valid.Get(row):
			return picks
		case position == 0:
			c.Err = errPositionZero
			return picks
		case len(picks)+max(position, -position) > maxElements:
			c.Err = errTooManyElements
			return picks
		}
		at := from + int32(position) - 1
		if position < 0 {
			at = to + int32(position) + 1
		}
		picks = append(appendNulls(appendRange(picks, from, min(at, to)), at-to), value)
		return appendRange(appendNulls(picks, from-at), max(at, from), to)
	})
}

var arrayCompact = &function.Func{
	Name:    "array_compact",
	Params:  oneArray,
	Doc:     "The array without its nulls.",
	Example: function.Example{SQL: "array_compact(array(1, NULL, 2))", Want: "[1,2]"},
	Bind: keepsType(total(func(c *kernel.Call) *columnar.Vector {
		l := listArg(c, 0)
		if l.elements.Valid == nil {
			return c.Args[0]
		}
		return l.kept(c, l.elements.Valid.Indices(c.Arena, l.elements.Len, true))
	})),
}

var slice = &function.Func{
	Name:    "slice",
	Params:  []function.Param{function.Array("array"), function.Int("start"), function.Int("length")},
	Doc:     "Up to length elements from a position on, counted from 1 or back from -1.",
	Example: function.Example{SQL: "slice(array(1, 2, 3, 4), 2, 2)", Want: "[2,3]"},
	Bind: keepsType(lookup(func(c *kernel.Call) *columnar.Vector {
		elements, starts, ends := spansOf(c.Arena, c.Args[0])
		positions, lengths := kernel.Values[int32](c, 1), kernel.Values[int32](c, 2)
		return picked(c, elements, func(picks []int32, row int) []int32 {
			n, skipped := ends[row]-starts[row], positions[row]-1
			if positions[row] < 0 {
				skipped = n + positions[row]
			}
			if positions[row] == 0 || lengths[row] < 0 {
				c.Fail(row, errSlice)
			}
			if skipped < 0 || skipped >= n {
				return picks
			}
			from := starts[row] + skipped
			return appendRange(picks, from, from+min(lengths[row], n-skipped))
		})
	}, false)),
}

var errSlice = sqlerr.New(sqlerr.InvalidParameter, "The start of a slice cannot be 0, nor its length negative.")

var flatten = &function.Func{
	Name:    "flatten",
	Params:  oneArray,
	Doc:     "The elements of an array's arrays, as one array; null if any of those is.",
	Example: function.Example{SQL: "flatten(array(array(1, 2), array(3)))", Want: "[1,2,3]"},
	Bind: func(s *function.Site) expr.Expr {
		t := s.Args[0].Type().Elem
		if t.Kind != columnar.KindArray {
			return s.Mismatch("it takes an array of arrays, not %s", s.Args[0].Type())
		}
		return s.Apply(t, total(func(c *kernel.Call) *columnar.Vector {
			outer := nullIfAnyElementIs(c)
			return columnar.NewList(c.Arena, t, columnar.Gather(c.Arena, outer.elements.Offsets, outer.offsets), outer.elements.Children[0])
		}), s.Args...)
	},
}

// nullIfAnyElementIs returns the first argument, and makes the result null where that holds a null.
func nullIfAnyElementIs(c *kernel.Call) lists {
	l := listArg(c, 0)
	for row := 0; row < c.Len && l.elements.Valid != nil; row++ {
		if from, to := l.bounds(row); hasNull(l.elements, from, to) {
			c.SetNull(row)
		}
	}
	return l
}
