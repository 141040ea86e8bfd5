package csv

import (
	"context"
	"fmt"
	stdio "io"
	"slices"
	"strings"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/columnar/temporal"
	"github.com/glintdf/glint/internal/csvcodec"
	"github.com/glintdf/glint/io"
	"github.com/glintdf/glint/io/files"
	"github.com/glintdf/glint/io/internal/textfile"
)

// NewEncoding returns the writer of CSV with Spark's options, whose mistakes
// options.Err then reports. Timestamps are written with their offset in zone. A path
// that ends in .gz or .zst chooses that compression.
func NewEncoding(options *io.Options, zone *temporal.Zone, path string) files.Encoding {
	return newEncoding(options, zone, path, ",", ".csv")
}

// NewTSVEncoding is NewEncoding with a tab as the default separator.
func NewTSVEncoding(options *io.Options, zone *temporal.Zone, path string) files.Encoding {
	return newEncoding(options, zone, path, "\t", ".tsv")
}

func newEncoding(options *io.Options, zone *temporal.Zone, path, separator, extension string) *records {
	options.OneOf("encoding", "", "UTF-8")
	e := &records{
		Options:     csvcodec.ReadOptions(options, zone, csvcodec.Dialect{Separator: separator}),
		extension:   extension,
		header:      options.Bool("header", true),
		compression: textfile.ReadCompression(options, path),
		lineEnd:     "\n",
	}
	if e.GuardFormulas = options.Bool("spreadsheet", false); e.GuardFormulas {
		e.lineEnd = "\r\n"
	}
	if e.lineEnd = options.OneOf("lineSep", e.lineEnd, "\n", "\r\n", "\r"); e.Quote == 0 {
		options.Reject("quote", "", "a character, so that every value can be written")
	}
	return e
}

type records struct {
	csvcodec.Options
	extension, lineEnd string
	header             bool
	compression        textfile.Compression
}

func (e *records) Extension() string { return e.extension + e.compression.Extension() }

func (e *records) NewWriter(w stdio.Writer, schema columnar.Schema) (files.Writer, error) {
	writer, err := e.newWriter(w, schema)
	if err != nil {
		return nil, err
	}
	var prologue []byte
	if e.GuardFormulas {
		prologue = []byte(textfile.ByteOrderMark) // or Excel assumes a legacy encoding
	}
	if e.header {
		prologue = append(csvcodec.NewEncoder(schema, e.Options, true).AppendHeader(prologue, schema), e.lineEnd...)
	}
	_, err = writer.Write(prologue)
	return writer, err
}

func (e *records) NewAppender(ctx context.Context, w stdio.Writer, schema columnar.Schema, old files.File) (files.Writer, error) {
	content, err := textfile.Open(old, nil)
	if err != nil {
		return nil, err
	}
	p := &part{format: &format{options: e.Options, hints: csvcodec.Hints{Header: &e.header, SkipEmptyRows: new(false)}}}
	if err := p.detect(ctx, content); err != nil {
		return nil, content.Locate(ctx, err)
	}
	if p.Width == 0 && (e.header || old.Size == 0) {
		return e.NewWriter(w, schema)
	}
	sameName := func(name string, field columnar.Field) bool {
		return strings.EqualFold(strings.TrimSpace(name), strings.TrimSpace(field.Name))
	}
	if p.Width > 0 && p.Width != len(schema) || e.header && !slices.EqualFunc(p.Names, schema, sameName) {
		return nil, fmt.Errorf("split at %q its columns are %q, but the new rows have %v", e.Separator, p.ColumnNames(p.Width), schema)
	}
	writer, err := e.newWriter(w, schema)
	if err != nil {
		return nil, err
	}
	return writer, writer.Continue(ctx, content, e.lineEnd)
}

func (e *records) newWriter(w stdio.Writer, schema columnar.Schema) (*textfile.Writer, error) {
	if err := csvcodec.CheckSchema(schema); err != nil {
		return nil, err
	}
	writer := textfile.NewWriter(w, e.compression, func() textfile.AppendRows {
		return csvcodec.NewLineEncoder(schema, e.Options, e.lineEnd).AppendLines
	})
	writer.LastLine.Usual, writer.LastLine.Last = e.NullRow(len(schema), e.lineEnd)
	return writer, nil
}
