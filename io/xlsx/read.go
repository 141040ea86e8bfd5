package xlsx

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"unsafe"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/columnar/temporal"
	"github.com/glintdf/glint/internal/csvcodec"
	"github.com/glintdf/glint/internal/fieldnames"
	"github.com/glintdf/glint/internal/memory"
	"github.com/glintdf/glint/internal/textcodec"
	"github.com/glintdf/glint/io"
	"github.com/glintdf/glint/io/files"
	"github.com/glintdf/glint/io/internal/textfile"
)

var _ files.Untyped = (*format)(nil)

type format struct {
	sheet      string
	area       area
	options    csvcodec.Options
	hints      csvcodec.Hints
	inferTypes bool
	fillMerged bool
}

func newFormat(options *io.Options, zone *temporal.Zone) files.Format {
	f := &format{
		sheet:      options.Text("sheet", ""),
		area:       wholeSheet,
		options:    csvcodec.ReadSheetOptions(options, zone),
		hints:      csvcodec.ReadSheetHints(options),
		inferTypes: options.Bool("inferSchema", true),
		fillMerged: options.Bool("fillMerged", true),
	}
	if text, given := options.Lookup("range"); given {
		var ok bool
		if f.area, ok = parseArea(text); !ok {
			options.Reject("range", text, "cells such as B3:F20, B:F or B3")
		}
	}
	if f.hints.SkipRows != nil {
		f.area.top += min(*f.hints.SkipRows, wholeSheet.bottom)
	}
	return f
}

type part struct {
	format
	given columnar.Schema
	book  *workbook

	header csvcodec.Header
	// The records are the rows from firstRow to lastRow.
	firstRow, lastRow int
	// columns and evidence have an entry for each of the file's columns: its number in the sheet, and what its cells show.
	columns   []int
	evidence  []evidence
	merged    []area
	decisions textcodec.Decisions

	// places has, for each of the table's columns, its place among the file's or -1.
	places []int
}

func (f *format) Inspect(ctx context.Context, file files.File, given columnar.Schema, _ int) (files.Part, error) {
	if err := checkSchema(given); err != nil {
		return nil, err
	}
	parts, err := openArchive(file)
	if err != nil {
		return nil, err
	}
	p := &part{format: *f, given: given}
	if p.book, err = parts.workbook(ctx, f.sheet, &p.decisions); err != nil {
		return nil, err
	}
	if p.book.ours && p.hints.Header == nil && p.area == wholeSheet {
		p.hints.Header, p.hints.HeaderRows, p.hints.SkipRows = new(true), new(1), new(0)
	}
	forStrings, forRows := memory.Pin(ctx), memory.Pin(ctx)
	defer forStrings.Release()
	defer forRows.Release()
	sheet, err := p.book.newReader(ctx, parts, f.area, forStrings)
	if err != nil {
		return nil, err
	}
	if err := p.survey(sheet, forRows); err != nil {
		return nil, err
	}
	if p.mayBeCover() {
		return nil, fmt.Errorf("its first sheet, %q, has only some text and may be a cover; set the option sheet to that name, or to one of %q", p.book.sheetName, p.book.larger)
	}
	if p.merged, err = sheet.mergedAreas(forRows); err != nil || given == nil {
		return p, err
	}
	return p, p.bindGiven()
}

// mayBeCover reports whether a sheet that nobody asked for has no table to speak of, while a later one holds more.
func (p *part) mayBeCover() bool {
	return len(p.book.larger) > 0 && (p.lastRow == 0 || len(p.columns) == 1 && p.evidence[0].kinds == 1<<text)
}

func (p *part) bindGiven() error {
	var inOrder bool
	p.places, inOrder = fieldnames.Bind(p.given, p.header.Names)
	if inOrder && len(p.columns) > len(p.given) {
		return fmt.Errorf("its sheet %q has %d columns, but the schema has %d and does not name them; see the option range", p.book.sheetName, len(p.columns), len(p.given))
	}
	for i, place := range p.places {
		if place >= len(p.columns) {
			p.places[i] = -1
		}
	}
	return nil
}

func (p *part) names() []string { return p.header.ColumnNames(len(p.columns)) }

// Merge matches the files' columns by name, and types each by the cells of them all.
func (f *format) Merge(parts []files.Part) (columnar.Schema, error) {
	schema := f.merge(parts)
	for _, each := range parts {
		p := each.(*part)
		p.places = fieldnames.Match(schema, p.names())
	}
	return schema, textfile.RequireColumns(schema)
}

func (f *format) merge(parts []files.Part) (schema columnar.Schema) {
	var columns []evidence
	for _, each := range parts {
		p := each.(*part)
		var positions []int
		schema, positions = fieldnames.Add(schema, p.names())
		columns = slices.Grow(columns, len(schema))[:len(schema)]
		for place, position := range positions {
			columns[position].merge(p.evidence[place])
		}
	}
	for i := range schema {
		if schema[i].Type, _ = columns[i].typed(); !f.inferTypes {
			schema[i].Type = columnar.String
		}
	}
	return schema
}

func (p *part) Schema() columnar.Schema {
	if p.given != nil {
		return p.given
	}
	return p.merge([]files.Part{p})
}

// Copy implements files.Reusable. Merging only gives a part new places.
func (p *part) Copy() files.Part { return new(*p) }

// Size implements files.Sized.
func (p *part) Size() int64 {
	return int64(unsafe.Sizeof(*p)) + memory.SizeOf(p.evidence) + memory.SizeOf(p.merged) + int64(len(p.book.styles)+2*len(strings.Join(p.header.Names, ",")))
}

// Decisions implements io.Detecting.
func (p *part) Decisions() []io.Decision {
	var types textcodec.Decisions
	if p.given == nil && p.inferTypes {
		for i, name := range p.names() {
			t, reason := p.evidence[i].typed()
			types.Add("column "+name, t, reason)
		}
	}
	return textfile.Decisions(p.decisions, types)
}
