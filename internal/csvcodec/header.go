package csvcodec

import (
	"bytes"
	"slices"
	"strconv"
	"strings"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/internal/fieldnames"
	"github.com/glintdf/glint/internal/textcodec"
)

// A Header says where a table starts among the first rows of a file or a sheet, and what its columns are called.
type Header struct {
	// Titles counts the rows above the table.
	Titles int
	// Rows counts those of the header: its names, and any units below them.
	Rows int
	// Names are nil if the table has no header. Some may be empty or the same.
	Names []string
	// OverTypedValues means that some name stands above numbers, dates or booleans.
	OverTypedValues bool
	// Presumed means that only custom makes the first row a header, since the table is all text.
	Presumed bool
	// Doubt, unless empty, is why a row of the table, which DoubtRow counts from 0, cannot be read without an option.
	Doubt    string
	DoubtRow int
}

// A verdict is what a table's first row is.
type verdict uint8

const (
	isData verdict = iota
	isHeader
	isPresumedHeader
	isEither
)

// FindHeader decides which of some rows, at least one, are titles and whether a header follows them.
func FindHeader(rows []Row, o *Options, hints Hints, decisions *textcodec.Decisions) Header {
	above := countTitles(rows, o, hints)
	if above.rows > 0 {
		decisions.Add("title rows", above.rows, above.reason)
	}
	rows = rows[above.rows:]
	c := compareFirstRow(rows, o)
	var found verdict
	var reason string
	switch {
	case hints.Header != nil:
		found, reason = map[bool]verdict{true: isHeader, false: isData}[*hints.Header], textcodec.ByOption
	case hints.Schema != nil:
		found, reason = c.judgeBySchema(rows[0], hints.Schema)
	default:
		found, reason = c.judge()
	}
	h := Header{Titles: above.rows, OverTypedValues: c.unlike > 0, Presumed: found == isPresumedHeader, Doubt: above.doubt}
	if found == isEither && h.Doubt == "" {
		h.Doubt = "this row may be the header or data: " + reason + "; set the option header to true or false, or skipRows if it is a title"
	}
	decisions.Add("header", found != isData, reason)
	if found == isData {
		return h
	}
	h.Names, h.Rows = rows[0].names(), 1
	if hints.HeaderRows != nil {
		h.Rows = min(max(*hints.HeaderRows, 1), len(rows))
		decisions.Add("headerRows", h.Rows, textcodec.ByOption)
	} else if hints.Schema == nil && h.Doubt == "" && looksLikeUnits(rows[1:], o) {
		h.Doubt = "this row may be data, or units below the header; set the option headerRows to 1 if it is data, or to 2 to pass over it"
		h.DoubtRow = 1
	}
	return h
}

// looksLikeUnits reports whether the first of some rows starts empty, and has text only above numbers, dates or booleans.
func looksLikeUnits(rows []Row, o *Options) bool {
	if len(rows) <= 2 || slices.ContainsFunc(rows[0].Fields, func(f Field) bool { return f.Literal && f.quoted }) {
		return false
	}
	return rows[0].Fields[0].empty() && compareFirstRow(rows, o).unlike == rows[0].filled()
}

func (r Row) names() []string {
	names := make([]string, len(r.Fields))
	for i, field := range r.Fields {
		if names[i] = string(field.Text); !field.Literal {
			names[i] = strings.TrimSpace(names[i])
		}
	}
	return names
}

// A comparison counts the columns by how the first row's value compares with those below it.
type comparison struct {
	unlike    int // it is not of the type that they all have
	alike     int // it is a number, date or boolean, and so is some value below, or there is none
	overText  int // it is one of those, and the values below are text
	missing   int // it is empty or a null marker, and there are values below
	resembles int // it is text, and a value below is the same but for its digits, or is an address too
	typed     int // it is a number, date or boolean

	sequence sequence
	// index means that the only missing value is the first, where pandas and R leave the row labels unnamed.
	index bool
}

