package parquet

import (
	"slices"
	"sync"
	"sync/atomic"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/io"
	"github.com/glintdf/glint/io/internal/parquet/internal/codec"
	"github.com/glintdf/glint/io/internal/parquet/internal/encode"
	"github.com/glintdf/glint/io/internal/parquet/internal/schema"
)

// mostGroupBytes ends a row group of long rows, measured before encoding.
const mostGroupBytes = 32 << 20

// A writer makes row groups of a useful size, whatever the runs that it is given.
//
// A long run is encoded by its own worker when it is sealed. Short runs are joined
// as they are flushed, and each full group is left for the next worker that seals
// a run, so that encoding never holds the turn.
type writer struct {
	root      *schema.Node
	codec     codec.Codec
	groupRows int
	// heldBytes is from the budget of the workers that append rows. A small one makes groups smaller.
	heldBytes atomic.Int64

	// Only the holder of the turn uses these.
	file    *encode.File
	pending *run

	idle sync.Pool // of empty runs

	mu    sync.Mutex
	queue []*queued // in the file's order
}

// A queued is rows on their way to the file: first raw, then with neither field
// set while a worker encodes them, then as groups.
type queued struct {
	raw    *run
	groups []*encode.Group
}

func (w *writer) groupBytes() int64 { return min(mostGroupBytes, w.heldBytes.Load()) }

func (w *writer) newRun() *run {
	if r, ok := w.idle.Get().(*run); ok {
		return r
	}
	return newRun(w.root)
}

// encode cuts a run into equal groups.
func (w *writer) encode(r *run) ([]*encode.Group, error) {
	rows := r.batch()
	for i, column := range w.root.Children {
		var err error
		if rows.Columns[i], err = column.Disassemble(nil, rows.Columns[i]); err != nil {
			return nil, err
		}
	}
	parts := encode.Split(rows, w.groupRows, w.heldBytes.Load())
	groups := make([]*encode.Group, len(parts))
	for i, part := range parts {
		var err error
		if groups[i], err = encode.Encode(w.root, w.codec, part); err != nil {
			return nil, err
		}
	}
	return groups, nil
}

func (w *writer) enqueue(q *queued) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.queue = append(w.queue, q)
}

// closePending makes the short runs so far a group that waits to be encoded.
func (w *writer) closePending() {
	if w.pending != nil {
		w.enqueue(&queued{raw: w.pending})
		w.pending = nil
	}
}

// encodeQueued encodes the groups that no worker has taken, and may keep their
// memory for the next ones.
func (w *writer) encodeQueued(recycle bool) error {
	w.mu.Lock()
	defer w.mu.Unlock()
	for {
		i := slices.IndexFunc(w.queue, func(q *queued) bool { return q.raw != nil })
		if i < 0 {
			return nil
		}
		raw := w.queue[i].raw
		if err := w.encodeUnlocked(w.queue[i]); err != nil {
			return err
		}
		if recycle {
			raw.reset()
			w.idle.Put(raw)
		}
	}
}

func (w *writer) encodeUnlocked(q *queued) (err error) {
	var groups []*encode.Group
	raw := q.raw
	q.raw = nil
	w.mu.Unlock()
	defer func() {
		w.mu.Lock()
		q.groups = groups
	}()
	groups, err = w.encode(raw)
	return err
}

// writeReady writes the encoded groups at the head of the queue.
func (w *writer) writeReady() error {
	w.mu.Lock()
	var ready []*encode.Group
	for len(w.queue) > 0 && w.queue[0].groups != nil {
		ready = append(ready, w.queue[0].groups...)
		w.queue = slices.Delete(w.queue, 0, 1)
	}
	w.mu.Unlock()
	for _, group := range ready {
		if err := w.file.Add(group); err != nil {
			return err
		}
	}
	return nil
}

// Held implements files.Holding.
func (w *writer) Held() (bytes int64) {
	if w.pending != nil {
		bytes = w.pending.size()
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, q := range w.queue {
		if q.raw != nil {
			bytes += q.raw.size()
		}
	}
	return bytes
}

// Drain implements files.Holding.
func (w *writer) Drain() error {
	w.closePending()
	if err := w.encodeQueued(false); err != nil {
		return err
	}
	return w.writeReady()
}

func (w *writer) Close() error {
	if err := w.Drain(); err != nil {
		return err
	}
	return w.file.Close()
}

func (w *writer) NewEncoder() io.Encoder { return &encoder{writer: w, run: w.newRun()} }

type encoder struct {
	writer *writer
	run    *run
	groups []*encode.Group // of a long run, once it is sealed
}

func (e *encoder) Append(a *columnar.Arena, batch *columnar.Batch) error {
	e.writer.heldBytes.Store(a.Budget().HeldBytes)
	e.run.add(a, batch)
	return nil
}

func (e *encoder) Size() int64 { return e.run.bytes }

func (e *encoder) Seal(*columnar.Arena) (err error) {
	w := e.writer
	if err := w.encodeQueued(true); err != nil {
		return err
	}
	if e.run.rows > w.groupRows/2 || e.run.bytes > w.groupBytes()/2 {
		e.groups, err = w.encode(e.run)
	}
	return err
}

func (e *encoder) Flush() error {
	w, rows := e.writer, e.run.rows
	switch {
	case e.groups != nil:
		w.closePending()
		w.enqueue(&queued{groups: e.groups})
	case rows > 0:
		if w.pending != nil && (w.pending.rows+rows > w.groupRows || w.pending.bytes+e.run.bytes > w.groupBytes()) {
			w.closePending()
		}
		if w.pending == nil {
			w.pending = w.newRun()
		}
		w.pending.add(nil, e.run.batch())
	}
	e.run.reset()
	e.groups = nil
	return w.writeReady()
}
