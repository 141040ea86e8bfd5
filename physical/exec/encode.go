package exec

import (
	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/internal/memory"
	"github.com/glintdf/glint/io"
)

// runBytes bounds what a worker holds back before it waits for its turn.
func (t *Task) runBytes() int64 {
	const largestRun = 64 << 20
	return min(largestRun, t.scope.WorkerBudget()/4)
}

// Encode runs a node into one encoder for each worker, and flushes them in the
// order of the rows.
func (t *Task) Encode(node Node, newEncoder func() io.Encoder) error {
	limit := t.runBytes()
	runs := NewLocals(t, func() *run { return &run{encoder: newEncoder(), reserved: t.Memory().Reserve(nil)} })
	defer func() {
		for _, r := range runs.All() {
			r.reserved.Release()
		}
	}()
	return t.Input(node, func(w *Worker, batch *columnar.Batch) error {
		r := runs.Get(w)
		if err := r.add(w, batch); err != nil || r.encoder.Size() < limit {
			return err
		}
		return r.flush(w)
	})
}

// A run is the rows that a worker has encoded and not yet flushed.
type run struct {
	encoder  io.Encoder
	reserved *memory.Reservation
	pending  bool
}

func (r *run) add(w *Worker, batch *columnar.Batch) error {
	if !r.pending {
		r.pending = true
		w.AtMorselEnd(func() error { return r.finish(w) })
	}
	if err := r.encoder.Append(w.Arena, batch); err != nil {
		return err
	}
	return r.reserved.Resize(r.encoder.Size())
}

// finish flushes the run, unless the morsel has failed. One that a limit cut short has not.
func (r *run) finish(w *Worker) error {
	if _, stopped := w.failure.(*Stop); w.failure != nil && !stopped { //nolint:errorlint // a Stop is never wrapped
		return nil
	}
	return r.flush(w)
}

func (r *run) flush(w *Worker) error {
	if !r.pending {
		return nil
	}
	r.pending = false
	if err := r.encoder.Seal(w.Arena); err != nil {
		return err
	}
	if err := w.AwaitTurn(); err != nil {
		return err
	}
	return r.encoder.Flush()
}
