package exec

import (
	"github.com/glintdf/glint/internal/config"
	"github.com/glintdf/glint/internal/memory"
)

// These let an operator in another module name what a Task gives it.
type (
	// Settings are the query's. Lookup returns the text of one.
	Settings = config.Settings
	// An Account is a node's memory. Reserve returns a Reservation, given the way to spill it or nil.
	Account = memory.Account
	// A Reservation counts some state against the memory limit. Resize sets its bytes, and Release ends it.
	Reservation = memory.Reservation
)
