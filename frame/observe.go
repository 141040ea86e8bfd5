package frame

import (
	"context"
	"errors"
	"log/slog"
	"strconv"
	"time"

	"github.com/glintdf/glint/frame/engine"
	"github.com/glintdf/glint/internal/config"
)

// QueryInfo describes an action or a statement as it starts.
type QueryInfo struct {
	// ID is unique in the process.
	ID int64
	// SQL is the text that the frame was made from, without any secrets. It is empty for one made by calls alone.
	// Caller is the file and line of the action, and User the name that a server's client gave.
	SQL, Caller, User string
	Started           time.Time
}

// QueryStats is what an action or a statement cost. A remote session knows only Err, Elapsed, WaitingForClient,
// and the Rows that came back.
type QueryStats struct {
	// Err is nil on success. Its message has none of the statement's secrets.
	Err error
	// Rows were returned or written. BytesRead came from files and object stores, as they are stored.
	Rows, BytesRead int64
	// Elapsed is by the clock. Running is summed over the workers, so it may be more.
	Elapsed, Running time.Duration
	// A query waits for its client while a cursor is not read, and for memory or a worker while other queries have them.
	WaitingForClient, WaitingForMemory, WaitingForWorker time.Duration
	// PeakMemory is the most bytes that it had reserved at once.
	PeakMemory, SpilledBytes int64
}

// OnQuery has start called as each action or statement of the session starts, with the action's context. The function
// that start returns, unless nil, is called when that ends. Both must be quick, and safe for concurrent use.
// The option may be given several times.
func OnQuery(start func(ctx context.Context, query QueryInfo) (end func(QueryStats))) Option {
	hook := func(ctx context.Context, a *engine.Activity) func(engine.Stats) {
		end := start(ctx, QueryInfo(a.Info))
		if end == nil {
			return nil
		}
		return func(stats engine.Stats) { end(QueryStats(stats)) }
	}
	return extension(func(e *engine.Session) { e.Runtime.Hooks = append(e.Runtime.Hooks, hook) })
}

// LogQueries logs each query's start at the level Debug, and its end at Info or, if it failed, at Error.
func LogQueries(logger *slog.Logger) Option {
	return OnQuery(func(ctx context.Context, query QueryInfo) func(QueryStats) {
		logger.LogAttrs(ctx, slog.LevelDebug, "query started", query.attributes()...)
		return func(stats QueryStats) {
			level, message := slog.LevelInfo, "query finished"
			if errors.Is(stats.Err, context.Canceled) {
				message = "query cancelled"
			} else if stats.Err != nil {
				level, message = slog.LevelError, "query failed"
			}
			logger.LogAttrs(ctx, level, message, append(query.attributes(), stats.attributes()...)...)
		}
	})
}

func (q QueryInfo) attributes() []slog.Attr {
	attributes := []slog.Attr{slog.Int64("id", q.ID)}
	for _, text := range []slog.Attr{slog.String("sql", q.SQL), slog.String("caller", q.Caller), slog.String("user", q.User)} {
		if text.Value.String() != "" {
			attributes = append(attributes, text)
		}
	}
	return attributes
}

func (s QueryStats) attributes() []slog.Attr {
	attributes := []slog.Attr{
		slog.Int64("rows", s.Rows), slog.Int64("bytes_read", s.BytesRead),
		slog.Duration("elapsed", s.Elapsed), slog.Duration("running", s.Running),
		slog.Duration("waiting_for_client", s.WaitingForClient), slog.Duration("waiting_for_memory", s.WaitingForMemory),
		slog.Duration("waiting_for_worker", s.WaitingForWorker),
		slog.Int64("peak_memory", s.PeakMemory), slog.Int64("spilled_bytes", s.SpilledBytes),
	}
	if s.Err != nil {
		attributes = append(attributes, slog.String("error", s.Err.Error()))
	}
	return attributes
}

// Timeout ends each action that takes longer than limit, a cursor's reading included. Its error is both
// QUERY_TIMED_OUT and context.DeadlineExceeded.
func Timeout(limit time.Duration) Option {
	return Config(config.StatementTimeout.Key(), strconv.FormatFloat(limit.Seconds(), 'f', -1, 64))
}

// MemoryUsage is a session's memory at one moment, in bytes.
type MemoryUsage struct {
	// Reserved is held against Limit by running queries and cached frames. Both cover all the sessions
	// that share the default limit, if this is one.
	Reserved, Limit int64
	// Cached is what this session's cached frames hold in memory, and CachedOnDisk what they have spilled.
	Cached, CachedOnDisk int64
}

// Memory returns what the session uses now.
func (s *Session) Memory() MemoryUsage {
	usage := MemoryUsage{Reserved: s.engine.Pool().Used(), Limit: config.MemoryLimit.Get(s.engine.Settings())}
	for _, entry := range s.engine.Runtime.Cache.Entries() {
		kept := entry.Usage()
		usage.Cached += kept.InMemory
		usage.CachedOnDisk += kept.OnDisk
	}
	return usage
}
