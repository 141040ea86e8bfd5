package exec

import (
	"time"

	"github.com/glintdf/glint/columnar"
)

const (
	// A worker stops reading to the end of its morsel once it has held rows for so long, or holds so much.
	longestDelay      = time.Second
	largestHeldMorsel = 256 << 20
)

// Stream is InOrder for a sink that may block for long, such as a cursor that is not being read.
//
// A worker that blocks in the middle of a morsel keeps its source's pages, which cannot spill. So while
// memory is contested, it first reads the morsel to its end, into a backlog, and the source lets them go.
func (t *Task) Stream(node Node, sink Sink) error {
	return t.inOrder(node, sink, func(w *Worker, backlog *Backlog) bool {
		w.mayPause = w.mayPause || t.scope.IsInTheWay()
		return w.mayPause && backlog.bytes() < largestHeldMorsel && backlog.age() < longestDelay
	})
}

// MayPause tells a source, at the end of a morsel, that the worker may now block for long.
func (w *Worker) MayPause() bool { return w.mayPause }

// InOrder runs a node into a sink that sees one batch at a time, in the order of
// the rows. Workers that are ahead hold their rows back and carry on.
func (t *Task) InOrder(node Node, sink Sink) error {
	return t.inOrder(node, sink, func(*Worker, *Backlog) bool { return false })
}

// inOrder also holds a batch back, whoever has the turn, if delays says so.
func (t *Task) inOrder(node Node, sink Sink, delays func(*Worker, *Backlog) bool) error {
	backlogs := NewLocals(t, func() *Backlog { return t.NewBacklog(node.Types()) })
	catchUp := func(w *Worker) error {
		if err := w.AwaitTurn(); err != nil {
			return err
		}
		return backlogs.Get(w).Flush(w, sink)
	}
	return t.Input(node, func(w *Worker, batch *columnar.Batch) error {
		backlog := backlogs.Get(w)
		if delays(w, backlog) || !w.HasTurn() && !backlog.IsFull() {
			if backlog.Rows() == 0 {
				w.AtMorselEnd(func() error { return catchUp(w) })
			}
			return backlog.Add(w, batch)
		}
		if err := catchUp(w); err != nil {
			return err
		}
		return sink(w, batch)
	})
}
