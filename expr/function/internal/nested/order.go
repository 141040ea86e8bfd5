package nested

import (
	"cmp"
	"slices"
	"strings"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/expr/function"
	"github.com/glintdf/glint/expr/function/internal/random"
	"github.com/glintdf/glint/expr/kernel"
)

// comparator orders the elements of a flat vector that are not null.
func comparator(a *columnar.Arena, v *columnar.Vector) func(i, j int32) int {
	switch storage := v.Type.Storage(); {
	case storage.IsInteger():
		values := v.Int64s(a)
		return func(i, j int32) int { return cmp.Compare(values[i], values[j]) }
	case storage == columnar.StoreFloat64:
		values := columnar.Values[float64](v)
		return func(i, j int32) int { return columnar.CompareFloats(values[i], values[j]) }
	case storage == columnar.StoreView:
		views := columnar.Values[columnar.View](v)
		return func(i, j int32) int { return strings.Compare(views[i].Text(v.Buffers), views[j].Text(v.Buffers)) }
	default:
		return func(i, j int32) int { return columnar.Compare(v, int(i), v, int(j)) }
	}
}

var sortArray = &function.Func{
	Name:    "sort_array",
	Params:  []function.Param{function.Array("array"), function.Boolean("ascending").Optional()},
	Doc:     "The array in ascending order with nulls first, or in descending order with nulls last.",
	Example: function.Example{SQL: "sort_array(array(2, NULL, 1))", Want: "[null,1,2]"},
	Bind: func(s *function.Site) expr.Expr {
		ascending := expr.BoolLiteral(true)
		if len(s.Args) > 1 {
			ascending = &expr.Literal{Value: s.Constant(s.Args[1])}
		}
		up := columnar.At[bool](ascending.Value, 0)
		return s.Apply(orderable(s, s.Args[0].Type()), sorter(up, up), s.Args[0], ascending)
	},
}

func sorter(ascending, nullsFirst bool) *kernel.Scalar {
	return total(func(c *kernel.Call) *columnar.Vector {
		l := listArg(c, 0)
		compare := comparator(c.Arena, l.elements)
		if up := compare; !ascending {
			compare = func(i, j int32) int { return up(j, i) }
		}
		order := c.Arena.Sequence(0, l.elements.Len)
		for row := range c.Len {
			from, to := l.bounds(row)
			rest := order[from:to]
			if l.elements.Valid != nil {
				rest = setNullsAside(rest, l.elements.Valid, nullsFirst)
			}
			slices.SortFunc(rest, compare)
		}
		return l.with(c, l.elements.Take(c.Arena, order))
	})
}

// setNullsAside moves the nulls to one end, and returns the other elements.
func setNullsAside(elements []int32, valid columnar.Bitmap, first bool) []int32 {
	front := 0
	for i, e := range elements {
		if valid.Get(int(e)) != first {
			elements[front], elements[i] = e, elements[front]
			front++
		}
	}
	if first {
		return elements[front:]
	}
	return elements[:front]
}

// arrayReverse is reverse of an array.
var arrayReverse = &function.Func{
	Name:   "array_reverse",
	Params: oneArray,
	Bind: keepsType(total(func(c *kernel.Call) *columnar.Vector {
		return permute(c, func(_ int, elements []int32) { slices.Reverse(elements) })
	})),
}

var shuffle = &function.Func{
	Name:    "shuffle",
	Params:  []function.Param{function.Array("array"), function.BigInt("seed").Optional()},
	Doc:     "The elements in a random order.",
	Example: function.Example{SQL: "shuffle(array(1, 2, 3))"},
	Bind: func(s *function.Site) expr.Expr {
		draw := random.Draw{Type: s.Args[0].Type(), Run: func(c *kernel.Call, rows *random.Rows) *columnar.Vector {
			return permute(c, func(row int, elements []int32) {
				source := rows.At(row)
				for i := range elements {
					j := int(source.Uniform() * float64(i+1))
					elements[i], elements[j] = elements[j], elements[i]
				}
			})
		}}
		return draw.Bind(s, 1, s.Args[0])
	},
}

func permute(c *kernel.Call, rearrange func(row int, elements []int32)) *columnar.Vector {
	l := listArg(c, 0)
	order := c.Arena.Sequence(0, l.elements.Len)
	for row := range c.Len {
		from, to := l.bounds(row)
		rearrange(row, order[from:to])
	}
	return l.with(c, l.elements.Take(c.Arena, order))
}
