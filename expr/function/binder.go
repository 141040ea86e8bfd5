package function

import (
	"time"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/sqlerr"
)

// A Binder turns calls by name into typed expressions, for one query.
type Binder struct {
	Registry *Registry
	// Zone is the session's time zone, and Now the instant the query began.
	// Functions read Now, Database and User through CurrentTime and its like.
	Zone *time.Location
	Now  time.Time
	// Database is the session's current database.
	Database string
	// User is the name that a server's client gave, or empty.
	User string
	// BinaryStyle is the setting spark.sql.binaryOutputStyle in lower case, or empty.
	BinaryStyle string
	// Evaluate computes a foldable expression, as a frozen vector of one row.
	Evaluate func(expr.Expr) (*columnar.Vector, error)
	// HeedsCollations is set while a query is analyzed, which rewrites its comparisons of collated strings. The calls
	// that rules add afterwards tell rows apart, and so compare bytes.
	HeedsCollations bool
	// Depends, unless nil, is told what the bound calls depend on.
	Depends *Dependencies
}

// Dependencies are what a result depends on besides its arguments. They decide who may share it.
type Dependencies struct{ Time, User, Database, Chance bool }

// CurrentTime returns the instant that the query began.
func (b *Binder) CurrentTime() time.Time {
	if b.Depends != nil {
		b.Depends.Time = true
	}
	return b.Now
}

// CurrentUser returns the name that a server's client gave, or "".
func (b *Binder) CurrentUser() string {
	if b.Depends != nil {
		b.Depends.User = true
	}
	return b.User
}

// CurrentDatabase returns the session's current database.
func (b *Binder) CurrentDatabase() string {
	if b.Depends != nil {
		b.Depends.Database = true
	}
	return b.Database
}

// A LambdaResolver resolves a lambda's body, given its parameters' types.
type LambdaResolver func(lambda *expr.Lambda, params []*columnar.Type) (*expr.Lambda, error)

// Bind resolves an invocation whose children, lambdas aside, are resolved.
func (b *Binder) Bind(call *expr.Invoke, lambdas LambdaResolver) (expr.Expr, error) {
	f, err := b.Registry.Resolve(call)
	if err != nil {
		return expr.Null(columnar.Void), sqlerr.At(call.Origin, err)
	}
	outcome := &outcome{}
	root := &Site{Binder: b, Invocation: call, lambdas: lambdas, outcome: outcome}
	bound := root.bind(f, call.Args)
	root.checkModifiers()
	if b.Depends != nil && outcome.err == nil && expr.IsVolatile(bound) {
		b.Depends.Chance = true
	}
	if outcome.err != nil {
		return bound, sqlerr.At(call.Origin, outcome.err)
	}
	return Once(bound, call.Args...), nil
}

// Call binds a function or operator to resolved arguments, as Site.Call does.
func (b *Binder) Call(name string, args ...expr.Expr) (expr.Expr, error) {
	return b.Bind(&expr.Invoke{Name: name, Args: args, Builtin: true}, nil)
}

// Cast converts a resolved expression to a type, unless it has it already.
func (b *Binder) Cast(e expr.Expr, to *columnar.Type) (expr.Expr, error) {
	if e.Type().Equal(to) {
		return e, nil
	}
	return b.Call("cast", e, expr.Null(to))
}

// outcome is shared by the sites of one invocation and of its rewrites.
type outcome struct {
	err        error
	aggregated bool // an aggregate took up DISTINCT, FILTER and OVER
	windowed   bool // a window function took up OVER
	ordered    bool // WITHIN GROUP was asked for
	nullsAsked bool // IGNORE NULLS was asked for
}

// checkModifiers refuses a clause that the function did not take up.
func (s *Site) checkModifiers() {
	call, seen := s.Invocation, s.outcome
	refuse := func(clause string) {
		s.Fail("INVALID_SQL_SYNTAX.FUNCTION_WITH_UNSUPPORTED_SYNTAX", "The function %s does not support %s.", call.Name, clause)
	}
	switch {
	case call.Over != nil && !seen.aggregated && !seen.windowed:
		s.Fail("UNSUPPORTED_EXPR_FOR_WINDOW", "%s is neither an aggregate nor a window function.", call.Name)
	case call.Distinct && !seen.aggregated:
		refuse("DISTINCT")
	case call.Filter != nil && !seen.aggregated:
		refuse("FILTER")
	case len(call.WithinGroup) > 0 && !seen.ordered:
		refuse("WITHIN GROUP")
	case call.IgnoreNulls && !seen.nullsAsked:
		refuse("IGNORE NULLS")
	}
}
