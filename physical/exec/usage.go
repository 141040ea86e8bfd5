package exec

import "time"

// Usage is what a whole query has taken so far. Running is kept only if it is Timed.
type Usage struct {
	// Running is the sum of the nodes' times.
	Running time.Duration
	// These are by the clock: while a worker was held back by the pool, and while the query had work and no slot.
	WaitingForMemory, WaitingForWorker time.Duration
	IsWaitingForMemory                 bool
	PeakMemory, SpilledBytes           int64
}

// Usage may be called while the query runs, and afterwards.
func (q *Query) Usage() (usage Usage) {
	q.mu.Lock()
	share := q.share
	for _, stats := range q.nodes {
		usage.Running += stats.time()
		if stats.account != nil {
			usage.SpilledBytes += stats.account.Spilled()
		}
	}
	q.mu.Unlock()
	if share == nil {
		return usage
	}
	usage.PeakMemory = share.scope.Peak()
	usage.WaitingForMemory, usage.IsWaitingForMemory = share.scope.Waited()
	share.scheduler.mu.Lock()
	defer share.scheduler.mu.Unlock()
	usage.WaitingForWorker = share.queued
	return usage
}
