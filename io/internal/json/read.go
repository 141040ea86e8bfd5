// Package json reads JSON Lines, top-level arrays and pretty-printed documents,
// and writes JSON Lines.
package json

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unsafe"

	"golang.org/x/text/encoding"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/columnar/temporal"
	"github.com/glintdf/glint/internal/jsoncodec"
	"github.com/glintdf/glint/internal/memory"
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
	var recordPath []string
	if keys := options.Text("recordPath", ""); keys != "" {
		recordPath = strings.Split(keys, ".")
	}
	return &format{
		recordPath:    recordPath,
		variantColumn: options.Text("singleVariantColumn", ""),
		orient:        options.OneOf("orient", "", byRecords, byColumns),
		Options:       jsoncodec.ReadOptions(options, zone),
		tolerance:     textfile.ReadTolerance(options),
		charset:       textfile.ReadEncoding(options),
		multiLine:     options.Bool("multiLine", false),
		exactCase:     options.Bool("readerCaseSensitive", true),
	}
}

var _ files.Untyped = (*format)(nil)

type format struct {
	jsoncodec.Options
	tolerance textcodec.Tolerance
	charset   encoding.Encoding
	multiLine bool
	exactCase bool
	// recordPath has the keys that lead to the array of records, or is nil.
	recordPath []string
	orient     string // or "" to detect it
	// variantColumn, unless empty, is the one column, which holds each record whole.
	variantColumn string
}

type part struct {
	*format
	layout jsoncodec.Layout
	given  columnar.Schema
	// decisions are those about the file's bytes.
	decisions textcodec.Decisions
	// inColumns means that the file has to be turned into records first.
	inColumns bool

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
	if f.variantColumn != "" && given == nil {
		given = columnar.Schema{{Name: f.variantColumn, Type: columnar.Variant}}
	}
	p := &part{format: f, given: given, decisions: content.Decisions()}
	reserved := memory.Pin(ctx)
	defer reserved.Release()
	if content, err = p.detectColumns(ctx, file.Name, content, reserved); err != nil {
		return nil, err
	}
	if p.layout, err = f.layoutAt(ctx, content, 0); err != nil {
		return nil, err
	}
	if given != nil {
		p.layout.Values = p.layout.Values && p.valueColumn() != "" || f.variantColumn != ""
		return p, nil
	}
	err = p.infer(ctx, content, threads)
	if record, ok := errors.AsType[*badRecord](err); ok && !p.layout.Documents {
		// The first record of several lines may come at any point.
		if layout, _ := f.layoutAt(ctx, content, record.start); layout.Documents && !layout.Values {
			p.layout.Documents = true
			err = p.infer(ctx, content, threads)
		}
	}
	if errors.Is(err, textfile.ErrLongRecord) && f.recordPath == nil {
		return nil, fmt.Errorf("%w; if it is a wrapper around the records, name their array with the option recordPath", err)
	}
	return p, content.Locate(ctx, err)
}

func (f *format) layoutAt(ctx context.Context, content *textfile.Content, offset int64) (layout jsoncodec.Layout, err error) {
	err = content.Head(ctx, offset, func(head []byte, _ bool) (enough bool) {
		// Detection writes in the text, and a longer head starts with this one.
		layout, enough = jsoncodec.DetectLayout(slices.Clone(head), f.Syntax, f.recordPath)
		return enough
	})
	layout.Documents = layout.Documents || f.multiLine
	return layout, err
}

// valueColumn returns the name of the column for records that are not objects, or "" if a stated schema has none.
func (p *part) valueColumn() string {
	if p.variantColumn != "" {
		return p.variantColumn
	}
	if p.given == nil || p.given.Index(jsoncodec.ValueColumn) >= 0 {
		return jsoncodec.ValueColumn
	}
	if corrupt := p.tolerance.CorruptIndex(p.given); len(p.given) == 1+columnar.Bit(corrupt >= 0) {
		return p.given[columnar.Bit(corrupt == 0)].Name
	}
	return ""
}

// A badRecord is a malformed record and where it starts.
type badRecord struct {
	*textfile.Malformed
	start int64
}

func (r *badRecord) Unwrap() error { return r.Malformed }

func (p *part) chunker(content *textfile.Content) *textfile.Chunker {
	if !p.layout.Documents {
		return content.Chunker(0, nil)
	}
	return content.Chunker(0, jsoncodec.NewCutter(p.Syntax, p.recordPath).Cut)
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
	if f.variantColumn != "" {
		return columnar.Schema{{Name: f.variantColumn, Type: columnar.Variant}}, nil
	}
	var shape jsoncodec.Shape
	var malformed int64
	for i, each := range parts {
		p := each.(*part)
		shape.Merge(&p.shape, i)
		malformed += p.malformed
	}
	schema := textfile.WithCorruptColumn(shape.Schema(f.Options, nil), f.tolerance, malformed)
	if err := jsoncodec.CheckWidth(schema); err != nil {
		return nil, err
	}
	return schema, textfile.RequireColumns(schema)
}

func (p *part) Schema() columnar.Schema {
	if p.given != nil {
		return p.given
	}
	return textfile.WithCorruptColumn(p.shape.Schema(p.Options, nil), p.tolerance, p.malformed)
}

// Copy implements files.Reusable. A part never changes.
func (p *part) Copy() files.Part { return p }

// Size implements files.Sized.
func (p *part) Size() int64 { return int64(unsafe.Sizeof(*p)) + p.shape.Size() }

// Decisions implements io.Detecting.
func (p *part) Decisions() []io.Decision {
	var made textcodec.Decisions
	p.layout.Describe(&made)
	if p.recordPath != nil {
		made.Add("recordPath", strings.Join(p.recordPath, "."), textcodec.ByOption)
	}
	p.shape.Schema(p.Options, &made)
	return textfile.Decisions(p.decisions, made)
}

func (p *part) Statistics(files.File, []int) (io.Statistics, error) {
	return io.Statistics{Rows: p.rows}, nil
}

func (p *part) Scan(ctx context.Context, file files.File, request io.Request) (io.Scan, error) {
	content, err := textfile.Open(file, p.charset)
	if err != nil {
		return nil, err
	}
	var held memory.Pinned
	if p.inColumns {
		held = memory.Pin(ctx)
		if content, _, err = transposed(ctx, file.Name, content, held); err != nil {
			held.Release()
			return nil, err
		}
	}
	options := p.Options
	options.ValueColumn = p.valueColumn()
	options.KeysInAnyCase = !p.exactCase && p.given != nil // an inferred schema has every spelling
	newDecoder := func(_ []int, schema columnar.Schema) textfile.Decoder {
		return jsoncodec.NewDecoder(schema, options, p.layout, p.regular)
	}
	return textfile.Reading{Chunker: p.chunker(content), Tolerance: p.tolerance, Given: p.given, NewDecoder: newDecoder, Held: held}.Scan(ctx, request), nil
}
