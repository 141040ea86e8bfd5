package exec

// progress is what is kept of a query's pipelines that have ended. The scheduler's lock guards it.
type progress struct {
	ended       int64
	done, total int64 // the morsels of the last
}

func (p *progress) record(last *pipeline) {
	p.ended++
	p.done, p.total = last.morselCount.done.Load(), int64(last.morsels)
}

// Progress returns the number of the current phase, from 1, and how many of its morsels are done; total
// is 0 if unknown. A phase lasts until a pipeline ends, and its morsels are those of all that are running.
// It may be called while the query runs.
func (q *Query) Progress() (phase, done, total int64) {
	q.mu.Lock()
	share := q.share
	q.mu.Unlock()
	if share == nil {
		return 0, 0, 0
	}
	share.scheduler.mu.Lock()
	defer share.scheduler.mu.Unlock()
	if len(share.pipelines) == 0 {
		return q.progress.ended, q.progress.done, q.progress.total
	}
	known := true
	for _, p := range share.pipelines {
		done += p.morselCount.done.Load()
		total += int64(p.morsels)
		known = known && p.morsels > 0
	}
	if !known {
		total = 0
	}
	return q.progress.ended + 1, done, total
}
