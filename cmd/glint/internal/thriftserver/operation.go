package thriftserver

import (
	"context"
	"sync"
	"time"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/columnar/temporal"
	"github.com/glintdf/glint/frame/engine"
	"github.com/glintdf/glint/logical"
	"github.com/glintdf/glint/sqlerr"
)

const (
	// bytesAhead is how far a query runs ahead of its client. One with a smaller result
	// has ended, and freed its memory, before the client hears that it has rows.
	bytesAhead = 1 << 20
	// largestPage ends a page early, far below the 100 MB that Java's clients accept.
	largestPage = 8 << 20
)

var (
	errCancelled    = sqlerr.New(engine.Cancelled, "The statement was cancelled: %w.", context.Canceled)
	errTimedOut     = sqlerr.New(engine.TimedOut, "The statement ran past its time-out.")
	errDisconnected = sqlerr.New(engine.Cancelled, "The connection closed before the statement had ended: %w.", context.Canceled)
	errAbandoned    = sqlerr.New("INVALID_HANDLE.OPERATION_ABANDONED", "The query was ended because its rows were not fetched in time.")
)

// An operation is a statement that runs in the background, and its unfetched rows.
type operation struct {
	session *session
	cancel  context.CancelCauseFunc
	// ready is closed once the statement has ended or has filled the queue, and ended once it has ended.
	ready, ended chan struct{}
	markReady    func()
	// These are set before ready is closed.
	schema columnar.Schema
	zone   *temporal.Zone
	// fetched counts the rows that the client has had.
	fetched int64

	mu      sync.Mutex
	changed sync.Cond
	queue   []*columnar.Batch
	queued  int64 // bytes
	taken   int   // rows of the queue's first batch
	done    bool
	err     error
}

// A request is what an operation is to do.
type request struct {
	// text is for the monitoring page.
	text string
	// plan carries out a command, or parses a query, and returns the plan of the result.
	plan func(context.Context) (logical.Plan, error)
	// timeout, if positive, bounds the time until the operation is ready.
	timeout time.Duration
}

// start runs a request until its rows are fetched, or have lain unfetched for patience.
func (s *session) start(ctx context.Context, r request, patience time.Duration) *operation {
	op := &operation{session: s, ready: make(chan struct{}), ended: make(chan struct{})}
	op.changed.L = &op.mu
	connected := ctx
	ctx, op.cancel = context.WithCancelCause(context.WithoutCancel(connected))
	stopWatching := context.AfterFunc(connected, func() { op.cancel(errDisconnected) })
	stopClock := func() bool { return false }
	if r.timeout > 0 {
		stopClock = time.AfterFunc(r.timeout, func() { op.cancel(errTimedOut) }).Stop
	}
	op.markReady = sync.OnceFunc(func() {
		stopClock()
		close(op.ready)
	})
	go func() {
		defer close(op.ended)
		defer op.cancel(nil)
		defer stopWatching()
		tracked, end := s.Track(ctx, r.text)
		err := end(op.run(tracked, r, patience))
		op.update(func() {
			if op.done, op.err = true, err; err != nil {
				op.queue = nil
			}
		})
		op.markReady()
	}()
	return op
}

func (op *operation) run(ctx context.Context, r request, patience time.Duration) (err error) {
	defer sqlerr.Recover(&err)
	plan, err := r.plan(ctx)
	if err != nil {
		return err
	}
	if plan == nil { // as in Spark, whose clients expect every statement to have columns
		op.schema = columnar.Schema{{Name: "Result", Type: columnar.String}}
		return nil
	}
	var q *engine.Query
	if q, err = op.session.Analyze(ctx, plan); err != nil {
		return err
	}
	op.schema, op.zone = q.Schema(), temporal.ZoneOf(q.Zone())
	return q.Stream(ctx, func(ctx context.Context, batch *columnar.Batch) error { return op.push(ctx, batch.Clone(), patience) })
}

func (op *operation) update(change func()) {
	op.mu.Lock()
	defer op.mu.Unlock()
	change()
	op.changed.Broadcast()
}

// push queues a batch, and waits until there is room for another.
func (op *operation) push(ctx context.Context, batch *columnar.Batch, patience time.Duration) error {
	op.mu.Lock()
	defer op.mu.Unlock()
	op.queue, op.queued = append(op.queue, batch), op.queued+batch.Size()
	op.changed.Broadcast()
	if op.queued <= bytesAhead {
		return nil
	}
	defer engine.AwaitClient(ctx)()
	defer context.AfterFunc(ctx, func() { op.update(func() {}) })() // so that a cancellation ends the wait
	for op.queued > bytesAhead && ctx.Err() == nil {
		op.markReady()
		abandon := time.AfterFunc(patience, func() { op.cancel(errAbandoned) })
		op.changed.Wait() // Every fetch wakes this.
		abandon.Stop()
	}
	return ctx.Err()
}

// fetch returns the next n rows. It returns fewer only at the end, or if they are large.
func (op *operation) fetch(n int64) (page *columnar.Batch, more bool, err error) {
	const step = 64 // rows between looks at the page's size
	<-op.ready
	rows := columnar.NewBatchBuilder(op.schema.Types())
	op.mu.Lock()
	defer op.mu.Unlock()
	defer op.changed.Broadcast()
	for int64(rows.Len) < n && (rows.Len == 0 || rows.Size() < largestPage) && (len(op.queue) > 0 || !op.done) {
		if len(op.queue) == 0 {
			op.changed.Broadcast()
			op.changed.Wait()
			continue
		}
		first := op.queue[0]
		end := min(first.Len, op.taken+int(min(step, n-int64(rows.Len))))
		rows.Append(first.Slice(nil, op.taken, end))
		if op.taken = end; end == first.Len {
			op.queue[0] = nil
			op.queue, op.queued, op.taken = op.queue[1:], op.queued-first.Size(), 0
		}
	}
	op.fetched += int64(rows.Len)
	return rows.Finish(), len(op.queue) > 0 || !op.done, op.err
}

func (op *operation) isReady() bool {
	select {
	case <-op.ready:
		return true
	default:
		return false
	}
}

// isDelivered reports whether the statement has ended, and its client has had all its rows.
func (op *operation) isDelivered() bool {
	op.mu.Lock()
	defer op.mu.Unlock()
	return op.done && len(op.queue) == 0
}

// failure returns the error that has ended the statement, if one has.
func (op *operation) failure() error {
	op.mu.Lock()
	defer op.mu.Unlock()
	return op.err
}

// close cancels the statement unless it has ended, and waits until it has let go of everything.
func (op *operation) close(cause error) {
	op.cancel(cause)
	<-op.ended
}
