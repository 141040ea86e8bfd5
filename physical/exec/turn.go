package exec

import (
	"cmp"
	"math"
	"slices"
	"sync"
	"sync/atomic"
)

// A morselOrder lines up the morsels that feed one sink: those of one pipeline, or of the several that
// Concat joins. It decides whose turn it is, and which failure came first.
type morselOrder struct {
	// The scheduler's lock guards these. Workers are numbered here because they share the sink's Locals.
	unmade, threads int
	idle            []*Worker

	mu       sync.Mutex
	next     int64
	inFlight []*Worker // by position
	waiters  int
	ended    []endedMorsel // only for a trace

	turn     atomic.Pointer[Worker] // the first in flight
	failedAt atomic.Int64
}

func newMorselOrder(threads int) *morselOrder {
	o := &morselOrder{unmade: threads, threads: threads}
	o.failedAt.Store(math.MaxInt64)
	return o
}

func (t *Task) morselOrder() *morselOrder {
	if t.part != nil {
		return t.part.order
	}
	return newMorselOrder(t.Threads)
}

func (o *morselOrder) hasFailed() bool { return o.failedAt.Load() != math.MaxInt64 }

func (o *morselOrder) hasIdleWorker() bool { return len(o.idle)+o.unmade > 0 }

// takeWorker returns the idle worker with the lowest index, so that no more Locals are made than needed.
func (o *morselOrder) takeWorker() *Worker {
	if len(o.idle) > 0 {
		w := slices.MinFunc(o.idle, func(a, b *Worker) int { return cmp.Compare(a.Index, b.Index) })
		o.idle = remove(o.idle, w)
		return w
	}
	w := &Worker{Index: o.threads - o.unmade, wake: make(chan struct{}, 1)}
	o.unmade--
	return w
}

func (o *morselOrder) returnWorker(w *Worker) { o.idle = append(o.idle, w) }

// begin puts a worker at the end of the line.
func (o *morselOrder) begin(w *Worker) {
	o.mu.Lock()
	defer o.mu.Unlock()
	w.position, w.passed, w.hadTurn = o.next, w.passed[:0], false
	w.serial = w.pipeline.task.morsels.Add(1)
	o.next++
	o.inFlight = append(o.inFlight, w)
	o.turn.Store(o.inFlight[0])
}

// end takes a worker out of the line, with the outcome of its morsel.
func (o *morselOrder) end(w *Worker, err error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	p := w.pipeline
	if err != nil && (p.err == nil || w.position < p.failedAt) {
		p.err, p.failedAt = err, w.position
		o.failedAt.Store(min(o.failedAt.Load(), w.position))
	}
	if w.strand != nil {
		last := w.strand.cut()
		p.endSteps = append(p.endSteps, last)
		o.ended = append(o.ended, endedMorsel{w.position, last})
	}
	o.inFlight = remove(o.inFlight, w)
	if len(o.inFlight) == 0 {
		o.turn.Store(nil)
		return
	}
	o.turn.Store(o.inFlight[0])
	o.wakeDue()
}

// isDue reports whether every earlier morsel has passed a turnstile or, if that is nil, has ended.
func (o *morselOrder) isDue(w *Worker, at *Turnstile) bool {
	first := slices.IndexFunc(o.inFlight, func(other *Worker) bool { return !slices.Contains(other.passed, at) })
	return o.inFlight[first] == w
}

// wakeDue wakes the workers whose wait is over, and no others.
func (o *morselOrder) wakeDue() {
	if o.waiters == 0 {
		return
	}
	for _, w := range o.inFlight {
		if w.waits && o.isDue(w, w.waitsAt) {
			w.waits = false
			o.waiters--
			w.wake <- struct{}{}
		}
	}
}

// await blocks, without a slot, until the worker is due.
func (o *morselOrder) await(w *Worker, at *Turnstile) {
	o.mu.Lock()
	due := o.isDue(w, at)
	if !due {
		w.waits, w.waitsAt = true, at
		o.waiters++
	}
	o.mu.Unlock()
	if due {
		return
	}
	charged, scheduler := w.charge(nil), w.pipeline.share.scheduler
	scheduler.update(func() { scheduler.release(w) })
	<-w.wake
	scheduler.yield(w)
	w.charge(charged)
}

// MorselSerial returns a positive number for the current morsel. Of the morsels that feed one sink, later ones have greater numbers.
func (w *Worker) MorselSerial() int64 { return w.serial }

// HasTurn reports whether every earlier morsel has ended. Only one worker has
// the turn at a time, and keeps it until its morsel ends.
func (w *Worker) HasTurn() bool { return w.pipeline.order.turn.Load() == w && w.stopped() == nil }

// AwaitTurn blocks until the worker has the turn. A sink that calls it first
// sees batches one at a time and in the order of the source.
func (w *Worker) AwaitTurn() error {
	if !w.hadTurn {
		w.pipeline.order.await(w, nil)
		w.hadTurn = true
		w.traceTurn()
	}
	return w.stopped()
}

// A Turnstile lets morsels through one step in order, such as counting their rows, and leaves what
// follows that step parallel. A morsel that ends has passed. The zero value is ready to use.
type Turnstile struct{ lastPass step }

// Await blocks until every earlier morsel has passed. The worker must not have passed itself.
func (t *Turnstile) Await(w *Worker) error {
	w.pipeline.order.await(w, t)
	w.strand.follow(t.lastPass)
	return w.stopped()
}

// Pass lets the next morsel through.
func (t *Turnstile) Pass(w *Worker) {
	o := w.pipeline.order
	o.mu.Lock()
	defer o.mu.Unlock()
	t.lastPass = w.strand.cut()
	w.passed = append(w.passed, t)
	o.wakeDue()
}
