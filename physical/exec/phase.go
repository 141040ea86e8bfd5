package exec

import (
	"context"
	"math"
	"sync"
	"sync/atomic"

	"github.com/glintdf/glint/sqlerr"
	"golang.org/x/sync/errgroup"
)

// Parallel calls run for each of n morsels, which workers take in order. It must
// not be called from inside a worker.
func (t *Task) Parallel(n int, run func(w *Worker, morsel int) error) error {
	if n == 0 {
		return t.Context.Err()
	}
	return t.Claiming(n,
		func(w *Worker) (bool, error) { return w.morsel < int64(n), nil },
		func(w *Worker) error { return run(w, int(w.morsel)) })
}

// Claiming is Parallel for morsels that are found one by one: workers take turns
// to claim the next, then run it. There are at most n of them, unless n is 0.
//
// The error returned is that of the earliest morsel to fail, and earlier morsels
// run to their end. Errors, and limits, are thus the same on any number of threads.
func (t *Task) Claiming(n int, claim func(w *Worker) (bool, error), run func(w *Worker) error) error {
	p := &phase{ctx: t.Context, task: t, claim: claim, run: run, ended: map[int64]bool{}}
	p.moved.L = &p.mu
	p.failedAt.Store(math.MaxInt64)
	t.progress.start(n)
	workers := t.Threads
	if n > 0 {
		workers = min(workers, n)
	}
	var helpers errgroup.Group
	for i := 1; i < workers; i++ {
		w := t.worker(i)
		helpers.Go(func() error { return p.work(w) })
	}
	_ = p.work(t.worker(0)) // the phase keeps the error that counts
	_ = helpers.Wait()
	return p.err
}

// A phase is one set of morsels being run.
type phase struct {
	ctx   context.Context
	task  *Task
	claim func(*Worker) (bool, error)
	run   func(*Worker) error

	claimMu   sync.Mutex
	next      int64
	exhausted bool

	mu       sync.Mutex
	moved    sync.Cond      // signals a change of turn
	turn     atomic.Int64   // the earliest morsel that has not ended
	ended    map[int64]bool // the later ones that have
	failedAt atomic.Int64
	err      error
}

func (p *phase) work(w *Worker) error {
	w.phase = p
	w.charge(p.task)
	defer w.charge(nil)
	for {
		claimed, err := p.claimNext(w)
		if !claimed && err == nil {
			return nil
		}
		if err == nil {
			err = p.runClaimed(w)
		}
		if p.end(w.morsel, err); err != nil {
			return err
		}
	}
}

func (p *phase) claimNext(w *Worker) (claimed bool, err error) {
	p.claimMu.Lock()
	defer p.claimMu.Unlock()
	if p.exhausted {
		return false, nil
	}
	defer func() { p.exhausted = !claimed || err != nil }()
	defer sqlerr.Recover(&err)
	w.morsel = p.next
	p.next++
	if err := w.Err(); err != nil {
		return false, err
	}
	if claimed, err = p.claim(w); claimed {
		w.Partition = int(p.task.claimed.Add(1) - 1)
	}
	return claimed, err
}

func (p *phase) runClaimed(w *Worker) (err error) {
	defer sqlerr.Recover(&err)
	defer w.Arena.Release(w.Arena.Mark())
	w.finishers = w.finishers[:0]
	err = p.run(w)
	// A morsel that a limit cut short has still pushed rows that count.
	if _, stopped := err.(*Stop); err != nil && !stopped { //nolint:errorlint // a Stop is never wrapped
		return err
	}
	for len(w.finishers) > 0 { // a finisher may add another
		finish := w.finishers[0]
		w.finishers = w.finishers[1:]
		if err := finish(); err != nil {
			return err
		}
	}
	return err
}

func (p *phase) end(morsel int64, err error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if err != nil && morsel < p.failedAt.Load() {
		p.failedAt.Store(morsel)
		p.err = err
	}
	p.ended[morsel] = true
	for p.ended[p.turn.Load()] {
		delete(p.ended, p.turn.Add(1)-1)
	}
	p.task.progress.done.Add(1)
	p.moved.Broadcast()
}

func (p *phase) await(morsel int64) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for p.turn.Load() != morsel {
		p.moved.Wait()
	}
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
