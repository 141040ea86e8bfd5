package frame

import (
	"cmp"
	"context"
	dbsql "database/sql"

	"github.com/glintdf/glint/expr"
)

// SQL is Session.SQL in the default session.
func SQL(text string, args ...any) *DataFrame { return Default().step().sql(text, args) }

// SQL returns the frame of a query in Spark SQL. The arguments are the values of its ? markers in order, or, made by
// database/sql's Named, of its :name markers. They are bound as values, never spliced into the text.
//
// A statement such as SET runs at its frame's first action; Exec runs it at once.
func (s *Session) SQL(text string, args ...any) *DataFrame { return s.step().sql(text, args) }

func (s *step) sql(text string, args []any) *DataFrame {
	options := s.session.engine.ParserOptions()
	for _, arg := range args {
		named, ok := arg.(dbsql.NamedArg)
		if !ok {
			options.Positional = append(options.Positional, s.value(arg))
			continue
		}
		if options.Named == nil {
			options.Named = map[string]expr.Expr{}
		}
		options.Named[named.Name] = s.value(named.Value)
	}
	plan, err := s.session.backend.SQL(text, options)
	s.text = text
	s.err = cmp.Or(s.err, err) // The position in the text says enough.
	return s.frame(plan)
}

// Exec runs a SQL statement, or a query for its effects. The arguments are as for SQL.
func (s *Session) Exec(ctx context.Context, text string, args ...any) error {
	return s.step().sql(text, args).Run(ctx)
}
