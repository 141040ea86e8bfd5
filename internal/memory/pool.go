// Package memory shares one limit among the operators of a session's queries.
//
//	Pool          the session's limit
//	└ Scope       one query; Close releases all that it still holds
//	  └ Account   one operator; knows its peak and what it spilled
//	    └ Reservation   one piece of state, with the callback that spills it
//
// While the pool is within its limit, a reservation changes size with a few atomic additions. Past
// the limit, other reservations are asked to spill, the largest first, and the requester last.
//
// Nothing here can deadlock: no lock is held while a callback runs, a callback that belongs to a
// worker is only flagged for that worker to run, and a query waits for others only for a bounded
// time, or while they are at work.
package memory

import (
	"cmp"
	"slices"
	"sync"
	"sync/atomic"
	"time"
)

const (
	// patience bounds how long a query waits for others to free memory before it overdraws.
	patience = 2 * time.Second
	// maxSpillFloor caps the size below which spilling a reservation is not worth a write.
	maxSpillFloor = 1 << 20
)

// A Pool is the memory that a session's queries share. The zero Pool is ready to use.
type Pool struct {
	limit    atomic.Int64
	used     atomic.Int64
	pinned   atomic.Int64 // the part of used that cannot be spilled
	governor governor

	mu        sync.Mutex
	scopes    []*Scope // oldest first
	spillable map[*Reservation]struct{}
}

// Used returns the bytes reserved by all queries.
func (p *Pool) Used() int64 { return p.used.Load() }

// capacity is what may be reserved. The rest of the limit is for batches in flight and for garbage.
func (p *Pool) capacity() int64 {
	limit := p.limit.Load()
	return limit - limit/8
}

// excess returns the bytes that ought to be spilled, if positive.
func (p *Pool) excess() int64 { return p.used.Load() + p.governor.withheld.Load() - p.capacity() }

// spillFloor is the size up to which spilling a reservation is not worth a write.
func (p *Pool) spillFloor() int64 { return min(maxSpillFloor, p.capacity()/256) }

// victims returns the reservations worth spilling, the largest first and the requester last.
func (p *Pool) victims(requester *Reservation) []*Reservation {
	type candidate struct {
		*Reservation
		rank int64
	}
	floor, favoursShort := p.spillFloor(), p.favoursShort()
	var candidates []candidate
	p.mu.Lock()
	for r := range p.spillable {
		scope := r.account.scope
		spared := favoursShort && scope.isShort() && scope.ticket.isActive()
		if size := r.Size(); size > floor && !spared {
			if r == requester {
				size = 0
			}
			candidates = append(candidates, candidate{r, size})
		}
	}
	p.mu.Unlock()
	slices.SortFunc(candidates, func(a, b candidate) int { return cmp.Compare(b.rank, a.rank) })
	victims := make([]*Reservation, len(candidates))
	for i, c := range candidates {
		victims[i] = c.Reservation
	}
	return victims
}

// reclaim spills until the pool is within its limit, counting what flagged workers are about to free.
func (p *Pool) reclaim(requester *Reservation) error {
	var promised int64
	satisfied := func() bool { return p.excess() <= promised }
	for _, victim := range p.victims(requester) {
		if satisfied() {
			break
		}
		if !victim.shared && victim != requester {
			// A worker that ignored the last request may be idle, so its word counts only once.
			if !victim.asked.Swap(true) {
				promised += victim.Size()
			}
			continue
		}
		// Another query's failure is that query's to report.
		if err := victim.spillUntil(satisfied); err != nil && victim.account.scope == requester.account.scope {
			return err
		}
	}
	return nil
}

// await holds a large query back while the pool is overdrawn and an older query, which never waits for a
// younger one, is at work and may yet free memory. The wait ends after a while, and is not repeated.
func (p *Pool) await(requester *Reservation) error {
	scope := requester.account.scope
	if !p.mustAwait(scope) {
		return nil
	}
	defer requester.account.beginWait()()
	deadline := time.Now().Add(patience)
	for p.mustAwait(scope) {
		select {
		case <-scope.ctx.Done():
			return scope.ctx.Err()
		case now := <-time.After(time.Millisecond):
			if now.After(deadline) {
				scope.impatient.Store(true)
			}
		}
		if err := p.reclaim(requester); err != nil {
			return err
		}
	}
	return nil
}

func (p *Pool) mustAwait(scope *Scope) bool {
	if scope.impatient.Load() || scope.isShort() && p.favoursShort() {
		return false
	}
	return p.Used()-p.queued() > p.capacity() && p.heldByOlder(scope)
}

func (p *Pool) heldByOlder(scope *Scope) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	older := p.scopes[:max(0, slices.Index(p.scopes, scope))]
	return slices.ContainsFunc(older, func(s *Scope) bool {
		return s.pinned.Load() > 0 && s.ticket.isActive() && !s.ticket.queued.Load()
	})
}
