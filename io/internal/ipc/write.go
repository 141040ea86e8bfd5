package ipc

import (
	"bufio"
	"errors"
	"fmt"
	stdio "io"
	"strings"

	"github.com/apache/arrow/go/v15/arrow"
	"github.com/apache/arrow/go/v15/arrow/ipc"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/columnar/temporal"
	"github.com/glintdf/glint/internal/arrowconv"
	"github.com/glintdf/glint/io"
	"github.com/glintdf/glint/io/files"
)

// Encoding writes Arrow's plain types, with a record batch for each run of rows.
type Encoding struct {
	// Stream leaves out the footer, for readers that cannot seek.
	Stream bool
	// Compression is "lz4", "zstd", or "none" as by default.
	Compression string
}

// NewEncoding returns the writer with the given options, whose mistakes options.Err then
// reports. A path that ends in .arrows chooses a stream.
func NewEncoding(options *io.Options, _ *temporal.Zone, path string) files.Encoding {
	return Encoding{
		Stream:      options.Bool("stream", strings.HasSuffix(path, ".arrows")),
		Compression: options.OneOf("compression", "none", "none", "uncompressed", "lz4", "zstd"),
	}
}

// Extension implements files.Encoding.
func (e Encoding) Extension() string {
	if e.Stream {
		return ".arrows"
	}
	return ".arrow"
}

// NewWriter implements files.Encoding.
func (e Encoding) NewWriter(w stdio.Writer, schema columnar.Schema) (files.Writer, error) {
	return e.newWriter(w, schema, arrowconv.ToSchema(schema))
}

func (e Encoding) newWriter(w stdio.Writer, columns columnar.Schema, schema *arrow.Schema) (_ files.Writer, err error) {
	out := &writer{types: columns.Types(), schema: schema, out: &counter{Writer: bufio.NewWriter(w)}}
	options := []ipc.Option{ipc.WithSchema(out.schema)}
	switch e.Compression {
	case "lz4":
		options = append(options, ipc.WithLZ4())
	case "zstd":
		options = append(options, ipc.WithZstd())
	case "", "none", "uncompressed":
	default:
		return nil, fmt.Errorf("the compression %q is not lz4, zstd or none", e.Compression)
	}
	if e.Stream {
		out.records = ipc.NewWriter(out.out, options...)
	} else {
		out.records, err = ipc.NewFileWriter(out.out, options...)
	}
	return out, err
}

// A counter answers Arrow's file writer, which seeks only to learn where it is.
type counter struct {
	*bufio.Writer
	offset int64
}

func (c *counter) Write(p []byte) (int, error) {
	n, err := c.Writer.Write(p)
	c.offset += int64(n)
	return n, err
}

func (c *counter) Seek(int64, int) (int64, error) { return c.offset, nil }

type writer struct {
	types   []*columnar.Type
	schema  *arrow.Schema
	out     *counter
	records interface {
		Write(arrow.Record) error
		Close() error
	}
}

func (w *writer) NewEncoder() io.Encoder {
	return &encoder{writer: w, rows: columnar.NewBatchBuilder(w.types)}
}

func (w *writer) Close() error { return errors.Join(w.records.Close(), w.out.Flush()) }

type encoder struct {
	*writer
	rows   *columnar.BatchBuilder
	arena  columnar.Arena // holds the record until it is flushed
	record arrow.Record
}

func (e *encoder) Append(_ *columnar.Arena, batch *columnar.Batch) error {
	e.rows.Append(batch)
	return nil
}

func (e *encoder) Seal(*columnar.Arena) (err error) {
	e.record, err = arrowconv.ToRecord(&e.arena, e.schema, e.rows.Batch(&e.arena))
	return err
}

func (e *encoder) Flush() (err error) {
	if e.rows.Len > 0 {
		err = errors.Join(e.records.Write(e.record), e.out.Flush())
	}
	e.record, e.rows = nil, columnar.NewBatchBuilder(e.types) // so that Size starts from zero
	e.arena.Reset()
	return err
}

func (e *encoder) Size() int64 { return e.rows.Size() }
