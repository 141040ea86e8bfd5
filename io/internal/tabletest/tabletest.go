// Package tabletest writes batches to a sink and reads a table back, for the tests of formats.
package tabletest

import (
	"context"
	"errors"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/internal/vectortest"
	"github.com/glintdf/glint/io"
)

// Write sends each batch to a sink as one run, and commits.
func Write(sink io.Sink, schema columnar.Schema, batches ...*columnar.Batch) error {
	transaction, err := sink.Begin(context.Background(), schema)
	if err != nil {
		return err
	}
	a := columnar.BorrowArena()
	defer a.Return()
	encoders := []io.Encoder{transaction.NewEncoder(), transaction.NewEncoder()}
	for i, batch := range batches {
		e := encoders[i%len(encoders)]
		if err = e.Append(a, batch); err == nil {
			err = e.Seal(a)
		}
		if err == nil {
			err = e.Flush()
		}
		if a.Reset(); err != nil {
			return errors.Join(err, transaction.Abort())
		}
	}
	return transaction.Commit()
}

// Read returns the rows that a table gives for a request.
func Read(table io.Table, request io.Request) (rows []string, err error) {
	scan, err := table.Scan(context.Background(), request)
	if err != nil {
		return nil, err
	}
	err = io.ForEachBatch(scan, len(request.Schema), func(_ *columnar.Arena, batch *columnar.Batch) error {
		rows = append(rows, vectortest.Rows(batch)...)
		return nil
	})
	return rows, err
}
