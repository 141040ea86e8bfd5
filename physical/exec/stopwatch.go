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
	return waiting.Observe(w.pipeline.task.Context, &unbilledWait{worker: w})
}

type unbilledWait struct {
	worker  *Worker
	charged *nodeStats
	began   time.Duration
}

func (u *unbilledWait) BeginWait() {
	u.charged, u.began = u.worker.charge(nil), clock()
	u.worker.pipeline.share.BeginWait()
}

func (u *unbilledWait) EndWait() {
	share := u.worker.pipeline.share
	share.scheduler.update(func() {
		share.waiting--
		share.held -= clock() - u.began
	})
	u.worker.charge(u.charged)
}
