// Package json reads JSON Lines, top-level arrays and pretty-printed documents,
// and writes JSON Lines.
package json

import (
	"context"
	"errors"

	"golang.org/x/text/encoding"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/columnar/temporal"
	"github.com/glintdf/glint/internal/jsoncodec"
	"github.com/glintdf/glint/internal/textcodec"
	"github.com/glintdf/glint/io"
	"github.com/glintdf/glint/io/files"
	"github.com/glintdf/glint/io/internal/textfile"
)

// NewFormat returns the reader of JSON files with Spark's options, whose mistakes
// options.Err then reports. The zone is that of timestamps that name none.
func NewFormat(options *io.Options, zone *temporal.Zone) files.Format {
	options.OneOf("lineSep", "", "\n", "\r\n")
	options.Lookup("compression") // the file's first bytes tell
	return &format{
		Options:   jsoncodec.ReadOptions(options, zone),
		tolerance: textfile.ReadTolerance(options),
		charset:   textfile.ReadEncoding(options),
		multiLine: options.Bool("multiLine", false),
		exactCase: options.Bool("readerCaseSensitive", true),
	}
}

var _ files.Untyped = (*format)(nil)

type format struct {
	jsoncodec.Options
	tolerance textcodec.Tolerance
	charset   encoding.Encoding
	multiLine bool
	exactCase bool
}

type part struct {
	*format
	layout jsoncodec.Layout
	given  columnar.Schema

	// What inference found, if there is no given schema.
	shape           jsoncodec.Shape
	rows, malformed int64
	regular         bool
}

func (f *format) Inspect(ctx context.Context, file files.File, given columnar.Schema, threads int) (files.Part, error) {
	content, err := textfile.Open(file, f.charset)
	if err != nil {
		return nil, err
	}
	p := &part{format: f, given: given}
	if p.layout, err = f.layoutAt(ctx, content, 0); err != nil || given != nil {
		return p, err
	}
	err = p.infer(ctx, content, threads)
	if record, ok := errors.AsType[*badRecord](err); ok && p.layout == jsoncodec.Lines {
		// The first record of several lines may come at any point.
		if layout, _ := f.layoutAt(ctx, content, record.start); layout == jsoncodec.Documents {
			p.layout = layout
			err = p.infer(ctx, content, threads)
		}
	}
	return p, content.Locate(ctx, err)
}

func (f *format) layoutAt(ctx context.Context, content *textfile.Content, offset int64) (jsoncodec.Layout, error) {
	if f.multiLine {
		return jsoncodec.Documents, nil
	}
	head, err := content.Head(ctx, offset, func([]byte, bool) bool { return true })
	return jsoncodec.DetectLayout(head, f.Syntax), err
}

// A badRecord is a malformed record and where it starts.
type badRecord struct {
	*textfile.Malformed
	start int64
}

func (r *badRecord) Unwrap() error { return r.Malformed }

func (p *part) chunker(content *textfile.Content) *textfile.Chunker {
	if p.layout == jsoncodec.Lines {
		return content.Chunker(0, nil)
	}
	return content.Chunker(0, (&jsoncodec.Cutter{Syntax: p.Syntax}).Cut)
}

func (p *part) infer(ctx context.Context, content *textfile.Content, threads int) error {
	newInferrer := func() *jsoncodec.Inferrer {
		return jsoncodec.NewInferrer(p.Syntax, p.layout, p.tolerance.Mode != textcodec.FailFast)
	}
	inferrers, err := textfile.Survey(ctx, p.chunker(content), threads, newInferrer, func(in *jsoncodec.Inferrer, chunk *textfile.Chunk) error {
		if fault, start := in.Observe(chunk.Data, chunk.Offset); fault != nil {
			return &badRecord{chunk.Malformed(*fault), chunk.Offset + int64(start)}
		}
		return nil
	})
	if err != nil {
		return err
	}
	p.regular = true
	for _, in := range inferrers {
		p.shape.Merge(in.Shape(), 0)
		p.rows, p.malformed, p.regular = p.rows+in.Records, p.malformed+in.Malformed, p.regular && in.Regular()
	}
	return nil
}

func (f *format) Merge(parts []files.Part) (columnar.Schema, error) {
	var shape jsoncodec.Shape
	var malformed int64
	for i, each := range parts {
		p := each.(*part)
		shape.Merge(&p.shape, i)
		malformed += p.malformed
	}
	if err := shape.Check(); err != nil {
		return nil, err
	}
	schema := textfile.WithCorruptColumn(shape.Schema(f.Options), f.tolerance, malformed)
	return schema, textfile.RequireColumns(schema)
}

func (p *part) Schema() columnar.Schema {
	if p.given != nil {
		return p.given
	}
	return textfile.WithCorruptColumn(p.shape.Schema(p.Options), p.tolerance, p.malformed)
}

func (p *part) Statistics(files.File, []int) (io.Statistics, error) {
	return io.Statistics{Rows: p.rows}, nil
}

func (p *part) Scan(ctx context.Context, file files.File, request io.Request) (io.Scan, error) {
	content, err := textfile.Open(file, p.charset)
	if err != nil {
		return nil, err
	}
	options := p.Options
	options.KeysInAnyCase = !p.exactCase && p.given != nil // an inferred schema has every spelling
	newDecoder := func(_ []int, schema columnar.Schema) textfile.Decoder {
		return jsoncodec.NewDecoder(schema, options, p.layout, p.regular)
	}
	return textfile.Reading{Chunker: p.chunker(content), Tolerance: p.tolerance, Given: p.given, NewDecoder: newDecoder}.Scan(ctx, request), nil
}
