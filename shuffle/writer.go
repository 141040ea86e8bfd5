package shuffle

import (
	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/internal/memory"
)

// A Writer is one worker's way into a shuffle. It copies what it is given.
type Writer struct {
	shuffle *Shuffle
	task    *task
	buffer  buffer
	// pending stands for the buffer's rows, which only this worker can spill.
	pending   *memory.Reservation
	bytes     int64
	cutPieces int
}

// A buffer is a strategy's means of gathering rows until they make blocks for a task.
type buffer interface {
	// add takes rows, each for the partition ids[i], or all for one partition if ids is nil.
	add(a *columnar.Arena, t *table, ids []int32, partition int) error
	// flush hands every row to the task.
	flush() error
	size() int64
}

// NewWriter returns a writer for one goroutine at a time.
func (s *Shuffle) NewWriter() *Writer {
	w := &Writer{shuffle: s, task: s.newTask()}
	switch s.options.Strategy(s.settings) {
	case Bypass:
		w.buffer = newBypassBuffer(s, s.options.Partitions, w.task.seal)
	case Serialized:
		w.buffer = newPagedBuffer(w.task, groupByPointers)
	case Sort:
		w.buffer = newPagedBuffer(w.task, groupBySorting)
	}
	w.pending = s.account.Reserve(w.flush)
	return w
}

// Write sends row i of the batch to partition ids[i]. The arena is for scratch.
func (w *Writer) Write(a *columnar.Arena, batch *columnar.Batch, ids []int32) error {
	return w.writeAll(a, batch, ids, 0)
}

// WriteTo sends the whole batch to one partition.
func (w *Writer) WriteTo(a *columnar.Arena, batch *columnar.Batch, partition int) error {
	return w.writeAll(a, batch, nil, partition)
}

// writeAll cuts a batch with lists first, since those are encoded into the arena before their size is known.
func (w *Writer) writeAll(a *columnar.Arena, batch *columnar.Batch, ids []int32, partition int) error {
	if !w.shuffle.layout.hasLists {
		return w.write(a, batch, ids, partition)
	}
	return batch.Cut(a, func(part *columnar.Batch) error {
		err := w.write(a, part, ids, partition)
		ids = ids[min(part.Len, len(ids)):]
		return err
	})
}

func (w *Writer) write(a *columnar.Arena, batch *columnar.Batch, ids []int32, partition int) error {
	if batch.Len == 0 {
		return nil
	}
	defer a.Release(a.Mark())
	if ids != nil {
		ids = ids[:batch.Len]
	}
	t := w.shuffle.layout.split(a, batch)
	// Nothing spills until the rows are copied, so long values go a few at a time.
	if half := batch.Len / 2; half > 0 && t.textBytes > max(maxBlockBytes, w.shuffle.account.Scope().Capacity()/64) {
		if err := w.write(a, batch.Slice(a, 0, half), ids, partition); err != nil {
			return err
		}
		return w.write(a, batch.Slice(a, half, batch.Len), ids[min(half, len(ids)):], partition)
	}
	bytes := int64(t.rows*w.shuffle.layout.rowWidth) + t.textBytes
	w.bytes += bytes
	w.shuffle.account.AddShuffled(bytes)
	if err := w.buffer.add(a, &t, ids, partition); err != nil {
		return err
	}
	if err := w.pending.Resize(w.buffer.size()); err != nil {
		return err
	}
	if err := w.task.settle(); err != nil {
		return err
	}
	return w.task.tidy()
}

// Bytes returns the size of the rows written so far.
func (w *Writer) Bytes() int64 { return w.bytes }

// Cut returns the rows written since the last Cut, which are readable once the writer has closed. They stay
// part of their partitions too.
func (w *Writer) Cut() (Section, error) {
	w.task.isCut = true
	if err := w.flush(); err != nil {
		return Section{}, err
	}
	rows := Section{shuffle: w.shuffle}
	rows.add(w.task.pieces[w.cutPieces:]...)
	w.cutPieces = len(w.task.pieces)
	return rows, nil
}

// Abandon is Close for rows that will not be read.
func (w *Writer) Abandon() { w.pending.Release() }

func (w *Writer) flush() error {
	if err := w.buffer.flush(); err != nil {
		return err
	}
	w.pending.Shrink(w.pending.Size())
	return w.task.settle()
}

// Close makes the writer's rows readable.
func (w *Writer) Close() error {
	defer w.pending.Release()
	if err := w.flush(); err != nil {
		return err
	}
	if err := w.task.mergeIfScattered(); err != nil {
		return err
	}
	w.shuffle.publish(w.task.pieces)
	return nil
}
