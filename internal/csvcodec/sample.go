package csvcodec

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"github.com/glintdf/glint/internal/textcodec"
)

// sampledRecords is how many of a file's first records detection looks at.
const sampledRecords = 200

// separators are those that are detected. Of two that fit equally well the first
// wins, since commas also occur inside numbers and text.
var separators = []string{"\t", ";", ",", "|"}

// A sample is the first records of a file that are not empty, as one dialect splits them.
type sample struct {
	splitter
	options  *Options
	original []byte // the text before its escapes were resolved
	rows     []Row
	broken   int // records that are badly quoted
}

// chooseDialect settles the separator and the escape, and returns the sample that they give.
func (h *Head) chooseDialect(text []byte, whole bool, hints Hints, hinted bool) *sample {
	var s *sample
	var reason string
	switch {
	case hinted:
		s, reason = h.sampleWith(h.Separator, text, whole, hints), "the first line names it"
	case h.Separator != "":
		s, reason = h.sampleWith(h.Separator, text, whole, hints), "the option or the format says so"
	default:
		s, reason = h.detectSeparator(text, whole, hints)
	}
	h.Separator = s.Separator
	h.Decisions.Add("sep", strconv.Quote(s.Separator), reason)
	if s.Escape != h.Escape {
		h.UseBackslash()
	}
	return s
}

// UseBackslash decides that quotes inside quotes are escaped as Spark does it.
func (h *Head) UseBackslash() {
	h.Escape = '\\'
	h.Decisions.Add("escape", `\`, "the quotes pair up only that way")
}

// detectSeparator takes the separator that splits the most records alike.
func (h *Head) detectSeparator(text []byte, whole bool, hints Hints) (best *sample, reason string) {
	var undecided *sample
	for _, separator := range separators {
		if separator != "," && (len(hints.Schema) == 1 || !bytes.Contains(text, []byte(separator))) {
			continue
		}
		s := h.sampleWith(separator, text, whole, hints)
		if separator != "," && len(s.rows) > 0 && len(s.rows[0].Fields) == 1 {
			// Values may be lists, such as Drama|Crime, unless the first line is plainly a title.
			if titles := countTitles(s.rows, &h.Options, hints); !titles.proven {
				if _, matches := usualLength(s.rows); titles.rows > 0 && matches == len(s.rows)-titles.rows {
					undecided = s
				}
				continue
			}
		}
		if best == nil || s.score() > best.score() {
			best = s
		}
	}
	length, matches := usualLength(best.rows)
	if length > 1 {
		return best, fmt.Sprintf("it splits %d of the first %d records into %d fields", matches, len(best.rows), length)
	}
	if undecided != nil {
		h.doubt(h.Start, fmt.Sprintf(`this line is either a title above records separated by %q, or the name of one column; `+
			`set the option sep to %[1]q, or to "," for one column`, undecided.Separator))
	}
	return best, "no separator splits most records"
}

// sampleWith splits the text at a separator, with backslashes for escapes if fewer records are then broken.
func (h *Head) sampleWith(separator string, text []byte, whole bool, hints Hints) *sample {
	layout := h.Layout
	layout.Separator, layout.SkipEmptyRows = separator, true
	if whole {
		text = text[:layout.WithoutTrailer(text)]
	}
	s := newSample(text, whole, &layout.Options)
	if s.broken == 0 || hints.EscapeGiven {
		return s
	}
	layout.Escape = '\\'
	if escaped := newSample(text, whole, &layout.Options); escaped.broken < s.broken {
		return escaped
	}
	return s
}

func newSample(text []byte, whole bool, options *Options) *sample {
	s := &sample{splitter: newSplitter(options.Dialect), options: options, original: text}
	s.Reset(append(make([]byte, 0, len(text)+textcodec.Padding), text...))
	var cells []textcodec.Cell
	for previousEnd := 0; len(s.rows) < sampledRecords && s.more(anyWidth); previousEnd = s.pos {
		row := Row{start: s.pos, AfterGap: s.pos > previousEnd}
		var ok bool
		cells, ok = s.fields(cells[:0])
		row.end = s.pos
		if !whole && (s.unclosed || s.pos == len(text)) {
			break
		}
		if !ok && s.notUTF8 < 0 && bytes.IndexByte(text[row.start:row.end], 0) >= 0 {
			s.notUTF8 = row.start + bytes.IndexByte(text[row.start:], 0) // UTF-16 breaks the quotes first
		}
		if !ok && s.notUTF8 >= 0 {
			s.failNotText()
			row.notText = new(s.fault)
		} else if !ok {
			s.broken++
			row.fault = new(s.fault)
			cells = append(cells[:0], textcodec.Unquoted(row.start, row.end))
		}
		row.Fields = make([]Field, len(cells))
		for i, cell := range cells {
			row.Fields[i] = Field{Text: s.unescape(cell).In(s.text.Bytes), quoted: s.quoted(cell), start: cell.Start()}
		}
		s.rows = append(s.rows, row)
	}
	return s
}

// usualLength returns the most common number of fields, and how many rows have it.
func usualLength(rows []Row) (length, matches int) {
	counts := map[int]int{}
	for _, row := range rows {
		if n := len(row.Fields); row.fault == nil {
			counts[n]++
			if cmp.Or(counts[n]-matches, n-length) > 0 {
				length, matches = n, counts[n]
			}
		}
	}
	return length, matches
}

// score is highest for the separator that splits the most records alike, and leaves no quotes inside their fields.
func (s *sample) score() float64 {
	const slight = 1.0 / (4 * sampledRecords)
	length, matches := usualLength(s.rows)
	switch {
	case length > 1:
		hasStrayQuote := func(f Field) bool { return !f.quoted && bytes.IndexByte(f.Text, s.Quote) >= 0 }
		if slices.ContainsFunc(s.rows[0].Fields, hasStrayQuote) {
			return float64(matches)/float64(len(s.rows)) - slight
		}
		return float64(matches) / float64(len(s.rows))
	case len(s.rows) > 0 && len(s.rows[0].Fields) > 1:
		return 2 * slight // the error will at least count the right fields
	case s.Separator == ",":
		return slight
	}
	return 0
}

// isSpacedOut reports whether a space follows every separator. Below the first row, a quote may follow instead.
func (s *sample) isSpacedOut(rows []Row) bool {
	for i, row := range rows {
		for _, field := range row.Fields[1:] {
			first := field.start
			if field.quoted {
				first -= len(` "`)
			}
			if !field.empty() && s.original[first] != ' ' && (i == 0 || !field.quoted) {
				return false
			}
		}
	}
	return len(rows) > 1 && len(rows[0].Fields) > 1
}

