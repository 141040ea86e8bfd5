package xlsx

import (
	"archive/zip"
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	stdio "io"
	"io/fs"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/klauspost/compress/flate"
	"github.com/xuri/excelize/v2"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/columnar/temporal"
	"github.com/glintdf/glint/io"
	"github.com/glintdf/glint/io/files"
	"github.com/glintdf/glint/sqlerr"
)

const unsupportedType sqlerr.Condition = "UNSUPPORTED_DATA_TYPE_FOR_DATASOURCE"

func checkSchema(schema columnar.Schema) error {
	for _, field := range schema {
		if t := field.Type; t.IsNested() || t.Kind == columnar.KindBinary {
			return sqlerr.New(unsupportedType, "A workbook cannot hold the column `%s` of type %v. Use a string, as to_json or base64 gives.", field.Name, t)
		}
	}
	return nil
}

type encoding struct {
	sheet  string
	header bool
	zone   *temporal.Zone
}

func newEncoding(options *io.Options, zone *temporal.Zone, _ string) files.Encoding {
	return &encoding{sheet: options.Text("sheet", "Sheet1"), header: options.Bool("header", true), zone: zone}
}

func (e *encoding) Extension() string { return ".xlsx" }

// The part of a new workbook that is its sheet, and where the rows go in it.
const (
	sheetPart = "xl/worksheets/sheet1.xml"
	rowsEnd   = "</sheetData>"
)

type writer struct {
	*encoding
	schema columnar.Schema
	// styles has the style of each kind of number, and for text that of the header.
	styles [text + 1]int

	archive *zip.Writer
	sheet   *bufio.Writer
	ending  string // of the sheet, from rowsEnd on
	rows    int64
}

func (e *encoding) NewWriter(out stdio.Writer, schema columnar.Schema) (files.Writer, error) {
	if err := checkSchema(schema); err != nil {
		return nil, err
	}
	if len(schema) > excelize.MaxColumns {
		return nil, fmt.Errorf("a sheet holds at most %d columns", excelize.MaxColumns)
	}
	w := &writer{encoding: e, schema: schema, archive: zip.NewWriter(out)}
	w.archive.RegisterCompressor(zip.Deflate, func(out stdio.Writer) (stdio.WriteCloser, error) {
		return flate.NewWriter(out, flate.DefaultCompression)
	})
	empty, err := w.emptyWorkbook()
	if err != nil {
		return nil, err
	}
	if err := w.start(empty); err != nil || !e.header {
		return w, err
	}
	header := w.newEncoder()
	header.appendHeader()
	return w, header.Flush()
}

// numberFormats show dates and times as ISO 8601 does, whatever the reader's language.
var numberFormats = [...]string{date: "yyyy-mm-dd", dateTime: "yyyy-mm-dd hh:mm:ss", timeOfDay: "hh:mm:ss", duration: "[h]:mm:ss"}

// emptyWorkbook returns the file as it would be with no rows.
func (w *writer) emptyWorkbook() (_ []byte, err error) {
	book := excelize.NewFile()
	defer book.Close()
	for k := date; k <= text; k++ {
		style := &excelize.Style{Font: &excelize.Font{Bold: true}}
		if k <= duration {
			style = &excelize.Style{CustomNumFmt: &numberFormats[k]}
		}
		if w.styles[k], err = book.NewStyle(style); err != nil {
			return nil, err
		}
	}
	name := w.encoding.sheet
	if err := errors.Join(book.SetSheetName(book.GetSheetName(0), name), book.SetSheetDimension(name, "")); err != nil {
		return nil, err
	}
	// A date in a column that is too narrow shows as ####.
	const least, forTimestamps, most, sizedColumns = 11, 19, 60, 500
	for i, field := range w.schema[:min(len(w.schema), sizedColumns)] {
		width := max(utf8.RuneCountInString(field.Name)+1, least, forTimestamps*columnar.Bit(field.Type.IsTimestamp()))
		err = cmp.Or(err, book.SetColWidth(name, columnName(i), columnName(i), float64(min(width, most))))
	}
	if w.header {
		err = errors.Join(err, book.SetAppProps(&excelize.AppProperties{Application: application}),
			book.SetPanes(name, &excelize.Panes{Freeze: true, YSplit: 1, TopLeftCell: "A2", ActivePane: "bottomLeft"}))
	}
	var file bytes.Buffer
	err = cmp.Or(err, book.Write(&file))
	return file.Bytes(), err
}

func columnName(i int) string {
	name, _ := excelize.ColumnNumberToName(i + 1) // NewWriter has checked the number
	return name
}

// start writes the parts of an empty workbook, with its sheet last and only up to where the rows go.
func (w *writer) start(empty []byte) error {
	parts, err := zip.NewReader(bytes.NewReader(empty), int64(len(empty)))
	if err != nil {
		return err
	}
	for _, part := range parts.File {
		if part.Name != sheetPart {
			err = cmp.Or(err, w.archive.Copy(part))
		}
	}
	sheet, readErr := fs.ReadFile(parts, sheetPart)
	if err = cmp.Or(err, readErr); err != nil {
		return err
	}
	out, err := w.archive.Create(sheetPart)
	if err != nil {
		return err
	}
	beginning, ending, _ := strings.Cut(string(sheet), rowsEnd)
	w.sheet, w.ending = bufio.NewWriterSize(out, bufferBytes), rowsEnd+ending
	_, err = w.sheet.WriteString(beginning)
	return err
}

// Encoders work in parallel, so they leave a mark for a row's number. XML cannot hold these bytes.
const numberMark, rowMark = "\x00", "\x01"

// writeRows numbers some rows and adds them to the sheet.
func (w *writer) writeRows(rows []byte) error {
	var number []byte
	for len(rows) > 0 {
		var row []byte
		row, rows, _ = bytes.Cut(rows, []byte(rowMark))
		if w.rows++; w.rows > excelize.TotalRows {
			return fmt.Errorf("a sheet holds at most %d rows; write fewer, or use PartitionBy", excelize.TotalRows)
		}
		number = strconv.AppendInt(number[:0], w.rows, 10)
		out := w.sheet.AvailableBuffer()
		for found := true; found; {
			var piece []byte
			piece, row, found = bytes.Cut(row, []byte(numberMark))
			if out = append(out, piece...); found {
				out = append(out, number...)
			}
		}
		if _, err := w.sheet.Write(out); err != nil {
			return err
		}
	}
	return nil
}

func (w *writer) NewEncoder() io.Encoder { return w.newEncoder() }

func (w *writer) Close() error {
	_, err := w.sheet.WriteString(w.ending)
	return errors.Join(err, w.sheet.Flush(), w.archive.Close())
}
