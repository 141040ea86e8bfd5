package exec

import (
	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/shuffle"
)

// MorselRows returns how many of so many rows that are already at hand make a
// morsel: a few batches, or less if that leaves workers idle.
func (q *Query) MorselRows(rows int64) int {
	const mostBatches, morselsPerWorker = 8, 2
	return q.BatchRows * int(max(1, min(mostBatches, rows/int64(morselsPerWorker*q.Threads*q.BatchRows))))
}

// A Partitioner returns the partition of each row of a batch.
type Partitioner func(a *columnar.Arena, batch *columnar.Batch) []int32

// ByHash returns the partitioner by the hash of key columns; see shuffle.HashPartitions.
func ByHash(keys []int, partitions, level int) Partitioner {
	return func(a *columnar.Arena, batch *columnar.Batch) []int32 {
		hashes := columnar.Hash(a, batch.Pick(a, keys).Dense(a).Columns, batch.Len)
		return shuffle.HashPartitions(a, hashes, partitions, level)
	}
}

// Writers is a shuffle being filled, with a writer for each worker.
type Writers struct {
	*shuffle.Shuffle
	task    *Task
	writers *Locals[shuffle.Writer]
}

// NewWriters starts to fill a shuffle.
func (t *Task) NewWriters(into *shuffle.Shuffle) *Writers {
	return &Writers{Shuffle: into, task: t.Ahead(), writers: NewLocals(t, into.NewWriter)}
}

// Write sends row i of the batch to partition ids[i].
func (s *Writers) Write(w *Worker, batch *columnar.Batch, ids []int32) error {
	return s.writers.Get(w).Write(w.Arena, batch, ids)
}

// WriteTo sends the whole batch to one partition.
func (s *Writers) WriteTo(w *Worker, batch *columnar.Batch, partition int) error {
	return s.writers.Get(w).WriteTo(w.Arena, batch, partition)
}

// Cut is shuffle.Writer.Cut for the worker's writer.
func (s *Writers) Cut(w *Worker) (shuffle.Section, error) { return s.writers.Get(w).Cut() }

// Sink returns the sink that writes rows where a partitioner says, or if that is
// nil to partition 0.
func (s *Writers) Sink(partition Partitioner) Sink {
	return func(w *Worker, batch *columnar.Batch) error {
		if partition == nil {
			return s.WriteTo(w, batch, 0)
		}
		batch = batch.Dense(w.Arena)
		return s.Write(w, batch, partition(w.Arena, batch))
	}
}

// Finish closes the writers, which makes the rows readable.
func (s *Writers) Finish() error {
	writers := s.writers.All()
	return s.task.Parallel(len(writers), func(_ *Worker, i int) error { return writers[i].Close() })
}

// Shuffle runs a child into a shuffle, and leaves that readable. With a nil
// partitioner every row goes to partition 0.
func (t *Task) Shuffle(child Node, into *shuffle.Shuffle, partition Partitioner) error {
	writers := t.NewWriters(into)
	if err := t.Ahead().Input(child, writers.Sink(partition)); err != nil {
		return err
	}
	return writers.Finish()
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

// Drain pushes the sections' rows into sink, in parallel and in order, and
// releases them as it goes.
func (t *Task) Drain(sink Sink, sections ...shuffle.Section) error {
	var morsels []shuffle.Section
	for _, section := range sections {
		morsels = append(morsels, section.Split(int64(t.MorselRows(section.Rows)))...)
	}
	return t.Parallel(len(morsels), func(w *Worker, i int) error {
		defer morsels[i].Release()
		return t.EmitSection(w, morsels[i], sink)
	})
}

// Stored is the node that emits a section's rows, once, and releases them.
type Stored struct {
	Leaf
	Rows shuffle.Section
}

func (s *Stored) String() string { return "Stored" }

// Run emits the rows.
func (s *Stored) Run(t *Task, sink Sink) error { return t.Drain(sink, s.Rows) }
