package secret

import (
	"errors"

	"github.com/glintdf/glint/sqlerr"
)

// RedactError returns the error of a statement, which may be "", as it may be shown or logged. An error
// without secrets is returned as it is, and any other still matches the same conditions.
func RedactError(statement string, err error) error {
	if err == nil {
		return nil
	}
	shown := RedactQuote(statement, err.Error())
	if shown == err.Error() {
		return err
	}
	if e, ok := errors.AsType[*sqlerr.Error](err); ok {
		return &sqlerr.Error{Condition: e.Condition, Cause: &redactedError{RedactQuote(statement, e.Cause.Error()), err}}
	}
	return &redactedError{shown, err}
}

// A redactedError does not give out the original.
type redactedError struct {
	message  string
	original error
}

func (e *redactedError) Error() string        { return e.message }
func (e *redactedError) Is(target error) bool { return errors.Is(e.original, target) }
