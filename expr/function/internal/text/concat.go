package text

import (
	"slices"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/expr/function"
	"github.com/glintdf/glint/expr/function/internal/texts"
	"github.com/glintdf/glint/expr/kernel"
	"github.com/glintdf/glint/sqlerr"
)

func isArray(e expr.Expr) bool { return e.Type().Kind == columnar.KindArray }

var concat = &function.Func{
	Name:    "concat",
	Params:  []function.Param{function.Any("value").Optional().Variadic()},
	Doc:     "Strings, binaries or arrays, one after another; null if any is. The operator || does the same.",
	Example: function.Example{SQL: "concat('data', 'frame', 2)", Want: "dataframe2"},
	Bind: func(s *function.Site) expr.Expr {
		if len(s.Args) == 0 {
			return expr.StringLiteral("")
		}
		if slices.ContainsFunc(s.Args, isArray) {
			return s.Call("array_concat", s.Args...)
		}
		args, t := alike(s, s.Args...)
		return s.Apply(t, texts.Total(concatenate), args...)
	},
}

func concatenate(c *kernel.Call) *columnar.Vector {
	parts, size := make([]kernel.Texts, len(c.Args)), 0
	for p, arg := range c.Args {
		parts[p], size = c.Texts(p), size+texts.Size(arg)
	}
	if size > texts.MaxBytes {
		c.Err = texts.ErrTooLong
		return c.Args[0]
	}
	w := texts.NewWriter(c, size)
	for i := range c.Len {
		bytes := w.Bytes
		for p := range parts {
			bytes = append(bytes, parts[p].At(i)...)
		}
		w.Bytes = bytes
		w.End(i)
	}
	return w.Vector()
}

var concatWS = &function.Func{
	Name: "concat_ws",
	Params: []function.Param{
		function.String("separator"),
		function.Typed("value", columnar.String, columnar.Array(columnar.String)).Optional().Variadic(),
	},
	Doc:     "The strings, and the elements of the arrays, with a separator between them. Nulls are left out.",
	Example: function.Example{SQL: "concat_ws('-', 'a', NULL, array('b', 'c'))", Want: "a-b-c"},
	Bind:    function.Returns(columnar.String, &kernel.Scalar{Nulls: kernel.SeeNulls, Infallible: true, Run: join}),
}

func join(c *kernel.Call) *columnar.Vector {
	separators, w := c.Texts(0), texts.NewWriter(c, 16*len(c.Args)*c.Len)
	c.Valid = c.Args[0].Validity(c.Arena)
	for i := 0; i < c.Len && c.Err == nil; i++ {
		separator := ""
		for _, values := range c.Args[1:] {
			from, to := i, i+1
			if values.Type.Kind == columnar.KindArray && !values.IsNull(i) {
				values, from, to = values.List(i)
			}
			for ; from < to && !w.Full(); from++ {
				if !values.IsNull(from) {
					w.Bytes, separator = append(append(w.Bytes, separator...), values.Text(from)...), separators.At(i)
				}
			}
		}
		w.End(i)
	}
	return w.Vector()
}

var elt = &function.Func{
	Name:    "elt",
	Params:  []function.Param{function.Int("n"), stringOrBinary("str").Variadic()},
	Doc:     "The n-th of the strings, counted from 1.",
	Example: function.Example{SQL: "elt(2, 'a', 'b')", Want: "b"},
	Bind: func(s *function.Site) expr.Expr {
		choices, t := alike(s, s.Args[1:]...)
		number := s.Apply(columnar.Int, &kernel.Scalar{Run: checkChoice}, s.Args[0], integer(len(choices)))
		var branches []expr.Expr // so that only the choice is evaluated
		for i, choice := range choices {
			branches = append(branches, s.Call("=", number, integer(i+1)), choice)
		}
		return &expr.Case{Args: append(branches, expr.Null(t))}
	},
}

func checkChoice(c *kernel.Call) *columnar.Vector {
	choices := c.Args[1].Int64(0)
	for i, n := range kernel.Values[int32](c, 0) {
		if n < 1 || int64(n) > choices {
			c.Fail(i, sqlerr.New("INVALID_ARRAY_INDEX", "elt has no choice %d among its %d.", n, choices))
			break
		}
	}
	return c.Args[0]
}

var reverse = &function.Func{
	Name:    "reverse",
	Params:  []function.Param{function.Any("value")},
	Doc:     "The characters of a string, or the elements of an array, from last to first.",
	Example: function.Example{SQL: "reverse('été!')", Want: "!été"},
	Bind: func(s *function.Site) expr.Expr {
		if s.Args[0].Type().IsNested() {
			return s.Call("array_reverse", s.Args...)
		}
		return s.Apply(columnar.String, texts.Mapper(appendReversed), s.Cast(s.Args[0], columnar.String))
	},
}

func appendReversed(dst []byte, s string) []byte {
	dst = append(dst, s...)
	if texts.Count(s) == len(s) {
		slices.Reverse(dst[len(dst)-len(s):])
		return dst
	}
	for end := len(dst); s != ""; {
		width := texts.Width(s)
		end -= width
		copy(dst[end:], s[:width])
		s = s[width:]
	}
	return dst
}
