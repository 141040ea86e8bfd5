package nested

import (
	"slices"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/expr/function"
	"github.com/glintdf/glint/expr/function/internal/texts"
	"github.com/glintdf/glint/expr/kernel"
)

// find returns the first element in each row's span that equals the call's second
// argument, or none.
func find(c *kernel.Call, elements *columnar.Vector, starts, ends []int32) []int32 {
	found := columnar.Alloc[int32](c.Arena, c.Len)
	switch storage, plain := elements.Type.Storage(), elements.Form == columnar.Flat && elements.Valid == nil; {
	case plain && storage == columnar.StoreInt32:
		findValues(found, columnar.Values[int32](elements), kernel.Values[int32](c, 1), starts, ends)
	case plain && storage == columnar.StoreInt64:
		findValues(found, columnar.Values[int64](elements), kernel.Values[int64](c, 1), starts, ends)
	case plain && storage == columnar.StoreView:
		views, wanted, buffers := columnar.Values[columnar.View](elements), kernel.Values[columnar.View](c, 1), c.Arg(1).Buffers
		for row := range found {
			e := starts[row]
			for e < ends[row] && !views[e].Equal(elements.Buffers, &wanted[row], buffers) {
				e++
			}
			found[row] = orNone(e, ends[row])
		}
	default:
		for row := range found {
			e := starts[row]
			for e < ends[row] && columnar.Compare(elements, int(e), c.Args[1], row) != 0 {
				e++
			}
			found[row] = orNone(e, ends[row])
		}
	}
	return found
}

func orNone(e, end int32) int32 {
	if e == end {
		return none
	}
	return e
}

func findValues[T comparable](found []int32, elements, wanted []T, starts, ends []int32) {
	for row, value := range wanted {
		if found[row] = int32(slices.Index(elements[starts[row]:ends[row]], value)); found[row] != none {
			found[row] += starts[row]
		}
	}
}

func hasNull(elements *columnar.Vector, from, to int32) bool {
	for e := from; e < to && elements.MayHaveNulls(); e++ {
		if elements.IsNull(int(e)) {
			return true
		}
	}
	return false
}

var arrayAndValue = []function.Param{function.Array("array"), function.Any("value")}

// searchArgs returns an array and a value that can be compared with its elements.
func searchArgs(s *function.Site) []expr.Expr {
	array, value := withElement(s, s.Args[0], s.Args[1])
	orderable(s, value.Type())
	return []expr.Expr{array, value}
}

var arrayContains = &function.Func{
	Name:    "array_contains",
	Params:  arrayAndValue,
	Doc:     "Whether an element equals the value; null if none does but one is null.",
	Example: function.Example{SQL: "array_contains(array(1, 2), 2)", Want: "true"},
	Bind: func(s *function.Site) expr.Expr {
		if s.Args[1].Type().Kind == columnar.KindVoid {
			return s.Mismatch("the value cannot be an untyped null")
		}
		return s.Apply(columnar.Boolean, lookup(func(c *kernel.Call) *columnar.Vector {
			elements, starts, ends := spansOf(c.Arena, c.Args[0])
			out, contained := kernel.Result[bool](c)
			for row, e := range find(c, elements, starts, ends) {
				if contained[row] = e != none; e == none && hasNull(elements, starts[row], ends[row]) {
					c.SetNull(row)
				}
			}
			return out
		}, true), searchArgs(s)...)
	},
}

var arrayPosition = &function.Func{
	Name:    "array_position",
	Params:  arrayAndValue,
	Doc:     "The position, from 1, of the first element that equals the value, or 0.",
	Example: function.Example{SQL: "array_position(array('a', 'b'), 'b')", Want: "2"},
	Bind: func(s *function.Site) expr.Expr {
		return s.Apply(columnar.BigInt, lookup(func(c *kernel.Call) *columnar.Vector {
			elements, starts, ends := spansOf(c.Arena, c.Args[0])
			out, positions := kernel.Result[int64](c)
			for row, e := range find(c, elements, starts, ends) {
				positions[row] = int64(max(e-starts[row]+1, 0))
			}
			return out
		}, true), searchArgs(s)...)
	},
}

var arrayRemove = &function.Func{
	Name:    "array_remove",
	Params:  arrayAndValue,
	Doc:     "The array without the elements that equal the value.",
	Example: function.Example{SQL: "array_remove(array(1, 2, NULL, 1), 1)", Want: "[2,null]"},
	Bind: func(s *function.Site) expr.Expr {
		args := searchArgs(s)
		return s.Apply(args[0].Type(), total(func(c *kernel.Call) *columnar.Vector {
			l := listArg(c, 0)
			return picked(c, l.elements, func(picks []int32, row int) []int32 {
				for e, to := l.bounds(row); e < to; e++ {
					if columnar.Compare(l.elements, int(e), c.Args[1], row) != 0 {
						picks = append(picks, e)
					}
				}
				return picks
			})
		}), args...)
	},
}

var arrayMin = &function.Func{
	Name:    "array_min",
	Params:  oneArray,
	Doc:     "The smallest element that is not null.",
	Example: function.Example{SQL: "array_min(array(2, NULL, 1))", Want: "1"},
	Bind:    bindExtreme(-1),
}

var arrayMax = &function.Func{
	Name:    "array_max",
	Params:  oneArray,
	Doc:     "The largest element that is not null. NaN is larger than any number.",
	Example: function.Example{SQL: "array_max(array(2, NULL, 1))", Want: "2"},
	Bind:    bindExtreme(+1),
}

func bindExtreme(direction int) func(*function.Site) expr.Expr {
	return func(s *function.Site) expr.Expr {
		return s.Apply(orderable(s, s.Args[0].Type().Elem), total(func(c *kernel.Call) *columnar.Vector {
			l, best := listArg(c, 0), columnar.Alloc[int32](c.Arena, c.Len)
			compare := comparator(c.Arena, l.elements)
			for row := range best {
				best[row] = none
				for e, to := l.bounds(row); e < to; e++ {
					if !l.elements.IsNull(int(e)) && (best[row] == none || compare(e, best[row]) == direction) {
						best[row] = e
					}
				}
			}
			return take(c.Arena, l.elements, best)
		}), s.Args...)
	}
}

var arrayJoin = &function.Func{
	Name: "array_join",
	Params: []function.Param{
		function.Typed("array", columnar.Array(columnar.String)), function.String("separator"), function.String("nullText").Optional(),
	},
	Doc:     "The elements as one string, with a separator between them. Nulls are left out, or written as nullText.",
	Example: function.Example{SQL: "array_join(array(1, NULL, 3), '-', '?')", Want: "1-?-3"},
	Bind: function.Returns(columnar.String, total(func(c *kernel.Call) *columnar.Vector {
		l, separators := listArg(c, 0), c.Texts(1)
		elements, w := texts.NewSlicer(l.elements), texts.NewWriter(c, texts.Size(l.elements)+2*l.elements.Len)
		for row := 0; row < c.Len && w.Fits(int(l.size(row))*len(separators.At(row))); row++ {
			separator := ""
			for e, to := l.bounds(row); e < to && !w.Full(); e++ {
				text := elements.Text(int(e))
				if l.elements.IsNull(int(e)) {
					if len(c.Args) < 3 {
						continue
					}
					text = c.Args[2].Text(row)
				}
				w.Bytes, separator = append(append(w.Bytes, separator...), text...), separators.At(row)
			}
			w.End(row)
		}
		return w.Vector()
	})),
}
