package csvcodec

import (
	"bytes"
	"math/bits"
	"unicode/utf8"

	"github.com/glintdf/glint/internal/textcodec"
)

// A splitter finds the fields of records.
type splitter struct {
	Dialect
	text textcodec.Text
	pos  int

	// separator and lineEnd are the bytes that end a field with no more ado, or -1.
	separator, lineEnd int
	escaped            []bool // which of the columns have an Escaped cell
	unclosed           bool   // the text has ended inside quotes
	notUTF8            int    // where the record has an invalid byte, or -1

	fault textcodec.Fault
}

// An ending is what follows a field.
type ending uint8

const (
	moreFields ending = iota
	endOfRecord
	malformed
)

func newSplitter(d Dialect) splitter {
	s := splitter{Dialect: d, separator: -1, lineEnd: -1}
	if !d.TrimLeading && !d.TrimTrailing {
		if s.lineEnd = '\n'; len(d.Separator) == 1 {
			s.separator = int(d.Separator[0])
		}
	}
	return s
}

// Reset starts on data, which holds whole records. It is changed in place, as is its spare capacity.
func (s *splitter) Reset(data []byte) {
	s.text.Pad(data)
	s.start()
}

// start prepares to split the text from its beginning.
func (s *splitter) start() {
	s.text.Mark(s.separatorMark(), s.Quote)
	s.pos, s.unclosed = 0, false
}

// plainStart reports whether a line that starts with c is surely a record.
func (s *splitter) plainStart(c byte) bool { return c > ' ' && c != s.Separator[0] && c != s.Comment }

// more moves past lines that are not records, and reports whether one follows. A line
// with no value is an empty row if it has at least so many fields, and otherwise nothing.
func (s *splitter) more(leastFields int) bool {
	for data := s.text.Bytes; s.pos < len(data); {
		if s.plainStart(data[s.pos]) {
			return true
		}
		end, fields := s.pos, 1
		if s.Comment != 0 && data[end] == s.Comment {
			end, fields = s.endOfLine(end), 0
		}
		for end = s.skipBlanks(end); s.separatorAt(end); fields++ {
			end = s.skipBlanks(end + len(s.Separator))
		}
		if end < len(data) && data[end] != '\n' && data[end] != '\r' || fields >= leastFields && !s.SkipEmptyRows {
			return true
		}
		s.pos = s.afterLineEnd(end)
	}
	return false
}

// anyWidth is the leastFields of a table whose width is not known: a blank line is nothing.
const anyWidth = 2

func (s *splitter) isBlank(c byte) bool { return (c == ' ' || c == '\t') && c != s.Separator[0] }

func (s *splitter) separatorAt(pos int) bool {
	rest := s.text.Bytes[pos:]
	return len(rest) >= len(s.Separator) && rest[0] == s.Separator[0] &&
		(len(s.Separator) == 1 || string(rest[:len(s.Separator)]) == s.Separator)
}

func (s *splitter) endOfLine(pos int) int {
	if i := bytes.IndexAny(s.text.Bytes[pos:], "\r\n"); i >= 0 {
		return pos + i
	}
	return len(s.text.Bytes)
}

func (s *splitter) afterLineEnd(pos int) int {
	if t := s.text.View(); t.At(pos) == '\r' && t.At(pos+1) == '\n' {
		pos++
	}
	return min(pos+1, len(s.text.Bytes))
}

// record splits the record at pos into the given row of columns, the last of which
// takes all further fields. It returns the number of fields, and false with a fault
// if the text is malformed.
func (s *splitter) record(columns [][]textcodec.Cell, row int) (fields int, ok bool) {
	t, pos, last := s.text.View(), s.pos, len(columns)-1
	for s.notUTF8 = -1; ; fields++ {
		var end int
		if fields, pos, end = plainFields(t, columns, row, fields, pos, s.separator); int(t.At(end)) == s.lineEnd {
			columns[min(fields, last)][row], s.pos = textcodec.Unquoted(pos, end), end+1
			return fields + 1, s.wasText()
		}
		cell, after, next := s.field(pos)
		if pos = after; cell.Kind() == textcodec.Escaped && fields < last {
			s.escaped[fields] = true
		}
		if columns[min(fields, last)][row] = cell; next != moreFields {
			s.pos = pos
			return fields + 1, next == endOfRecord && s.wasText()
		}
	}
}

