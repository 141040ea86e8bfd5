package textcodec

import (
	"encoding/binary"
	"slices"
	"unsafe"

	"github.com/glintdf/glint/columnar"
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
	prefixes []span // of each column, and then the suffix
	pieces   []span // column after column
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
}

// A span is a range of a sheet's text.
type span struct{ start, end int }

// AppendRows appends the rows from one up to another.
func (s *Sheet) AppendRows(dst []byte, from, to int) []byte {
	const cachedValues = 1024 // whose pieces stay in the first-level cache
	if s.prefixes == nil {
		for _, c := range s.Columns {
			s.prefixes = append(s.prefixes, s.add(c.Prefix))
		}
		s.prefixes = append(s.prefixes, s.add(s.Suffix))
	}
	for step := max(cachedValues/max(len(s.Columns), 1), 8); from < to; from += step {
		rows := min(step, to-from)
		s.text, s.pieces = s.text[:s.prefixes[len(s.Columns)].end], resized(s.pieces, rows*len(s.Columns))
		size, null := rows*len(s.text), s.add(s.Null)
		for i := range s.Columns {
			size += s.spell(&s.Columns[i], s.pieces[i*rows:][:rows], from, null)
		}
		dst = s.join(dst, rows, size)
	}
	return dst
}

func (s *Sheet) add(text string) span {
	s.text = append(s.text, text...)
	return span{len(s.text) - len(text), len(s.text)}
}

// spell sets the pieces of a column's rows from one on, and returns their size.
func (s *Sheet) spell(c *SheetColumn, pieces []span, from int, null span) (size int) {
	v := c.Printer.v
	if s.rest = s.rest[:0]; !c.Usual || !s.spellUsual(c.Printer, pieces, from) {
		for i := range pieces {
			s.rest = append(s.rest, i)
		}
	}
	for _, i := range s.rest {
		start := len(s.text)
		s.text = c.Append(s.text, from+i)
		pieces[i] = span{start, len(s.text)}
	}
	for i := 0; v.Valid != nil && i < len(pieces); i++ {
		if !v.Valid.Get(from + i) {
			pieces[i] = null
		}
	}
	for _, piece := range pieces {
		size += piece.end - piece.start
	}
	return size
}

// spellUsual reports whether the type has a loop of its own, which may leave some rows in rest.
func (s *Sheet) spellUsual(p *Printer, pieces []span, from int) bool {
	switch t := p.v.Type; {
	case t.Kind == columnar.KindString:
		s.spellStrings(pieces, p.v, from)
	case t.IsInteger(), t.Kind == columnar.KindDecimal && t.Storage() == columnar.StoreInt64 && t.Scale <= largestUsualScale:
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

// spellStrings copies the strings, each between two zero bytes, and marks them all at once.
func (s *Sheet) spellStrings(pieces []span, v *columnar.Vector, from int) {
	views := columnar.Values[columnar.View](v)[from:][:len(pieces)]
	size := 2 * len(views)
	for _, view := range views {
		size += view.Len()
	}
	base := len(s.text)
	s.text = slices.Grow(s.text, size+Padding)[:base+size]
	text, pos := s.text[base:base+size+Padding], 1
	for i := range views {
		view := &views[i]
		if view.Len() <= columnar.MaxInline {
			binary.LittleEndian.PutUint32(text[pos:], uint32(view.Head>>32))
			binary.LittleEndian.PutUint64(text[pos+4:], view.Tail)
		} else if v.Valid == nil || v.Valid.Get(from+i) {
			copy(text[pos:], view.Text(v.Buffers))
		}
		pieces[i] = span{pos, pos + view.Len()}
		text[pos+view.Len()], pos = 0, pos+view.Len()+2
	}
	s.strings.Reset(text[:size], s.Special[0], s.Special[1])
	t, enclosed := s.strings.View(), columnar.Bit(s.Enclosure != 0)
	for i, piece := range pieces {
		if (t.NextMark(piece.start) < piece.end || t.At(piece.start) <= ' ') && (v.Valid == nil || v.Valid.Get(from+i)) {
			s.rest = append(s.rest, i)
		}
		text[piece.start-1], text[piece.end] = s.Enclosure, s.Enclosure
		pieces[i] = span{base + piece.start - enclosed, base + piece.end + enclosed}
	}
}

// stepBytes are copied at a time, whatever the length of a piece.
const stepBytes = 32

// join appends the rows, which come to size bytes.
func (s *Sheet) join(dst []byte, rows, size int) []byte {
	dst, s.text = slices.Grow(dst, size+stepBytes), slices.Grow(s.text, stepBytes)
	out, text := unsafe.Pointer(unsafe.SliceData(dst[len(dst):])), unsafe.Pointer(unsafe.SliceData(s.text))
	prefixes, suffix, pieces := s.prefixes[:len(s.Columns)], s.prefixes[len(s.Columns)], s.pieces
	for row := range rows {
		for i, prefix := range prefixes {
			out = put(put(out, text, prefix), text, pieces[i*rows+row])
		}
		out = put(out, text, suffix)
	}
	return dst[:len(dst)+size]
}

// put copies a piece of text to out, with up to stepBytes more, and returns the end of the piece there.
func put(out, text unsafe.Pointer, piece span) unsafe.Pointer {
	type halves [2][stepBytes / 2]byte // of which each is one move
	for done := 0; ; {
		to, from := (*halves)(unsafe.Add(out, done)), (*halves)(unsafe.Add(text, piece.start+done))
		to[0] = from[0]
		to[1] = from[1]
		if done += stepBytes; done >= piece.end-piece.start {
			return unsafe.Add(out, piece.end-piece.start)
		}
	}
}
