package files

import (
	"errors"
	"slices"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/columnar/rowkey"
	"github.com/glintdf/glint/internal/memory"
	"github.com/glintdf/glint/io"
	"github.com/glintdf/glint/shuffle"
)

// An overflow has the rows of the partitions that were set aside. After its own columns each row has its
// partition's id and its number in the order of all rows, by which the shuffle sorts it.
type overflow struct {
	rows *shuffle.Shuffle
	// buckets is how many workers can write files at once. Each partition is in one bucket.
	buckets int
	// numbered counts the rows whose runs have had their turn.
	numbered int64
}

func (w *DataWriter) overflowOf() *overflow {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.overflow == nil {
		const bytesPerWorker = 16 << 20
		buckets := max(1, min(w.options.Threads, int(w.options.MostHeld/bytesPerWorker)))
		id := len(w.content)
		w.overflow = &overflow{buckets: buckets, rows: shuffle.New(memory.AccountOf(w.ctx), shuffle.Options{
			Types: append(w.content.Types(), columnar.Int, columnar.BigInt), Partitions: buckets, Order: rowkey.Ascending(id, id+1),
		})}
	}
	return w.overflow
}

// asideRows are those of one run that are bound for the overflow.
type asideRows struct {
	rows  *columnar.BatchBuilder
	ids   []int32
	bytes int64
	// first is the number of the first row, and buckets the overflow's, once the run has had its turn.
	first   int64
	buckets int32
}

func newAsideRows(content columnar.Schema) *asideRows {
	return &asideRows{rows: columnar.NewBatchBuilder(content.Types())}
}

func (r *asideRows) add(a *columnar.Arena, batch *columnar.Batch, ids []int32) {
	r.rows.Append(batch)
	r.ids = append(r.ids, ids...)
	r.bytes = r.rows.Batch(a).Size() + 4*int64(len(r.ids))
}

// number is called during a run's turn.
func (o *overflow) number(r *asideRows) {
	r.first, r.buckets = o.numbered, int32(o.buckets)
	o.numbered += int64(len(r.ids))
}

func (r *asideRows) moveTo(a *columnar.Arena, to *shuffle.Writer) error {
	const batchRows = 4096
	all := r.rows.Batch(a)
	mark := a.Mark()
	for from := 0; from < all.Len; from += batchRows {
		ids := r.ids[from:min(from+batchRows, all.Len)]
		numbers, buckets := columnar.Alloc[int64](a, len(ids)), columnar.Alloc[int32](a, len(ids))
		for i, id := range ids {
			numbers[i], buckets[i] = r.first+int64(from+i), id%r.buckets
		}
		columns := slices.Concat(all.Slice(a, from, from+len(ids)).Columns, []*columnar.Vector{columnar.Of(a, columnar.Int, ids), columnar.Of(a, columnar.BigInt, numbers)})
		if err := to.Write(a, &columnar.Batch{Columns: columns, Len: len(ids)}, buckets); err != nil {
			return err
		}
		a.Release(mark)
	}
	r.rows.Reset()
	r.ids, r.bytes = r.ids[:0], 0
	return nil
}

// writeFiles writes the file of each partition that was set aside.
func (o *overflow) writeFiles(w *DataWriter) error {
	err := inParallel(w.ctx, o.buckets, o.buckets, func(bucket int) error {
		const largestRun = 32 << 20
		files := &filesInTurn{
			writer: w, arena: columnar.BorrowArena(), reserved: memory.Pin(w.ctx),
			runBytes: min(largestRun, w.options.MostHeld/int64(4*o.buckets)),
		}
		defer files.arena.Return()
		defer files.reserved.Release()
		if err := o.rows.Partition(bucket).Each(files.add); err != nil {
			return err
		}
		return files.endFile()
	})
	return errors.Join(err, o.rows.Close())
}

// filesInTurn writes rows that are sorted by partition, with one file open at a time.
type filesInTurn struct {
	writer   *DataWriter
	arena    *columnar.Arena
	reserved memory.Pinned
	runBytes int64

	file    *partitionFile
	encoder io.Encoder
}

func (f *filesInTurn) add(batch *columnar.Batch) error {
	f.arena.Reset()
	columns := len(f.writer.content)
	content := &columnar.Batch{Columns: batch.Columns[:columns], Len: batch.Len}
	ids := columnar.Values[int32](batch.Columns[columns])
	for from, to := 0, 0; from < batch.Len; from = to {
		for to < batch.Len && ids[to] == ids[from] {
			to++
		}
		if err := f.addTo(f.writer.partitions[ids[from]], content.Slice(f.arena, from, to)); err != nil {
			return err
		}
	}
	return f.writer.ctx.Err()
}

func (f *filesInTurn) addTo(file *partitionFile, rows *columnar.Batch) error {
	if file != f.file {
		if err := f.endFile(); err != nil {
			return err
		}
		writer, err := f.writer.start(file)
		if err != nil {
			return err
		}
		f.file, f.encoder = file, writer.NewEncoder()
	}
	file.rows += int64(rows.Len)
	if err := f.encoder.Append(f.arena, rows); err != nil {
		return err
	}
	if f.encoder.Size() < f.runBytes {
		return f.reserved.Resize(2 * f.encoder.Size()) // Encoding makes a copy.
	}
	return f.endRun()
}

func (f *filesInTurn) endRun() error {
	if err := f.encoder.Seal(f.arena); err != nil {
		return err
	}
	if err := f.encoder.Flush(); err != nil {
		return err
	}
	if holding, ok := f.file.writer.(Holding); ok {
		return holding.Drain()
	}
	return nil
}

func (f *filesInTurn) endFile() error {
	if f.file == nil {
		return nil
	}
	if err := f.endRun(); err != nil {
		return err
	}
	return f.writer.end(f.file)
}
