package csvcodec

import (
	"bytes"
	"cmp"
	"math"
	"slices"
	"strconv"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/internal/textcodec"
)

// MaxColumns is the most fields that a record may have.
const MaxColumns = 100_000

// Hints are what the user has said about a file. A nil field is to be detected.
type Hints struct {
	Schema columnar.Schema
	Header *bool
	// SkipRows and SkipFooter count the lines to pass over at the start and at the end.
	SkipRows, SkipFooter *int
	// HeaderRows counts the header and the rows below it, such as units, that are not data.
	HeaderRows          *int
	SkipEmptyRows       *bool
	SkipRepeatedHeaders *bool
	// These say whether the options escape, quote and ignoreLeadingWhiteSpace were given.
	EscapeGiven, QuoteGiven, SpacingGiven bool
	// ByteOrderMark means that the file starts with one.
	ByteOrderMark bool
}

// ReadHints reads the options that, unless they are given, are detected.
func ReadHints(s textcodec.GivenOptions) Hints {
	hints := ReadSheetHints(s)
	hints.SkipRepeatedHeaders = readChoice(s, "skipRepeatedHeaders")
	_, hints.EscapeGiven = s.Lookup("escape")
	_, hints.QuoteGiven = s.Lookup("quote")
	_, hints.SpacingGiven = s.Lookup("ignoreLeadingWhiteSpace")
	return hints
}

// ReadSheetHints reads those of the hints that also apply to a sheet of a workbook.
func ReadSheetHints(s textcodec.GivenOptions) Hints {
	hints := Hints{
		Header:        readChoice(s, "header"),
		HeaderRows:    readCount(s, "headerRows"),
		SkipRows:      readCount(s, "skipRows"),
		SkipFooter:    readCount(s, "skipFooter"),
		SkipEmptyRows: readChoice(s, "skipEmptyRows"),
	}
	if hints.Header == nil && hints.HeaderRows != nil {
		hints.Header = new(*hints.HeaderRows > 0)
	}
	return hints
}

// readChoice returns an option that is true or false, or nil if it is not given.
func readChoice(s textcodec.GivenOptions, name string) *bool {
	if _, given := s.Lookup(name); !given {
		return nil
	}
	return new(s.Bool(name, false))
}

// readCount returns an option that counts lines, or nil if it is not given.
func readCount(s textcodec.GivenOptions, name string) *int {
	if _, given := s.Lookup(name); !given {
		return nil
	}
	return new(s.Int(name, 0, 0, math.MaxInt32))
}

// A Head is what the start of a file shows.
type Head struct {
	Layout
	Header
	// Start is the offset of the first record.
	Start int
	// Evidence is that of the first records, settled.
	Evidence []Evidence
	// Decisions say what was settled, and why.
	Decisions textcodec.Decisions
	// Fault, unless nil, is why the file cannot be read without a further option.
	Fault *textcodec.Fault
}

// Detect decides how to read a file, from its start. Unless the text is whole, its last
// record may be cut off. It reports whether there was enough to go by.
//
// Each step takes an option if there is one, else what this file shows. If the file shows
// two readings with different rows, the step sets Fault, which names the option.
func Detect(text []byte, whole bool, options Options, hints Hints) (head Head, enough bool) {
	h := &head
	h.Options = options
	h.Width, h.Required = len(hints.Schema), len(hints.Schema)
	h.skipLines(text, hints)
	hinted := h.readSeparatorHint(text)

	s := h.chooseDialect(text[h.Start:], whole, hints, hinted)
	if len(s.rows) == 0 {
		h.decideEmptyRows(s, hints, hinted)
		return head, whole
	}
	rows := h.decideHeader(s, hints)
	h.decideWidth(s, rows, hints)
	h.decideEmptyRows(s, hints, hinted)
	h.decideOddRows(s, rows, hints)
	h.Settle(h.Evidence)
	return head, whole || len(s.rows) > 2
}

func (h *Head) doubt(at int, cause string) {
	if h.Fault == nil {
		h.Fault = &textcodec.Fault{At: at, Cause: cause, Kind: textcodec.Ambiguous}
	}
}

