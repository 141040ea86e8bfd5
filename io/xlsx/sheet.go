package xlsx

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"unicode/utf8"

	"github.com/xuri/excelize/v2"

	"github.com/glintdf/glint/internal/memory"
	"github.com/glintdf/glint/internal/textcodec"
)

// A row holds the cells of one that have a value, from left to right.
type row struct {
	number int
	cells  []cell
	text   []byte
}

// A cell's value is a range of its row's text, written as in a CSV file.
type cell struct {
	column     int
	kind       kind
	start, end int
}

func (r *row) textOf(c cell) []byte { return r.text[c.start:c.end] }

func (r *row) clone() *row {
	return &row{number: r.number, cells: slices.Clone(r.cells), text: slices.Clone(r.text)}
}

func (r *row) size() int64 { return memory.SizeOf(r.cells) + int64(cap(r.text)) }

// mostRowBytes bounds the text of one row, which shared strings can make far larger than its XML.
const mostRowBytes = 64 << 20

// A sheetReader reads the rows of a sheet in order, leaving out what is beyond an area.
type sheetReader struct {
	*workbook
	area    area
	tags    *tagReader
	strings *sharedStrings
	row     row
	stored  []byte
	ended   bool
}

func (w *workbook) newReader(ctx context.Context, parts archive, within area, reserved memory.Pinned) (*sheetReader, error) {
	strings, err := parts.sharedStrings(ctx, w.stringsPart, reserved)
	if err != nil {
		return nil, err
	}
	tags, err := parts.tags(ctx, w.sheetPart)
	return &sheetReader{workbook: w, area: within, tags: tags, strings: strings}, err
}

// next returns the next row that the sheet mentions, which may have no cells, or nil. It is valid until the next call.
func (s *sheetReader) next() (*row, error) {
	for !s.ended {
		if err := s.tags.next(); err != nil {
			return nil, err
		}
		if s.tags.isOpening("chartsheet") {
			return nil, fmt.Errorf("its sheet %q is a chart; see the option sheet", s.sheetName)
		}
		if s.ended = s.tags.isClosing("sheetData"); !s.tags.isOpening("row") {
			continue
		}
		if err := s.readRow(); err != nil {
			return nil, err
		}
		if s.area.top <= s.row.number && s.row.number <= s.area.bottom {
			return &s.row, nil
		}
	}
	return nil, nil
}

