package csvcodec

import (
	"bytes"
	"math/bits"
	"slices"
	"unsafe"

	"github.com/glintdf/glint/internal/simd"
	"github.com/glintdf/glint/internal/textcodec"
)

// A grid finds all the fields of regular text at once, 64 bytes at a time. Text is regular if it is
// UTF-8, quotes enclose whole fields, and every line is a record of the same width. The splitter serves the rest.
type grid struct {
	delimiters []uint64 // the separators and line ends that are outside quotes
	// ends are their positions, after a -1. A row has stride of them: one for each field, and one more if it ends in \r\n.
	ends   []int32
	stride int
	// quoted is the kind of a field in quotes, or Null if there is none.
	quoted textcodec.Kind
	// spansLines means that some field in quotes has a line break.
	spansLines bool
}

// largestGrid is far above a chunk of ordinary records, and bounds the memory for positions.
const largestGrid = 4 << 20

// suitsGrid reports whether only quotes, separators and line ends give text its shape.
func (s *splitter) suitsGrid() bool {
	text := s.text.Bytes
	return s.separator >= 0 && s.separator < 0x80 && !s.Lenient && len(text) > 0 && len(text) <= largestGrid && text[len(text)-1] == '\n' &&
		(s.Escape == 0 || bytes.IndexByte(text, s.Escape) < 0)
}

// delimit finds the delimiters, and counts them all and those that end lines. It fails at
// bytes that are not text, at a quote that does not open or close a field, and if the text ends inside quotes.
func (g *grid) delimit(s *splitter) (all, lineEnds int, ok bool) {
	const noQuote = 0xff // is never in UTF-8
	text, quote := s.text.Bytes, s.Quote
	if quote == 0 {
		quote = noQuote
	}
	words := (len(text) + 63) / 64
	g.delimiters = slices.Grow(g.delimiters[:0], words)[:words]
	var window [128]simd.Classes
	q, checked := quoting{afterDelimiter: 1}, 0
	for first := 0; first < words; first += len(window) {
		classes := window[:min(len(window), words-first)]
		simd.Classify(classes, text[64*first:], s.Separator[0], quote)
		delimiters, ends := q.delimit(g.delimiters[first:], classes)
		all, lineEnds = all+delimiters, lineEnds+ends
		if checked, ok = checkRunes(&s.text, classes, 64*first, checked); !ok || q.stray != 0 {
			return 0, 0, false
		}
	}
	switch {
	case q.doubled != 0:
		g.quoted = textcodec.Escaped
	case q.seen != 0:
		g.quoted = textcodec.Plain
	default:
		g.quoted = textcodec.Null
	}
	g.spansLines = q.lineBreak != 0
	return all, lineEnds, q.inside == 0
}

// quoting follows the quotes from one word of bits to the next.
type quoting struct {
	inside                       uint64 // all ones or none
	afterDelimiter, afterClosing uint64 // the lowest bit
	seen, doubled, stray         uint64 // not zero once there has been such a quote
	lineBreak                    uint64 // not zero once there has been one inside quotes
}

func (q *quoting) delimit(out []uint64, classes []simd.Classes) (all, lineEnds int) {
	out = out[:len(classes)]
	for i := range classes {
		c := &classes[i]
		delimiters := c.Separators | c.LineEnds
		if c.Quotes|q.inside|q.afterClosing != 0 {
			inside := oddUpTo(c.Quotes) ^ q.inside
			opening, closing := c.Quotes&inside, c.Quotes&^inside
			afterClosing := closing<<1 | q.afterClosing
			delimiters &^= inside
			q.lineBreak |= c.LineEnds & inside
			q.stray |= opening&^(delimiters<<1|q.afterDelimiter|afterClosing) | afterClosing&^(delimiters|opening)
			q.seen, q.doubled = q.seen|opening, q.doubled|opening&afterClosing
			q.inside, q.afterClosing = uint64(int64(inside)>>63), closing>>63
		}
		out[i], q.afterDelimiter = delimiters, delimiters>>63
		all, lineEnds = all+bits.OnesCount64(delimiters), lineEnds+bits.OnesCount64(delimiters&c.LineEnds)
	}
	return all, lineEnds
}

// oddUpTo sets each bit at which an odd number of w's have been on.
func oddUpTo(w uint64) uint64 {
	w ^= w << 1
	w ^= w << 2
	w ^= w << 4
	w ^= w << 8
	w ^= w << 16
	return w ^ w<<32
}

