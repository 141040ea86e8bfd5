package exchange

import (
	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/physical/exec"
	"github.com/glintdf/glint/shuffle"
)

// sectionRows is the size of a morsel that is read from a shuffle.
const sectionRows = 32 << 10

// Writers is a shuffle being filled, with a writer for each worker.
type Writers struct {
	*shuffle.Shuffle
	task    *exec.Task
	writers *exec.Locals[shuffle.Writer]
}

// NewWriters starts a shuffle on the task's account.
func NewWriters(t *exec.Task, options shuffle.Options) *Writers {
	s := shuffle.New(t.Memory(), options)
	return &Writers{Shuffle: s, task: t, writers: exec.NewLocals(t, s.NewWriter)}
}

// Write sends row i of the batch to partition ids[i].
func (s *Writers) Write(w *exec.Worker, batch *columnar.Batch, ids []int32) error {
	return s.writers.Get(w).Write(w.Arena, batch, ids)
}

// WriteTo sends the whole batch to one partition.
func (s *Writers) WriteTo(w *exec.Worker, batch *columnar.Batch, partition int) error {
	return s.writers.Get(w).WriteTo(w.Arena, batch, partition)
}

// WriteHashed sends each row to the partition that its values in the key columns hash to.
func (s *Writers) WriteHashed(w *exec.Worker, batch *columnar.Batch, keys []int) error {
	if len(keys) == 0 {
		return s.WriteTo(w, batch, 0)
	}
	batch = batch.Dense(w.Arena)
	hashes := columnar.Hash(w.Arena, Columns(w.Arena, batch, keys), batch.Len)
	return s.Write(w, batch, shuffle.HashPartitions(w.Arena, hashes, s.Partitions(), 0))
}

// Finish closes the writers, in parallel, and so makes the rows readable.
func (s *Writers) Finish() error {
	writers := s.writers.All()
	return s.task.Parallel(len(writers), func(_ *exec.Worker, i int) error { return writers[i].Close() })
}

// Columns returns some columns of a batch, with exactly its rows.
func Columns(a *columnar.Arena, batch *columnar.Batch, indices []int) []*columnar.Vector {
	columns := a.Vectors(len(indices))
	for i, index := range indices {
		columns[i] = batch.Column(a, index)
	}
	return columns
}

// Drain pushes the sections into sink, in parallel and in order, and releases them as it goes.
func Drain(t *exec.Task, sink exec.Sink, sections ...shuffle.Section) error {
	var morsels []shuffle.Section
	for _, section := range sections {
		morsels = append(morsels, section.Split(sectionRows)...)
	}
	return t.Parallel(len(morsels), func(w *exec.Worker, i int) error { return Push(w, morsels[i], sink) })
}

// Push sends one section's rows to sink, and releases it.
func Push(w *exec.Worker, section shuffle.Section, sink exec.Sink) error {
	defer section.Release()
	return section.Each(func(batch *columnar.Batch) error {
		if err := w.Err(); err != nil {
			return err
		}
		defer w.Arena.Release(w.Arena.Mark())
		return sink(w, batch)
	})
}