func (s *sheetReader) readRow() error {
	number := s.row.number + 1
	if stated := s.tags.attribute("r"); stated != nil {
		number = index(stated)
	}
	if number <= s.row.number || number > excelize.TotalRows {
		return fmt.Errorf("it is damaged: the rows after row %d are out of order", s.row.number)
	}
	s.row = row{number: number, cells: s.row.cells[:0], text: s.row.text[:0]}
	for column := 0; !s.tags.isClosing("row"); {
		err := s.tags.next()
		if err == nil && s.tags.isOpening("c") {
			column, err = s.readCell(column)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// index returns a whole number that is not negative, or else -1.
func index(digits []byte) (n int) {
	if len(digits) == 0 || len(digits) > textcodec.IntDigits {
		return -1
	}
	for _, c := range digits {
		if c-'0' > 9 {
			return -1
		}
		n = 10*n + int(c-'0')
	}
	return n
}

// The attribute t of a cell, by its first letter, unless that is shared.
const (
	storedNumber  = 'n'
	storedShared  = 's'
	storedInline  = 'i'
	storedResult  = 'r' // "str": the text that a formula gave
	storedBoolean = 'b'
	storedError   = 'e'
	storedISODate = 'd'
)

// readCell reads the cell whose tag is current, and returns its column.
func (s *sheetReader) readCell(previous int) (column int, err error) {
	column = previous + 1
	storedAs, style := byte(storedNumber), number
	for name, value := s.tags.nextAttribute(); name != nil; name, value = s.tags.nextAttribute() {
		switch {
		case len(name) != 1 || len(value) == 0:
		case name[0] == 'r':
			column, _ = columnOf(value)
		case name[0] == 't' && string(value) == "str":
			storedAs = storedResult
		case name[0] == 't':
			storedAs = value[0]
		case name[0] == 's':
			if i := index(value); i >= 0 && i < len(s.styles) {
				style = s.styles[i]
			}
		}
	}
	if column <= previous || column > excelize.MaxColumns {
		return 0, fmt.Errorf("it is damaged: the cells of row %d are out of order", s.row.number)
	}
	hasValue, hasFormula, err := s.readStored()
	if err != nil || column < s.area.left || column > s.area.right {
		return column, err
	}
	c := cell{column: column, start: len(s.row.text)}
	isEmpty := len(s.stored) == 0 && (storedAs != storedInline || !hasValue)
	switch {
	case isEmpty && hasFormula && (storedAs != storedResult || !hasValue):
		c.kind = uncomputed
	case isEmpty:
		return column, nil
	default:
		if c.kind, err = s.appendValue(storedAs, style); err != nil {
			return 0, fmt.Errorf("it is damaged: the cell %s %w", cellName(column, s.row.number), err)
		}
	}
	if c.end = len(s.row.text); c.end > mostRowBytes {
		return 0, fmt.Errorf("row %d has over %d MiB of text", s.row.number, mostRowBytes>>20)
	}
	if c.end > c.start || c.kind == uncomputed || s.ours { // elsewhere an empty text looks like no value, and means none
		s.row.cells = append(s.row.cells, c)
	}
	return column, nil
}

// readStored reads the content of the current cell.
func (s *sheetReader) readStored() (hasValue, hasFormula bool, err error) {
	s.stored = s.stored[:0]
	for err == nil && !s.tags.isClosing("c") {
		switch err = s.tags.next(); {
		case err != nil:
		case s.tags.isOpening("v") && len(s.stored) == 0:
			hasValue = true
			s.stored, err = s.tags.appendContent(s.stored)
		case s.tags.isOpening("is"):
			hasValue = true
			s.stored, err = s.tags.appendString(s.stored[:0], "is")
		case s.tags.isOpening("f"):
			hasFormula = true
		}
	}
	return hasValue, hasFormula, err
}

// appendValue adds the value that a cell has stored to the row's text.
func (s *sheetReader) appendValue(storedAs byte, style kind) (found kind, err error) {
	value, found := s.stored, text
	switch storedAs {
	case storedNumber:
		var ok bool
		if s.row.text, found, ok = s.appendNumber(s.row.text, value, style); !ok {
			return 0, errors.New("has no number")
		}
		return found, nil
	case storedShared:
		i := index(bytes.TrimSpace(value))
		if i < 0 || i+1 >= len(s.strings.ends) {
			return 0, errors.New("names a text that is missing")
		}
		s.row.text = append(s.row.text, s.strings.text[s.strings.ends[i]:s.strings.ends[i+1]]...)
		return text, nil
	case storedBoolean:
		s.row.text = strconv.AppendBool(s.row.text, string(value) == "1" || string(value) == "true")
		return boolean, nil
	case storedResult:
		value = unescapeUnits(value)
	case storedError:
		found = failure
	case storedISODate:
		value, found = isoDate(value, style)
	}
	if !utf8.Valid(value) {
		return 0, errors.New("is not UTF-8")
	}
	s.row.text = append(s.row.text, value...)
	return found, nil
}

// isoDate returns the value and the kind of a cell that holds a date as text, as strict workbooks do.
func isoDate(stored []byte, style kind) ([]byte, kind) {
	stored = bytes.TrimSuffix(stored, []byte("Z"))
	day, clock, _ := bytes.Cut(stored, []byte("T"))
	switch {
	case bytes.IndexByte(day, ':') >= 0:
		return day, timeOfDay
	case len(clock) == 0, style == date && len(bytes.Trim(clock, "0:.")) == 0:
		return day, date
	}
	return stored, dateTime
}

// mergedAreas returns the merged cells of several rows, which a sheet lists after its last row, from the top down.
func (s *sheetReader) mergedAreas(reserved memory.Pinned) (merged []area, err error) {
	for err == nil && !s.tags.isClosing("worksheet") {
		if err = s.tags.next(); err != nil || !s.tags.isOpening("mergeCell") {
			continue
		}
		reference := s.tags.attribute("ref")
		if a, ok := parseArea(string(reference)); ok && bytes.IndexByte(reference, ':') >= 0 && a.top < a.bottom {
			merged = append(merged, a)
			err = reserved.Resize(memory.SizeOf(merged))
		}
	}
	if err != nil {
		return nil, err
	}
	slices.SortFunc(merged, func(a, b area) int { return a.top - b.top })
	return merged, s.tags.finish()
}
