package pattern

import (
	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/expr/function"
	"github.com/glintdf/glint/expr/function/internal/texts"
	"github.com/glintdf/glint/expr/kernel"
	"github.com/glintdf/glint/internal/regex"
	"github.com/glintdf/glint/sqlerr"
)

var regexpReplace = &function.Func{
	Name:    "regexp_replace",
	Params:  []function.Param{function.String("str"), function.String("regexp"), function.String("replacement"), function.Int("pos").Optional()},
	Doc:     "The string with each match of a regular expression, from position pos on, replaced. $1 stands for a group, and \\ quotes a character.",
	Example: function.Example{SQL: "regexp_replace('2024-02', '([0-9]+)-([0-9]+)', '$2/$1')", Want: "02/2024"},
	Bind: func(s *function.Site) expr.Expr {
		args := append(s.Args, expr.IntLiteral(columnar.Int, 1))[:4]
		if pos := s.Constant(args[3]); !pos.IsNull(0) && pos.Int64(0) < 1 {
			return s.Mismatch("`pos` must be positive")
		}
		return s.Apply(columnar.String, searching(replaceMatches), args...)
	},
}

// replaceMatches writes only the rows that change.
func replaceMatches(s search) *columnar.Vector {
	replacements, positions := s.Texts(2), kernel.Values[int32](s.Call, 3)
	w := texts.NewRewriter(s.Call, s.Arg(0), texts.Size(s.Arg(0)))
	var template regex.Template
	s.eachRow(func(row int, m *regex.Matcher) {
		text := s.in.Text(row)
		start := texts.Skip(text, int(positions[row])-1)
		if m.Reset(text[start:]); start > 0 && start == len(text) || !m.Next() {
			return
		}
		if template == nil || !s.IsConstant(1) || !s.IsConstant(2) {
			var err error
			if template, err = m.ParseTemplate(replacements.At(row)); err != nil {
				s.Err = sqlerr.New("INVALID_REGEXP_REPLACE", "The replacement %.200q is invalid: %w.", replacements.At(row), err)
				return
			}
		}
		done := 0
		for more := true; more && !w.Full(); more = m.Next() {
			from, to := m.Span(0)
			w.Bytes, done = m.Expand(append(w.Bytes, text[done:start+from]...), template), start+to
		}
		w.Bytes = append(w.Bytes, text[done:]...)
		w.End(row)
	})
	return w.Vector()
}
