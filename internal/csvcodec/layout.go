package csvcodec

import (
	"bytes"
	"slices"

	"github.com/glintdf/glint/columnar"
)

// A Layout is how the records of one file are to be split.
type Layout struct {
	Options
	// Records have from Required to Width fields, and after those only empty ones.
	Width, Required int
	// PadsShortRows allows a record to leave off its last fields, if those that it has fit their columns.
	PadsShortRows bool

	quoting quotingStyle
	// expected has the readings of each column's values, or none for text.
	expected []readings
	stated   bool // the user gave the schema
	// padsLoneText allows a short record that is one piece of text, as a footer is too.
	padsLoneText bool
	// distrustsQuotes makes it a fault when a pair of quotes seems to have swallowed rows.
	distrustsQuotes bool

	// A record that is headerLine again is passed over if skipsHeaders is set, and is otherwise a fault.
	headerLine   []byte
	skipsHeaders bool

	gapsAtEnd   bool // empty rows that end the file are passed over
	footerLines int
	footerGiven bool
}

// QuotesAll reports whether the file puts every field in quotes, so that "" is null.
func (l *Layout) QuotesAll() bool { return l.quoting == quotesAll }

// Expect takes the types of the columns from a stated schema.
func (l *Layout) Expect(columns []Column) {
	l.expected = make([]readings, l.Width)
	for _, column := range columns {
		switch t := column.Type; {
		case column.Index < 0:
		case t.IsNumeric():
			l.expected[column.Index] = asNumber
		case t.IsDatetime():
			l.expected[column.Index] = asDate
		case t.Kind == columnar.KindBoolean:
			l.expected[column.Index] = asBoolean
		}
	}
}

// fits reports whether text can be a value of a column, and whether that is by its type rather than as text or null.
func (l *Layout) fits(column int, text []byte) (fits, byType bool) {
	if column >= len(l.expected) || l.expected[column] == 0 {
		return true, false
	}
	kind := l.kindOf(Field{Text: text})
	fits = kind&l.expected[column] != 0
	return fits, fits && kind != anyReading
}

// leastFields is how many fields an empty row has. Only in a table of one column is a blank line one.
func (l *Layout) leastFields() int {
	if l.Width == 1 {
		return 1
	}
	return max(l.Required, anyWidth)
}

const byteOrderMark = "\ufeff"

// repeatsHeader reports whether text starts with a copy of the header, as files that were joined have.
func (l *Layout) repeatsHeader(text []byte) bool {
	if len(l.headerLine) == 0 || text[0] != l.headerLine[0] && text[0] != byteOrderMark[0] {
		return false
	}
	rest, found := bytes.CutPrefix(bytes.TrimPrefix(text, []byte(byteOrderMark)), l.headerLine)
	return found && (len(rest) == 0 || rest[0] == '\n' || rest[0] == '\r')
}

// swallowsRows reports whether a record's only two quotes may be ordinary characters of different rows: it
// has several lines, and each would be a sound record by itself. A writer rules that out by quoting another field.
func (l *Layout) swallowsRows(record []byte) bool {
	record = bytes.TrimRight(record, "\r\n")
	if !l.distrustsQuotes || bytes.IndexByte(record, '\n') < 0 || bytes.Count(record, []byte{l.Quote}) != 2 {
		return false
	}
	opening, closing := bytes.IndexByte(record, l.Quote), bytes.LastIndexByte(record, l.Quote)
	if len(bytes.Trim(slices.Concat(record[:opening], record[closing+1:]), l.Separator)) == 0 {
		return false
	}
	typedValues, pos := false, 0
	for line := range bytes.Lines(record) {
		fields := bytes.Split(line, []byte(l.Separator))
		if len(fields) != l.Width {
			return false
		}
		for i, field := range fields {
			fits, byType := l.fits(i, bytes.TrimRight(field, "\r\n"))
			if !fits {
				return false
			}
			typedValues = typedValues || byType && opening < pos && pos < closing
			pos += len(field) + len(l.Separator)
		}
		pos -= len(l.Separator)
	}
	return typedValues || l.Separator == "\t" && !l.stated // text seldom holds tabs, but often commas
}

// lastNullRow returns the line that stands for a row of nulls at the very end of a file, where an empty row
// would be a gap. It is "" and separators, with no line end.
func (d *Dialect) lastNullRow(width int) []byte {
	return append([]byte{d.Quote, d.Quote}, bytes.Repeat([]byte(d.Separator), max(width-1, 0))...)
}

// HasTrailer reports whether anything at the end of the file is to be passed over.
func (l *Layout) HasTrailer() bool { return l.gapsAtEnd || l.footerLines > 0 }

// WithoutTrailer returns the length of text without the footer and the gaps that it has, if the file ends there.
func (l *Layout) WithoutTrailer(text []byte) int {
	for range l.footerLines {
		text = bytes.TrimRight(text, " \r\n"+l.Separator)
		if text = text[:bytes.LastIndexAny(text, "\r\n")+1]; len(text) == 0 {
			return 0
		}
	}
	if !l.gapsAtEnd {
		return len(text)
	}
	lastValue := len(bytes.TrimRight(text, " \t\r\n"+l.Separator))
	if lastValue == 0 {
		return 0
	}
	lineEnd := bytes.IndexAny(text[lastValue:], "\r\n")
	if lineEnd < 0 {
		return len(text)
	}
	end := lastValue + lineEnd
	return end + 1 + columnar.Bit(bytes.HasPrefix(text[end:], []byte("\r\n")))
}
