package xlsx

import (
	"fmt"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/xuri/excelize/v2"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/columnar/temporal"
	"github.com/glintdf/glint/internal/textcodec"
)

// An encoder turns batches into the XML of rows. It serves one worker.
type encoder struct {
	*writer
	columns      []encodedColumn
	xml, scratch []byte
	err          error // about the first text that no cell can hold
}

type encodedColumn struct {
	opening string // of a cell's tag, which further attributes may follow
	textcodec.Printer
	v *columnar.Vector
}

func (w *writer) newEncoder() *encoder {
	e := &encoder{writer: w, columns: make([]encodedColumn, len(w.schema))}
	for i := range e.columns {
		e.columns[i].opening = `<c r="` + columnName(i) + numberMark + `"`
		e.columns[i].Printer = textcodec.Printer{Formats: textcodec.Formats{Zone: w.zone}, Exact: true}
	}
	return e
}

const rowOpening, rowClosing = `<row r="` + numberMark + `">`, "</row>" + rowMark

func (e *encoder) appendHeader() {
	e.xml = append(e.xml, rowOpening...)
	for i, field := range e.schema {
		e.xml = append(e.xml, e.columns[i].opening...)
		e.appendStyle(text)
		e.appendText(field.Name)
	}
	e.xml = append(e.xml, rowClosing...)
}

func (e *encoder) Append(a *columnar.Arena, batch *columnar.Batch) error {
	batch = batch.Dense(a)
	for i, v := range batch.Columns {
		c := &e.columns[i]
		c.v = v.Flatten(a)
		c.Bind(a, c.v)
	}
	for row := range batch.Len {
		e.xml = append(e.xml, rowOpening...)
		for i := range e.columns {
			if c := &e.columns[i]; !c.v.IsNull(row) {
				e.xml = append(e.xml, c.opening...)
				e.appendValue(c, row)
			}
		}
		e.xml = append(e.xml, rowClosing...)
	}
	return e.err
}

// appendValue completes a cell. A value that a cell of its kind would change is written as text.
func (e *encoder) appendValue(c *encodedColumn, row int) {
	t := c.v.Type
	if t.Kind == columnar.KindString {
		e.appendText(c.v.Text(row))
		return
	}
	if t.Kind == columnar.KindBoolean {
		e.xml = append(e.xml, ` t="b"`...)
		e.appendNumber([]byte{'0' + byte(columnar.Bit(columnar.At[bool](c.v, row)))})
		return
	}
	if micros, k, ok := e.serialOf(c.v, row); ok && micros%temporal.MicrosPerMilli == 0 {
		e.appendStyle(k)
		e.scratch = strconv.AppendFloat(e.scratch[:0], float64(micros)/float64(temporal.MicrosPerDay), 'f', -1, 64)
		e.appendNumber(e.scratch)
		return
	}
	e.scratch = c.Append(e.scratch[:0], row)
	printed := columnar.AsText(e.scratch)
	if isFinite := t.IsFloating() && printed[len(printed)-1] <= '9'; isFinite || t.IsNumeric() && !t.IsFloating() && fitsCell(printed) {
		e.appendNumber(e.scratch)
	} else {
		e.appendText(printed)
	}
}

func (e *encoder) appendStyle(k kind) {
	e.xml = append(strconv.AppendInt(append(e.xml, ` s="`...), int64(e.styles[k]), 10), '"')
}

func (e *encoder) appendNumber(digits []byte) {
	e.xml = append(append(append(e.xml, "><v>"...), digits...), "</v></c>"...)
}

// appendText completes a cell of text, which a spreadsheet never takes for a formula.
func (e *encoder) appendText(value string) {
	if !utf8.ValidString(value) || len(value) > excelize.TotalCellChars && len(utf16.Encode([]rune(value))) > excelize.TotalCellChars {
		e.err = fmt.Errorf("a cell cannot hold the text %.60q, which has over %d characters or is not UTF-8", value, excelize.TotalCellChars)
		return
	}
	e.xml = append(e.xml, ` t="inlineStr"><is><t`...)
	if strings.TrimSpace(value) != value {
		e.xml = append(e.xml, ` xml:space="preserve"`...)
	}
	e.xml = append(e.xml, '>')
	for i, r := range value {
		switch {
		case r == '<' || r == '>' || r == '&' || r == '\r':
			e.xml = fmt.Appendf(e.xml, "&#%d;", r)
		case r < ' ' && r != '\t' && r != '\n', r == 0xfffe, r == 0xffff, r == '_' && isEscapedUnit(value[i:]):
			e.xml = fmt.Appendf(e.xml, "_x%04X_", r)
		default:
			e.xml = utf8.AppendRune(e.xml, r)
		}
	}
	e.xml = append(e.xml, "</t></is></c>"...)
}

// isEscapedUnit reports whether text starts as _x000D_ does. Its last character may be one that is itself escaped.
func isEscapedUnit(text string) bool {
	const size = len("_x000D")
	return len(text) > size && text[1] == 'x' && strings.Trim(text[2:size], "0123456789abcdefABCDEF") == ""
}

// fitsCell reports whether a number has no more digits than a spreadsheet keeps.
func fitsCell(digits string) bool {
	whole, fraction, _ := strings.Cut(strings.TrimLeft(digits, "-0"), ".")
	if fraction = strings.TrimRight(fraction, "0"); whole == "" {
		fraction = strings.TrimLeft(fraction, "0")
	}
	return len(whole)+len(fraction) <= textcodec.DoubleDigits
}

// serialOf returns a date, a time or a duration as microseconds from where a sheet counts, if it can hold it.
func (e *encoder) serialOf(v *columnar.Vector, row int) (micros int64, k kind, ok bool) {
	const epoch, first, last = epochFrom1900 * temporal.MicrosPerDay, (leapDay1900 + 1) * temporal.MicrosPerDay, lastSerial * temporal.MicrosPerDay
	t := v.Type
	switch {
	case t.Kind == columnar.KindDate:
		day := int64(columnar.At[int32](v, row)) + epochFrom1900
		return day * temporal.MicrosPerDay, date, day > leapDay1900 && day < lastSerial
	case !t.IsTimestamp() && t.Kind != columnar.KindTime && t.Kind != columnar.KindDayTime:
		return 0, text, false
	}
	micros, rest := columnar.At[int64](v, row), int64(0)
	if t.IsNanoTimestamp() || t.Kind == columnar.KindTime {
		micros, rest = temporal.SplitNanos(micros)
	}
	switch {
	case t.Kind == columnar.KindTime:
		return micros, timeOfDay, rest == 0
	case t.Kind == columnar.KindDayTime:
		return micros, duration, micros >= 0 && micros < last && t.Equal(columnar.DayTime)
	case micros < first-epoch-temporal.MicrosPerDay || micros > last-epoch:
		return 0, text, false
	}
	local := micros
	if t.IsInstant() {
		local = e.zone.Local(micros)
	}
	isRepeated := t.IsInstant() && e.zone.Instant(local) != micros // the hour that comes twice when clocks go back
	return local + epoch, dateTime, rest == 0 && !isRepeated && local+epoch >= first && local+epoch < last
}

func (e *encoder) Seal(*columnar.Arena) error { return nil }

func (e *encoder) Flush() error {
	if e.err != nil {
		return e.err
	}
	rows := e.xml
	e.xml = e.xml[:0]
	return e.writeRows(rows)
}

func (e *encoder) Size() int64 { return int64(len(e.xml)) }
