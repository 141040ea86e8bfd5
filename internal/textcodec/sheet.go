package textcodec

import (
	"slices"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/internal/simd"
)

// A Sheet writes the rows of a batch for a file. It spells a few rows a column at a time, which
// lets each type have its own tight loop, and then joins the pieces. It serves one goroutine.
type Sheet struct {
	Columns []SheetColumn
	// Suffix ends each row.
	Suffix string
	Null   string
	// Enclosure, unless 0, goes around strings, dates and timestamps.
	Enclosure byte
	// Special are the bytes, besides those that [Text.Mark] always marks, that a string cannot hold as they are.
	Special [2]byte

	text     []byte
	kept     int         // bytes at the start of text that serve every row
	fixed    int         // bytes of a row that are prefixes or the suffix
	prefixes []simd.Span // of each column, and then the suffix
	pieces   []simd.Span // column after column
	strings  Text
	unscaled []int64
	rest     []int // the rows of a column that are left to its Append
}

// A SheetColumn says how to write one column.
type SheetColumn struct {
	// Prefix goes before each value.
	Prefix string
	// Printer is exact, and bound to the column's values.
	Printer *Printer
	// Append appends any value.
	Append func(dst []byte, row int) []byte
	// Usual means that Append gives the printer's text or the string itself, enclosed, for all but
	// the strings that are empty, start with a space or hold a special byte.
	Usual bool

	// Given is the column as it came, of which the printer has a flat copy.
	Given *columnar.Vector
	// The strings of a small dictionary are spelled once, unless one is not usual.
	dictionary *columnar.Vector
	byCode     []simd.Span

	// A column of numbers or dates in a narrow range has each of them spelled once.
	rowsSeen        int
	least, greatest int64
	spelled         []simd.Span // from least on
}

func span(start, end int) simd.Span { return simd.Span{Start: start, End: end} }

// AppendRows appends the rows from one up to another.
func (s *Sheet) AppendRows(dst []byte, from, to int) []byte {
	const cachedValues = 1024 // whose pieces stay in the first-level cache
	if s.prefixes == nil {
		for _, c := range s.Columns {
			s.prefixes = append(s.prefixes, s.add(c.Prefix))
		}
		s.prefixes = append(s.prefixes, s.add(s.Suffix))
		s.kept, s.fixed = len(s.text), len(s.text)
	}
	for i := range s.Columns {
		s.learnRange(&s.Columns[i], from, to)
		s.learnDictionary(&s.Columns[i])
	}
	for step := max(cachedValues/max(len(s.Columns), 1), 8); from < to; from += step {
		rows := min(step, to-from)
		s.text, s.pieces = s.text[:s.kept], resized(s.pieces, rows*len(s.Columns))
		size, null := rows*s.fixed, s.add(s.Null)
		for i := range s.Columns {
			size += s.spell(&s.Columns[i], s.pieces[i*rows:][:rows], from, null)
		}
		dst, s.text = slices.Grow(dst, size+simd.WeaveSpare)[:len(dst)+size], slices.Grow(s.text, simd.WeaveSpare)
		simd.Weave(dst[len(dst)-size:], s.text, s.prefixes, s.pieces, rows)
	}
	return dst
}

func (s *Sheet) add(text string) simd.Span {
	s.text = append(s.text, text...)
	return span(len(s.text)-len(text), len(s.text))
}

// spell sets the pieces of a column's rows from one on, and returns their size.
func (s *Sheet) spell(c *SheetColumn, pieces []simd.Span, from int, null simd.Span) (size int) {
	v := c.Printer.v
	if s.rest = s.rest[:0]; !c.lookUp(pieces, from) && (!c.Usual || !s.spellUsual(c.Printer, pieces, from)) {
		for i := range pieces {
			s.rest = append(s.rest, i)
		}
	}
	for _, i := range s.rest {
		start := len(s.text)
		s.text = c.Append(s.text, from+i)
		pieces[i] = span(start, len(s.text))
	}
	for i := 0; v.Valid != nil && i < len(pieces); i++ {
		if !v.Valid.Get(from + i) {
			pieces[i] = null
		}
	}
	for _, piece := range pieces {
		size += piece.End - piece.Start
	}
	return size
}

