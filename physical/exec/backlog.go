package exec

import (
	"time"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/shuffle"
)

// A Backlog is the rows that one worker holds back until earlier morsels have caught up. They can spill,
// so a query whose reader has paused leaves the memory to others.
type Backlog struct {
	task  *Task
	types []*columnar.Type

	// These are set while it has rows.
	held   *shuffle.Shuffle
	writer *shuffle.Writer
	limit  int64
	rows   int64
	since  time.Duration
}

// NewBacklog returns an empty backlog. What is left in it is released with the query.
func (t *Task) NewBacklog(types []*columnar.Type) *Backlog { return &Backlog{task: t, types: types} }

// Rows returns the number of rows held.
func (b *Backlog) Rows() int64 { return b.rows }

// IsFull reports whether the worker should wait rather than hold more.
func (b *Backlog) IsFull() bool { return b.rows > 0 && b.bytes() >= b.limit }

func (b *Backlog) bytes() int64 {
	if b.rows == 0 {
		return 0
	}
	return b.writer.Bytes()
}

// age returns how long the first row has been held.
func (b *Backlog) age() time.Duration {
	if b.rows == 0 {
		return 0
	}
	return clock() - b.since
}

// Add copies a batch.
func (b *Backlog) Add(w *Worker, batch *columnar.Batch) error {
	if b.rows == 0 {
		b.held = shuffle.New(b.task.Memory(), shuffle.Options{Types: b.types, Partitions: 1})
		b.writer, b.limit, b.since = b.held.NewWriter(), b.task.runBytes(), clock()
	}
	b.rows += int64(batch.Len)
	return b.writer.WriteTo(w.Arena, batch.Dense(w.Arena), 0)
}

// Flush pushes the rows into sink, in order, and leaves the backlog empty.
func (b *Backlog) Flush(w *Worker, sink Sink) (err error) {
	if b.rows == 0 {
		return nil
	}
	b.rows = 0
	defer CloseInto(&err, b.held)
	if err := b.writer.Close(); err != nil {
		return err
	}
	return b.task.EmitSection(w, b.held.All(), sink)
}

// Close drops any rows that are left.
func (b *Backlog) Close() error {
	if b.rows == 0 {
		return nil
	}
	b.rows = 0
	b.writer.Abandon()
	return b.held.Close()
}
