package exec

import (
	"slices"
	"sync"
	"time"
)

const (
	// timeSlice is how long a worker keeps its slot before it offers it to others, at its next batch.
	timeSlice = 2 * time.Millisecond
	// stallAfter is how long a worker may go without reaching a batch before its slot is lent out. It is
	// probably blocked in a program's own function or source, which may even be waiting for another query.
	stallAfter = 20 * time.Millisecond
)

// A Scheduler shares a fixed number of slots among the pipelines of all its queries. A worker runs only
// while it has a slot. A free slot goes to the query that has had least of its share, and there to the
// pipeline that is needed first.
//
// A Scheduler has no goroutine of its own: whoever frees a slot, or wants one, hands them out.
// The zero value is ready to use.
type Scheduler struct {
	// Slots is how many workers run at a time, or 0 for GOMAXPROCS. A query that was given more threads
	// than that may use them.
	Slots int

	mu      sync.Mutex // also guards the fields of shares, pipelines and workers that say so
	shares  []*share   // of the queries that are running
	slots   int        // Slots, as it was when the last query started
	virtual time.Duration
	// watching is set while a look for stalled workers is due.
	watching bool
}

var epoch = time.Now()

func clock() time.Duration { return time.Since(epoch) }

// update makes a change, and then hands out the slots that are free.
func (s *Scheduler) update(change func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	change()
	for {
		p := s.next()
		if p == nil {
			return
		}
		s.grant(p)
	}
}

// next returns the pipeline that gets a slot now, or nil.
func (s *Scheduler) next() *pipeline {
	var best *pipeline
	busy, wanted := 0, false
	for _, query := range s.shares {
		busy += query.busy()
		p := query.neediest()
		if p == nil {
			continue
		}
		wanted = true
		if query.busy() < query.threads && (best == nil || query.deadline() < best.share.deadline()) {
			best = p
		}
	}
	if best != nil && busy < max(s.slots, best.share.threads) {
		return best
	}
	if wanted && !s.watching {
		s.watching = true
		time.AfterFunc(stallAfter/2, func() { s.update(s.markStalled) })
	}
	return nil
}

// grant gives a slot to a worker of the pipeline that waits for one, or else to a new worker.
func (s *Scheduler) grant(p *pipeline) {
	w := p.takeParked()
	isNew := w == nil
	if isNew {
		w = p.addWorker()
	}
	w.hasSlot, w.granted = true, clock()
	p.share.begin()
	if isNew {
		p.launch(w)
	} else {
		w.wake <- struct{}{}
	}
}

// release takes back a worker's slot.
func (s *Scheduler) release(w *Worker) {
	w.pipeline.share.end(w.granted, w.stalled)
	w.hasSlot, w.stalled = false, false
}

func (s *Scheduler) markStalled() {
	s.watching = false
	now := clock()
	for _, query := range s.shares {
		for _, p := range query.pipelines {
			for _, w := range p.workers {
				if w.hasSlot && !w.stalled && now-w.granted > stallAfter {
					w.stalled = true
					query.stalled++
				}
			}
		}
	}
}

// yield gives up a worker's slot, if it has one, and returns when it has one again. That is at once
// unless others come first.
func (s *Scheduler) yield(w *Worker) {
	s.update(func() {
		if w.hasSlot {
			s.release(w)
		}
		w.pipeline.park(w)
	})
	<-w.wake
}

func remove[T comparable](list []T, item T) []T {
	i := slices.Index(list, item)
	return slices.Delete(list, i, i+1)
}
