package engine

import (
	"io/fs"
	"sync/atomic"

	"github.com/glintdf/glint/frame/engine/internal/confine"
	"github.com/glintdf/glint/frame/internal/cache"
	"github.com/glintdf/glint/internal/config"
	"github.com/glintdf/glint/internal/registry"
	"github.com/glintdf/glint/io/files"
	"github.com/glintdf/glint/io/formats"
	"github.com/glintdf/glint/logical"
	"github.com/glintdf/glint/logical/catalog"
	"github.com/glintdf/glint/physical"
	"github.com/glintdf/glint/sql"
)

// A Runtime is what a session shares with those forked from it. Its fields are set before any query runs.
type Runtime struct {
	Extensions
	Formats  *registry.Registry[formats.Format]
	Stores   *registry.Registry[files.Connector]
	Catalogs *registry.Registry[catalog.Opener]
	Cache    cache.Registry

	// OnProgress may be nil.
	OnProgress func(Progress)
	Hooks      []Hook
	// IsWatched lets a hook cancel an activity, and has each run time its operators and estimate its work.
	IsWatched bool

	// folders, unless nil, are the only ones that a query can name.
	folders *confine.Folders
	allowed AllowedFolders
	own     Resources
	forks   atomic.Int64

	inferences files.Inferences
}

// Extensions are the Go code that a program has added to the way of a query.
type Extensions struct {
	// Parser, unless nil, takes the place of sql.Parse.
	Parser func(text string, options sql.Options) (logical.Plan, error)
	// UnresolvedRules run on each node during analysis, ResolvedRules after it, and OptimizerRules among the optimizer's own.
	UnresolvedRules, ResolvedRules, OptimizerRules []logical.Rule
	Strategies                                     []physical.Strategy
	// Trace, unless nil, is told of each rule that changes a plan.
	Trace func(batch, rule string, before, after logical.Plan)
}

func newRuntime() *Runtime {
	return &Runtime{Formats: formats.Defaults(), Stores: files.DefaultStores(), Catalogs: catalog.Defaults()}
}

// Access returns how a query with the given settings reaches files.
func (r *Runtime) Access(settings *config.Settings) *formats.Access {
	var disk fs.FS = files.Disk{}
	if r.folders != nil {
		disk = r.folders
	}
	return formats.NewAccess(settings, r.Formats, r.Stores, disk).Remembering(&r.inferences)
}
