package exec

import (
	"sync"
	"sync/atomic"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/sqlerr"
)

// Parallel runs a pipeline of n morsels, which workers take in order. It must not be called from inside
// a worker.
func (t *Task) Parallel(n int, run func(w *Worker, morsel int) error) error {
	if n == 0 {
		return t.Context.Err()
	}
	return t.Claiming(n,
		func(w *Worker) (bool, error) { return w.morsel < n, nil },
		func(w *Worker) error { return run(w, w.morsel) })
}

// Claiming is Parallel for morsels that are found one by one: workers take turns
// to claim the next, then run it. There are at most n of them, unless n is 0.
//
// The error returned is that of the earliest morsel to fail, and earlier morsels
// run to their end. Errors, and limits, are thus the same on any number of threads.
func (t *Task) Claiming(n int, claim func(w *Worker) (bool, error), run func(w *Worker) error) error {
	if err := t.awaitConsumer(); err != nil {
		return err
	}
	p := &pipeline{task: t, share: t.share, morsels: n, claim: claim, run: run, first: make(chan *Worker, 1)}
	p.morselCount = &morselCount{total: int64(n)}
	p.order = t.morselOrder()
	p.parallelism = t.newParallelism(n)
	p.name, p.lastClaim = t.pipelineName(), t.strand.cut()

	scheduler := t.share.scheduler
	t.stats.pipeline.Store(p.morselCount)
	defer t.driver.charge(t.driver.charge(nil))
	scheduler.update(func() { t.share.add(p) })
	// The caller is the first worker, so a small query never leaves its goroutine.
	p.work(<-p.first, t.strand)
	p.others.Wait()
	scheduler.update(func() {
		t.share.pipelines = remove(t.share.pipelines, p)
		t.progress.record(p)
	})
	if t.strand != nil {
		t.strand.resume("after "+p.name, append(p.endSteps, p.lastClaim)...)
	}
	return p.err
}

// A pipeline is a source's morsels, each of which a worker pushes through a chain of sinks.
type pipeline struct {
	name    string // for a trace
	task    *Task
	share   *share
	morsels int // at most, or 0 if unknown
	claim   func(*Worker) (bool, error)
	run     func(*Worker) error
	order   *morselOrder

	first  chan *Worker // brings the caller its worker
	others sync.WaitGroup
	parallelism

	claimMu   sync.Mutex
	claimed   int
	lastClaim step
	// exhausted is set once there is nothing more to claim.
	exhausted   atomic.Bool
	morselCount *morselCount

	// The order's lock guards these.
	err      error
	failedAt int64
	endSteps []step
}

// launch starts a new worker, which has a slot.
func (p *pipeline) launch(w *Worker) {
	if p.launched == 1 {
		p.first <- w
		return
	}
	p.others.Go(func() {
		strand := p.task.strand.fork()
		defer strand.attach()()
		p.work(w, strand)
	})
}

// work runs morsels until none is left.
func (p *pipeline) work(w *Worker, strand *strand) {
	w.Arena, w.strand = columnar.BorrowArena(), strand
	w.Arena.SetBudget(p.task.budget)
	w.Arena.SetInterrupt(w.stopped)
	w.stopwatch = p.task.newStopwatch()
	w.charge(p.task.stats)
	for p.claimNext(w) {
		strand.letOthersClaim()
		p.order.end(w, p.runClaimed(w))
		p.morselCount.done.Add(1)
		w.trimArena()
		w.yieldIfDue()
	}
	w.charge(nil)
	w.Arena.Return()
	w.Arena = nil
	scheduler := p.share.scheduler
	scheduler.update(func() {
		scheduler.release(w)
		p.removeWorker(w)
	})
}

// claimNext gives a worker its next morsel, and reports whether there was one.
func (p *pipeline) claimNext(w *Worker) bool {
	p.claimMu.Lock()
	defer p.claimMu.Unlock()
	if p.exhausted.Load() {
		return false
	}
	w.strand.resume(p.name, p.lastClaim)
	w.morsel = p.claimed
	p.order.begin(w)
	claimed, err := p.tryClaim(w)
	p.lastClaim = w.strand.cut()
	if !claimed || err != nil {
		p.order.end(w, err)
		p.exhausted.Store(true)
		p.task.part.allClaimed(p.lastClaim)
		return false
	}
	p.claimed++
	if p.claimed == 1 && p.most > 1 {
		// Others join only now, so a source with one morsel always gives it to the same worker.
		p.share.scheduler.update(func() { p.underWay = true })
	}
	return true
}

func (p *pipeline) tryClaim(w *Worker) (claimed bool, err error) {
	defer sqlerr.Recover(&err)
	if err := w.stopped(); err != nil {
		return false, err
	}
	return p.claim(w)
}

func (p *pipeline) runClaimed(w *Worker) (err error) {
	defer sqlerr.Recover(&err)
	defer w.Arena.Release(w.Arena.Mark())
	w.finishers, w.failure, w.mayPause = w.finishers[:0], nil, false
	w.failure = p.run(w)
	// Rows that a sink has held back come before the one that failed, and so does what they lead to.
	for w.finishing = 0; w.finishing < len(w.finishers); w.finishing++ { // a finisher may add another
		if err := w.stopped(); err != nil {
			return err
		}
		if err := w.finishers[w.finishing](); err != nil {
			w.failure = err
		}
	}
	return w.failure
}

// A Stop is the error by which a sink that has had enough rows ends its input.
// Each is known by its address, to the node that made it.
type Stop struct{ By Node }

func (*Stop) Error() string { return "exec: no more rows are wanted" }

// Filter returns nil for s itself, and any other error as it is.
func (s *Stop) Filter(err error) error {
	if err == error(s) { //nolint:errorlint // a Stop is never wrapped
		return nil
	}
	return err
}
