package scan

import (
	"sync/atomic"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/internal/memory"
	"github.com/glintdf/glint/io"
	"github.com/glintdf/glint/physical/exec"
)

// A reader is one worker's part of a scan.
type reader struct {
	*Node
	source   io.Reader
	reserved *memory.Reservation
	tests    []*test
	toSkip   *atomic.Int64 // what is left of the offset, for all readers

	// The rows of the current batch that are still standing: all if selection is nil.
	rows      int
	selection []int32
	// narrowings[i] are the rows that passed the i-th test to remove any, among
	// those it was given.
	narrowings [][]int32
	columns    []column
}

// A column has been decoded for the rows that stood after some narrowings.
type column struct {
	vector     *columnar.Vector
	narrowings int
}

func (n *Node) newReader(t *exec.Task, source io.Reader, toSkip *atomic.Int64) *reader {
	return &reader{
		Node: n, source: source, toSkip: toSkip,
		reserved: t.Memory().Reserve(nil), tests: n.newTests(), columns: make([]column, len(n.Schema)),
	}
}

func (r *reader) readMorsel(w *exec.Worker, sink exec.Sink) error {
	a := w.Arena
	for mark, batches := a.Mark(), 0; w.Err() == nil; batches++ {
		a.Release(mark)
		rows, err := r.source.Next(a)
		if err != nil {
			return err
		}
		if rows == 0 {
			r.releaseBeforePause(w)
			return nil
		}
		skipped, err := r.skip(w, rows)
		if err != nil {
			return err
		}
		if skipped == rows {
			continue
		}
		if batches&(batches-1) == 0 { // often at first, then seldom
			reorder(r.tests)
		}
		batch, err := r.read(a, skipped, rows)
		if err == nil {
			// Giving back what the next morsel needs again would make others grow and spill in turn.
			err = r.reserved.Resize(max(r.reserved.Size(), r.source.Size()))
		}
		if err == nil && batch != nil {
			err = sink(w, batch)
		}
		if err != nil {
			return err
		}
	}
	return w.Err()
}

func (r *reader) releaseBeforePause(w *exec.Worker) {
	source, ok := r.source.(io.Releaser)
	if !ok || !w.MayPause() {
		return
	}
	source.Release()
	clear(r.columns)
	w.Arena.Trim(0)
	r.reserved.Shrink(max(0, r.reserved.Size()-r.source.Size()))
}

// skip returns how many rows of the current batch the offset covers. Until it is used up, workers go in turn.
func (r *reader) skip(w *exec.Worker, rows int) (int, error) {
	if r.toSkip.Load() == 0 {
		return 0, nil
	}
	if err := w.AwaitTurn(); err != nil {
		return 0, err
	}
	skipped := min(int64(rows), r.toSkip.Load())
	r.toSkip.Add(-skipped)
	return int(skipped), nil
}

// read returns those of the current batch's rows from to to-1 that pass every test, or nil.
func (r *reader) read(a *columnar.Arena, from, to int) (*columnar.Batch, error) {
	r.rows, r.selection, r.narrowings = to-from, nil, r.narrowings[:0]
	if from > 0 {
		r.selection = a.Sequence(from, to)
	}
	clear(r.columns)
	for _, t := range r.tests {
		if t.rest > 0 {
			t.rest--
			continue
		}
		passed, err := r.apply(a, t)
		if t.observe(r.rows, len(passed)); err != nil || len(passed) == 0 {
			return nil, err
		}
		r.narrow(a, passed)
	}
	batch, err := r.fetch(a, r.Output)
	if err != nil {
		return nil, err
	}
	return batch.Pick(a, r.Output), nil
}

// apply returns which of the standing rows pass a test.
func (r *reader) apply(a *columnar.Arena, t *test) ([]int32, error) {
	if source, ok := r.source.(io.RangeSelector); ok && t.asRange != nil && r.selection == nil {
		if passed, ok, err := source.SelectRange(a, *t.asRange); ok || err != nil {
			return passed, err
		}
	}
	batch, err := r.fetch(a, t.columns)
	if err != nil {
		return nil, err
	}
	t.weigh(batch)
	return t.apply(a, batch)
}

func (r *reader) narrow(a *columnar.Arena, passed []int32) {
	if len(passed) == r.rows {
		return
	}
	r.rows, r.narrowings = len(passed), append(r.narrowings, passed)
	if r.selection != nil {
		passed = columnar.Gather(a, r.selection, passed)
	}
	r.selection = passed
}

// fetch returns the standing rows, with only the wanted columns filled in.
func (r *reader) fetch(a *columnar.Arena, wanted []int) (*columnar.Batch, error) {
	batch := a.Batch(len(r.columns), r.rows)
	for _, i := range wanted {
		c, last := &r.columns[i], len(r.narrowings)-1
		if c.vector == nil {
			var err error
			if c.vector, err = r.source.Column(a, i, r.selection); err != nil {
				return nil, err
			}
		} else if c.narrowings <= last {
			rows := r.narrowings[last]
			for earlier := last - 1; earlier >= c.narrowings; earlier-- {
				rows = columnar.Gather(a, r.narrowings[earlier], rows)
			}
			c.vector = c.vector.Take(a, rows)
		}
		c.narrowings, batch.Columns[i] = len(r.narrowings), c.vector
	}
	return batch, nil
}
