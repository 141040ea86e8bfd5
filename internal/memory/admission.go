package memory

import (
	"sync/atomic"
	"time"
)

// Spilling cannot keep the limit if too many queries grow at once: each needs some room to work in, and
// makes garbage. So a query that turns out large waits until few enough large ones are at work.
const (
	// A query is small while it holds 1/tinyShare of the pool, however long it runs, and while it holds
	// 1/shortShare and has worked less than shortWork for each of its threads.
	tinyShare  = 256
	shortShare = 8
	shortWork  = 50 * time.Millisecond
	// roomPerThread is what a large query is expected to need, and minAdmitted how many run regardless.
	roomPerThread = 128 << 20
	minAdmitted   = 4
	// briefWait is how long a query waits for small ones to end before it waits for a place.
	briefWait = 100 * time.Millisecond
	// idleAfter is when a query that does no work, such as one with an unread cursor, stops counting.
	idleAfter = 250 * time.Millisecond
)

// A ticket is a scope's place among the large queries.
type ticket struct {
	queued, admitted atomic.Bool
	large            atomic.Bool  // it has waited for more than briefWait, and now needs a place
	worked           atomic.Int64 // a duration
	lastActive       atomic.Int64 // a time since epoch
}

// RecordWork notes that one of the query's workers has just run for so long.
func (s *Scope) RecordWork(d time.Duration) {
	s.ticket.worked.Add(int64(d))
	s.ticket.touch()
}

func (t *ticket) touch() { t.lastActive.Store(int64(time.Since(epoch))) }

func (t *ticket) isActive() bool {
	return time.Since(epoch)-time.Duration(t.lastActive.Load()) < idleAfter
}

func (s *Scope) isShort() bool {
	return time.Duration(s.ticket.worked.Load()) < shortWork*time.Duration(s.threads) && s.used.Load() <= s.pool.capacity()/shortShare
}

// isSmall reports whether the query needs no admission.
func (s *Scope) isSmall() bool { return s.used.Load() <= s.pool.capacity()/tinyShare || s.isShort() }

// favoursShort reports whether short queries are spared spilling and waiting. They are, unless there are
// so many at work that together they are large.
func (p *Pool) favoursShort() bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	var bytes int64
	for _, s := range p.scopes {
		if s.isShort() && s.ticket.isActive() {
			bytes += s.used.Load()
		}
	}
	return bytes <= p.capacity()/shortShare
}

// admit is called when a reservation changes, and holds the query back until it may be large.
func (s *Scope) admit(requester *Reservation) error {
	if s.ticket.admitted.Load() || s.isSmall() || s.pool.mayProceed(s) {
		return nil
	}
	defer requester.account.beginWait()()
	spilled := false
	for began := time.Now(); !s.pool.mayProceed(s); {
		select {
		case <-s.ctx.Done():
			return s.ctx.Err()
		case <-time.After(5 * time.Millisecond):
		}
		if spilled || time.Since(began) < briefWait {
			continue
		}
		// Only this worker can spill its own state, and it may now be gone for long.
		spilled = true
		s.ticket.large.Store(true)
		if requester.spill != nil && requester.Size() > s.pool.spillFloor() {
			if err := requester.spillUntil(func() bool { return false }); err != nil {
				return err
			}
		}
	}
	return nil
}

// mayProceed gives a free place to the oldest query that waits for one. Without a place, queries go on for
// as long as they are small together.
func (p *Pool) mayProceed(s *Scope) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	if s.ticket.admitted.Load() {
		return true
	}
	free := max(minAdmitted, p.capacity()/roomPerThread/int64(s.threads))
	older, unadmitted := true, s.used.Load()
	for _, other := range p.scopes {
		older = older && other != s
		if other == s || !other.ticket.isActive() {
			continue
		}
		admitted := other.ticket.admitted.Load()
		if admitted || older && other.ticket.queued.Load() {
			free--
		}
		if !admitted {
			unadmitted += other.used.Load()
		}
	}
	s.ticket.touch()
	s.ticket.admitted.Store(free > 0)
	proceeds := free > 0 || !s.ticket.large.Load() && unadmitted <= p.capacity()/shortShare
	s.ticket.queued.Store(!proceeds)
	return proceeds
}

// queued returns the bytes of the queries that are held back. They stay taken until those have had their turn.
func (p *Pool) queued() (bytes int64) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, s := range p.scopes {
		if s.ticket.queued.Load() {
			bytes += s.used.Load()
		}
	}
	return bytes
}