// skipLines applies the options that pass over lines at either end.
func (h *Head) skipLines(text []byte, hints Hints) {
	if hints.SkipFooter != nil {
		h.footerLines, h.footerGiven = *hints.SkipFooter, true
		h.Decisions.Add("skipFooter", h.footerLines, textcodec.ByOption)
	}
	if hints.SkipRows == nil {
		return
	}
	h.Decisions.Add("skipRows", *hints.SkipRows, textcodec.ByOption)
	for range *hints.SkipRows {
		end := bytes.IndexAny(text[h.Start:], "\r\n")
		if end < 0 {
			h.Start = len(text)
			return
		}
		h.Start += end + 1 + columnar.Bit(bytes.HasPrefix(text[h.Start+end:], []byte("\r\n")))
	}
}

// readSeparatorHint passes over a line that names the separator, as Excel allows: sep=;
func (h *Head) readSeparatorHint(text []byte) (found bool) {
	line, _, ended := bytes.Cut(text[h.Start:], []byte("\n"))
	separator, prefixed := bytes.CutPrefix(bytes.TrimSuffix(line, []byte("\r")), []byte("sep="))
	if !ended || !prefixed || len(separator) != 1 || separator[0] != '\t' && int8(separator[0]) < ' ' || separator[0] == h.Quote {
		return false
	}
	h.Separator = cmp.Or(h.Separator, string(separator))
	h.Start += len(line) + 1
	return true
}

// decideHeader passes over the titles and the header, and returns the sampled records.
func (h *Head) decideHeader(s *sample, hints Hints) []Row {
	start := h.Start
	h.quoting = s.quoting(s.rows[countTitles(s.rows, &h.Options, hints).rows:])
	s.markLiterals(h.quoting)
	h.Header = FindHeader(s.rows, &h.Options, hints, &h.Decisions)
	rows := s.rows[h.Titles:]
	if fault := rows[0].notText; fault != nil && h.Names != nil {
		h.doubt(start+fault.At, fault.Cause)
	}
	if h.Doubt != "" {
		h.doubt(start+rows[h.DoubtRow].start, h.Doubt)
	}
	if rows[0].fault != nil && (hints.Header == nil || *hints.Header) {
		h.doubt(start+rows[0].fault.At, rows[0].fault.Cause)
	}
	if !hints.SpacingGiven && s.isSpacedOut(rows) {
		h.TrimLeading = true
		h.Decisions.Add("ignoreLeadingWhiteSpace", true, "a space follows every separator")
	}
	if h.quoting == quotesAll {
		h.Decisions.Add("quoted nulls", true, "every field is in quotes, so nulls are too")
	}
	if h.Titles > 0 {
		h.Start = start + rows[0].start
	}
	if h.Names == nil {
		return rows
	}
	h.Start = start + rows[h.Rows-1].end
	return rows[h.Rows:]
}

// decideWidth settles how many fields a record has, and gathers the evidence of the sampled ones.
func (h *Head) decideWidth(s *sample, records []Row, hints Hints) {
	switch {
	case h.Names != nil:
		if hasRowNames(s.rows[h.Titles], records) {
			h.Names = slices.Insert(h.Names, 0, "")
			h.Decisions.Add("row names", true, "each record starts with a quoted field that the quoted header does not name, as R writes")
		}
		h.Width, h.Required = len(h.Names), len(h.Names)
		for h.Required > 1 && h.Names[h.Required-1] == "" {
			h.Required--
		}
	case hints.Schema == nil:
		h.Width, _ = usualLength(records)
		h.Width = max(h.Width, len(records[0].Fields))
		h.Required = h.Width
	}
	h.Evidence = evidenceOf(records, h.Width, &h.Options)
}

func hasRowNames(header Row, records []Row) bool {
	isBare := func(f Field) bool { return !f.quoted }
	lacksName := func(r Row) bool { return len(r.Fields) != len(header.Fields)+1 || isBare(r.Fields[0]) }
	endsInValue := func(r Row) bool { return r.reach() == len(r.Fields) }
	return !slices.ContainsFunc(header.Fields, isBare) && !slices.ContainsFunc(records, lacksName) && slices.ContainsFunc(records, endsInValue)
}

