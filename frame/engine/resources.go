package engine

import (
	"github.com/glintdf/glint/internal/config"
	"github.com/glintdf/glint/internal/memory"
	"github.com/glintdf/glint/physical/exec"
)

// Resources are a part of the machine, for which queries compete. They hold no query's answer.
type Resources struct {
	Pool      memory.Pool
	Scheduler exec.Scheduler
}

// machine serves every runtime that has no limits of its own. If each took the default
// share of the memory for itself, two of them could exhaust it.
var machine Resources

// Resources returns those of a query with the given settings.
func (r *Runtime) Resources(settings *config.Settings) *Resources {
	if settings.IsSet(config.MemoryLimit.Key()) {
		return &r.own
	}
	return &machine
}
