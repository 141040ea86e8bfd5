package pattern

import (
	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/expr/function"
	"github.com/glintdf/glint/expr/function/internal/texts"
	"github.com/glintdf/glint/expr/kernel"
	"github.com/glintdf/glint/internal/regex"
)

var split = &function.Func{
	Name:    "split",
	Params:  []function.Param{function.String("str"), function.String("regexp"), function.Int("limit").Optional()},
	Doc:     "The parts between the matches of a regular expression. With a positive limit there are no more, and the last holds the rest.",
	Example: function.Example{SQL: "split('a, b,c', ', ?')", Want: `["a","b","c"]`},
	Bind: func(s *function.Site) expr.Expr {
		args := append(s.Args, expr.IntLiteral(columnar.Int, -1))[:3]
		return s.Apply(columnar.Array(columnar.String), searchingFor(args[1], splitAtMatches), args...)
	},
}

func splitAtMatches(s search) *columnar.Vector {
	patterns, limits := s.Texts(1), kernel.Values[int32](s.Call, 2)
	var marks *texts.Marks
	if m, err := s.matchers.get(patterns.At(0)); err == nil && s.IsConstant(1) && m.IsLiteral() {
		marks = texts.NewLayout(s.Arena, s.Arg(0)).Search(m.Required())
	}
	return s.collect(func(parts []columnar.View, row int, m *regex.Matcher) []columnar.View {
		text, done := s.in.Text(row), 0
		for left := int(limits[row]) - 1; left != 0; {
			from, to := -1, 0
			if marks != nil {
				from = marks.Index(row, text, done)
				to = from + len(m.Required())
			} else if m.Next() {
				from, to = m.Span(0)
			}
			if from < 0 {
				break
			}
			// No empty part precedes an empty match, nor follows the empty pattern's last.
			if to > 0 && (from < len(text) || patterns.At(row) != "") {
				parts, done, left = append(parts, s.in.Part(row, done, from)), to, left-1
			}
		}
		return append(parts, s.in.Part(row, done, len(text)))
	})
}

var strToMap = &function.Func{
	Name:    "str_to_map",
	Params:  []function.Param{function.String("str"), function.String("pairDelimiter").Optional(), function.String("keyDelimiter").Optional()},
	Doc:     "The map that a string lists. The delimiters are regular expressions, by default ',' between pairs and ':' after a key.",
	Example: function.Example{SQL: "str_to_map('a:1,b')", Want: `{"a":"1","b":null}`},
	Bind: func(s *function.Site) expr.Expr {
		args := []expr.Expr{nil, expr.StringLiteral(","), expr.StringLiteral(":")}
		copy(args, s.Args)
		pair := expr.NewAttribute("pair", columnar.String)
		halves := s.Call("split", pair, args[2], expr.IntLiteral(columnar.Int, 2))
		half := func(i int64) expr.Expr { return s.Call("get", halves, expr.IntLiteral(columnar.Int, i)) }
		entry := &expr.Lambda{Params: []*expr.Attribute{pair}, Body: s.Call("struct", half(0), half(1))}
		entries := s.Call("map_from_entries", s.Call("transform", s.Call("split", args[0], args[1]), entry))
		return s.Call("when", s.Call("isnotnull", args[2]), entries)
	},
}
