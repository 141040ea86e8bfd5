package exec

import "cmp"

// A part is one of the pipelines that Concat joins.
type part struct {
	order   *morselOrder
	claimed *event // all of its morsels
}

func (p *part) allClaimed(last step) {
	if p != nil {
		p.claimed.cause = last
		close(p.claimed.happened)
	}
}

// Concat runs children into sink as if their morsels came from one source: workers go on to the next
// child while others are still on the last morsels of the one before, and turns are taken across them.
// Each child must run at most one pipeline, and must not stop it with a Stop of its own.
func (t *Task) Concat(children []Node, sink Sink) error {
	order := newMorselOrder(t.Threads)
	var jobs []*job
	for _, child := range children {
		inner := *t
		inner.part = &part{order: order, claimed: newEvent()}
		j := inner.spawn(func(t *Task) error { return t.Relay(child, sink) })
		jobs = append(jobs, j)
		if inner.part.awaitClaims(t, j) != nil || order.hasFailed() {
			break
		}
	}
	var first error
	for _, j := range jobs {
		first = cmp.Or(first, j.wait(t))
	}
	return first
}

// awaitClaims returns once the part has no morsel left to claim, or with the error that kept it from starting.
func (p *part) awaitClaims(t *Task, j *job) error {
	defer t.driver.charge(t.driver.charge(nil))
	select {
	case <-p.claimed.happened:
	case <-j.done.happened:
	}
	select {
	case <-p.claimed.happened:
		t.strand.follow(p.claimed.cause)
		return nil
	default:
		return j.wait(t)
	}
}