// judge is the rule for a file with no stated schema.
func (c comparison) judge() (verdict, string) {
	switch {
	case c.sequence == labels:
		return isHeader, "the first row has years or counts the columns, and the others do not"
	case c.sequence == labelsOrValues:
		return isEither, "its numbers count up, unlike those of the other rows"
	case c.unlike > 0 && c.alike > 0:
		return isEither, "some of its values fit their columns, and some do not"
	case c.unlike > 0:
		return isHeader, "the first row has text above numbers, dates or booleans"
	case c.alike > 0:
		return isData, "the first row has numbers, dates or booleans, as the others do"
	case c.overText > 0:
		return isEither, "it has a number, date or boolean above text"
	case c.missing > 0 && !c.index:
		return isEither, "it has only text, but lacks a name for some column"
	case c.resembles > 0:
		return isEither, "it has only text, like that of the rows below"
	}
	return isPresumedHeader, "the first row has only text, unlike any below it"
}

func (c comparison) isPlainlyHeader() bool {
	found, _ := c.judge()
	return found == isHeader
}

// judgeBySchema is the rule for a file with a stated schema.
func (c comparison) judgeBySchema(first Row, schema columnar.Schema) (verdict, string) {
	matched := fieldnames.Shared(fieldnames.Of(schema), first.names())
	hasTypes := slices.ContainsFunc(schema, func(f columnar.Field) bool { return f.Type.Kind != columnar.KindString })
	switch {
	case matched > 0 && (c.typed == 0 || c.isPlainlyHeader() || 2*matched > min(len(schema), first.reach())):
		return isHeader, "the first row has names of the stated schema"
	case matched > 0:
		return isEither, "it has a name of the stated schema, but also values"
	case hasTypes && c.unlike > 0 && c.typed == 0:
		return isHeader, "the first row has text above numbers, dates or booleans"
	}
	return isData, "the first row has none of the stated schema's names"
}

func compareFirstRow(rows []Row, o *Options) comparison {
	first := rows[0]
	below := slices.DeleteFunc(slices.Clone(rows[1:]), func(r Row) bool { return r.fault != nil || r.equal(first) })
	evidence := evidenceOf(below, len(first.Fields), o)
	var c comparison
	hasEmptyColumn := false
	for i, top := range first.Fields {
		column := &evidence[i]
		fits := o.kindOf(top)
		if top.quoted && column.typed() && !column.has(hasNeedlessQuotes) && column.has(hasBareValue) && !bytes.Contains(top.Text, []byte(o.Separator)) {
			fits = 0 // only the first row's value is in quotes
		}
		isLike := func(r Row) bool { return i < len(r.Fields) && !r.Fields[i].empty() && o.kindOf(r.Fields[i])&fits != 0 }
		switch {
		case fits == anyReading:
			c.missing += columnar.Bit(!column.Empty())
		case column.typed() && fits&widened(column.possible()) == 0 && !isLiteralColumn(below, i):
			c.unlike++
		case fits == 0:
			hasEmptyColumn = hasEmptyColumn || column.Empty()
			c.resembles += columnar.Bit(slices.ContainsFunc(below, func(r Row) bool { return i < len(r.Fields) && resembles(top, r.Fields[i]) }))
		case column.excluded == 0 || slices.ContainsFunc(below, isLike):
			c.alike++
		default:
			c.overText++
		}
		c.typed += columnar.Bit(fits != 0 && fits != anyReading)
	}
	if hasEmptyColumn {
		c.resembles = 0 // a column with text in its first row alone speaks for a header
	}
	startsAtZero := len(below) > 0 && string(below[0].Fields[0].Text) == "0"
	c.index = c.missing == 1 && first.Fields[0].empty() && (first.Fields[0].quoted || startsAtZero || !evidence[0].typed())
	if c.alike+c.overText > 0 && len(below) > 0 {
		c.sequence = c.findSequence(first, below, evidence)
	}
	return c
}

// kindOf returns the readings of a value, as far as they tell a name from data: 007 is a number here, and a date fits either order.
func (o *Options) kindOf(f Field) readings {
	if f.Literal {
		return 0
	}
	if _, ok := readNumeral(trimBlanks(f.Text), '.'); ok && !o.IsNullMarker(f.Text) {
		return asNumber
	}
	return widened(o.readingsOf(f.Text))
}

