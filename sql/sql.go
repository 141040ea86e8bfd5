// Package sql parses Spark SQL into unresolved plans, the same that the fluent
// API builds.
//
// The parser descends recursively and never backs up. As in Spark, no keyword is
// reserved outright: a word is a keyword only where the tokens after it agree.
package sql

import (
	"cmp"
	"time"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/internal/lex"
	"github.com/glintdf/glint/logical"
	"github.com/glintdf/glint/sqlerr"
)

// Options are the settings and the arguments that a text is read with.
type Options struct {
	// QuotedNames makes text in double quotes a name rather than a string.
	QuotedNames bool
	// Zone is that of timestamp literals. Nil means UTC.
	Zone *time.Location
	// Collation, unless empty, is that of the string literals, and of the casts to strings that name none.
	Collation string
	// Call, unless nil, is the Go call that gave the text, for errors to name too.
	Call *sqlerr.Origin
	// Positional are the values of the ? markers, and Named those of :name markers.
	Positional []expr.Expr
	Named      map[string]expr.Expr
	// Constant computes the expressions of IDENTIFIER and EXECUTE IMMEDIATE. If it is nil, those must be literals.
	Constant func(expr.Expr) (*columnar.Vector, error)

	// immediateDepth counts the EXECUTE IMMEDIATEs around the text. Within one, arguments may go unused.
	immediateDepth int
}

// Parse reads one query or statement. A statement is a *logical.Command.
func Parse(text string, options Options) (logical.Plan, error) {
	return parse(text, options, func(p *parser) logical.Plan {
		if p.Token().Kind == lex.End {
			p.Fail(p.Token(), "PARSE_EMPTY_STATEMENT", "The statement is empty.")
		}
		plan := p.statement()
		for p.Is(";") {
			p.Next()
		}
		return plan
	})
}

// ParseExpr reads one item of a select list: an expression, perhaps with an
// alias, or a star.
func ParseExpr(text string, options Options) (expr.Expr, error) {
	return parse(text, options, (*parser).selectItem)
}

// A Piece is one statement of a script.
type Piece struct {
	Text   string
	Offset int
}

// Split cuts a script at its semicolons. It leaves out what is only comments.
func Split(script string) (pieces []Piece) {
	start, end := len(script), 0
	flush := func() {
		if start < end {
			pieces = append(pieces, Piece{script[start:end], start})
		}
		start = len(script)
	}
	for token := range lex.Tokens(script) {
		if token.Key == ";" {
			flush()
		} else {
			start, end = min(start, token.Offset), token.Offset+len(token.Text)
		}
	}
	flush()
	return pieces
}

// Complete returns the length of a script up to the end of its last statement that
// a semicolon closes.
func Complete(script string) (length int) {
	for token := range lex.Tokens(script) {
		if token.Key == ";" {
			length = token.Offset + 1
		}
	}
	return length
}

type parser struct {
	*lex.Cursor
	Options
	// markerOffsets are the places of all the ? markers.
	markerOffsets []int
	// lastOutsideValue is the place of the last marker, or the last variable that has been read while parsing.
	lastOutsideValue int
	// windowUses await the WINDOW clause, which comes after them.
	windowUses []windowUse
}

func parse[T any](text string, options Options, grammar func(*parser) T) (T, error) {
	options.Zone = cmp.Or(options.Zone, time.UTC)
	return lex.Parse(text, options.QuotedNames, func(c *lex.Cursor) T {
		c.Caller = options.Call
		p := &parser{Cursor: c, Options: options, markerOffsets: c.Offsets("?"), lastOutsideValue: -1}
		p.substituteIdentifiers()
		result := grammar(p)
		p.bindWindows(0, nil)
		if p.Token().Kind == lex.End && len(p.markerOffsets) < len(p.Positional) && p.immediateDepth == 0 {
			p.Fail(p.Token(), "INVALID_SQL_ARG", "There are %d arguments for %d ? markers.", len(p.Positional), len(p.markerOffsets))
		}
		return result
	})
}

// list reads items that are separated by commas.
func list[T any](p *parser, item func() T) []T { return lex.List(p.Cursor, item) }

// enclosed reads something in parentheses.
func enclosed[T any](p *parser, contents func() T) T {
	p.Expect("(")
	result := contents()
	p.Expect(")")
	return result
}

// enclosedList reads a list in parentheses.
func enclosedList[T any](p *parser, item func() T) []T {
	return enclosed(p, func() []T { return list(p, item) })
}
