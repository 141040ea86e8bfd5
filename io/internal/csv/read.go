// Package csv reads and writes CSV and TSV. By default it follows RFC 4180, and
// detects the separator, the header and the types.
package csv

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/columnar/temporal"
	"github.com/glintdf/glint/internal/csvcodec"
	"github.com/glintdf/glint/internal/textcodec"
	"github.com/glintdf/glint/io"
	"github.com/glintdf/glint/io/files"
	"github.com/glintdf/glint/io/internal/textfile"
)

// NewFormat returns the reader of CSV files with Spark's options, whose mistakes
// options.Err then reports. The zone is that of timestamps that name none.
func NewFormat(options *io.Options, zone *temporal.Zone) files.Format {
	return newFormat(options, zone, "")
}

// NewTSVFormat is NewFormat with a tab as the default separator.
func NewTSVFormat(options *io.Options, zone *temporal.Zone) files.Format {
	return newFormat(options, zone, "\t")
}

func newFormat(options *io.Options, zone *temporal.Zone, separator string) *format {
	optional := func(name string) *bool {
		if _, given := options.Lookup(name); !given {
			return nil
		}
		return new(options.Bool(name, false))
	}
	options.OneOf("lineSep", "", "\n", "\r\n", "\r")
	options.Lookup("compression") // the file's first bytes tell
	return &format{
		options:       csvcodec.ReadOptions(options, zone, csvcodec.Dialect{Separator: separator}),
		hints:         csvcodec.ReadHints(options),
		tolerance:     textfile.ReadTolerance(options),
		charset:       textfile.ReadEncoding(options),
		inferTypes:    options.Bool("inferSchema", true),
		multiLine:     options.Bool("multiLine", true),
		byPosition:    options.Bool("enforceSchema", false),
		skipEmptyRows: optional("skipEmptyRows"),
	}
}

var _ files.Untyped = (*format)(nil)

type format struct {
	options               csvcodec.Options
	hints                 csvcodec.Hints
	tolerance             textcodec.Tolerance
	charset               encoding.Encoding
	inferTypes, multiLine bool
	byPosition            bool
	skipEmptyRows         *bool
}

type part struct {
	*format
	csvcodec.Head
	given columnar.Schema
	// inRanges means that the file can be cut at any line feed.
	inRanges bool
	// columns has one entry for each of the table's.
	columns []csvcodec.Column

	rows, malformed int64
}

func (f *format) Inspect(ctx context.Context, file files.File, given columnar.Schema, threads int) (files.Part, error) {
	if err := csvcodec.CheckSchema(given); err != nil {
		return nil, err
	}
	content, err := textfile.Open(file, f.charset)
	if err != nil {
		return nil, err
	}
	p := &part{format: f, given: given}
	if err := p.detect(ctx, content); err != nil {
		return nil, content.Locate(ctx, err)
	}
	if given != nil {
		p.bindGiven()
		return p, nil
	}
	return p, content.Locate(ctx, p.infer(ctx, content, threads))
}

// stored returns the given columns that the file holds.
func (p *part) stored() columnar.Schema {
	if corrupt := p.tolerance.CorruptIndex(p.given); corrupt >= 0 {
		return slices.Delete(slices.Clone(p.given), corrupt, corrupt+1)
	}
	return p.given
}

func (p *part) detect(ctx context.Context, content *textfile.Content) error {
	options, hints := p.options, p.hints
	if options.SkipEmptyRows, hints.Schema = p.given == nil, p.stored(); p.skipEmptyRows != nil {
		options.SkipEmptyRows = *p.skipEmptyRows
	}
	text, err := content.Head(ctx, 0, func(text []byte, whole bool) (enough bool) {
		p.Head, enough = csvcodec.Detect(text, whole, options, hints)
		return enough
	})
	if err != nil {
		return err
	}
	if p.Width == 0 && len(text) == textfile.MaxHeadBytes {
		return fmt.Errorf("its first record is longer than %d MiB, or has a quote that is never closed", len(text)>>20)
	}
	if p.Width > csvcodec.MaxColumns {
		return fmt.Errorf("it has more than %d columns", csvcodec.MaxColumns)
	}
	if header := strings.Join(p.Names, ""); !utf8.ValidString(header) || strings.Contains(header, "\x00") {
		return &textfile.Malformed{Cause: textcodec.NotUTF8}
	}
	// Lines that end in a lone \r have no line feeds to cut at.
	p.inRanges = (!p.multiLine || p.given == nil) && slices.Contains(text, '\n')
	return nil
}