// mostKept bounds the text of values that are spelled once.
const mostKept = 4 << 20

// learnRange watches the first rows of a column, and then spells their range if that is narrow.
func (s *Sheet) learnRange(c *SheetColumn, from, to int) {
	const watchedRows, widestRange = 1 << 16, 1 << 14
	t := c.Printer.v.Type
	if c.rowsSeen >= watchedRows || from == to || !c.Usual || !t.Storage().IsInteger() || !t.IsNumeric() && (t.Kind != columnar.KindDate || c.Printer.Date != nil) {
		return
	}
	least, greatest := simd.MinMax64(c.Printer.ints[from:to])
	if c.rowsSeen > 0 {
		least, greatest = min(least, c.least), max(greatest, c.greatest)
	}
	c.least, c.greatest, c.rowsSeen = least, greatest, c.rowsSeen+to-from
	if c.rowsSeen < watchedRows || uint64(greatest-least) >= widestRange || s.kept > mostKept {
		return
	}
	p := *c.Printer
	p.ints, c.spelled, s.text = make([]int64, greatest-least+1), make([]simd.Span, greatest-least+1), s.text[:s.kept]
	for i := range p.ints {
		p.ints[i] = least + int64(i)
		start := len(s.text)
		s.text = p.Append(s.text, i)
		if t.Kind == columnar.KindDate && s.Enclosure != 0 {
			s.text = append(slices.Insert(s.text, start, s.Enclosure), s.Enclosure)
		}
		c.spelled[i] = span(start, len(s.text))
	}
	s.kept = len(s.text)
}

func (s *Sheet) learnDictionary(c *SheetColumn) {
	const largestBytes = 16 << 10
	v := c.Given
	if v == nil || v.Form != columnar.Dictionary || !v.Base.Frozen || v.Type.Kind != columnar.KindString || !c.Usual {
		c.dictionary, c.byCode = nil, nil
		return
	}
	if v.Base == c.dictionary {
		return
	}
	c.dictionary, c.byCode = v.Base, nil
	if s.kept > mostKept || v.Base.Len > v.Len || v.Base.FlatSize(0, v.Base.Len) > largestBytes {
		return
	}
	byCode := make([]simd.Span, v.Base.Len)
	s.text, s.rest = s.text[:s.kept], s.rest[:0]
	if s.spellStrings(byCode, v.Base, 0); len(s.rest) == 0 {
		c.byCode, s.kept = byCode, len(s.text)
	}
}

// lookUp reports whether all the values have been spelled before.
func (c *SheetColumn) lookUp(pieces []simd.Span, from int) bool {
	if c.byCode != nil {
		simd.Gather(pieces, c.byCode, c.Given.Codes[from:][:len(pieces)])
		return true
	}
	spelled, least := c.spelled, c.least
	if spelled == nil {
		return false
	}
	for i, x := range c.Printer.ints[from:][:len(pieces)] {
		if uint64(x-least) >= uint64(len(spelled)) {
			return false
		}
		pieces[i] = spelled[x-least]
	}
	return true
}

// spellUsual reports whether the type has a loop of its own, which may leave some rows in rest.
func (s *Sheet) spellUsual(p *Printer, pieces []simd.Span, from int) bool {
	switch t := p.v.Type; {
	case t.Kind == columnar.KindString:
		s.spellStrings(pieces, p.v, from)
	case t.IsInteger(), isUsualDecimal(t):
		s.spellNumbers(pieces, p.ints[from:], t.Scale)
	case t.Kind == columnar.KindDouble:
		s.spellDoubles(pieces, columnar.Values[float64](p.v)[from:])
	case t.Kind == columnar.KindDate && p.Date == nil:
		s.spellDates(pieces, p.ints[from:])
	case t.Kind == columnar.KindTimestamp && p.Timestamp == nil:
		s.spellTimes(pieces, p.ints[from:], p.Zone)
	case t.Kind == columnar.KindTimestampNTZ && p.TimestampNTZ == nil:
		s.spellTimes(pieces, p.ints[from:], nil)
	default:
		return false
	}
	return true
}
