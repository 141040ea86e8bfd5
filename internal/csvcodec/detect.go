package csvcodec

import (
	"bytes"
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/internal/fieldnames"
	"github.com/glintdf/glint/internal/textcodec"
)

// MaxColumns is the most fields that a record may have.
const MaxColumns = 100_000

const (
	sampledRecords = 200
	mostTitleRows  = 20
)

// separators are those that are detected. Of two that fit equally well the first
// wins, since commas also occur inside numbers and text.
var separators = []string{"\t", ";", ",", "|"}

// Hints are what the user has said about a file's head.
type Hints struct {
	// Header is nil if it is to be detected.
	Header *bool
	// Schema is nil if it is to be inferred.
	Schema columnar.Schema
	// DetectEscape allows the backslash before quotes that Spark writes.
	DetectEscape bool
	// DetectSpacing allows a space after every separator.
	DetectSpacing bool
	// SkipRows is the number of lines to pass over first.
	SkipRows int
}

// ReadHints reads the options that say what a file's head is like.
func ReadHints(s textcodec.GivenOptions) Hints {
	lacks := func(name string) bool {
		_, given := s.Lookup(name)
		return !given
	}
	hints := Hints{SkipRows: s.Int("skipRows", 0, 0, math.MaxInt32), DetectEscape: lacks("escape"), DetectSpacing: lacks("ignoreLeadingWhiteSpace")}
	if !lacks("header") {
		hints.Header = new(s.Bool("header", false))
	}
	return hints
}

// A Head is what the start of a file shows.
type Head struct {
	Layout
	// Names are the header's, or nil if there is none. Some may be empty or the same.
	Names []string
	// Start is the offset of the first record.
	Start int
	// SpacedOut means that a row above the header is empty or padded with separators, so that the
	// file is a sheet laid out for reading, whose empty rows are not data.
	SpacedOut bool
	// Evidence is that of the first records, settled.
	Evidence []Evidence
}

// A sample is the first records of a file, as one dialect splits them.
type sample struct {
	splitter
	options *Options
	rows    []sampleRow
	broken  int // records that are badly quoted
	// width is the most common number of fields, which matches rows have.
	width, matches int
}

type sampleRow struct {
	cells      []textcodec.Cell
	start, end int
}

// Detect works out the separator, if options has none, and where the header and the records
// are. Unless the text is whole, its last record may be cut off. It reports whether there was enough to go by.
func Detect(text []byte, whole bool, options Options, hints Hints) (head Head, enough bool) {
	start := 0
	for range hints.SkipRows {
		line, _, found := bytes.Cut(text[start:], []byte("\n"))
		if start += len(line) + columnar.Bit(found); !found {
			break
		}
	}
	if line, _, found := bytes.Cut(text[start:], []byte("\n")); found && isSeparatorHint(line, options.Quote) {
		options.Separator, start = cmp.Or(options.Separator, string(line[len("sep=")])), start+len(line)+1
	}
	s := bestSample(text[start:], whole, options, hints)
	options.Dialect = s.Dialect
	head = Head{Layout: Layout{Options: options, Width: len(hints.Schema), Required: len(hints.Schema)}, Start: start}
	if len(s.rows) == 0 {
		return head, whole
	}
	first := s.titleRows(hints)
	rows := s.rows[first:]
	if first > 0 {
		head.Start += rows[0].start
	}
	head.TrimLeading = head.TrimLeading || hints.DetectSpacing && s.width > 1 && len(rows) > 1 && s.everyField(rows[:1], s.isSpaced) && s.everyField(rows, s.isSpacedOrQuoted)
	head.QuotedEmptyIsNull = options.Null == "" && len(rows) > 1 && s.everyField(rows, s.isQuoted)
	if hints.Header != nil && *hints.Header || hints.Header == nil && s.isHeader(rows, hints.Schema) {
		head.SpacedOut = hasSpacing(text[start:start+rows[0].start], options.Separator)
		head.Names, head.Start, rows = s.texts(rows[0]), start+rows[0].end, rows[1:]
		head.Width, head.Required = len(head.Names), len(head.Names)
		for head.Required > 1 && head.Names[head.Required-1] == "" {
			head.Required--
		}
	} else if hints.Schema == nil {
		head.Width, head.Required = len(rows[0].cells), len(rows[0].cells)
	}
	head.Evidence = s.evidence(rows, head.Width)
	SettleNumbers(head.Evidence, &options)
	return head, whole || len(s.rows) > 2
}

