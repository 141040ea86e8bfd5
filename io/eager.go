package io

import (
	"errors"

	"github.com/glintdf/glint/columnar"
)

// A BatchReader is a Reader for sources that produce every column at once.
type BatchReader interface {
	// Claim is Reader's.
	Claim() (bool, error)
	// Next returns the morsel's next batch, with the request's columns, or nil at
	// its end. The batch is valid until Next or Claim.
	Next(a *columnar.Arena) (*columnar.Batch, error)
	// Size is Reader's.
	Size() int64
}

// FromBatches returns a Reader that selects rows from whole batches. It is Positioned if they are.
func FromBatches(batches BatchReader) Reader {
	reader := &eagerReader{BatchReader: batches}
	if positioned, ok := batches.(Positioned); ok {
		return positionedReader{reader, positioned}
	}
	return reader
}

type positionedReader struct {
	Reader
	Positioned
}

type eagerReader struct {
	BatchReader
	batch *columnar.Batch
}

func (r *eagerReader) Next(a *columnar.Arena) (n int, err error) {
	for {
		if r.batch, err = r.BatchReader.Next(a); r.batch == nil || err != nil {
			return 0, err
		}
		if r.batch.Len > 0 {
			return r.batch.Len, nil
		}
	}
}

func (r *eagerReader) Column(a *columnar.Arena, i int, selection []int32) (*columnar.Vector, error) {
	if selection == nil {
		return r.batch.Column(a, i), nil
	}
	return r.batch.Select(a, selection).Column(a, i), nil
}

// ForEachBatch reads a scan of so many columns to its end, on the calling
// goroutine, and closes it. A batch is valid only during the call.
func ForEachBatch(scan Scan, columns int, visit func(a *columnar.Arena, batch *columnar.Batch) error) (err error) {
	defer func() { err = errors.Join(err, scan.Close()) }()
	a, reader := columnar.BorrowArena(), scan.NewReader()
	defer a.Return()
	for {
		if claimed, err := reader.Claim(); !claimed || err != nil {
			return err
		}
		for {
			a.Reset()
			n, err := reader.Next(a)
			if err != nil {
				return err
			}
			if n == 0 {
				break
			}
			batch := a.Batch(columns, n)
			for i := range batch.Columns {
				if batch.Columns[i], err = reader.Column(a, i, nil); err != nil {
					return err
				}
			}
			if err := visit(a, batch); err != nil {
				return err
			}
		}
	}
}

// RequestAll returns the request of one reader for every row and column of a table.
func RequestAll(schema columnar.Schema) Request {
	const batchRows = 4096
	request := Request{Schema: schema, Predicates: func() []Predicate { return nil }, BatchRows: batchRows, Threads: 1}
	for i := range schema {
		request.Positions = append(request.Positions, i)
	}
	return request
}