func widened(r readings) readings {
	for _, kind := range []readings{asNumber, asDate} {
		if r&kind != 0 {
			r |= kind
		}
	}
	return r
}

func isLiteralColumn(rows []Row, i int) bool {
	return !slices.ContainsFunc(rows, func(r Row) bool { return i < len(r.Fields) && !r.Fields[i].empty() && !r.Fields[i].Literal })
}

// resembles reports whether two texts look like values of one column.
func resembles(a, b Field) bool {
	if a.Literal || b.Literal {
		return false
	}
	withoutDigits := func(text []byte) []byte {
		return bytes.Join(bytes.FieldsFunc(append([]byte{'^'}, text...), func(r rune) bool { return '0' <= r && r <= '9' }), []byte("0"))
	}
	if hasDigit(a.Text) && hasDigit(b.Text) && bytes.Equal(withoutDigits(a.Text), withoutDigits(b.Text)) {
		return true
	}
	return bytes.Equal(a.Text, b.Text) || isAddress(a.Text) && isAddress(b.Text)
}

func hasDigit(text []byte) bool { return bytes.ContainsAny(text, "0123456789") }

func isAddress(text []byte) bool {
	return bytes.IndexByte(text, '@') > 0 || bytes.Contains(text, []byte("://"))
}

// A sequence is what a first row's numbers are, if they look like the labels of a pivot: 2023,2024 or 0,1,2.
type sequence uint8

const (
	noSequence sequence = iota
	labels
	labelsOrValues
)

func (c comparison) findSequence(first Row, below []Row, evidence []Evidence) sequence {
	var places []int
	overFractions := true
	for i, field := range first.Fields {
		if _, ok := labelNumber(field); ok {
			places = append(places, i)
			overFractions = overFractions && evidence[i].typed() && evidence[i].numbers[0].Fraction
		}
	}
	if len(places) < c.typed || len(places) == 0 {
		return noSequence
	}
	if first.hasYearsAt(places) && !slices.ContainsFunc(below, func(r Row) bool { return r.hasYearsAt(places) }) {
		if c.unlike > 0 || len(places) > 1 {
			return labels
		}
		return labelsOrValues
	}
	start, _ := labelNumber(first.Fields[places[0]])
	if start > 1 || !first.countsUpAt(places) || len(places) > 1 && slices.ContainsFunc(below, func(r Row) bool { return r.countsUpAt(places) }) {
		return noSequence
	}
	switch {
	case len(places) > 1 && (c.index || c.unlike > 0 || overFractions), c.index && start == 0:
		return labels
	case len(places) > 2, len(places) > 1 && places[0] > 0, start == 0 && overFractions && len(first.Fields) == 1:
		return labelsOrValues
	}
	return noSequence
}

func labelNumber(f Field) (int, bool) {
	n, err := strconv.ParseUint(string(trimBlanks(f.Text)), 10, 16)
	return int(n), err == nil && !f.Literal
}

// hasYearsAt reports whether the row has different years at the places, in either order.
func (r Row) hasYearsAt(places []int) bool {
	years := r.numbersAt(places)
	if len(years) < len(places) || slices.Min(years) < 1900 || slices.Max(years) > 2100 {
		return false
	}
	if years[0] > years[len(years)-1] {
		slices.Reverse(years)
	}
	return slices.IsSorted(years) && len(slices.Compact(years)) == len(places)
}

func (r Row) countsUpAt(places []int) bool {
	numbers := r.numbersAt(places)
	for i, n := range numbers {
		if n != numbers[0]+i {
			return false
		}
	}
	return len(numbers) == len(places)
}

func (r Row) numbersAt(places []int) (numbers []int) {
	for _, i := range places {
		if i >= len(r.Fields) {
			break
		}
		if n, ok := labelNumber(r.Fields[i]); ok {
			numbers = append(numbers, n)
		}
	}
	return numbers
}
