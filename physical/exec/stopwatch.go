package exec

import (
	"context"
	"time"

	"github.com/glintdf/glint/internal/waiting"
)

// A stopwatch bills one goroutine's time to the nodes that it works for in turn. A query that is not
// Timed has only nil ones, which do nothing.
type stopwatch struct {
	charged *nodeStats
	since   time.Duration
}

func (q *Query) newStopwatch() *stopwatch {
	if !q.Timed {
		return nil
	}
	return &stopwatch{}
}

// charge bills the time from now on to a node, or to none, and returns whom it billed before.
func (s *stopwatch) charge(node *nodeStats) (previous *nodeStats) {
	if s == nil {
		return nil
	}
	now := clock()
	previous = s.charged
	if previous != nil {
		previous.nanos.Add(int64(now - s.since))
	}
	s.charged, s.since = node, now
	return previous
}

// Context returns the context for a sink's own use on this worker. The waits that it declares,
// such as for a slow client, count as no node's time.
func (w *Worker) Context() context.Context {
	ctx := w.pipeline.task.Context
	if w.stopwatch == nil {
		return ctx
	}
	return waiting.Observe(ctx, &unbilledWait{worker: w})
}

type unbilledWait struct {
	worker  *Worker
	charged *nodeStats
}

func (u *unbilledWait) BeginWait() {
	u.charged = u.worker.charge(nil)
	u.worker.pipeline.share.BeginWait()
}

func (u *unbilledWait) EndWait() {
	u.worker.pipeline.share.EndWait()
	u.worker.charge(u.charged)
}
