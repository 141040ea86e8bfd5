package exec

import (
	"path"
	"reflect"
	"slices"
	"sync/atomic"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/internal/memory"
)

// A Task is one node's part in a query.
type Task struct {
	*Query
	node        Node // nil for the consumer of the whole plan
	account     *memory.Account
	notes       []string
	rows, nanos atomic.Int64
}

// Memory returns the account that the node's reservations belong to.
func (t *Task) Memory() *memory.Account {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.account == nil {
		name := "The result"
		if t.node != nil {
			name = "The " + path.Base(reflect.Indirect(reflect.ValueOf(t.node)).Type().PkgPath()) + " operator"
		}
		t.account = t.scope.Account(name)
	}
	return t.account
}

// Note records a choice made while running, such as a change of strategy, for
// ExplainAnalyze to show.
func (t *Task) Note(text string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if !slices.Contains(t.notes, text) {
		t.notes = append(t.notes, text)
	}
}

// Input runs a child into sink. Between the two it checks for cancellation,
// drops empty batches, keeps the metrics and releases the arena.
func (t *Task) Input(child Node, sink Sink) error {
	producer := t.task(child)
	return child.Run(producer, func(w *Worker, batch *columnar.Batch) error {
		if err := w.Err(); err != nil || batch.Len == 0 {
			return err
		}
		if t.Timed {
			producer.rows.Add(int64(batch.Len))
			defer w.charge(w.charge(t))
		}
		defer w.Arena.Release(w.Arena.Mark())
		return sink(w, batch)
	})
}

// Emit pushes rows 0 to n-1 into sink, asking slice for one batch at a time.
func (t *Task) Emit(w *Worker, n int, sink Sink, slice func(from, to int) (*columnar.Batch, error)) error {
	mark := w.Arena.Mark()
	for from := 0; from < n; from += t.BatchRows {
		batch, err := slice(from, min(from+t.BatchRows, n))
		if err == nil {
			err = sink(w, batch)
		}
		if err != nil {
			return err
		}
		w.Arena.Release(mark)
	}
	return nil
}

// EmitBatch pushes rows of any length into sink, a batch at a time.
func (t *Task) EmitBatch(w *Worker, rows *columnar.Batch, sink Sink) error {
	return t.Emit(w, rows.Len, sink, func(from, to int) (*columnar.Batch, error) {
		return rows.Slice(w.Arena, from, to), nil
	})
}
