package cache

import (
	"context"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/frame/internal/cache/compressed"
	"github.com/glintdf/glint/internal/memory"
	"github.com/glintdf/glint/io"
	"github.com/glintdf/glint/shuffle"
)

const (
	chunkRows = 1 << 17
	// maxRuns only bounds partition numbers; it costs nothing.
	maxRuns = 1 << 30
)

// sink fills a table.
type sink struct{ table *Table }

func (s sink) Begin(ctx context.Context, schema columnar.Schema) (io.Transaction, error) {
	// The rows outlive the query that computes them.
	scope := s.table.pool.NewScope(context.WithoutCancel(ctx), s.table.settings)
	stored := &store{scope: scope, account: scope.Account("The cache"), columns: make([]io.ColumnStatistics, len(schema))}
	stored.runs = shuffle.New(stored.account, shuffle.Options{Types: []*columnar.Type{columnar.Binary}, Partitions: maxRuns})
	f := &filling{store: stored, table: s.table, writer: stored.runs.NewWriter()}
	// Shared, with nothing to spill: pinned bytes would make queries wait for them.
	f.resident = stored.account.ReserveShared(func() error { return nil })
	// Dictionaries cannot move to disk, so they pass a small share only while the pool is mostly empty.
	assured, plenty := scope.Capacity()/32/int64(max(1, len(schema))), scope.Capacity()/4
	hasRoom := func(bytes int64) bool { return bytes <= assured || s.table.pool.Used()+bytes <= plenty }
	for _, field := range schema {
		f.dictionaries = append(f.dictionaries, compressed.NewDictionary(field.Type, hasRoom))
	}
	return f, nil
}

type filling struct {
	*store
	table    *Table
	writer   *shuffle.Writer
	resident *memory.Reservation // for the dictionaries
}

func (f *filling) NewEncoder() io.Encoder {
	return &encoder{filling: f, pending: columnar.NewBatchBuilder(f.table.schema.Types())}
}

func (f *filling) Abort() error { return f.scope.Close() }

func (f *filling) Commit() error {
	var resident int64
	for i, dictionary := range f.dictionaries {
		resident += dictionary.Seal()
		stats := &f.columns[i]
		stats.Width /= float64(max(1, f.rows))
		if values := dictionary.Complete(); values != nil {
			stats.Distinct = int64(values.Len)
		}
	}
	err := f.writer.Close()
	if err == nil {
		err = f.resident.Resize(resident)
	}
	if err != nil {
		_ = f.Abort() // the first failure is the one to report
		return err
	}
	return f.table.change(func() { f.table.stored = f.store })
}

// An encoder turns one worker's rows into chunks.
type encoder struct {
	*filling
	pending *columnar.BatchBuilder
	sealed  []sealed
	buffers [][]byte // of the sealed runs, and then spare ones
}

type sealed struct {
	chunk
	bytes *columnar.Vector // a binary value for each column
}

func (e *encoder) Append(_ *columnar.Arena, batch *columnar.Batch) error {
	e.pending.Append(batch)
	return nil
}

func (e *encoder) Size() int64 {
	if e.pending.Len == 0 {
		return 0
	}
	return e.pending.Size()
}

func (e *encoder) Seal(a *columnar.Arena) error {
	defer e.recycle()
	for from := 0; from < e.pending.Len; from += chunkRows {
		rows := e.pending.Batch(a).Slice(a, from, min(from+chunkRows, e.pending.Len))
		s := sealed{chunk: chunk{rows: rows.Len}}
		first, views := len(e.sealed)*len(rows.Columns), make([]columnar.View, len(rows.Columns))
		for i, v := range rows.Columns {
			if first+i == len(e.buffers) {
				e.buffers = append(e.buffers, nil)
			}
			column, bytes := compressed.Encode(a, e.buffers[first+i], v, e.dictionaries[i])
			e.buffers[first+i], views[i] = bytes, columnar.ViewOf(bytes, first+i, 0, len(bytes))
			outside := (v.Size() - int64(len(v.Data))) * int64(rows.Len) / int64(e.pending.Len)
			s.runs = append(s.runs, run{column, zoneOf(a, v), nullsOf(a, v), outside})
		}
		s.bytes = columnar.Of(nil, columnar.Binary, views)
		s.bytes.Buffers = e.buffers
		e.sealed = append(e.sealed, s)
	}
	return nil
}

// recycle empties the pending rows. Garbage the size of their strings would double the heap that the collector allows.
func (e *encoder) recycle() {
	for _, column := range e.pending.Columns {
		column.Recycle()
	}
	e.pending.Len = 0
}

func (e *encoder) Flush() error {
	for _, s := range e.sealed {
		ids := make([]int32, len(s.runs))
		for i, r := range s.runs {
			ids[i] = int32(e.partition(len(e.chunks), i))
			describe(&e.columns[i], r)
		}
		if err := e.writer.Write(nil, &columnar.Batch{Columns: []*columnar.Vector{s.bytes}, Len: len(ids)}, ids); err != nil {
			return err
		}
		e.chunks, e.rows = append(e.chunks, s.chunk), e.rows+int64(s.rows)
	}
	e.sealed = nil
	var resident int64
	for _, dictionary := range e.dictionaries {
		resident += dictionary.Size()
	}
	return e.resident.Resize(resident)
}

func describe(stats *io.ColumnStatistics, r run) {
	zone := r.zone
	stats.Nulls += int64(r.nulls)
	stats.Width += float64(r.outside)
	if zone.Min != nil && (stats.Min == nil || columnar.Compare(zone.Min, 0, stats.Min, 0) < 0) {
		stats.Min = zone.Min
	}
	if zone.Max != nil && (stats.Max == nil || columnar.Compare(zone.Max, 0, stats.Max, 0) > 0) {
		stats.Max = zone.Max
	}
}
