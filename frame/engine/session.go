package engine

import (
	"context"
	"sync"
	"sync/atomic"

	"github.com/glintdf/glint/expr/function/builtin"
	"github.com/glintdf/glint/frame/internal/cache"
	"github.com/glintdf/glint/internal/config"
	"github.com/glintdf/glint/internal/memory"
	"github.com/glintdf/glint/io/formats"
	"github.com/glintdf/glint/logical/catalog"
	"github.com/glintdf/glint/sqlerr"
)

// A Session is one user's state. Its methods are safe for concurrent use; its fields are set before any is called.
type Session struct {
	Runtime *Runtime
	// Catalog has the temporary views, the functions and the current database.
	Catalog *catalog.Catalog
	// Backend runs the session's plans. It is the session itself, unless that is remote.
	Backend Backend
	// IsRemote lets Spark's settings have any value, since Spark will honour them.
	IsRemote bool

	// A fork has a server, a user, and a number that marks its own cache entries.
	server *Session
	user   string
	number int64

	settings atomic.Pointer[config.Settings]
	initial  *config.Settings // what RESET returns to, unless nil

	mu      sync.Mutex // orders changes of settings, and the start of a query against Close
	closed  context.Context
	close   context.CancelFunc
	running sync.WaitGroup
}

// New returns a session on a runtime of its own, with the default settings and the built-in functions.
func New() *Session {
	return newSession(newRuntime(), config.Defaults(), catalog.New(builtin.Registry()))
}

func newSession(runtime *Runtime, settings *config.Settings, names *catalog.Catalog) *Session {
	s := &Session{Runtime: runtime, Catalog: names}
	s.Backend = s
	s.settings.Store(settings)
	s.closed, s.close = context.WithCancel(context.Background())
	return s
}

// Access returns how a query starting now reaches files.
func (s *Session) Access() *formats.Access { return s.Runtime.Access(s.Settings()) }

// Pool returns the memory from which a query starting now reserves.
func (s *Session) Pool() *memory.Pool { return &s.Runtime.Resources(s.Settings()).Pool }

var errClosed = sqlerr.New(sqlerr.SessionClosed, "The session is closed.")

// Close cancels the running queries and waits for them, then frees the cache.
func (s *Session) Close() error {
	s.mu.Lock()
	s.close()
	s.mu.Unlock()
	s.running.Wait()
	return s.Runtime.Cache.Remove(func(entry *cache.Entry) bool { return s.server == nil || entry.Session == s.number })
}

// IsClosed reports whether Close has been called.
func (s *Session) IsClosed() bool { return s.closed.Err() != nil }

// WhileOpen calls run with a context that Close cancels.
func (s *Session) WhileOpen(ctx context.Context, run func(context.Context) error) error {
	s.mu.Lock()
	open := s.closed.Err() == nil
	if open {
		s.running.Add(1)
		defer s.running.Done()
	}
	s.mu.Unlock()
	if !open {
		return errClosed
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(s.closed, cancel)()
	err := run(ctx)
	if err != nil && s.closed.Err() != nil {
		return errClosed
	}
	return err
}
