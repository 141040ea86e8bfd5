package pattern

import (
	"cmp"
	"errors"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/expr/function"
	"github.com/glintdf/glint/expr/function/internal/texts"
	"github.com/glintdf/glint/expr/kernel"
	"github.com/glintdf/glint/internal/regex"
	"github.com/glintdf/glint/sqlerr"
)

func compileRegex(pattern string) (*regex.Matcher, error) {
	r, err := regex.Compile(pattern)
	if err != nil {
		return nil, regexError(pattern, err)
	}
	return r.NewMatcher(), nil
}

func regexError(pattern string, err error) error {
	if errors.Is(err, regex.ErrUnsupported) {
		return sqlerr.New(sqlerr.Unsupported, "In the regular expression %.200q, %w.", pattern, err)
	}
	return sqlerr.New("INVALID_PARAMETER_VALUE.PATTERN", "The regular expression %.200q is invalid: %w.", pattern, err)
}

// A search runs the regular expressions of a call's second argument over its first.
type search struct {
	*kernel.Call
	in       texts.Slicer
	matchers *cache[regex.Matcher]
}

// searching returns a kernel that may fail on more than its pattern.
func searching(run func(search) *columnar.Vector) *kernel.Scalar { return searchingFor(nil, run) }

// searchingFor returns a kernel that cannot fail if its pattern is a valid constant that takes linear time.
func searchingFor(pattern expr.Expr, run func(search) *columnar.Vector) *kernel.Scalar {
	if text, ok := literalText(pattern); ok {
		if compiled, err := regex.Compile(text); err == nil && !compiled.IsLinear() {
			pattern = nil
		}
	}
	return compiling(pattern, compileRegex, func(c *kernel.Call, matchers *cache[regex.Matcher]) *columnar.Vector {
		return run(search{c, texts.NewSlicer(c.Arg(0)), matchers})
	})
}

// eachRow calls visit with a matcher that is ready for a row. It may skip rows
// that cannot match.
func (s *search) eachRow(visit func(row int, m *regex.Matcher)) {
	if s.IsConstant(1) {
		if m, err := s.matchers.get(s.Args[1].Text(0)); err == nil && len(m.Required()) > 1 {
			s.visitRows(texts.NewLayout(s.Arena, s.Arg(0)).Search(m.Required()).Rows(nil), visit)
			return
		}
	}
	s.visitRows(s.Arena.Sequence(0, s.Len), visit)
}

func (s *search) visitRows(rows []int32, visit func(row int, m *regex.Matcher)) {
	patterns, interrupted := s.Texts(1), s.Arena.Interrupted
	var m *regex.Matcher
	for i := 0; i < len(rows) && s.Err == nil; i++ {
		row := int(rows[i])
		if m == nil || !s.IsConstant(1) {
			if m, s.Err = s.matchers.get(patterns.At(row)); s.Err != nil {
				return
			}
			m.Interrupted = interrupted
		}
		m.Reset(s.in.Text(row))
		if visit(row, m); m.Err() != nil {
			s.Err = cmp.Or(interrupted(), regexError(patterns.At(row), m.Err()))
		}
	}
}

// bindSummary binds a function of the matches that is zero if there are none.
func bindSummary[T columnar.Fixed](t *columnar.Type, summarize func(m *regex.Matcher, text string) T) func(*function.Site) expr.Expr {
	return func(s *function.Site) expr.Expr {
		return s.Apply(t, searchingFor(s.Args[1], func(s search) *columnar.Vector {
			values := columnar.Zeros[T](s.Arena, s.Len)
			s.eachRow(func(row int, m *regex.Matcher) { values[row] = summarize(m, s.in.Text(row)) })
			return columnar.Of(s.Arena, t, values)
		}), s.Args...)
	}
}

var (
	regexParams = []function.Param{function.String("str"), function.String("regexp")}
	groupParams = []function.Param{function.String("str"), function.String("regexp"), function.Int("group").Optional()}
)

var rlike = &function.Func{
	Name:    "rlike",
	Aliases: []string{"regexp", "regexp_like"},
	Params:  regexParams,
	Doc:     "Whether a regular expression, in Java's syntax, matches anywhere in the string.",
	Example: function.Example{SQL: "'order 66' RLIKE '[0-9]+$'", Want: "true"},
	Bind:    bindSummary(columnar.Boolean, func(m *regex.Matcher, _ string) bool { return m.Next() }),
}

