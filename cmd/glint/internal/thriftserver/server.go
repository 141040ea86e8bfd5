// Package thriftserver speaks HiveServer2's protocol, as Spark's Thrift server does.
//
//	Server          accepts connections
//	└ connection    signs in by SASL, then answers one call at a time
//	  └ session     a fork of the server's, with its own settings and temporary views
//	    └ operation   one statement, run in the background and fetched in pages
//
// Sessions and operations belong to their connection, and end with it.
package thriftserver

import (
	"context"
	"errors"
	"log/slog"
	"net"
	"sync"
	"time"

	"github.com/glintdf/glint/frame/engine"
	"github.com/glintdf/glint/internal/endpoint"
)

// DefaultAddress has HiveServer2's port.
const DefaultAddress = "127.0.0.1:10000"

// A Server shares a runtime's tables, cache and memory among clients.
type Server struct {
	// Session is forked for each client's.
	Session  *engine.Session
	Security endpoint.Security
	// IdleTimeout closes a connection that neither calls nor has a statement running,
	// and ResultTimeout ends a query whose rows are not fetched. Both must be positive.
	IdleTimeout, ResultTimeout time.Duration
	// IgnoredSettings are keys that a connection may give and that then have no effect, for a client that always sends them.
	IgnoredSettings []string
	// Draining, unless nil, is closed to have the server take no more connections or statements.
	// Each connection then ends once its statements have, and their rows are fetched.
	Draining <-chan struct{}
	// Log is told why a connection was closed, unless its client closed it.
	Log *slog.Logger
}

func (s *Server) isDraining() bool {
	select {
	case <-s.Draining:
		return true
	default:
		return false
	}
}

// Serve answers clients until it has drained, or until ctx ends, which cancels the
// running statements. It closes the listener, and waits for every statement.
func (s *Server) Serve(ctx context.Context, listener net.Listener) {
	var connections sync.WaitGroup
	defer connections.Wait()
	accepting, stop := context.WithCancel(ctx)
	defer stop()
	go func() {
		select {
		case <-s.Draining:
		case <-accepting.Done():
		}
		_ = listener.Close() // which ends Accept
	}()
	for {
		socket, err := listener.Accept()
		if errors.Is(err, net.ErrClosed) {
			return
		}
		if err != nil { // such as having run out of file descriptors, which passes
			s.Log.Warn("cannot accept a connection", "cause", err)
			time.Sleep(100 * time.Millisecond)
			continue
		}
		connections.Go(func() {
			if err := s.converse(ctx, socket); err != nil && !isHangUp(err) {
				s.Log.Warn("closed a connection", "client", socket.RemoteAddr().String(), "cause", err)
			}
		})
	}
}
