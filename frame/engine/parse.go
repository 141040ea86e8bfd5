package engine

import (
	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/internal/config"
	"github.com/glintdf/glint/internal/ddl"
	"github.com/glintdf/glint/logical"
	"github.com/glintdf/glint/sql"
	"github.com/glintdf/glint/sqlerr"
)

// ParserOptions returns how the session reads SQL now.
func (s *Session) ParserOptions() sql.Options {
	settings := s.Settings()
	return sql.Options{QuotedNames: config.DoubleQuotedIdentifiers.Get(settings), Zone: config.TimeZone.Get(settings), Constant: s.constant}
}

// ParseSQL reads a query or a statement with the session's parser.
func (s *Session) ParseSQL(text string, options sql.Options) (_ logical.Plan, err error) {
	defer sqlerr.Recover(&err)
	if parse := s.Runtime.Parser; parse != nil {
		return parse(text, options)
	}
	return sql.Parse(text, options)
}

// ParseExpr implements expr.Parser.
func (s *Session) ParseExpr(text string, call *sqlerr.Origin) (expr.Expr, error) {
	options := s.ParserOptions()
	options.Call = call
	parsed, err := sql.ParseExpr(text, options)
	return parsed, sqlerr.At(call, err)
}

// ParseType implements expr.Parser.
func (s *Session) ParseType(text string) (*columnar.Type, error) { return ddl.ParseType(text) }
