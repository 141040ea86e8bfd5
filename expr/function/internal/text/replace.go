package text

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/expr/function"
	"github.com/glintdf/glint/expr/function/internal/texts"
	"github.com/glintdf/glint/expr/kernel"
)

var replace = &function.Func{
	Name:    "replace",
	Params:  []function.Param{function.String("str"), function.String("search"), function.String("replacement").Optional()},
	Doc:     "The string with every occurrence of search replaced, or removed.",
	Example: function.Example{SQL: "replace('a-b-c', '-', '+')", Want: "a+b+c"},
	Bind: func(s *function.Site) expr.Expr {
		return s.Apply(columnar.String, texts.Total(replaceAll), s.Args[0], s.Args[1], optional(s, 2, expr.StringLiteral("")))
	},
}

// replaceAll writes only the rows that change.
func replaceAll(c *kernel.Call) *columnar.Vector {
	v := c.Arg(0)
	in, needles, replacements := c.Texts(0), c.Texts(1), c.Texts(2)
	var marks *texts.Marks
	var rows []int32
	if needle := needles.At(0); c.IsConstant(1) && needle != "" {
		marks = texts.NewLayout(c.Arena, v).Search(needle)
		rows = marks.Rows(nil)
	} else {
		rows = c.Arena.Sequence(0, c.Len)
	}
	w := texts.NewRewriter(c, v, 64*len(rows))
	for i := 0; i < len(rows) && c.Err == nil; i++ {
		row, done := int(rows[i]), 0
		s, needle, replacement := in.At(row), needles.At(row), replacements.At(row)
		if len(s)*len(replacement) > texts.MaxBytes && needle != "" && !w.Fits(strings.Count(s, needle)*len(replacement)) {
			break
		}
		for needle != "" {
			var at int
			if marks != nil {
				at = marks.Index(row, s, done)
			} else {
				at = done + strings.Index(s[done:], needle)
			}
			if at < done {
				break
			}
			w.Bytes, done = append(append(w.Bytes, s[done:at]...), replacement...), at+len(needle)
		}
		if done > 0 {
			w.Bytes = append(w.Bytes, s[done:]...)
			w.End(row)
		}
	}
	return w.Vector()
}

var translate = &function.Func{
	Name:    "translate",
	Params:  []function.Param{function.String("str"), function.String("from"), function.String("to")},
	Doc:     "The string with each character of from replaced by the one at its position in to, or removed if there is none.",
	Example: function.Example{SQL: "translate('a-b.c', '-.', '_')", Want: "a_bc"},
	Bind: function.Returns(columnar.String, texts.Total(func(c *kernel.Call) *columnar.Vector {
		sources, targets := c.Texts(1), c.Texts(2)
		var t translation
		return texts.Map(c, func(dst []byte, s string, row int) []byte {
			if row == 0 || !c.IsConstant(1) || !c.IsConstant(2) {
				t.set(sources.At(row), targets.At(row))
			}
			return t.append(dst, s)
		})
	})),
}

// A translation maps characters to others. It drops those that it maps to 0.
type translation struct {
	mapped [utf8.RuneSelf]bool
	ascii  [utf8.RuneSelf]rune
	others map[rune]rune
}

func (t *translation) set(from, to string) {
	clear(t.mapped[:])
	t.others = nil
	for _, source := range from {
		target, size := utf8.DecodeRuneInString(to)
		if to = to[size:]; size == 0 {
			target = 0
		}
		switch _, known := t.lookup(source); {
		case known:
		case source < utf8.RuneSelf:
			t.mapped[source], t.ascii[source] = true, target
		case t.others == nil:
			t.others = map[rune]rune{source: target}
		default:
			t.others[source] = target
		}
	}
}

func (t *translation) lookup(r rune) (target rune, known bool) {
	if r < utf8.RuneSelf {
		return t.ascii[r], t.mapped[r]
	}
	target, known = t.others[r]
	return target, known
}

func (t *translation) append(dst []byte, s string) []byte {
	for _, r := range s {
		if target, known := t.lookup(r); !known {
			dst = utf8.AppendRune(dst, r)
		} else if target != 0 {
			dst = utf8.AppendRune(dst, target)
		}
	}
	return dst
}

var mask = &function.Func{
	Name: "mask",
	Params: []function.Param{
		function.String("str"),
		function.String("upperChar").OptionalAs(expr.StringLiteral("X")),
		function.String("lowerChar").OptionalAs(expr.StringLiteral("x")),
		function.String("digitChar").OptionalAs(expr.StringLiteral("n")),
		function.String("otherChar").Optional(),
	},
	Doc:     "The string with each character replaced by the one for its kind: by default X, x, n and null, which keeps it.",
	Example: function.Example{SQL: "mask('Ab-12')", Want: "Xx-nn"},
	Bind: func(s *function.Site) expr.Expr {
		const keep = -1
		masks := [...]rune{'X', 'x', 'n', keep}
		for i, arg := range s.Args[1:] {
			if value := s.Constant(arg); value.IsNull(0) {
				masks[i] = keep
			} else if masks[i], _ = utf8.DecodeRuneInString(value.Text(0)); texts.Count(value.Text(0)) != 1 {
				return s.Mismatch("%s must be one character", arg)
			}
		}
		call := s.Apply(columnar.String, texts.Mapper(func(dst []byte, s string) []byte {
			for _, r := range s {
				if replacement := masks[kindOfChar(r)]; replacement != keep {
					r = replacement
				}
				dst = utf8.AppendRune(dst, r)
			}
			return dst
		}), s.Args[0])
		call.Variant = fmt.Sprint(masks)
		return call
	},
}

// kindOfChar numbers the kinds in the order of mask's parameters.
func kindOfChar(r rune) int {
	switch {
	case unicode.IsUpper(r):
		return 0
	case unicode.IsLower(r):
		return 1
	case unicode.IsDigit(r):
		return 2
	default:
		return 3
	}
}

var quote = &function.Func{
	Name:    "quote",
	Params:  oneString,
	Doc:     "The string in single quotes, with a backslash before each one inside it.",
	Example: function.Example{SQL: `quote('it\'s')`, Want: `'it\'s'`},
	Bind: func(s *function.Site) expr.Expr {
		mark := expr.StringLiteral("'")
		return s.Call("concat", mark, s.Call("replace", s.Args[0], mark, expr.StringLiteral(`\'`)), mark)
	},
}