// A quotingStyle is when a file puts values in quotes.
type quotingStyle uint8

const (
	quotesText      quotingStyle = iota // also where ordinary text does not need them, so they say nothing about a value
	quotesSparingly                     // only where they are needed, or to keep what looks like a number as text
	quotesAll                           // every field, so also nulls
)

// quoting tells the style from the rows of the table, of which the first may be its header.
func (s *sample) quoting(rows []Row) quotingStyle {
	first, o := rows[0].Fields, s.options
	all, needless := len(rows) > 1, false
	for i, row := range rows {
		// See Layout.swallowsRows for why a record of several lines may have more quotes.
		oneLine := !bytes.Contains(bytes.TrimSuffix(s.original[row.start:row.end], []byte("\n")), []byte("\n"))
		for j, field := range row.Fields {
			all = all && field.quoted
			switch {
			case needless || !field.quoted || !oneLine:
			case i == 0:
				needless = o.isOrdinaryName(field.Text)
			default:
				needless = o.isOrdinaryText(field.Text) && (j >= len(first) || !bytes.Equal(field.Text, first[j].Text))
			}
		}
	}
	switch {
	case all && !o.QuoteAll && (needless || isOnlyTypedValues(rows, o) && !s.hasBareNulls(rows)):
		return quotesAll
	case needless || o.QuoteAll:
		return quotesText
	}
	return quotesSparingly
}

// hasBareNulls reports whether some rows include a row of nulls that is not written in quotes.
func (s *sample) hasBareNulls(rows []Row) bool {
	last := rows[len(rows)-1]
	return slices.ContainsFunc(rows[1:], func(r Row) bool { return r.AfterGap }) ||
		bytes.Equal(s.original[last.start:last.end], s.lastNullRow(len(last.Fields)))
}

// isOnlyTypedValues reports whether some rows have numbers, dates or booleans, in each column of one kind, and no text.
func isOnlyTypedValues(rows []Row, o *Options) bool {
	width := len(rows[0].Fields)
	isText := func(e Evidence) bool { return e.possible() == 0 }
	return compareFirstRow(rows, o).typed > 0 && !slices.ContainsFunc(evidenceOf(rows, width, o), isText) &&
		slices.ContainsFunc(evidenceOf(rows[1:], width, o), func(e Evidence) bool { return e.typed() })
}

// markLiterals marks the fields whose quotes say that they are text.
func (s *sample) markLiterals(style quotingStyle) {
	for _, row := range s.rows {
		for i := range row.Fields {
			field := &row.Fields[i]
			field.Literal = field.quoted && style == quotesSparingly
		}
	}
}
