package json

import (
	"context"
	"errors"
	stdio "io"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/columnar/temporal"
	"github.com/glintdf/glint/internal/jsoncodec"
	"github.com/glintdf/glint/io"
	"github.com/glintdf/glint/io/files"
	"github.com/glintdf/glint/io/internal/textfile"
	"github.com/glintdf/glint/sqlerr"
)

// NewEncoding returns the writer of JSON Lines with Spark's options, whose mistakes
// options.Err then reports. Timestamps are written with their offset in zone. A path
// that ends in .gz or .zst chooses that compression.
func NewEncoding(options *io.Options, zone *temporal.Zone, path string) files.Encoding {
	options.OneOf("encoding", "", "UTF-8")
	e := &lines{
		Options:     jsoncodec.ReadOptions(options, zone),
		compression: textfile.ReadCompression(options, path),
		lineEnd:     options.OneOf("lineSep", "\n", "\n", "\r\n"),
	}
	e.IgnoreNullFields = options.Bool("ignoreNullFields", false) // or a column of nulls would be lost
	return e
}

type lines struct {
	jsoncodec.Options
	compression textfile.Compression
	lineEnd     string
}

func (e *lines) Extension() string { return ".json" + e.compression.Extension() }

func (e *lines) NewWriter(w stdio.Writer, schema columnar.Schema) (files.Writer, error) {
	writer, err := e.newWriter(w, schema)
	if err != nil {
		return nil, err
	}
	_, err = writer.Write(nil)
	return writer, err
}

func (e *lines) NewAppender(ctx context.Context, w stdio.Writer, schema columnar.Schema, old files.File) (files.Writer, error) {
	content, err := textfile.Open(old, nil)
	if err != nil {
		return nil, err
	}
	layout, err := (&format{Options: e.Options}).layoutAt(ctx, content, 0)
	if err != nil {
		return nil, err
	}
	if layout != (jsoncodec.Layout{}) {
		return nil, errors.New("rows can be appended only to JSON Lines")
	}
	writer, err := e.newWriter(w, schema)
	if err != nil {
		return nil, err
	}
	return writer, writer.Continue(ctx, content, e.lineEnd)
}

func (e *lines) newWriter(w stdio.Writer, schema columnar.Schema) (*textfile.Writer, error) {
	record := columnar.Struct(schema...)
	if record.Contains(repeatsName) {
		return nil, sqlerr.New(sqlerr.ColumnAlreadyExists, "JSON cannot hold two fields of one name: %v.", schema)
	}
	return textfile.NewWriter(w, e.compression, func() textfile.AppendRows {
		encoder := jsoncodec.NewLineEncoder(record, e.Options, e.lineEnd)
		return func(dst []byte, a *columnar.Arena, batch *columnar.Batch) ([]byte, error) {
			return encoder.AppendLines(dst, a, batch), nil
		}
	}), nil
}

func repeatsName(t *columnar.Type) bool {
	names := make(map[string]bool, len(t.Fields))
	for _, field := range t.Fields {
		names[field.Name] = true
	}
	return len(names) < len(t.Fields)
}
