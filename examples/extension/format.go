package main

import (
	"bufio"
	"context"
	stdio "io"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/columnar/temporal"
	"github.com/glintdf/glint/io"
	"github.com/glintdf/glint/io/files"
	"github.com/glintdf/glint/io/formats"
)

// linesFormat reads each line of a file as a row. Folders, globs and partitions come with any format.
var linesFormat = formats.Format{
	Extensions: []string{".lines"},
	Read:       func(*io.Options, *temporal.Zone) files.Format { return lines{} },
}

var linesSchema = columnar.Schema{{Name: "line", Type: columnar.String}}

// lines is the files.Format. Every file has the same schema, so it is each file's files.Part too.
type lines struct{}

func (l lines) Inspect(context.Context, files.File, columnar.Schema, int) (files.Part, error) {
	return l, nil
}

func (lines) Schema() columnar.Schema { return linesSchema }

func (lines) Scan(_ context.Context, file files.File, request io.Request) (io.Scan, error) {
	return &lineScan{request: request, text: bufio.NewScanner(stdio.NewSectionReader(file, 0, file.Size))}, nil
}

// A lineScan has one morsel, the whole file, which the first reader to ask gets.
type lineScan struct {
	request io.Request
	text    *bufio.Scanner
	claimed bool
}

func (*lineScan) Morsels() int           { return 1 }
func (s *lineScan) NewReader() io.Reader { return io.FromBatches(s) }
func (*lineScan) Size() int64            { return bufio.MaxScanTokenSize }
func (*lineScan) Close() error           { return nil }

func (s *lineScan) Claim() (bool, error) {
	isFirst := !s.claimed
	s.claimed = true
	return isFirst, nil
}

func (s *lineScan) Next(*columnar.Arena) (*columnar.Batch, error) {
	batch, column := &columnar.Batch{}, columnar.NewBuilder(columnar.String)
	for batch.Len < s.request.BatchRows && s.text.Scan() {
		column.AppendText(s.text.Text())
		batch.Len++
	}
	if batch.Len == 0 {
		return nil, s.text.Err()
	}
	if len(s.request.Positions) > 0 { // count(*) asks for no column
		batch.Columns = []*columnar.Vector{column.Finish()}
	}
	return batch, nil
}