// checkRunes checks the unusual bytes of the classes at base, except those before checked, which it moves on.
func checkRunes(text *textcodec.Text, classes []simd.Classes, base, checked int) (_ int, ok bool) {
	for i := range classes {
		for unusual := classes[i].Unusual; unusual != 0; {
			first := base + 64*i
			if pos := first + bits.TrailingZeros64(unusual); pos >= len(text.Bytes) {
				return checked, true
			} else if pos >= checked {
				if checked, ok = text.SkipRunes(pos); !ok || checked == pos {
					return 0, false
				}
			}
			unusual &= ^uint64(0) << (checked - first)
		}
	}
	return checked, true
}

// index returns the number of the text's records, or false unless it is regular and they are as in the layout.
func (g *grid) index(s *splitter, layout *Layout) (rows int, ok bool) {
	if !s.suitsGrid() || layout.Width == 0 {
		return 0, false
	}
	all, lineEnds, ok := g.delimit(s)
	lineEnd := "\n"
	if bytes.HasSuffix(s.text.Bytes, []byte("\r\n")) {
		lineEnd = "\r\n"
	}
	g.stride, rows = layout.Width-1+len(lineEnd), lineEnds/len(lineEnd)
	if !ok || all != rows*g.stride || lineEnds != rows*len(lineEnd) {
		return 0, false
	}
	g.ends = slices.Grow(g.ends[:0], 1+all+simd.PositionsSpare)[:1+all]
	g.ends[0] = -1
	simd.BitPositions(g.ends[1:], g.delimiters)

	// If each row ends as it should, no line end is left to be anywhere else.
	t, start := s.text.View(), 0
	const markWord = 0xbbef // the start of a byte order mark
	headerWord, headerMask := firstBytes(layout.headerLine)
	for last := g.stride; last < len(g.ends); last += g.stride {
		end := int(g.ends[last])
		if t.At(end) != '\n' || len(lineEnd) > 1 && t.At(end-1) != '\r' {
			return 0, false
		}
		if s.pos = start; !s.plainStart(t.At(start)) && (!s.more(layout.leastFields()) || s.pos != start) {
			return 0, false
		}
		if t.Word(start)&headerMask == headerWord || uint16(t.Word(start)) == markWord {
			if layout.repeatsHeader(s.text.Bytes[start:]) {
				return 0, false
			}
		}
		if g.spansLines && layout.swallowsRows(s.text.Bytes[start:end]) {
			return 0, false
		}
		start = end + 1
	}
	return rows, true
}

// firstBytes returns up to eight bytes as a word, with the mask that covers them.
func firstBytes(text []byte) (word, mask uint64) {
	if len(text) == 0 {
		return 1, 0 // which nothing matches
	}
	for i, c := range text[:min(len(text), 8)] {
		word |= uint64(c) << (8 * i)
		mask |= 0xff << (8 * i)
	}
	return word, mask
}

// cells fills out with a field of the rows from first on, or of the selected ones.
func (g *grid) cells(out []textcodec.Cell, s *splitter, field, first int, selected []int32) {
	stride := g.stride
	if selected != nil {
		ends := g.ends[first*stride+field:]
		for i, row := range selected {
			out[i] = textcodec.Unquoted(int(ends[int(row)*stride])+1, int(ends[int(row)*stride+1]))
		}
	} else if len(out) > 0 {
		everyRow(out, g.ends[first*stride+field:][:(len(out)-1)*stride+2], stride)
	}
	if g.quoted != textcodec.Null && stripQuotes(out, s.text.View(), s.Quote, g.quoted) {
		s.escaped[field] = g.quoted == textcodec.Escaped
	}
}

// everyRow makes a cell of each pair of ends, stride apart. Its caller has checked the bounds.
//
//go:noinline
func everyRow(out []textcodec.Cell, ends []int32, stride int) {
	base, at := unsafe.Pointer(unsafe.SliceData(ends)), 0
	for i := range out {
		pair := (*[2]int32)(unsafe.Add(base, at))
		out[i], at = textcodec.Unquoted(int(pair[0])+1, int(pair[1])), at+4*stride
	}
}

// stripQuotes gives the cells that are in quotes a kind and their inside, and reports whether there were any.
//
//go:noinline
func stripQuotes(cells []textcodec.Cell, t textcodec.View, quote byte, kind textcodec.Kind) (found bool) {
	for i, cell := range cells {
		if t.At(cell.Start()) == quote {
			cells[i], found = textcodec.NewCell(kind, cell.Start()+1, cell.End()-1), true
		}
	}
	return found
}

// line returns the range of a row, with its line end.
func (g *grid) line(row int) textcodec.Cell {
	return textcodec.NewCell(textcodec.Plain, int(g.ends[row*g.stride])+1, int(g.ends[(row+1)*g.stride])+1)
}