func hasSpacing(above []byte, separator string) bool {
	for line := range bytes.Lines(above) {
		if line = bytes.TrimRight(line, " \r\n"); len(line) == 0 || bytes.HasSuffix(line, []byte(separator)) {
			return true
		}
	}
	return false
}

// isSeparatorHint reports whether a line names the separator, as Excel allows: sep=;
func isSeparatorHint(line []byte, quote byte) bool {
	separator, found := bytes.CutPrefix(bytes.TrimSuffix(line, []byte("\r")), []byte("sep="))
	return found && len(separator) == 1 && (separator[0] == '\t' || int8(separator[0]) >= ' ') && separator[0] != quote
}

func bestSample(text []byte, whole bool, options Options, hints Hints) (best *sample) {
	candidates := separators
	if options.Separator != "" {
		candidates = []string{options.Separator}
	}
	for _, separator := range candidates {
		if len(candidates) > 1 && separator != "," && (!bytes.Contains(text, []byte(separator)) || len(hints.Schema) == 1) {
			continue
		}
		d := options.Dialect
		d.Separator = separator
		s := newSample(text, whole, d, &options)
		if s.broken > 0 && hints.DetectEscape {
			d.Escape = '\\'
			if escaped := newSample(text, whole, d, &options); escaped.broken < s.broken {
				s = escaped
			}
		}
		if best == nil || s.score() > best.score() {
			best = s
		}
	}
	return best
}

func newSample(text []byte, whole bool, d Dialect, options *Options) *sample {
	s := &sample{splitter: newSplitter(d), options: options}
	s.Reset(append(make([]byte, 0, len(text)+textcodec.Padding), text...))
	counts := map[int]int{}
	for len(s.rows)+s.broken < sampledRecords && s.more(anyWidth) {
		row := sampleRow{start: s.pos}
		var ok bool
		row.cells, ok = s.fields(nil)
		if row.end = s.pos; !whole && (s.unclosed || s.pos == len(text)) {
			break
		}
		if !ok && s.notUTF8 < 0 {
			s.broken++
			continue
		}
		for i, cell := range row.cells {
			row.cells[i] = s.unescape(cell)
		}
		s.rows = append(s.rows, row)
		width := len(row.cells)
		if counts[width]++; cmp.Or(counts[width]-s.matches, width-s.width) > 0 {
			s.width, s.matches = width, counts[width]
		}
	}
	return s
}

// score is highest for the separator that splits the most records alike.
func (s *sample) score() float64 {
	if s.width <= 1 {
		const preferred = 0.01
		if len(s.rows) > 0 && len(s.rows[0].cells) > 1 {
			return 2 * preferred // the error will at least count the right fields
		}
		return preferred * float64(columnar.Bit(s.Separator == ","))
	}
	return float64(s.matches) / float64(len(s.rows)+s.broken)
}

func (s *sample) everyField(rows []sampleRow, test func(i int, cell textcodec.Cell) bool) bool {
	for _, row := range rows {
		for i, cell := range row.cells {
			if !test(i, cell) {
				return false
			}
		}
	}
	return true
}

func (s *sample) isQuoted(_ int, cell textcodec.Cell) bool { return s.quoted(cell) }

func (s *sample) isSpacedOrQuoted(i int, cell textcodec.Cell) bool {
	return s.isSpaced(i, cell) || s.quoted(cell)
}

// isSpaced reports whether a space follows the separator before a field, if there is one.
func (s *sample) isSpaced(i int, cell textcodec.Cell) bool {
	first := cell.Start()
	if s.quoted(cell) {
		first -= len(` "`)
	}
	return i == 0 || cell.Kind() == textcodec.Null || s.text.Bytes[first] == ' '
}

func (s *sample) texts(row sampleRow) []string {
	texts := make([]string, len(row.cells))
	for i, cell := range row.cells {
		texts[i] = strings.TrimSpace(string(cell.In(s.text.Bytes)))
	}
	return texts
}

