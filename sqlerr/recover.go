package sqlerr

import "runtime/debug"

// Recover turns a panic into an internal error when deferred. Every goroutine
// and entry point of the library defers it, so no panic reaches the host.
func Recover(err *error) {
	if cause := recover(); cause != nil {
		*err = New(Internal, "%v\n%s", cause, debug.Stack())
	}
}