// plainFields stores the fields from pos on whose first mark is the separator, up to the
// last column. It returns the number, start and first mark of the next. It calls nothing,
// so the marks stay in a register and finding a field need not wait for the one before.
func plainFields(t textcodec.View, columns [][]textcodec.Cell, row, field, pos, separator int) (_, start, end int) {
	for base, marks := pos, t.Marks(pos); ; field++ {
		for marks == 0 {
			base += textcodec.MarksAhead
			marks = t.Marks(base)
		}
		end = base + bits.TrailingZeros64(marks)
		if int(t.At(end)) != separator || uint(field) >= uint(len(columns)) {
			return field, pos, end
		}
		columns[field][row], pos, marks = textcodec.Unquoted(pos, end), end+1, marks&(marks-1)
	}
}

// fields returns all the cells of the record at pos.
func (s *splitter) fields(dst []textcodec.Cell) (_ []textcodec.Cell, ok bool) {
	s.notUTF8 = -1
	for {
		cell, after, next := s.field(s.pos)
		if dst, s.pos = append(dst, cell), after; next != moreFields {
			return dst, next == endOfRecord && s.wasText()
		}
	}
}

// wasText reports whether the record that has just ended is free of bytes that text does not have.
func (s *splitter) wasText() bool { return s.notUTF8 < 0 || s.failNotText() }

func (s *splitter) failNotText() bool {
	if s.text.Bytes[s.notUTF8] == 0 {
		return s.fail(s.notUTF8, "there is a zero byte; if the file is UTF-16, say so with the option encoding")
	}
	return s.fail(s.notUTF8, textcodec.NotUTF8)
}

func (s *splitter) fail(pos int, cause string) bool {
	s.fault = textcodec.Fault{At: pos, Cause: cause, Kind: textcodec.Misread}
	return false
}

// field reads any field, and returns the position after what ends it.
func (s *splitter) field(start int) (textcodec.Cell, int, ending) {
	t := s.text.View()
	first := s.skipBlanks(start)
	if s.TrimLeading {
		start = first
	}
	if s.Quote == 0 || t.At(first) != s.Quote || s.Lenient && first > start {
		return s.unquoted(start, start)
	}
	// After blanks, a quote counts only if it encloses the whole field on one line.
	end, kind, closed := s.closingQuote(first+1, first > start)
	for closed {
		if after, next, ok := s.endingAt(s.skipBlanks(end + 1)); ok {
			return textcodec.NewCell(kind, first+1, end), after, next
		}
		if s.StrayQuotes != stopAtClosingQuote {
			break
		}
		end, _, closed = s.closingQuote(end+1, first > start)
		kind = textcodec.Escaped
	}
	switch {
	case first > start, closed && s.StrayQuotes == backToDelimiter:
		return s.unquoted(start, start)
	case closed && s.StrayQuotes == stopAtDelimiter:
		return s.unquoted(start, end)
	case closed && s.StrayQuotes == skipValue:
		_, after, next := s.unquoted(start, end)
		return 0, after, next
	case closed:
		s.fail(end, "a quote inside quotes is not doubled; set the option unescapedQuoteHandling to STOP_AT_CLOSING_QUOTE to keep it, "+
			"or quote to '' if the file does not quote its values")
	case s.Lenient:
		return textcodec.NewCell(kind, first+1, end), end, endOfRecord
	default:
		s.fail(first, "the record is cut off: a quote is never closed; if the file does not quote its values, set the option quote to ''")
		s.unclosed, end = true, first
	}
	return 0, s.afterLineEnd(s.endOfLine(end)), malformed
}

func (s *splitter) skipBlanks(pos int) int {
	for t := s.text.View(); s.isBlank(t.At(pos)); pos++ {
	}
	return pos
}

// endingAt reports whether a field can end at pos, and how.
func (s *splitter) endingAt(pos int) (after int, next ending, ok bool) {
	switch c := s.text.View().At(pos); {
	case pos == len(s.text.Bytes), c == '\n', c == '\r':
		return s.afterLineEnd(pos), endOfRecord, true
	case c == 0 && s.Lenient: // between the strings of from_csv
		return pos, endOfRecord, true
	}
	return pos + len(s.Separator), moreFields, s.separatorAt(pos)
}

