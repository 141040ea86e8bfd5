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
	// idleAfter is when a query that does no work, such as one with an unread cursor, stops counting.
	idleAfter = 250 * time.Millisecond
)

// A ticket is a scope's place among the large queries.
type ticket struct {
	queued, admitted atomic.Bool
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

// isSmall reports whether the query goes ahead without regard to others.
func (s *Scope) isSmall() bool {
	used, capacity := s.used.Load(), s.pool.capacity()
	isShort := time.Duration(s.ticket.worked.Load()) < shortWork*time.Duration(s.threads)
	return used <= capacity/tinyShare || isShort && used <= capacity/shortShare
}

// admit is called when a reservation changes, and holds the query back until it may be large.
func (s *Scope) admit(requester *Reservation) error {
	if s.ticket.admitted.Load() || s.isSmall() || s.pool.tryAdmit(s) {
		return nil
	}
	// Only this worker can spill its own state, and it may be gone for long.
	if requester.spill != nil && requester.Size() > s.pool.spillFloor() {
		if err := requester.spillUntil(func() bool { return false }); err != nil {
			return err
		}
	}
	defer requester.account.beginWait()()
	for !s.pool.tryAdmit(s) {
		select {
		case <-s.ctx.Done():
			return s.ctx.Err()
		case <-time.After(5 * time.Millisecond):
		}
	}
	return nil
}

// tryAdmit gives a free place to the oldest query that waits for one.
func (p *Pool) tryAdmit(s *Scope) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	if s.ticket.admitted.Load() {
		return true
	}
	free := max(minAdmitted, p.capacity()/roomPerThread/int64(s.threads))
	older := true
	for _, other := range p.scopes {
		older = older && other != s
		comesFirst := other.ticket.admitted.Load() || older && other.ticket.queued.Load()
		if comesFirst && other.ticket.isActive() {
			free--
		}
	}
	s.ticket.touch()
	s.ticket.admitted.Store(free > 0)
	s.ticket.queued.Store(free <= 0)
	return free > 0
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
