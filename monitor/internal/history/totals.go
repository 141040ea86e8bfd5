package history

import (
	"maps"
	"time"
)

// DurationBounds are the upper ends of the histogram of elapsed times.
var DurationBounds = [...]time.Duration{
	time.Millisecond, 10 * time.Millisecond, 50 * time.Millisecond, 100 * time.Millisecond, 500 * time.Millisecond,
	time.Second, 5 * time.Second, 10 * time.Second, time.Minute, 10 * time.Minute,
}

// Totals sum up all the queries that have ever ended.
type Totals struct {
	// Counts also has the queries that are running.
	Counts map[State]int
	// Cost has no Memory, since peaks do not add up.
	Cost    Cost
	Elapsed time.Duration
	// Within counts the queries that took no longer than each of DurationBounds.
	Within [len(DurationBounds)]int
}

func (t *Totals) add(q *Query) {
	if t.Counts == nil {
		t.Counts = map[State]int{}
	}
	t.Counts[q.State]++
	t.Cost.Rows += q.Cost.Rows
	t.Cost.Read += q.Cost.Read
	t.Cost.Spilled += q.Cost.Spilled
	t.Cost.Running += q.Cost.Running
	t.Cost.WaitingForClient += q.Cost.WaitingForClient
	t.Cost.WaitingForMemory += q.Cost.WaitingForMemory
	t.Cost.WaitingForWorker += q.Cost.WaitingForWorker
	t.Elapsed += q.Elapsed
	for i, bound := range DurationBounds {
		if q.Elapsed <= bound {
			t.Within[i]++
		}
	}
}

// Totals returns the sums so far.
func (l *Log) Totals() Totals {
	l.mu.Lock()
	defer l.mu.Unlock()
	totals := l.totals
	totals.Counts = map[State]int{Running: len(l.running), Finished: 0, Failed: 0, Cancelled: 0}
	maps.Copy(totals.Counts, l.totals.Counts)
	return totals
}
