package memory

import (
	"sync"
	"time"

	"github.com/glintdf/glint/internal/waiting"
)

// A waitClock runs while any of a query's workers is held back by the pool.
type waitClock struct {
	mu      sync.Mutex
	waiters int
	since   time.Time
	total   time.Duration
}

// beginWait notes that a worker waits for room in the account, until end is called.
func (a *Account) beginWait() (end func()) {
	clock, began := &a.scope.waits, time.Now()
	clock.mu.Lock()
	if clock.waiters == 0 {
		clock.since = began
	}
	clock.waiters++
	clock.mu.Unlock()
	endWait := waiting.Begin(a.scope.ctx)
	return func() {
		endWait()
		a.waited.Add(int64(time.Since(began)))
		clock.mu.Lock()
		defer clock.mu.Unlock()
		clock.waiters--
		if clock.waiters == 0 {
			clock.total += time.Since(clock.since)
		}
	}
}

// Waited sums the waits of the account's workers that have ended.
func (a *Account) Waited() time.Duration { return time.Duration(a.waited.Load()) }

// Waited returns for how long any of the query's workers has been held back, and whether one is now.
func (s *Scope) Waited() (total time.Duration, isWaiting bool) {
	s.waits.mu.Lock()
	defer s.waits.mu.Unlock()
	if s.waits.waiters == 0 {
		return s.waits.total, false
	}
	return s.waits.total + time.Since(s.waits.since), true
}
