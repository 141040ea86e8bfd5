package frame

import (
	"context"
	"slices"
	"sync/atomic"

	"github.com/apache/arrow/go/v15/arrow"
	"github.com/apache/arrow/go/v15/arrow/array"
	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/frame/engine"
	"github.com/glintdf/glint/internal/arrowconv"
	"github.com/glintdf/glint/io/memtable"
	"github.com/glintdf/glint/logical"
)

// FromRecords is Session.FromRecords in the default session.
func FromRecords(records ...arrow.Record) *DataFrame { return Default().step().fromRecords(records) }

// FromRecords copies Arrow records that have one schema. The caller may release them at once.
func (s *Session) FromRecords(records ...arrow.Record) *DataFrame {
	return s.step().fromRecords(records)
}

func (s *step) fromRecords(records []arrow.Record) *DataFrame {
	if len(records) == 0 || slices.Contains(records, nil) {
		s.refuse("FromRecords needs one or more records, none of them nil.")
		return s.frame(nil)
	}
	schema, err := arrowconv.FromSchema(records[0].Schema())
	s.check(err)
	a := columnar.BorrowArena()
	defer a.Return()
	var batches []*columnar.Batch
	for i, record := range records {
		if !record.Schema().Equal(records[0].Schema()) {
			s.refuse("Record %d has other columns than the first.", i)
		}
		var importer arrowconv.Importer
		for from, end := 0, int(record.NumRows()); from < end && s.err == nil; from += memtable.MorselRows {
			batch, err := importer.Batch(a, schema, record, from, min(from+memtable.MorselRows, end))
			if s.check(err); err == nil {
				batches = append(batches, batch.Clone())
			}
			a.Reset()
		}
	}
	return s.frame(logical.NewScan("records", memtable.New(schema, batches...)))
}

// Records streams the rows as Arrow records, in bounded memory. The caller must check the reader's Err, and Release
// it, which ends the query.
func (df *DataFrame) Records(ctx context.Context) (array.RecordReader, error) {
	q, err := df.analyze(ctx)
	if err != nil {
		return nil, err
	}
	r := &recordReader{schema: arrowconv.ToSchema(q.Schema())}
	r.cursor = engine.NewCursor(ctx, q, func(batch *columnar.Batch) (arrow.Record, error) { return arrowconv.ToRecord(nil, r.schema, batch) })
	r.Retain()
	return r, nil
}

// A recordReader's records belong to the garbage collector, so it need not release them.
type recordReader struct {
	references atomic.Int64
	schema     *arrow.Schema
	cursor     *engine.Cursor[arrow.Record]
	current    arrow.Record
	err        error
}

func (r *recordReader) Schema() *arrow.Schema { return r.schema }
func (r *recordReader) Record() arrow.Record  { return r.current }
func (r *recordReader) Err() error            { return r.err }
func (r *recordReader) Retain()               { r.references.Add(1) }

func (r *recordReader) Next() (ok bool) {
	r.current, ok, r.err = r.cursor.Next()
	return ok
}

func (r *recordReader) Release() {
	if r.references.Add(-1) == 0 {
		r.cursor.Close()
	}
}
