package pattern

import (
	"strings"
	"unicode/utf8"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/expr/function"
	"github.com/glintdf/glint/expr/function/internal/texts"
	"github.com/glintdf/glint/expr/kernel"
)

var like = &function.Func{
	Name:    "like",
	Params:  []function.Param{function.String("str"), function.String("pattern"), function.String("escape").Optional()},
	Doc:     `Whether the string fits a pattern in which % stands for any text and _ for any character, unless \ or another escape precedes it.`,
	Example: function.Example{SQL: "'dataframe' LIKE 'd_ta%'", Want: "true"},
	Bind:    bindLike,
}

var ilike = &function.Func{
	Name:    "ilike",
	Params:  like.Params,
	Doc:     "As like, ignoring case.",
	Example: function.Example{SQL: "'DataFrame' ILIKE '%frame'", Want: "true"},
	Bind: func(s *function.Site) expr.Expr {
		pattern := s.Call("lower", s.Args[1])
		if _, ok := literalText(s.Args[1]); ok {
			pattern = &expr.Literal{Value: s.Constant(pattern)}
		}
		return s.Call("like", append([]expr.Expr{s.Call("lower", s.Args[0]), pattern}, s.Args[2:]...)...)
	},
}

func bindLike(s *function.Site) expr.Expr {
	escape := '\\'
	if len(s.Args) > 2 {
		text, _ := literalText(s.Args[2])
		if escape, _ = utf8.DecodeRuneInString(text); utf8.RuneCountInString(text) != 1 {
			return s.Fail("INVALID_ESCAPE_CHAR", "The escape of LIKE must be a literal of one character, not %s.", s.Args[2])
		}
	}
	compile := func(pattern string) (*wildcard, error) { return compileWildcard(pattern, escape) }
	return s.Apply(columnar.Boolean, compiling(s.Args[1], compile, matchWildcards), s.Args...)
}

// compiling returns the kernel of a function that only a bad pattern can fail.
func compiling[T any](pattern expr.Expr, compile func(string) (*T, error), run func(*kernel.Call, *cache[T]) *columnar.Vector) *kernel.Scalar {
	k := &kernel.Scalar{New: func() kernel.Func {
		patterns := &cache[T]{compile: compile}
		return func(c *kernel.Call) *columnar.Vector { return run(c, patterns) }
	}}
	if text, ok := literalText(pattern); ok {
		if _, err := compile(text); err == nil {
			k.Nulls, k.Infallible = kernel.MaskNulls, true
		}
	}
	return k
}

func matchWildcards(c *kernel.Call, compiled *cache[wildcard]) *columnar.Vector {
	in, patterns := c.Texts(0), c.Texts(1)
	out, matched := kernel.Result[bool](c)
	for i := range matched {
		w, err := compiled.get(patterns.At(i))
		if err != nil {
			c.Err = err
			break
		}
		if c.IsConstant(1) {
			w.matchAll(c.Arena, matched, c.Arg(0))
			break
		}
		matched[i] = w.matches(in.At(i))
	}
	return out
}

var fixedText = []function.Param{
	function.Typed("str", columnar.String, columnar.Binary), function.Typed("part", columnar.String, columnar.Binary),
}

var contains = &function.Func{
	Name:    "contains",
	Params:  fixedText,
	Doc:     "Whether part occurs in the string or binary.",
	Example: function.Example{SQL: "contains('dataframe', 'taf')", Want: "true"},
	Bind:    bindFixed(strings.Contains, 1, 3),
}

var startsWith = &function.Func{
	Name:    "startswith",
	Params:  fixedText,
	Doc:     "Whether the string or binary starts with part.",
	Example: function.Example{SQL: "startswith('dataframe', 'data')", Want: "true"},
	Bind:    bindFixed(strings.HasPrefix, 0, 2),
}

var endsWith = &function.Func{
	Name:    "endswith",
	Params:  fixedText,
	Doc:     "Whether the string or binary ends with part.",
	Example: function.Example{SQL: "endswith('dataframe', 'data')", Want: "false"},
	Bind:    bindFixed(strings.HasSuffix, 1, 2),
}

// bindFixed binds a test that, for a constant part, is a wildcard of so many
// pieces with the part at one position and the others empty.
func bindFixed(test func(s, part string) bool, position, pieces int) func(*function.Site) expr.Expr {
	return function.Returns(columnar.Boolean, texts.Total(func(c *kernel.Call) *columnar.Vector {
		in, parts := c.Texts(0), c.Texts(1)
		out, matched := kernel.Result[bool](c)
		if c.IsConstant(1) {
			w := wildcard{[]piece{{{}}, {{}}, {{}}}[:pieces]}
			w.pieces[position][0].text = parts.At(0)
			w.matchAll(c.Arena, matched, c.Arg(0))
			return out
		}
		for i := range matched {
			matched[i] = test(in.At(i), parts.At(i))
		}
		return out
	}))
}