func (p *part) chunker(content *textfile.Content) *textfile.Chunker {
	if p.inRanges && content.Seekable() {
		return content.Chunker(int64(p.Start), nil)
	}
	return content.Chunker(int64(p.Start), csvcodec.NewCutter(p.Dialect).Cut)
}

// errQuotedLineBreak ends a survey that has cut the file inside a quoted field.
var errQuotedLineBreak = errors.New("a range ends inside quotes")

// A spreadsheet saves a gap exactly as an engine writes a row of nulls. A guess would either lose rows or invent them.
const ambiguousEmptyRow = "the row is empty, so it is either a gap or a row of nulls; " +
	"set the option skipEmptyRows to true to pass over such rows, or to false to keep them"

// infer first assumes that the file can be cut at any line feed. The first range starts
// with a record, and each that does and ends outside quotes shows that the next does.
func (p *part) infer(ctx context.Context, content *textfile.Content, threads int) error {
	err := p.survey(ctx, content, threads)
	if errors.Is(err, errQuotedLineBreak) {
		p.inRanges = false
		err = p.survey(ctx, content, threads)
	}
	if _, malformed := errors.AsType[*textfile.Malformed](err); malformed && p.hints.DetectEscape && p.Escape == 0 {
		// The first quote that Spark has escaped may come at any point.
		if p.Escape = '\\'; p.infer(ctx, content, threads) == nil {
			return nil
		}
	}
	return err
}

func (p *part) survey(ctx context.Context, content *textfile.Content, threads int) error {
	newInferrer := func() *csvcodec.Inferrer { return csvcodec.NewInferrer(p.Layout) }
	inferrers, err := textfile.Survey(ctx, p.chunker(content), threads, newInferrer, func(in *csvcodec.Inferrer, chunk *textfile.Chunk) error {
		fault := in.Observe(chunk.Data, p.tolerance.Mode != textcodec.FailFast)
		switch emptyRow, skipped := in.SkippedEmptyRow(); {
		case in.EndedInQuotes() && p.inRanges && !chunk.Last:
			return errQuotedLineBreak
		case fault != nil:
			return chunk.Malformed(*fault)
		case skipped && p.skipEmptyRows == nil && !p.SpacedOut:
			return &textfile.Malformed{Offset: chunk.Offset + int64(emptyRow), Cause: ambiguousEmptyRow}
		}
		return nil
	})
	if err != nil {
		return err
	}
	p.Evidence = make([]csvcodec.Evidence, p.Width)
	for _, in := range inferrers {
		p.rows, p.malformed = p.rows+in.Records, p.malformed+in.Malformed
		for i, evidence := range in.Columns {
			p.Evidence[i].Merge(evidence)
		}
	}
	csvcodec.SettleNumbers(p.Evidence, &p.Options)
	return nil
}

func (p *part) Statistics(files.File, []int) (io.Statistics, error) {
	return io.Statistics{Rows: p.rows}, nil
}

func (p *part) Scan(ctx context.Context, file files.File, request io.Request) (io.Scan, error) {
	content, err := textfile.Open(file, p.charset)
	if err != nil {
		return nil, err
	}
	newDecoder := func(positions []int, _ columnar.Schema) textfile.Decoder {
		columns := make([]csvcodec.Column, len(positions))
		for i, position := range positions {
			columns[i] = p.columns[position]
		}
		return csvcodec.NewDecoder(p.Layout, columns)
	}
	return textfile.Reading{Chunker: p.chunker(content), Tolerance: p.tolerance, Given: p.given, NewDecoder: newDecoder}.Scan(ctx, request), nil
}
