package aggregate

import (
	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/internal/memory"
	"github.com/glintdf/glint/physical/exec"
)

// A stream aggregates rows that arrive in order of key. It emits each group once
// the next has begun, so it holds little more than one.
type stream struct {
	task     *exec.Task
	table    *table
	reserved *memory.Reservation
	sink     exec.Sink
}

func (l *layout) newStream(t *exec.Task, sink exec.Sink) *stream {
	s := &stream{task: t, table: l.newTable(), reserved: t.Memory().Reserve(nil), sink: sink}
	s.table.sorted = true
	return s
}

func (s *stream) add(w *exec.Worker, feed int, batch *columnar.Batch) error {
	a, t := w.Arena, s.table
	if _, err := t.add(a, feed, batch.Dense(a)); err != nil {
		return err
	}
	if err := s.reserved.Resize(t.size()); err != nil || t.len() == 1 {
		return err
	}
	open := t.states(a, t.len()-1, t.len()).Clone()
	if err := t.emit(s.task, w, t.len()-1, s.sink); err != nil {
		return err
	}
	t.reset()
	_, err := t.add(a, partialResults, open)
	return err
}

func (s *stream) finish(w *exec.Worker) error {
	return s.table.emit(s.task, w, s.table.len(), s.sink)
}
