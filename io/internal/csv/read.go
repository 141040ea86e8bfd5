// Package csv reads and writes CSV and TSV. By default it follows RFC 4180, and
// detects the separator, the header and the types.
package csv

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
	"github.com/glintdf/glint/internal/csvcodec"
	"github.com/glintdf/glint/internal/memory"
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
	options.OneOf("lineSep", "", "\n", "\r\n", "\r")
	options.Lookup("compression") // the file's first bytes tell
	return &format{
		options:    csvcodec.ReadOptions(options, zone, csvcodec.Dialect{Separator: separator}),
		hints:      csvcodec.ReadHints(options),
		tolerance:  textfile.ReadTolerance(options),
		charset:    textfile.ReadEncoding(options),
		inferTypes: options.Bool("inferSchema", true),
		multiLine:  options.Bool("multiLine", true),
		byPosition: options.Bool("enforceSchema", false),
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
}

type part struct {
	*format
	csvcodec.Head
	file  string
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
	p := &part{format: f, file: file.Name, given: given}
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

func (p *part) detect(ctx context.Context, content *textfile.Content) (err error) {
	hints := p.hints
	hints.Schema = p.stored()
	if hints.ByteOrderMark, err = content.HasByteOrderMark(); err != nil {
		return err
	}
	var tooLong bool
	err = content.Head(ctx, 0, func(text []byte, whole bool) (enough bool) {
		p.Head, enough = csvcodec.Detect(text, whole, p.options, hints)
		tooLong = p.Width == 0 && len(text) == textfile.MaxHeadBytes
		// Lines that end in a lone \r have no line feeds to cut at.
		p.inRanges = (!p.multiLine || p.given == nil) && slices.Contains(text, '\n')
		return enough
	})
	switch {
	case err != nil:
		return err
	case tooLong:
		return fmt.Errorf("its first record is longer than %d MiB, or has a quote that is never closed", textfile.MaxHeadBytes>>20)
	case p.Width > csvcodec.MaxColumns:
		return fmt.Errorf("it has more than %d columns", csvcodec.MaxColumns)
	case p.Fault != nil:
		return &textfile.Malformed{Offset: int64(p.Fault.At), Cause: p.Fault.Cause}
	}
	p.Head.Decisions = append(content.Decisions(), p.Head.Decisions...)
	// A tolerant mode has its own meaning for a short row, as in Spark.
	p.PadsShortRows = p.PadsShortRows && p.tolerance.Mode == textcodec.FailFast
	return nil
}

func (p *part) chunker(content *textfile.Content) (*textfile.Chunker, error) {
	var cut textfile.Cut
	if !p.inRanges || !content.Seekable() {
		cut = csvcodec.NewCutter(p.Dialect).Cut
	}
	chunker := content.Chunker(int64(p.Start), cut)
	if !p.HasTrailer() {
		return chunker, nil
	}
	return chunker, chunker.DropTrailer(p.WithoutTrailer)
}

// errQuotedLineBreak ends a survey that has cut the file inside a quoted field.
var errQuotedLineBreak = errors.New("a range ends inside quotes")

// infer first assumes that the file can be cut at any line feed. The first range starts
// with a record, and each that does and ends outside quotes shows that the next does.
func (p *part) infer(ctx context.Context, content *textfile.Content, threads int) error {
	err := p.survey(ctx, content, threads)
	if errors.Is(err, errQuotedLineBreak) {
		p.inRanges = false
		err = p.survey(ctx, content, threads)
	}
	if _, malformed := errors.AsType[*textfile.Malformed](err); malformed && !p.hints.EscapeGiven && p.Escape == 0 {
		// The first quote that Spark has escaped may come at any point.
		p.UseBackslash()
		if p.infer(ctx, content, threads) == nil {
			return nil
		}
	}
	return err
}

func (p *part) survey(ctx context.Context, content *textfile.Content, threads int) error {
	chunker, err := p.chunker(content)
	if err != nil {
		return err
	}
	newInferrer := func() *csvcodec.Inferrer { return csvcodec.NewInferrer(p.Layout) }
	inferrers, err := textfile.Survey(ctx, chunker, threads, newInferrer, func(in *csvcodec.Inferrer, chunk *textfile.Chunk) error {
		fault := in.Observe(chunk.Data, chunk.Offset, p.tolerance.Mode != textcodec.FailFast)
		switch {
		case in.EndedInQuotes() && p.inRanges && !chunk.Last:
			return errQuotedLineBreak
		case fault != nil:
			return chunk.Malformed(*fault)
		}
		return nil
	})
	if err != nil {
		return err
	}
	p.Evidence, p.rows, p.malformed = make([]csvcodec.Evidence, p.Width), 0, 0
	var remarks []int64
	for _, in := range inferrers {
		p.rows += in.Records
		p.malformed += in.Malformed
		for i, evidence := range in.Columns {
			p.Evidence[i].Merge(evidence)
		}
		if in.FirstRemark >= 0 {
			remarks = append(remarks, in.FirstRemark)
		}
	}
	p.Settle(p.Evidence)
	if len(remarks) == 0 {
		return nil
	}
	if cause := p.Evidence[0].CheckRemarks(); cause != "" {
		return &textfile.Malformed{Offset: slices.Min(remarks), Cause: cause}
	}
	return nil
}

// Copy implements files.Reusable. Merging only gives a part new columns.
func (p *part) Copy() files.Part { return new(*p) }

// Size implements files.Sized.
func (p *part) Size() int64 {
	return int64(unsafe.Sizeof(*p)) + memory.SizeOf(p.Evidence) + int64(2*len(strings.Join(p.Names, ",")))
}

// Decisions implements io.Detecting.
func (p *part) Decisions() []io.Decision {
	var types textcodec.Decisions
	if p.given == nil && p.inferTypes {
		for i, name := range p.names() {
			types.Add("column "+name, p.Evidence[i].Type(), p.Evidence[i].Reason())
		}
	}
	return textfile.Decisions(p.Head.Decisions, types)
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
	chunker, err := p.chunker(content)
	if err != nil {
		return nil, err
	}
	return textfile.Reading{Chunker: chunker, Tolerance: p.tolerance, Given: p.given, NewDecoder: newDecoder}.Scan(ctx, request), nil
}
