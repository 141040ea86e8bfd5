// Package sqlerr defines the errors that Glint returns. Each carries the name
// that Spark gives to the same condition, and says where it arose.
//
//	if errors.Is(err, sqlerr.UnresolvedColumn) { ... }
package sqlerr

import (
	"errors"
	"fmt"
	"strings"
)

// Error is a failure with a named condition.
type Error struct {
	Condition Condition
	// Cause holds the message, and wraps whatever error lies beneath it.
	Cause error
	// Origin is the Go call or SQL text at fault, if known.
	Origin *Origin
}

// New returns an *Error. The format is fmt.Errorf's, so %w wraps a cause.
func New(condition Condition, format string, args ...any) error {
	return &Error{Condition: condition, Cause: fmt.Errorf(format, args...)}
}

func (e *Error) Error() string {
	text := e.Condition.Error() + " " + e.Cause.Error()
	if e.Origin != nil {
		text = strings.TrimSuffix(text+"\n"+e.Origin.String(), "\n")
	}
	return text
}

// Unwrap returns the cause.
func (e *Error) Unwrap() error { return e.Cause }

// Is matches the error's condition, or the parent of a dotted sub-condition.
func (e *Error) Is(target error) bool {
	c, ok := target.(Condition)
	return ok && (c == e.Condition || strings.HasPrefix(string(e.Condition), string(c)+"."))
}

// At gives err an origin, unless it has one: the innermost is the most precise.
// A position in SQL does gain the Go call.
func At(origin *Origin, err error) error {
	e, ok := errors.AsType[*Error](err)
	if !ok || origin == nil {
		return err
	}
	if e.Origin != nil {
		if origin = e.Origin.From(origin); origin == e.Origin {
			return err
		}
	}
	return &Error{Condition: e.Condition, Cause: e.Cause, Origin: origin}
}
