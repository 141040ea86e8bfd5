package engine

import (
	"slices"

	"github.com/glintdf/glint/frame/engine/internal/confine"
	"github.com/glintdf/glint/internal/config"
)

// AllowedFolders are the only places that a runtime's queries may name, besides the warehouse.
type AllowedFolders struct{ ReadOnly, Writable []string }

// Confine limits the runtime's paths to the warehouse and to these folders, besides those that
// earlier calls allowed. It must come before any query.
func (s *Session) Confine(more AllowedFolders) error {
	r := s.Runtime
	r.allowed.ReadOnly = slices.Concat(r.allowed.ReadOnly, more.ReadOnly)
	r.allowed.Writable = slices.Concat(r.allowed.Writable, more.Writable)
	folders, err := confine.New(config.WarehouseDir.Get(s.Settings()), r.allowed.ReadOnly, r.allowed.Writable)
	if err == nil {
		r.folders = folders
	}
	return err
}

// IsConfined reports whether Confine has been called.
func (r *Runtime) IsConfined() bool { return r.folders != nil }
