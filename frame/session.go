package frame

import (
	"strconv"
	"sync"

	"github.com/glintdf/glint/frame/engine"
	"github.com/glintdf/glint/internal/config"
)

// A Session holds settings, views and functions, and the memory that its queries share. It is safe for concurrent use.
type Session struct {
	engine  *engine.Session
	backend engine.Backend // the engine, unless the session is remote
}

// An Option configures a new session.
type Option engine.Option

// NewSession returns a session with the given options.
func NewSession(options ...Option) (*Session, error) {
	e := engine.New()
	for _, option := range options {
		if err := engine.Option(option).Apply(e); err != nil {
			return nil, err
		}
	}
	if e.Runtime.IsConfined() { // A later option may have moved the warehouse.
		if err := e.Confine(engine.AllowedFolders{}); err != nil {
			return nil, err
		}
	}
	return sessionOf(e), nil
}

var defaultSession = sync.OnceValue(func() *Session { return sessionOf(engine.New()) })

func sessionOf(e *engine.Session) *Session { return &Session{e, e.Backend} }

// Default returns the session that this package's functions use.
func Default() *Session { return defaultSession() }

// Config gives a setting its value, as SET does. docs/settings.md lists the keys.
func Config(key, value string) Option {
	return Option(engine.NewOption(func(e *engine.Session) error { return e.Set(key, value) }))
}

// MemoryLimit bounds the bytes that the session's queries hold together; they spill the rest to disk. The sessions
// that have no limit of their own share one, which is 60% of the container's or the machine's memory.
func MemoryLimit(bytes int64) Option {
	return Config(config.MemoryLimit.Key(), strconv.FormatInt(bytes, 10))
}

// Threads bounds the workers of each query. The default is GOMAXPROCS.
func Threads(n int) Option { return Config(config.Threads.Key(), strconv.Itoa(n)) }

// SpillDir names the folder for spill files. The default is the system's temporary folder.
func SpillDir(dir string) Option { return Config(config.SpillDir.Key(), dir) }

// TimeZone names the zone in which timestamps are read and shown, such as "Europe/Paris". The default is UTC.
func TimeZone(name string) Option { return Config(config.TimeZone.Key(), name) }

// AllowRead confines the session, for SQL or paths that come from others. It can then name only the warehouse and the
// folders given to AllowRead and AllowWrite, which must exist. Any other path, a link that leads to one, and every URL
// fail with PATH_NOT_ALLOWED, unless AllowRead is given its start, such as "https://example.com/data/".
// What the program hands over itself, such as an fs.FS or a table, is not confined.
func AllowRead(folders ...string) Option {
	return Option(engine.NewOption(func(e *engine.Session) error { return e.Confine(engine.AllowedFolders{ReadOnly: folders}) }))
}

// AllowWrite is AllowRead for folders in which the session may also write.
func AllowWrite(folders ...string) Option {
	return Option(engine.NewOption(func(e *engine.Session) error { return e.Confine(engine.AllowedFolders{Writable: folders}) }))
}

// Set changes a setting for the actions that start afterwards.
func (s *Session) Set(key, value string) error { return s.engine.Set(key, value) }

// Setting returns the value of a setting, and whether there is one with that key.
func (s *Session) Setting(key string) (string, bool) { return s.engine.Settings().Lookup(key) }

// Close cancels the session's running queries and waits until they have released their memory and files. Later
// actions fail. A function that a query calls must not call Close.
func (s *Session) Close() error { return s.backend.Close() }
