package exec

import (
	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/internal/memory"
	"github.com/glintdf/glint/io"
)

// largestRun bounds what a worker holds back before it waits for its turn.
const largestRun = 64 << 20

// Encode runs a node into one encoder for each worker, and flushes them in the
// order of the rows.
func (t *Task) Encode(node Node, newEncoder func() io.Encoder) error {
	return t.encode(node, newEncoder, nil)
}

// InOrder runs a node into a sink that sees one batch at a time, in the order of
// the rows. Workers that are ahead hold their rows back and carry on.
func (t *Task) InOrder(node Node, sink Sink) error {
	return t.encode(node, func() io.Encoder {
		return &heldRows{task: t, rows: columnar.NewBatchBuilder(node.Types()), sink: sink}
	}, sink)
}

// encode sends the batches of the worker whose turn it is straight to direct,
// unless that is nil.
func (t *Task) encode(node Node, newEncoder func() io.Encoder, direct Sink) error {
	limit := min(largestRun, t.scope.WorkerBudget()/4)
	runs := NewLocals(t, func() *run { return &run{encoder: newEncoder(), reserved: t.Memory().Reserve(nil)} })
	defer func() {
		for _, r := range runs.All() {
			r.reserved.Release()
		}
	}()
	return t.Input(node, func(w *Worker, batch *columnar.Batch) error {
		r := runs.Get(w)
		if direct != nil && w.HasTurn() {
			if err := r.flush(w); err != nil {
				return err
			}
			return direct(w, batch)
		}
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
		w.AtMorselEnd(func() error { return r.flush(w) })
	}
	if held, ok := r.encoder.(*heldRows); ok {
		held.worker = w
	}
	if err := r.encoder.Append(w.Arena, batch); err != nil {
		return err
	}
	return r.reserved.Resize(r.encoder.Size())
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

// heldRows is the encoder that only keeps rows, to push them later.
type heldRows struct {
	task   *Task
	worker *Worker
	rows   *columnar.BatchBuilder
	sink   Sink
}

func (h *heldRows) Append(_ *columnar.Arena, batch *columnar.Batch) error {
	h.rows.Append(batch)
	return nil
}

func (h *heldRows) Seal(*columnar.Arena) error { return nil }

func (h *heldRows) Size() int64 {
	if h.rows.Len == 0 {
		return 0
	}
	return h.rows.Size()
}

func (h *heldRows) Flush() error {
	defer h.rows.Reset()
	return h.task.EmitBatch(h.worker, h.rows.Batch(h.worker.Arena), h.sink)
}
