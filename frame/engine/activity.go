package engine

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"github.com/glintdf/glint/internal/config"
	"github.com/glintdf/glint/internal/readcount"
	"github.com/glintdf/glint/internal/secret"
	"github.com/glintdf/glint/internal/waiting"
	"github.com/glintdf/glint/sqlerr"
)

// A Hook is told that an activity starts. The function that it returns, unless nil, is told how it ended.
type Hook func(ctx context.Context, a *Activity) (end func(Stats))

// Info is frame.QueryInfo.
type Info struct {
	ID                int64
	SQL, Caller, User string
	Started           time.Time
}

// Stats is frame.QueryStats.
type Stats struct {
	Err                                                  error
	Rows, BytesRead                                      int64
	Elapsed, Running                                     time.Duration
	WaitingForClient, WaitingForMemory, WaitingForWorker time.Duration
	PeakMemory, SpilledBytes                             int64
}

// An Activity is all that a session does for one statement or action. That may be several runs of
// plans: one that fills a cache, say, and one that reads it. It is safe for concurrent use.
type Activity struct {
	Info

	statement string // Info.SQL with its secrets
	cancel    context.CancelCauseFunc
	read      readcount.Counter

	mu   sync.Mutex
	runs []*Run
	// hasResult is set once a statement has done its work. Runs that only deliver its result are not listed.
	hasResult bool
	// delivered counts the rows of a backend that has no runs here.
	delivered int64
	// clientWait sums the waits that have ended. One that has not began at clientSince, unless that is zero.
	clientWait  time.Duration
	clientSince time.Time
}

// The conditions of an activity that was ended from outside.
const (
	TimedOut  sqlerr.Condition = "QUERY_TIMED_OUT"
	Cancelled sqlerr.Condition = "OPERATION_CANCELED"
)

var lastActivityID atomic.Int64

type activityKey struct{}

// activityOf returns nil if nothing follows the work under a context.
func activityOf(ctx context.Context) *Activity {
	a, _ := ctx.Value(activityKey{}).(*Activity)
	return a
}

// Track makes all that runs under the returned context one activity, which the hooks are told of and the
// time-out applies to. End must be called once with the outcome, and returns it with a cancellation's
// cause and without secrets.
func (s *Session) Track(ctx context.Context, statement string) (_ context.Context, end func(error) error) {
	return s.track(ctx, statement, "")
}

func (s *Session) isTracked() bool {
	return len(s.Runtime.Hooks) > 0 || config.StatementTimeout.Get(s.Settings()) > 0
}

func (s *Session) track(ctx context.Context, statement, caller string) (_ context.Context, end func(error) error) {
	a := &Activity{statement: statement, Info: Info{
		ID: lastActivityID.Add(1), SQL: secret.Redact(statement), Caller: caller, User: s.user, Started: time.Now(),
	}}
	limit := config.StatementTimeout.Get(s.Settings())
	a.cancel = func(error) {}
	if limit > 0 || s.Runtime.IsWatched {
		ctx, a.cancel = context.WithCancelCause(ctx)
	}
	var clock *time.Timer
	if limit > 0 {
		clock = time.AfterFunc(limit, func() {
			a.cancel(sqlerr.New(TimedOut, "The statement ran past its time-out of %v: %w.", limit, context.DeadlineExceeded))
		})
	}
	ends := make([]func(Stats), len(s.Runtime.Hooks))
	for i, hook := range s.Runtime.Hooks {
		ignoringPanic(func() { ends[i] = hook(ctx, a) })
	}
	return readcount.With(context.WithValue(ctx, activityKey{}, a), &a.read), func(err error) error {
		if clock != nil {
			clock.Stop()
		}
		err = secret.RedactError(statement, withCause(ctx, err))
		a.cancel(nil)
		stats := a.Stats()
		stats.Err = err
		for _, end := range ends {
			if end != nil {
				ignoringPanic(func() { end(stats) })
			}
		}
		return err
	}
}

// withCause replaces a bare cancellation with its reason, if Glint gave one.
func withCause(ctx context.Context, err error) error {
	if !errors.Is(err, context.Canceled) {
		return err
	}
	if cause, ok := errors.AsType[*sqlerr.Error](context.Cause(ctx)); ok {
		return cause
	}
	return err
}

// ignoringPanic keeps a faulty hook from failing the query that it only watches.
func ignoringPanic(call func()) {
	defer sqlerr.Recover(new(error))
	call()
}

// Cancel stops an activity of a runtime that is watched. The reason completes "The statement was cancelled".
func (a *Activity) Cancel(reason string) {
	a.cancel(sqlerr.New(Cancelled, "The statement was cancelled %s: %w.", reason, context.Canceled))
}

// Redact removes the statement's secrets from a text that may quote it, such as an operator's label.
func (a *Activity) Redact(text string) string { return secret.RedactQuote(a.statement, text) }

// Stats returns the figures so far.
func (a *Activity) Stats() Stats {
	a.mu.Lock()
	defer a.mu.Unlock()
	stats := Stats{Rows: a.delivered, BytesRead: a.read.Bytes(), Elapsed: time.Since(a.Started), WaitingForClient: a.clientWait}
	if !a.clientSince.IsZero() {
		stats.WaitingForClient += time.Since(a.clientSince)
	}
	if len(a.runs) > 0 {
		last := a.runs[len(a.runs)-1] // The earlier ones only served it.
		stats.Rows = last.Metrics(last.Root).Rows
	}
	for _, run := range a.runs {
		usage := run.execution.Usage()
		stats.Running += usage.Running
		stats.WaitingForMemory += usage.WaitingForMemory
		stats.WaitingForWorker += usage.WaitingForWorker
		stats.PeakMemory = max(stats.PeakMemory, usage.PeakMemory)
		stats.SpilledBytes += usage.SpilledBytes
	}
	return stats
}

// A Status is what an activity is doing at one moment.
type Status string

// The statuses.
const (
	Planning         Status = "planning"
	Running          Status = "running"
	WaitingForClient Status = "waiting for the client"
	WaitingForMemory Status = "waiting for memory"
)

// Status says what the activity is doing, if it has not ended.
func (a *Activity) Status() Status {
	a.mu.Lock()
	defer a.mu.Unlock()
	switch {
	case !a.clientSince.IsZero():
		return WaitingForClient
	case len(a.runs) == 0 && a.delivered == 0:
		return Planning
	case len(a.runs) > 0 && a.runs[len(a.runs)-1].execution.Usage().IsWaitingForMemory:
		return WaitingForMemory
	default:
		return Running
	}
}

// AwaitClient notes that a query's rows are ready and nobody is taking them, until end is called. The
// context is the one that Stream gave. The query's worker serves other queries meanwhile.
func AwaitClient(ctx context.Context) (end func()) {
	endWait := waiting.Begin(ctx)
	a := activityOf(ctx)
	if a == nil {
		return endWait
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	a.clientSince = time.Now()
	return func() {
		endWait()
		a.mu.Lock()
		defer a.mu.Unlock()
		a.clientWait += time.Since(a.clientSince)
		a.clientSince = time.Time{}
	}
}

// noteResult is told that a statement has done its work. The activity may be nil.
func (a *Activity) noteResult() {
	if a != nil {
		a.mu.Lock()
		defer a.mu.Unlock()
		a.hasResult = len(a.runs) > 0
	}
}
