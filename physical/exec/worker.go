package exec

import (
	"errors"
	"time"

	"github.com/glintdf/glint/columnar"
)

// A Worker is one of a query's threads.
type Worker struct {
	// Index is below Query.Threads, and the same in every phase.
	Index int
	Arena *columnar.Arena
	// Partition numbers the current morsel among all of the query's, in order.
	Partition int

	phase     *phase
	morsel    int64
	finishers []func() error
	charged   *Task
	since     time.Time
}

// errSuperseded ends a morsel whose outcome no longer matters.
var errSuperseded = errors.New("exec: an earlier morsel failed")

// Err is not nil once the worker should stop. A loop that runs long without
// pushing a batch must check it.
func (w *Worker) Err() error {
	if w.phase.failedAt.Load() < w.morsel {
		return errSuperseded
	}
	return w.phase.ctx.Err()
}

// HasTurn reports whether every earlier morsel has ended. Only one worker has
// the turn at a time, and keeps it until its morsel ends.
func (w *Worker) HasTurn() bool { return w.phase.turn.Load() == w.morsel && w.Err() == nil }

// AwaitTurn blocks until the worker has the turn. A sink that calls it first
// sees batches one at a time and in the order of the source.
func (w *Worker) AwaitTurn() error {
	if w.phase.turn.Load() != w.morsel {
		charged := w.charge(nil)
		w.phase.await(w.morsel)
		w.charge(charged)
	}
	return w.Err()
}

// AtMorselEnd has finish called once, when the current morsel has been pushed.
// Finishers run in the order they were added.
func (w *Worker) AtMorselEnd(finish func() error) { w.finishers = append(w.finishers, finish) }

// charge bills the time from now on to t, and returns whom it billed before.
func (w *Worker) charge(t *Task) (previous *Task) {
	if previous = w.charged; previous == nil && (t == nil || !t.Timed) {
		return nil
	}
	now := time.Now()
	if previous != nil {
		previous.nanos.Add(int64(now.Sub(w.since)))
	}
	w.charged, w.since = t, now
	return previous
}
