package script

import (
	"context"
	stdio "io"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/columnar/temporal"
	"github.com/glintdf/glint/internal/display"
	"github.com/glintdf/glint/io"
)

// A hiveSink prints rows as spark-sql does: tab-separated, without a header.
type hiveSink struct {
	out   stdio.Writer
	style display.Style
	zone  *temporal.Zone
}

func (s hiveSink) Begin(context.Context, columnar.Schema) (io.Transaction, error) { return s, nil }
func (s hiveSink) NewEncoder() io.Encoder                                         { return &hiveEncoder{hiveSink: s} }
func (s hiveSink) Commit() error                                                  { return nil }
func (s hiveSink) Abort() error                                                   { return nil }

type hiveEncoder struct {
	hiveSink
	text []byte
}

func (e *hiveEncoder) Append(a *columnar.Arena, batch *columnar.Batch) error {
	batch = batch.Dense(a)
	for row := range batch.Len {
		for i, column := range batch.Columns {
			if i > 0 {
				e.text = append(e.text, '\t')
			}
			e.text = e.style.Append(e.text, column, row, e.zone)
		}
		e.text = append(e.text, '\n')
	}
	return nil
}

func (e *hiveEncoder) Seal(*columnar.Arena) error { return nil }
func (e *hiveEncoder) Size() int64                { return int64(len(e.text)) }

func (e *hiveEncoder) Flush() error {
	_, err := e.out.Write(e.text)
	e.text = e.text[:0]
	return err
}