func (s *sample) evidence(rows []sampleRow, width int) []Evidence {
	columns := make([]Evidence, width)
	for _, row := range rows {
		for i, cell := range row.cells[:min(width, len(row.cells))] {
			if text := bytes.Trim(cell.In(s.text.Bytes), " \t"); (len(rows) == 1 || len(row.cells) >= min(width, s.width)) && string(text) != s.options.Null && columns[i].possible() != 0 {
				columns[i].add(text, s.options)
			}
		}
	}
	return columns
}

// compareFirst reports whether the first row has a value that is not text, and whether it
// stands out from the rows below: as text over numbers does, or as a run of years.
func (s *sample) compareFirst(rows []sampleRow) (typed, standsOut bool) {
	width := len(rows[0].cells)
	top := s.evidence(rows[:1], width)
	for i, below := range s.evidence(rows[1:], width) {
		_, isNumeral := readNumeral(rows[0].cells[i].In(s.text.Bytes), '.')
		typed = typed || isNumeral || top[i].possible() != 0 && !top[i].Empty()
		differs := top[i].possible()&below.possible() == 0 && !isNumeral
		standsOut = standsOut || differs && below.possible() != 0 && !below.Empty()
	}
	years := 0
	for _, row := range rows {
		years += columnar.Bit(s.hasSuccessiveYears(row))
	}
	return typed, standsOut || years == 1 && len(rows) > 1 && s.hasSuccessiveYears(rows[0])
}

func (s *sample) hasSuccessiveYears(row sampleRow) bool {
	previous := int64(0)
	for _, cell := range row.cells {
		text := cell.In(s.text.Bytes)
		year, ok := textcodec.ParseInt(text)
		if !ok || len(text) != 4 || year < 1900 || year > 2100 {
			year = 0
		} else if year == previous+1 {
			return true
		}
		previous = year
	}
	return false
}

func (s *sample) isHeader(rows []sampleRow, schema columnar.Schema) bool {
	typed, standsOut := s.compareFirst(rows)
	if schema == nil {
		return standsOut || !typed
	}
	texts := s.texts(rows[0])
	named := slices.ContainsFunc(fieldnames.Match(schema, texts), func(i int) bool { return i >= 0 })
	hasType := slices.ContainsFunc(schema, func(f columnar.Field) bool { return f.Type.Kind != columnar.KindString })
	return named || hasType && standsOut && !typed && !slices.Contains(texts, "")
}

// titleRows counts the rows above the header. A row is a title only if it is plainly
// not one of the table's, and a header follows.
func (s *sample) titleRows(hints Hints) int {
	if hints.Header != nil && !*hints.Header || s.width < 2 {
		return 0
	}
	filled := func(row sampleRow) int {
		return len(slices.DeleteFunc(s.texts(row), func(text string) bool { return text == "" }))
	}
	full := func(row sampleRow) bool {
		return len(row.cells) >= s.width && (filled(row) > max(1, s.width/2) || row.cells[s.width-1].Kind() != textcodec.Null)
	}
	n := slices.IndexFunc(s.rows[:min(len(s.rows), mostTitleRows+1)], full)
	if n <= 0 {
		return 0
	}
	typed, standsOut := s.compareFirst(s.rows[n:])
	setApart := s.rows[n].start > s.rows[n-1].end // by an empty row, or by being a comment
	setApart = setApart || s.text.Bytes[s.rows[n-1].start] == '#'
	wordy := slices.ContainsFunc(s.rows[:n], func(row sampleRow) bool { return filled(row) > 1 })
	if standsOut && (!typed || setApart) || !typed && (setApart || !wordy && n+1 < len(s.rows) && s.width > 2) {
		return n
	}
	return 0
}

// ColumnNames returns distinct names, as Spark does: _c2 for a missing one, and a
// repeated one with its position added.
func (h Head) ColumnNames() []string {
	names, counts := make([]string, h.Width), map[string]int{}
	copy(names, h.Names)
	for _, name := range names {
		counts[name]++
	}
	for i, name := range names {
		if name != "" && counts[name] == 1 {
			continue
		}
		for names[i] = cmp.Or(name, "_c") + strconv.Itoa(i); counts[names[i]] > 0; {
			names[i] += "_"
		}
		counts[names[i]]++
	}
	return names
}
