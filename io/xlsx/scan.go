package xlsx

import (
	"bytes"
	"context"
	"fmt"
	"slices"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/internal/memory"
	"github.com/glintdf/glint/internal/textcodec"
	"github.com/glintdf/glint/io"
	"github.com/glintdf/glint/io/files"
	"github.com/glintdf/glint/sqlerr"
)

// batchBytes of text end a batch.
const batchBytes = 1 << 20

// A scan is one morsel, since a sheet is one compressed stream.
type scan struct {
	*part
	ctx      context.Context
	file     files.File
	request  io.Request
	reserved memory.Pinned
	claimed  bool
}

func (p *part) Scan(ctx context.Context, file files.File, request io.Request) (io.Scan, error) {
	return &scan{part: p, ctx: ctx, file: file, request: request, reserved: memory.Pin(ctx)}, nil
}

func (s *scan) Morsels() int { return 1 }

func (s *scan) NewReader() io.Reader {
	return &reader{scan: s, converter: textcodec.Converter{Exact: true}}
}

func (s *scan) Close() error {
	s.reserved.Release()
	return nil
}

type reader struct {
	*scan
	sheet *sheetReader
	// ahead is the sheet's next row, which is not before the row numbered next.
	ahead *row
	next  int
	// wanted has, for each of the sheet's columns, its index in the request or -1.
	wanted []int
	// unmerged are the merged areas that are yet to start.
	unmerged []area

	// The batch.
	text      textcodec.Text
	numbers   []int // of its rows
	columns   []batchColumn
	earlier   int64 // the rows before it
	converter textcodec.Converter
}

type batchColumn struct {
	number int // in the sheet
	cells  []textcodec.Cell
	kinds  []kind
	// A merged cell gives its value to the rows down to mergedTo.
	mergedTo    int
	mergedKind  kind
	mergedValue []byte
}

func (r *reader) Claim() (bool, error) {
	first := !r.claimed
	r.claimed = true
	return first, nil
}

func (r *reader) start() error {
	parts, err := openArchive(r.file)
	if err != nil {
		return err
	}
	if r.sheet, err = r.book.newReader(r.ctx, parts, r.area, r.reserved); err != nil {
		return err
	}
	r.next, r.ahead = r.firstRow, new(row)
	r.wanted, r.columns = slices.Repeat([]int{-1}, wholeSheet.right+1), make([]batchColumn, len(r.request.Positions))
	for i, position := range r.request.Positions {
		if place := r.places[position]; place >= 0 {
			r.columns[i].number = r.part.columns[place]
			r.wanted[r.columns[i].number] = i
		}
	}
	if r.fillMerged {
		r.unmerged = r.merged
	}
	return nil
}

func (r *reader) Next(*columnar.Arena) (int, error) {
	if r.sheet == nil {
		if err := r.start(); err != nil {
			return 0, err
		}
	}
	r.earlier += int64(len(r.numbers))
	r.text.Bytes, r.numbers = r.text.Bytes[:0], r.numbers[:0]
	for i := range r.columns {
		r.columns[i].cells, r.columns[i].kinds = r.columns[i].cells[:0], r.columns[i].kinds[:0]
	}
	keepsEmpty := r.book.ours
	if r.hints.SkipEmptyRows != nil {
		keepsEmpty = !*r.hints.SkipEmptyRows
	}
	limit := min(r.request.BatchRows, textcodec.BatchCells/(len(r.columns)+1)+1)
	for ; r.next <= r.lastRow && r.firstRow > 0 && len(r.numbers) < limit && len(r.text.Bytes) < batchBytes; r.next++ {
		for r.ahead != nil && r.ahead.number < r.next {
			var err error
			if r.ahead, err = r.sheet.next(); err != nil {
				return 0, err
			}
		}
		if r.ahead != nil && r.ahead.number == r.next && len(r.ahead.cells) > 0 {
			r.add(r.ahead)
		} else if keepsEmpty {
			r.add(&row{number: r.next})
		}
	}
	r.text.Pad(r.text.Bytes)
	return len(r.numbers), nil
}

// add appends a row to the batch.
func (r *reader) add(from *row) {
	index := len(r.numbers)
	r.numbers = append(r.numbers, from.number)
	for i := range r.columns {
		c := &r.columns[i]
		c.cells, c.kinds = append(c.cells, 0), append(c.kinds, 0)
		if from.number <= c.mergedTo {
			r.set(c, index, c.mergedKind, c.mergedValue)
		}
	}
	for _, value := range from.cells {
		if i := r.wanted[value.column]; i >= 0 {
			r.set(&r.columns[i], index, value.kind, from.textOf(value))
		}
	}
	for ; len(r.unmerged) > 0 && r.unmerged[0].top <= from.number; r.unmerged = r.unmerged[1:] {
		merged := r.unmerged[0]
		if i := r.wanted[merged.left]; i >= 0 && merged.top == from.number && r.columns[i].cells[index].Kind() != textcodec.Null {
			c := &r.columns[i]
			c.mergedTo, c.mergedKind = merged.bottom, c.kinds[index]
			c.mergedValue = append(c.mergedValue[:0], c.cells[index].In(r.text.Bytes)...)
		}
	}
}

func (r *reader) set(c *batchColumn, index int, k kind, value []byte) {
	if k == text && slices.Contains(r.options.Nulls, columnar.AsText(value)) {
		return
	}
	start := len(r.text.Bytes)
	if k == timeOfDay && r.request.Schema[r.wanted[c.number]].Type.Kind == columnar.KindDayTime {
		r.text.Bytes = append(r.text.Bytes, "0 "...) // days
	}
	r.text.Bytes = append(r.text.Bytes, value...)
	c.cells[index], c.kinds[index] = textcodec.NewCell(textcodec.Plain, start, len(r.text.Bytes)), k
}

func (r *reader) Column(a *columnar.Arena, i int, selection []int32) (*columnar.Vector, error) {
	c, field := &r.columns[i], r.request.Schema[i]
	if index := slices.Index(c.kinds, uncomputed); index >= 0 {
		return nil, r.fault(c, index, "its formula has no stored value; open the workbook in a spreadsheet program and save it")
	}
	cells := textcodec.Select(a, c.cells, selection)
	r.converter.Formats = r.options.Formats
	if !slices.Contains(c.kinds, text) {
		r.converter.Formats = textcodec.Formats{Zone: r.options.Zone} // patterns are for dates that were typed as text
	}
	v, rejected := r.converter.Convert(a, field.Type, &r.text, cells)
	for _, index := range rejected {
		value := cells[index].In(r.text.Bytes)
		if selection != nil {
			index = selection[index]
		}
		if c.kinds[index] != failure && !r.options.IsNullMarker(bytes.TrimSpace(value)) {
			return nil, r.fault(c, int(index), textcodec.NotA(field.Name, value, field.Type))
		}
	}
	return v, nil
}

func (r *reader) fault(c *batchColumn, index int, cause string) error {
	place := fmt.Sprintf("%s, sheet %q, cell %s", r.file.Name, r.book.sheetName, cellName(c.number, r.numbers[index]))
	return sqlerr.New(sqlerr.MalformedRecord, "Malformed record in %s: %s.", place, cause)
}

// Position implements io.Positioned.
func (r *reader) Position() io.Position { return io.Position{Row: r.earlier} }

func (r *reader) Size() int64 {
	if r.sheet == nil {
		return 0
	}
	const cellBytes = 9
	return int64(cap(r.text.Bytes)+cap(r.sheet.tags.buffer)+cellBytes*cap(r.numbers)*len(r.columns)) + r.sheet.row.size() + memory.SizeOf(r.wanted)
}