var regexpCount = &function.Func{
	Name:    "regexp_count",
	Params:  regexParams,
	Doc:     "The number of matches of a regular expression.",
	Example: function.Example{SQL: "regexp_count('a1 b22', '[0-9]+')", Want: "2"},
	Bind: bindSummary(columnar.Int, func(m *regex.Matcher, _ string) (n int32) {
		for m.Next() {
			n++
		}
		return n
	}),
}

var regexpInstr = &function.Func{
	Name:    "regexp_instr",
	Params:  groupParams,
	Doc:     "The position, from 1, of the first match of a regular expression, or 0. As in Spark, group has no effect.",
	Example: function.Example{SQL: "regexp_instr('ab12', '[0-9]')", Want: "3"},
	Bind: bindSummary(columnar.Int, func(m *regex.Matcher, text string) int32 {
		if !m.Next() {
			return 0
		}
		from, _ := m.Span(0)
		return int32(texts.Count(text[:from]) + 1)
	}),
}

var regexpSubstr = &function.Func{
	Name:    "regexp_substr",
	Params:  regexParams,
	Doc:     "The first match of a regular expression, or null if there is none or it is empty.",
	Example: function.Example{SQL: "regexp_substr('a1 b22', '[0-9]{2}')", Want: "22"},
	Bind: func(s *function.Site) expr.Expr {
		return s.Call("nullif", s.Call("regexp_extract", s.Args[0], s.Args[1], expr.IntLiteral(columnar.Int, 0)), expr.StringLiteral(""))
	},
}

var regexpExtract = &function.Func{
	Name:    "regexp_extract",
	Params:  groupParams,
	Doc:     "A group, by default 1, of the first match of a regular expression, or an empty string. Group 0 is the whole match.",
	Example: function.Example{SQL: "regexp_extract('size=42', '([a-z]+)=([0-9]+)', 2)", Want: "42"},
	Bind: bindExtraction(columnar.String, func(s search) *columnar.Vector {
		parts, groups := columnar.Zeros[columnar.View](s.Arena, s.Len), kernel.Values[int32](s.Call, 2)
		s.eachRow(func(row int, m *regex.Matcher) {
			if m.Next() {
				parts[row] = s.group(row, m, int(groups[row]))
			}
		})
		return s.in.Vector(s.Arena, columnar.String, parts)
	}),
}

var regexpExtractAll = &function.Func{
	Name:    "regexp_extract_all",
	Params:  groupParams,
	Doc:     "A group, by default 1, of each match of a regular expression.",
	Example: function.Example{SQL: "regexp_extract_all('a=1, b=2', '([a-z])=')", Want: `["a","b"]`},
	Bind: bindExtraction(columnar.Array(columnar.String), func(s search) *columnar.Vector {
		groups := kernel.Values[int32](s.Call, 2)
		return s.collect(func(parts []columnar.View, row int, m *regex.Matcher) []columnar.View {
			for m.Next() {
				parts = append(parts, s.group(row, m, int(groups[row])))
			}
			return parts
		})
	}),
}

func bindExtraction(t *columnar.Type, run func(search) *columnar.Vector) func(*function.Site) expr.Expr {
	return func(s *function.Site) expr.Expr {
		args := append(s.Args, expr.IntLiteral(columnar.Int, 1))[:3]
		return s.Apply(t, searching(run), args...)
	}
}

func (s *search) group(row int, m *regex.Matcher, group int) columnar.View {
	if group < 0 || group > m.Groups() {
		s.Err = sqlerr.New("INVALID_PARAMETER_VALUE.REGEX_GROUP_INDEX",
			"The regular expression %.200q has the groups 0 to %d, but no group %d.", s.Args[1].Text(row), m.Groups(), group)
		return columnar.View{}
	}
	from, to := m.Span(group)
	return s.in.Part(row, from, to)
}

// collect computes each row's result as an array of parts of it.
func (s *search) collect(add func(parts []columnar.View, row int, m *regex.Matcher) []columnar.View) *columnar.Vector {
	parts, offsets := columnar.Alloc[columnar.View](s.Arena, 8*s.Len)[:0], columnar.Zeros[int32](s.Arena, s.Len+1)
	s.visitRows(s.Arena.Sequence(0, s.Len), func(row int, m *regex.Matcher) {
		room := cap(parts)
		parts = add(parts, row, m)
		if cap(parts) > room {
			s.Arena.Charge(columnar.String.Width() * (cap(parts) - room))
		}
		offsets[row+1] = int32(len(parts))
	})
	return columnar.NewList(s.Arena, s.Type, offsets, s.in.Vector(s.Arena, columnar.String, parts))
}
