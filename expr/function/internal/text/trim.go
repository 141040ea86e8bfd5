package text

import (
	"strings"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/expr/function"
	"github.com/glintdf/glint/expr/function/internal/texts"
	"github.com/glintdf/glint/expr/kernel"
)

var trim = &function.Func{
	Name:    "trim",
	Params:  []function.Param{function.String("chars").Optional(), function.String("str")},
	Doc:     "The string without the given characters, by default spaces, at either end.",
	Example: function.Example{SQL: "trim(BOTH '-+' FROM '+-a-b-')", Want: "a-b"},
	Bind:    bindTrim(true, true),
}

var ltrim = &function.Func{
	Name:    "ltrim",
	Params:  trim.Params,
	Doc:     "The string without the given characters, by default spaces, at its start.",
	Example: function.Example{SQL: "ltrim('0', '0070')", Want: "70"},
	Bind:    bindTrim(true, false),
}

var rtrim = &function.Func{
	Name:    "rtrim",
	Params:  trim.Params,
	Doc:     "The string without the given characters, by default spaces, at its end.",
	Example: function.Example{SQL: "rtrim('0', '0070')", Want: "007"},
	Bind:    bindTrim(false, true),
}

var btrim = &function.Func{
	Name:    "btrim",
	Params:  []function.Param{function.String("str"), function.String("chars").Optional()},
	Doc:     "As trim, with the arguments the other way round.",
	Example: function.Example{SQL: "btrim('0070', '0')", Want: "7"},
	Bind: func(s *function.Site) expr.Expr {
		return s.Call("trim", optional(s, 1, expr.StringLiteral(" ")), s.Args[0])
	},
}

func bindTrim(leading, trailing bool) func(*function.Site) expr.Expr {
	k := texts.Total(func(c *kernel.Call) *columnar.Vector {
		chars := c.Texts(1)
		return texts.Cut(c, func(s string, row int) (from, to int) {
			if leading {
				from = len(s) - len(strings.TrimLeft(s, chars.At(row)))
			}
			if trailing {
				return from, from + len(strings.TrimRight(s[from:], chars.At(row)))
			}
			return from, len(s)
		})
	})
	return func(s *function.Site) expr.Expr {
		if len(s.Args) == 1 {
			return s.Apply(columnar.String, k, s.Args[0], expr.StringLiteral(" "))
		}
		return s.Apply(columnar.String, k, s.Args[1], s.Args[0])
	}
}
