package memory

import (
	"sync/atomic"
	"time"
)

// Spilling cannot keep the limit if too many queries grow at once: each needs some room to work in, and
// makes garbage. So a query that stops being small waits until few enough large ones are at work.
const (
	// smallShare is the part of the pool that any query may take without waiting.
	smallShare = 256
	// roomPerThread is what a large query is expected to need, and minAdmitted how many run regardless.
	roomPerThread = 128 << 20
	minAdmitted   = 4
	// idleAfter is when a query that reserves nothing, such as one with an unread cursor, stops counting.
	idleAfter = time.Second
)

// A ticket is a scope's place among the large queries.
type ticket struct {
	admitted atomic.Bool
	active   atomic.Int64 // when the scope last reserved, as a time since epoch
}

// admit is called at each reservation, and holds the query back until it may be large.
func (s *Scope) admit() error {
	if s.ticket.admitted.Load() {
		if now := int64(time.Since(epoch)); now-s.ticket.active.Load() > int64(idleAfter/100) {
			s.ticket.active.Store(now)
		}
		return nil
	}
	for s.used.Load() > s.pool.capacity()/smallShare && !s.pool.tryAdmit(s) {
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
	now := int64(time.Since(epoch))
	s.ticket.active.Store(now)
	free, older := max(minAdmitted, p.capacity()/roomPerThread/int64(s.threads)), true
	for _, other := range p.scopes {
		older = older && other != s
		active := other.ticket.active.Load()
		if active != 0 && now-active < int64(idleAfter) && (older || other.ticket.admitted.Load()) {
			free--
		}
	}
	s.ticket.admitted.Store(free > 0)
	return free > 0
}

// queued returns the bytes of the queries that are held back. They stay taken until those have had their turn.
func (p *Pool) queued() (bytes int64) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, s := range p.scopes {
		if !s.ticket.admitted.Load() && s.ticket.active.Load() != 0 {
			bytes += s.used.Load()
		}
	}
	return bytes
}