// decideEmptyRows settles whether a row with no values is a gap, as a spreadsheet saves it, or a row of nulls, as an engine writes it.
func (h *Head) decideEmptyRows(s *sample, hints Hints, hinted bool) {
	const subject = "skipEmptyRows"
	if hints.SkipEmptyRows != nil {
		h.SkipEmptyRows, h.gapsAtEnd = *hints.SkipEmptyRows, *hints.SkipEmptyRows
		h.Decisions.Add(subject, h.SkipEmptyRows, textcodec.ByOption)
		return
	}
	var sign string
	laidOut := h.Names != nil && hasSpacing(s.original[:s.rows[h.Titles].start], h.Separator)
	switch {
	case laidOut:
		sign = "a row above the header is empty or padded"
	case hinted:
		sign = "it has a sep= line"
	case hints.ByteOrderMark:
		sign = "it has a byte order mark"
	case len(s.rows) > 0 && bytes.HasSuffix(s.original[:s.rows[0].end], []byte("\r\n")):
		sign = `its lines end in \r\n`
	}
	// Tables are stored with a schema, and must keep the rows of nulls that were put in them.
	h.SkipEmptyRows = laidOut || sign != "" && hints.Schema == nil
	h.gapsAtEnd = sign != "" || hints.Schema == nil || h.footerLines > 0
	switch {
	case h.SkipEmptyRows:
		h.Decisions.Add(subject, true, "the file is a spreadsheet's: "+sign)
	case h.gapsAtEnd:
		h.Decisions.Add(subject, "at the end", "elsewhere an empty row is a row of nulls, as engines write it")
	default:
		h.Decisions.Add(subject, false, "with a stated schema an empty row is a row of nulls")
	}
}

func hasSpacing(above []byte, separator string) bool {
	for line := range bytes.Lines(above) {
		line = bytes.TrimRight(line, " \r\n")
		if len(line) == 0 || bytes.HasSuffix(line, []byte(separator)) {
			return true
		}
	}
	return false
}

// decideOddRows settles what becomes of short rows, of copies of the header, and of quotes that span lines.
func (h *Head) decideOddRows(s *sample, records []Row, hints Hints) {
	h.expected = make([]readings, h.Width)
	for i := range h.Evidence {
		if h.Evidence[i].typed() {
			h.expected[i] = h.Evidence[i].possible()
		}
	}
	h.distrustsQuotes = !hints.QuoteGiven && h.Quote != 0
	h.stated = hints.Schema != nil

	isFull := func(r Row) bool { return len(r.Fields) >= h.Required }
	isSplit := func(r Row) bool { return len(r.Fields) > 1 }
	h.PadsShortRows = slices.ContainsFunc(records, isFull) || h.Names != nil && slices.ContainsFunc(records, isSplit)
	for i := 1; i < len(records); i++ {
		h.padsLoneText = h.padsLoneText || !isFull(records[i-1]) && records[i-1].fault == nil && isFull(records[i])
	}
	if length, matches := usualLength(records); h.Separator != "," && (length == 1 || 2*matches <= len(records)) {
		h.padsLoneText = false // the table may as well be one column of lists
	}
	if h.padsLoneText {
		h.Decisions.Add("short rows", "padded", "some records leave off their last fields")
	}

	if h.Names == nil {
		return
	}
	header := s.rows[h.Titles]
	isBare := func(f Field) bool { return !f.quoted }
	switch choice := hints.SkipRepeatedHeaders; {
	case choice != nil:
		h.skipsHeaders = *choice
		h.Decisions.Add("skipRepeatedHeaders", *choice, textcodec.ByOption)
		if !*choice {
			return
		}
	case h.OverTypedValues:
		h.skipsHeaders = true
		if slices.ContainsFunc(records, header.equal) {
			h.Decisions.Add("skipRepeatedHeaders", true, "the header comes again, and does not fit its columns")
		}
	case h.stated, h.quoting != quotesAll && !slices.ContainsFunc(header.Fields, isBare):
		return // a writer has no other way to write a row of the names
	}
	h.headerLine = bytes.Clone(bytes.TrimRight(s.original[header.start:header.end], "\r\n"))
}

// ColumnNames returns distinct names for so many columns, as Spark does: _c2 for a missing one, and a
// repeated one with its position added.
func (h *Header) ColumnNames(width int) []string {
	names, counts := make([]string, width), map[string]int{}
	copy(names, h.Names)
	for _, name := range names {
		counts[name]++
	}
	for i, name := range names {
		if name != "" && counts[name] == 1 {
			continue
		}
		names[i] = cmp.Or(name, "_c") + strconv.Itoa(i)
		for counts[names[i]] > 0 {
			names[i] += "_"
		}
		counts[names[i]]++
	}
	return names
}
