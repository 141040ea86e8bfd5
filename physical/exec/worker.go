package exec

import (
	"errors"
	"runtime"
	"time"

	"github.com/glintdf/glint/columnar"
)

// A Worker runs the morsels of one pipeline, one after another. It is valid until that pipeline ends.
type Worker struct {
	// Index is below Query.Threads. Workers that push into the same sink at the same time differ in it.
	Index int
	Arena *columnar.Arena

	pipeline *pipeline
	wake     chan struct{} // ends a wait for a slot or a turn

	morsel    int   // in the pipeline
	position  int64 // in the order
	serial    int64 // in the query
	hadTurn   bool
	mayPause  bool
	finishers []func() error
	finishing int   // the finisher that is running
	failure   error // of the morsel so far

	// The scheduler's lock guards these.
	hasSlot, stalled, measured bool
	granted                    time.Duration

	// The order's lock guards these.
	passed  []*Turnstile
	waits   bool
	waitsAt *Turnstile

	stopwatch *stopwatch
	strand    *strand
}

// errSuperseded ends a morsel whose outcome no longer matters.
var errSuperseded = errors.New("exec: an earlier morsel failed")

// Err is not nil once the worker should stop. It is also where the worker lets more urgent work go
// first, so a loop that runs long without pushing a batch must call it, and not under a lock.
func (w *Worker) Err() error {
	w.yieldIfDue()
	return w.stopped()
}

func (w *Worker) stopped() error {
	if w.pipeline.order.failedAt.Load() < w.position {
		return errSuperseded
	}
	return w.pipeline.task.Context.Err()
}

func (w *Worker) yieldIfDue() {
	if clock()-w.granted < timeSlice {
		return
	}
	charged := w.charge(nil)
	share := w.pipeline.share
	// With every processor busy, a new query would wait for Go's far longer slice to be even planned. With
	// more workers than processors it queues behind them anyway.
	if !share.oversubscribes {
		runtime.Gosched()
	}
	share.scheduler.yield(w)
	w.charge(charged)
}

// trimArena keeps one morsel of very long values from leaving its memory with the worker.
func (w *Worker) trimArena() {
	const leastKept = 16 << 20
	if kept := max(leastKept, w.pipeline.share.scope.WorkerBudget()); w.Arena.Size() > kept {
		w.Arena.Trim(kept)
	}
}

// AtMorselEnd has finish called once, when the source has pushed the last batch of the current morsel,
// or has failed. Finishers run in the order they were added, and their errors replace the source's.
func (w *Worker) AtMorselEnd(finish func() error) {
	if w.stopwatch == nil {
		w.finishers = append(w.finishers, finish)
		return
	}
	owner := w.stopwatch.charged // and not the source, from which it is called
	w.finishers = append(w.finishers, func() error {
		defer w.charge(w.charge(owner))
		return finish()
	})
}

// IsLastFinisher tells a finisher whether no other is left, which could still push rows.
func (w *Worker) IsLastFinisher() bool { return w.finishing == len(w.finishers)-1 }

func (w *Worker) charge(node *nodeStats) (previous *nodeStats) { return w.stopwatch.charge(node) }
