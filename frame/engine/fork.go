package engine

import (
	"slices"
	"strings"

	"github.com/glintdf/glint/internal/config"
	"github.com/glintdf/glint/sqlerr"
)

// Fork returns the session of a server's client. It shares the engine's tables, cache and
// memory, and has its own settings and temporary views. It must be closed before the engine.
func (e *Engine) Fork(user string) *Engine {
	f := New()
	f.Pool, f.Cache, f.Activity, f.Folders = e.Pool, e.Cache, e.Activity, e.Folders
	f.server, f.user, f.number = e, user, e.forks.Add(1)
	f.settings.Store(e.Settings())
	f.KeepSettings()
	return f
}

// checkClientSetting refuses a change that a fork's client may not make.
func (e *Engine) checkClientSetting(key string) error {
	if e.server != nil && isServerSetting(key) {
		return sqlerr.New("CANNOT_MODIFY_CONFIG", "`%s` is the server's setting, which a client cannot change.", key)
	}
	return nil
}

// isServerSetting reports whether a key says where files go, or how much of the machine a query takes.
func isServerSetting(key string) bool {
	key = strings.ToLower(key)
	return strings.HasPrefix(key, "glint.spill.") || strings.Contains(key, "fs.s3a.") ||
		slices.ContainsFunc(slices.Concat(catalogKeys, []string{
			config.MemoryLimit.Key(), config.Threads.Key(), config.MaxSizeInFlight.Key(), config.BypassMergeThreshold.Key(),
		}), func(other string) bool { return strings.EqualFold(key, other) })
}
