package exec

import "github.com/glintdf/glint/columnar"

// Emit pushes rows 0 to n-1 into sink, asking slice for one batch at a time. If those rows take too much
// of the arena, slice is abandoned and asked again for fewer, so it must be repeatable and unlock by defer.
func (t *Task) Emit(w *Worker, n int, sink Sink, slice func(from, to int) (*columnar.Batch, error)) error {
	var stepper columnar.Stepper
	mark := w.Arena.Mark()
	for from := 0; from < n; {
		var batch *columnar.Batch
		rows, err := stepper.Step(w.Arena, min(t.BatchRows, n-from), func(rows int) (err error) {
			batch, err = slice(from, from+rows)
			return err
		})
		if err != nil {
			return err
		}
		if err := sink(w, batch); err != nil {
			return err
		}
		w.Arena.Release(mark)
		from += rows
	}
	return nil
}

// EmitBatch pushes rows of any length into sink, a batch at a time.
func (t *Task) EmitBatch(w *Worker, rows *columnar.Batch, sink Sink) error {
	return t.Emit(w, rows.Len, sink, func(from, to int) (*columnar.Batch, error) {
		return rows.Slice(w.Arena, from, to), nil
	})
}
