package exec

import "time"

// Usage is what a whole query has taken so far.
type Usage struct {
	// Running is the sum of the nodes' times. For a query that is not Timed it is that of the workers' slices
	// that have ended, which is about the same in the end.
	Running time.Duration
	// These are by the clock: while a worker was held back by the pool, and while the query had work and no slot.
	WaitingForMemory, WaitingForWorker time.Duration
	IsWaitingForMemory                 bool
	PeakMemory, SpilledBytes           int64
}

// Usage may be called while the query runs, and afterwards.
func (q *Query) Usage() (usage Usage) {
	var memoryWaits time.Duration
	q.mu.Lock()
	share := q.share
	for _, stats := range q.nodes {
		usage.Running += stats.time()
		if stats.account != nil {
			usage.SpilledBytes += stats.account.Spilled()
			memoryWaits += stats.account.Waited()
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
	if !q.Timed {
		usage.Running = max(0, share.held-memoryWaits)
	}
	return usage
}
