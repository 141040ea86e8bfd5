package exec

import (
	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/shuffle"
)

// morselBatches is the batches in a morsel of rows that are already at hand.
const morselBatches = 8

// MorselRows returns how many rows that are already at hand make a morsel.
func (q *Query) MorselRows() int { return morselBatches * q.BatchRows }

// A Partitioner returns the partition of each row of a batch.
type Partitioner func(a *columnar.Arena, batch *columnar.Batch) []int32

// Shuffle runs a child into a shuffle, and leaves that readable. With a nil
// partitioner every row goes to partition 0.
func (t *Task) Shuffle(child Node, into *shuffle.Shuffle, partition Partitioner) error {
	writers := NewLocals(t, into.NewWriter)
	if err := t.Input(child, func(w *Worker, batch *columnar.Batch) error {
		if partition == nil {
			return writers.Get(w).WriteTo(w.Arena, batch, 0)
		}
		return writers.Get(w).Write(w.Arena, batch, partition(w.Arena, batch))
	}); err != nil {
		return err
	}
	for _, writer := range writers.All() {
		if err := writer.Close(); err != nil {
			return err
		}
	}
	return nil
}

// Buffer runs a child into a shuffle of one partition, which the caller closes.
func (t *Task) Buffer(child Node) (*shuffle.Shuffle, error) {
	buffer := shuffle.New(t.Memory(), shuffle.Options{Types: child.Types(), Partitions: 1})
	return buffer, t.Shuffle(child, buffer, nil)
}

// EmitSection pushes a section's rows into sink, on one worker.
func (t *Task) EmitSection(w *Worker, rows shuffle.Section, sink Sink) error {
	return rows.Each(func(batch *columnar.Batch) error {
		if err := w.Err(); err != nil {
			return err
		}
		return t.EmitBatch(w, batch, sink)
	})
}

// Stored is the node that emits a section's rows.
type Stored struct {
	Leaf
	Rows shuffle.Section
	// Once releases the rows as they are read.
	Once bool
}

func (s *Stored) String() string { return "Stored" }

// Run emits the rows.
func (s *Stored) Run(t *Task, sink Sink) error {
	morsels := s.Rows.Split(int64(t.MorselRows()))
	return t.Parallel(len(morsels), func(w *Worker, i int) error {
		if s.Once {
			defer morsels[i].Release()
		}
		return t.EmitSection(w, morsels[i], sink)
	})
}