// unquoted reads the field at start, which does not end before pos.
func (s *splitter) unquoted(start, pos int) (textcodec.Cell, int, ending) {
	for t := s.text.View(); ; pos = s.pass(pos) {
		pos = t.NextMark(pos)
		if after, next, ok := s.endingAt(pos); ok {
			for s.TrimTrailing && pos > start && s.isBlank(t.At(pos-1)) {
				pos--
			}
			return textcodec.Unquoted(start, pos), after, next
		}
	}
}

// pass moves over the marked character at pos, checking it.
func (s *splitter) pass(pos int) int {
	data := s.text.Bytes
	for {
		r, size := utf8.DecodeRune(data[pos:])
		if size == 1 && (r == utf8.RuneError || r == 0) && s.notUTF8 < 0 && !s.Lenient {
			s.notUTF8 = pos
		}
		if pos += size; pos == len(data) || data[pos] < utf8.RuneSelf || data[pos] == s.Separator[0] {
			return pos
		}
	}
}

// closingQuote returns where quoted text that goes on at pos ends.
func (s *splitter) closingQuote(pos int, oneLine bool) (end int, kind textcodec.Kind, closed bool) {
	t := s.text.View()
	for kind = textcodec.Plain; ; {
		if s.Escape == 0 {
			pos = t.NextMark(pos)
		}
		switch c := t.At(pos); {
		case pos == len(s.text.Bytes), oneLine && (c == '\n' || c == '\r'), c == 0 && s.Lenient:
			return pos, kind, false
		case s.isEscape(c, t.At(pos+1)):
			pos, kind = pos+2, textcodec.Escaped
		case c == s.Quote:
			return pos, kind, true
		case c == 0: // which only outside quotes is a sign of UTF-16
			pos++
		default:
			pos = s.pass(pos)
		}
	}
}

// isEscape reports whether, inside quotes, two bytes stand for the second.
func (s *splitter) isEscape(c, next byte) bool {
	if c == s.Quote {
		return next == c && (s.Escape == 0 || !s.Lenient)
	}
	return c == s.Escape && c != 0 && (next == s.Quote || next == c)
}

// quoted reports whether a field was in quotes.
func (s *splitter) quoted(cell textcodec.Cell) bool {
	return s.Quote != 0 && cell.Start() > 0 && s.text.Bytes[cell.Start()-1] == s.Quote
}

// unescape rewrites an Escaped cell in place.
func (s *splitter) unescape(cell textcodec.Cell) textcodec.Cell {
	if cell.Kind() != textcodec.Escaped {
		return cell
	}
	text, n := cell.In(s.text.Bytes), 0
	for i, quote, escape := 0, s.Quote, s.Escape; i < len(text); i, n = i+1, n+1 {
		if c := text[i]; (c == quote || c == escape) && i+1 < len(text) && s.isEscape(c, text[i+1]) {
			i++
		}
		text[n] = text[i]
	}
	return cell.Cut(n)
}

// A Cutter finds the ends of records that may hold quoted line breaks.
type Cutter struct {
	splitter
	grid grid
}

// NewCutter returns a cutter for a dialect.
func NewCutter(d Dialect) *Cutter { return &Cutter{splitter: newSplitter(d)} }

// Cut returns the length of the whole records that start data, or all of it if it is
// the last. It overwrites data's spare capacity.
func (c *Cutter) Cut(data []byte, last bool) (int, *textcodec.Fault) {
	if last {
		return len(data), nil
	}
	// A final \r may be half of a line end.
	whole := bytes.LastIndexAny(bytes.TrimSuffix(data, []byte("\r")), "\r\n") + 1
	if c.Quote == 0 || bytes.IndexByte(data[:whole], c.Quote) < 0 {
		return whole, nil
	}
	// Padding overwrites the start of the line that is cut off.
	var cutOff [textcodec.Padding]byte
	saved := copy(cutOff[:], data[whole:])
	c.text.Pad(data[:whole])
	regular := c.Comment == 0 && c.suitsGrid()
	if regular {
		_, _, regular = c.grid.delimit(&c.splitter)
	}
	if copy(data[whole:], cutOff[:saved]); regular {
		return whole, nil
	}
	c.Reset(data)
	ignored := [][]textcodec.Cell{{0}}
	for c.more(anyWidth) {
		start := c.pos
		if c.record(ignored, 0); c.unclosed || c.pos > whole {
			return min(start, whole), nil
		}
	}
	return whole, nil
}
