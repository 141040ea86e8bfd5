package frame

import (
	"cmp"
	"errors"
	"slices"
	"strings"
	"unicode"

	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/internal/tree"
	"github.com/glintdf/glint/logical"
	"github.com/glintdf/glint/sqlerr"
)

// A step is one chained call in the making. It converts the call's arguments and keeps their first error, so that
// each method reads as the plan node that it adds.
type step struct {
	session *Session
	origin  *sqlerr.Origin
	err     error
	text    string // as in DataFrame
	// hasSelectors is set while an argument has a selector that nothing is yet going to expand.
	hasSelectors bool
}

// step must be called by the exported method itself, to learn where the program called that.
func (df *DataFrame) step() *step {
	return &step{session: df.session, origin: sqlerr.Caller(2), err: df.err, text: df.text}
}

// step is DataFrame.step for the start of a chain.
func (s *Session) step() *step { return &step{session: s, origin: sqlerr.Caller(2)} }

func (s *step) frame(plan logical.Plan) *DataFrame {
	if s.takeSelectors() {
		s.refuse("This call takes no selector, prefix or suffix. Select, WithColumns, Drop, OrderBy, GroupBy and Agg do.")
	}
	return &DataFrame{s.session, plan, s.err, s.text}
}

func (s *step) check(err error) { s.err = cmp.Or(s.err, sqlerr.At(s.origin, err)) }

func (s *step) refuse(format string, args ...any) {
	s.check(sqlerr.New(sqlerr.InvalidParameter, format, args...))
}

// input returns the plan of another frame that the call combines with.
func (s *step) input(other *DataFrame) logical.Plan {
	switch {
	case other == nil:
		s.refuse("The other frame is nil.")
		return logical.OneRow()
	case other.session != s.session:
		s.refuse("The two frames belong to different sessions.")
	}
	s.check(other.err)
	return other.plan
}

// finish builds the parts of e that were waiting for a session.
func (s *step) finish(e expr.Expr) expr.Expr {
	e, err := tree.Try(tree.TransformUp, e, func(e expr.Expr) (expr.Expr, error) {
		switch e := e.(type) {
		case *expr.Deferred:
			return e.Build(s.session.backend, e.Args)
		case *expr.Selector, *expr.Affix:
			s.hasSelectors = true
		}
		return e, nil
	})
	s.check(err)
	return e
}

func (s *step) column(arg expr.ColumnOrName) expr.Expr { return s.finish(expr.ToColumn(arg, s.origin)) }

func (s *step) value(arg expr.ColumnOrValue) expr.Expr { return s.finish(expr.ToValue(arg, s.origin)) }

func (s *step) columns(args []expr.ColumnOrName) []expr.Expr { return expr.ToList(args, s.column) }

// selected converts an argument for which a string is a column's name or, failing that, SQL.
func (s *step) selected(arg any) expr.Expr {
	text, ok := arg.(string)
	if !ok {
		return s.column(arg)
	}
	words := strings.Fields(text)
	isProse := !slices.ContainsFunc(words, func(word string) bool { return !isWord(word) })
	if isProse && readsAsName(words) {
		return s.name(text)
	}
	return &expr.Name{Parts: []string{text}, Origin: s.origin, Otherwise: func() (expr.Expr, error) {
		parsed, err := s.session.engine.ParseExpr(text, s.origin)
		if isProse && errors.Is(err, sqlerr.ParseSyntax) {
			return expr.ParseName(text, s.origin), nil
		}
		// The string may be a name from a request, and a subquery can read any table or file.
		if err == nil && len(tree.Collect[*expr.Subquery](parsed)) > 0 {
			return nil, sqlerr.New("UNSUPPORTED_SUBQUERY_EXPRESSION_CATEGORY", "A string that stands for a column cannot have a subquery. Give SQL that you trust to expr.SQL.")
		}
		return parsed, err
	}}
}

func isWord(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return r != '.' && r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

// readsAsName keeps a missing column from being read as SQL: "2024" as a constant, "user" as a function, or "Zip code"
// as the column Zip with an alias.
func readsAsName(words []string) bool {
	switch len(words) {
	case 1:
		return !strings.EqualFold(words[0], "true") && !strings.EqualFold(words[0], "false")
	case 2:
		return !strings.EqualFold(words[0], "not")
	}
	return false
}

func (s *step) name(text string) *expr.Name { return expr.ParseColumnName(text, s.origin) }

func (s *step) names(names []string) (list []expr.Expr) {
	for _, name := range names {
		list = append(list, s.name(name))
	}
	return list
}

// sorting returns the frame of the node that build makes of a call's sort keys.
func (s *step) sorting(method string, input logical.Plan, keys []expr.ColumnOrName, build func(logical.Plan, []*expr.SortKey) logical.Plan) *DataFrame {
	items := s.columns(keys)
	if len(items) == 0 {
		s.refuse("At least one column must give the order.")
	}
	return s.expanding(method, input, items, func(input logical.Plan, items []expr.Expr) logical.Plan {
		order := make([]*expr.SortKey, len(items))
		for i, item := range items {
			order[i] = expr.ToSortKey(item)
		}
		return build(input, order)
	})
}

func (s *step) count(what string, n int) int64 {
	if n < 0 {
		s.refuse("The %s cannot be %d.", what, n)
	}
	return int64(n)
}
