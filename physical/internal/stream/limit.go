package stream

import (
	"fmt"
	"math"
	"sync/atomic"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/physical/exec"
)

// NoEnd is the To of a Limit that only skips rows.
const NoEnd = math.MaxInt64

// fewBatches is the size of a limit up to which its rows are not worth sharing among workers.
const fewBatches = 16

// A Limit emits rows From to To-1 of its input's order, and then stops the input.
//
// A row's number is known only once the morsels before it are counted. So a worker holds its morsel's
// rows back, counts them in its turn, and pushes them while the next worker counts.
type Limit struct {
	exec.Unary
	From, To int64
}

func (l *Limit) String() string { return fmt.Sprintf("Limit rows %d..%d", l.From, l.To) }

// Run limits the input.
func (l *Limit) Run(t *exec.Task, sink exec.Sink) (err error) {
	if l.From == l.To {
		return nil
	}
	r := &limitRun{Limit: l, sink: sink, stop: &exec.Stop{By: l}}
	r.parallel = t.Threads > 1 && l.To-l.From > int64(fewBatches*t.BatchRows)
	morsels := exec.NewLocals(t, func() *limitMorsel { return &limitMorsel{limitRun: r, held: t.NewBacklog(l.Types())} })
	defer func() {
		for _, m := range morsels.All() {
			exec.CloseInto(&err, m.held)
		}
	}()
	return r.stop.Filter(t.Relay(l.Input, func(w *exec.Worker, batch *columnar.Batch) error {
		return morsels.Get(w).add(w, batch)
	}))
}

type limitRun struct {
	*Limit
	sink     exec.Sink
	stop     *exec.Stop
	parallel bool

	counting exec.Turnstile
	counted  atomic.Int64 // changes only at the turnstile
}

// A limitMorsel is the morsel that one worker is on.
type limitMorsel struct {
	*limitRun
	held *exec.Backlog
	// begun is set from the first batch on, and streams once the worker has stopped holding rows back.
	begun, streams bool
	next           int64 // the number of the next row to push
}

func (m *limitMorsel) add(w *exec.Worker, batch *columnar.Batch) error {
	if !m.begun {
		m.begun, m.streams = true, false
		w.AtMorselEnd(func() error { return m.finish(w) })
	}
	counted := m.counted.Load()
	switch {
	case m.To == NoEnd && counted >= m.From && m.held.Rows() == 0:
		return m.sink(w, batch) // Earlier morsels have used up the offset, so numbers no longer matter.
	case m.parallel && m.To != NoEnd && !m.streams && !m.held.IsFull() && counted+m.held.Rows() < m.To:
		return batch.Cut(w.Arena, func(part *columnar.Batch) error { return m.held.Add(w, part) })
	}
	m.streams = true
	if err := m.count(w, batch.Len); err != nil {
		return err
	}
	if err := m.held.Flush(w, m.push); err != nil {
		return err
	}
	return m.push(w, batch)
}

// count numbers the rows that are held, and some more.
func (m *limitMorsel) count(w *exec.Worker, more int) error {
	if err := m.counting.Await(w); err != nil {
		return err
	}
	m.next = m.counted.Load()
	m.counted.Add(m.held.Rows() + int64(more))
	return nil
}

func (m *limitMorsel) finish(w *exec.Worker) error {
	if m.held.Rows() > 0 && !w.IsLastFinisher() {
		w.AtMorselEnd(func() error { return m.finish(w) })
		return nil
	}
	m.begun = false
	if m.held.Rows() == 0 {
		return nil
	}
	if err := m.count(w, 0); err != nil {
		return err
	}
	m.counting.Pass(w)
	return m.held.Flush(w, m.push)
}

func (m *limitMorsel) push(w *exec.Worker, batch *columnar.Batch) error {
	from, to := max(0, m.From-m.next), min(int64(batch.Len), m.To-m.next)
	m.next += int64(batch.Len)
	if from < to {
		if err := m.sink(w, batch.Slice(w.Arena, int(from), int(to))); err != nil {
			return err
		}
	}
	if m.next >= m.To {
		return m.stop
	}
	return nil
}
