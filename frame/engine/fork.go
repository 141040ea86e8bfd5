package engine

import (
	"slices"
	"strings"

	"github.com/glintdf/glint/internal/config"
	"github.com/glintdf/glint/sqlerr"
)

// Fork returns the session of a server's client. It shares the runtime, starts with the
// same settings and functions, and has its own temporary views. It must be closed first.
func (s *Session) Fork(user string) *Session {
	fork := newSession(s.Runtime, s.Settings(), s.Catalog.Fork())
	fork.server, fork.user = s, user
	fork.number = s.Runtime.forks.Add(1)
	fork.KeepSettings()
	return fork
}

// checkClientSetting refuses a change that a fork's client may not make.
func (s *Session) checkClientSetting(key string) error {
	if s.server == nil {
		return nil
	}
	isServersTimeout := key == config.StatementTimeout.Key() && config.StatementTimeout.Get(s.initial) > 0
	if isServersTimeout || isServerSetting(key) {
		return sqlerr.New("CANNOT_MODIFY_CONFIG", "`%s` is the server's setting, which a client cannot change.", key)
	}
	return nil
}

// isServerSetting reports whether a key says where files go, or how much of the machine a query takes.
func isServerSetting(key string) bool {
	key = strings.ToLower(key)
	return strings.HasPrefix(key, "glint.spill.") || strings.Contains("."+key, ".fs.") ||
		slices.ContainsFunc(slices.Concat(catalogKeys, []string{
			config.MemoryLimit.Key(), config.Threads.Key(), config.MaxSizeInFlight.Key(), config.BypassMergeThreshold.Key(),
		}), func(other string) bool { return strings.EqualFold(key, other) })
}
