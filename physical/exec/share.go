package exec

import (
	"cmp"
	"runtime"
	"time"

	"github.com/glintdf/glint/internal/memory"
)

// A query's time counts for more the more it has had: single for its first shortQuery, double at twice
// that, and so on up to mostWeight. A short query thus takes nearly all the slots from long ones, which
// share equally among themselves and never starve.
const (
	shortQuery = 20 * time.Millisecond
	mostWeight = 32
)

// A share is one query's standing with the scheduler, whose lock guards it.
type share struct {
	scheduler      *Scheduler
	scope          *memory.Scope
	threads        int
	oversubscribes bool        // it has more threads than there are slots
	pipelines      []*pipeline // that have started and not ended, the oldest first

	slots   int // that its workers have
	stalled int // workers that have a slot and seem to be blocked
	waiting int // goroutines that have said that they are blocked

	// queued is how long it has had work and no slot. The latest such time began at idleSince.
	queued, idleSince time.Duration
	// held is how long its workers have had slots, less the waits that their sinks declared.
	held time.Duration

	used time.Duration // in slots
	// virtual is the weighted time, on a scale that all queries have in common.
	virtual time.Duration
}

func (q *share) join(scope *memory.Scope) {
	s := q.scheduler
	slots := cmp.Or(s.Slots, runtime.GOMAXPROCS(0))
	q.oversubscribes = q.threads > slots
	s.update(func() {
		s.slots = slots
		q.scope, q.virtual = scope, s.virtual
		s.shares = append(s.shares, q)
	})
}

func (q *share) leave() {
	s := q.scheduler
	s.update(func() { s.shares = remove(s.shares, q) })
}

func (q *share) add(p *pipeline) {
	q.pipelines = append(q.pipelines, p)
	if q.slots == 0 && len(q.pipelines) == 1 {
		q.idleSince = clock()
	}
}

// busy returns the slots that are in use. A worker that has said that it waits is soon found stalled too.
func (q *share) busy() int { return max(0, q.slots-max(q.stalled, q.waiting)) }

func (q *share) weighted(d time.Duration) time.Duration {
	weight := min(mostWeight, 1+int64(q.used/shortQuery))
	return time.Duration(weight) * d
}

// start is the virtual time of the query's next slice. One that has wanted no slot gains nothing by that.
func (q *share) start() time.Duration {
	return max(q.virtual, q.scheduler.virtual-mostWeight*timeSlice)
}

// deadline is the virtual time at which the query's next slice would end. The earliest gets the slot.
func (q *share) deadline() time.Duration { return q.start() + q.weighted(timeSlice) }

// begin charges a slice in advance, so that slots which fall free together go to different queries.
func (q *share) begin() {
	if q.slots == 0 {
		q.queued += clock() - q.idleSince
	}
	q.slots++
	q.scheduler.virtual = max(q.scheduler.virtual, q.start())
	q.virtual = q.deadline()
}

// end corrects the charge by how long the slice has lasted.
func (q *share) end(granted time.Duration, stalled bool) {
	now := clock()
	q.held += now - granted
	lasted := min(now-granted, stallAfter)
	q.slots--
	if q.slots == 0 {
		q.idleSince = now
	}
	if stalled {
		q.stalled--
	}
	q.virtual += q.weighted(lasted - timeSlice)
	q.used += lasted
	q.scope.RecordWork(lasted)
}

// neediest returns the pipeline that should get the query's next slot, or nil if none can use one.
// Those that run ahead of need get only what the others leave.
func (q *share) neediest() *pipeline {
	var ahead *pipeline
	for _, p := range q.pipelines {
		switch {
		case !p.wantsSlot():
		case p.task.branch.isNeeded():
			return p
		case ahead == nil:
			ahead = p
		}
	}
	return ahead
}

// BeginWait implements waiting.Observer.
func (q *share) BeginWait() { q.scheduler.update(func() { q.waiting++ }) }

// EndWait implements waiting.Observer. The worker goes on at once, and competes for a slot at its next batch.
func (q *share) EndWait() { q.scheduler.update(func() { q.waiting-- }) }
