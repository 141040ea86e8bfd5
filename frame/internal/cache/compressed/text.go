package compressed

import (
	"sync"
	"unsafe"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/frame/internal/cache/fsst"
)

const (
	// textPadding lets the view of any string be made from whole words, and is also enough for symbols.
	textPadding = columnar.MaxInline
	// Symbols are used where they save more than their table takes, and enough to be worth decoding.
	leastSymbolText = 16 << 10
	mostSymbolShare = 0.7
)

func isLong(view columnar.View) bool { return view.Len() > columnar.MaxInline }

// text picks the encoding of a flat vector of strings.
func (e *encoder) text(c *Column, v *columnar.Vector) {
	a := e.arena
	defer a.Release(a.Mark())
	views, offsets, lengths := columnar.Values[columnar.View](v), columnar.Zeros[int32](a, v.Len+1), columnar.Alloc[int32](a, v.Len)
	for i, view := range views {
		lengths[i] = int32(view.Len())
		offsets[i+1] = offsets[i] + lengths[i]
	}
	var text []byte
	c.data, text = reserve[byte](e, int(offsets[v.Len])+textPadding)
	text = text[:offsets[v.Len]]
	for i := range views {
		copy(text[offsets[i]:], views[i].Text(v.Buffers))
	}
	if len(text) >= leastSymbolText && e.symbols(c, text, offsets) {
		c.Encoding, c.parts = Symbols, []*Column{e.int32s(offsets), e.int32s(lengths)}
	} else {
		c.Encoding, c.parts = Text, []*Column{e.int32s(offsets)}
	}
}

var symbolEncoders = sync.Pool{New: func() any { return new(fsst.Encoder) }}

// symbols replaces the text at the end of the bytes by its codes, and the offsets by theirs, if that is worth it.
func (e *encoder) symbols(c *Column, text []byte, offsets []int32) bool {
	symbols := symbolEncoders.Get().(*fsst.Encoder)
	defer symbolEncoders.Put(symbols)
	if symbols.Train(text, offsets) > mostSymbolShare {
		return false
	}
	// No string grows, so the codes never overtake the text that is still to be read.
	from, size := offsets[0], 0
	for i, to := range offsets[1:] {
		size += symbols.Encode(text[size:], text[from:to])
		from, offsets[i+1] = to, int32(size)
	}
	c.data.to = c.data.from + size
	e.bytes = e.bytes[:aligned(c.data.to)]
	var table []byte
	c.table, table = reserve[byte](e, int(unsafe.Sizeof(symbols.Table)))
	*asTable(table) = symbols.Table
	return true
}

func asTable(bytes []byte) *fsst.Table { return (*fsst.Table)(unsafe.Pointer(&bytes[0])) }

// bounds returns where each of some rows starts and ends in the data.
func (c *Column) bounds(a *columnar.Arena, bytes []byte, rows Rows) (starts, ends []int32) {
	if rows.Selection == nil {
		offsets := c.parts[0].int32s(a, bytes, Rows{From: rows.From, To: rows.To + 1})
		return offsets[:len(offsets)-1], offsets[1:]
	}
	return c.parts[0].int32s(a, bytes, rows), c.parts[0].int32s(a, bytes, Rows{rows.From + 1, rows.To + 1, rows.Selection})
}

func (c *Column) viewText(a *columnar.Arena, bytes []byte, rows Rows) *columnar.Vector {
	starts, ends := c.bounds(a, bytes, rows)
	text, views := view[byte](bytes, c.data), columnar.Alloc[columnar.View](a, len(starts))
	for i, start := range starts {
		views[i] = columnar.PaddedViewOf(text, int(start), int(ends[i]-start))
	}
	return c.strings(a, views, text)
}

func (c *Column) expandText(a *columnar.Arena, bytes []byte, rows Rows) *columnar.Vector {
	table, codes := asTable(view[byte](bytes, c.table)), view[byte](bytes, c.data)
	starts, ends := c.bounds(a, bytes, rows)
	lengths, size := c.parts[1].int32s(a, bytes, rows), 0
	for _, length := range lengths {
		size += int(length)
	}
	text, at := columnar.Alloc[byte](a, size+textPadding), 0
	if rows.Selection == nil && len(starts) > 0 {
		table.Decode(text, codes[starts[0]:ends[len(ends)-1]])
	} else {
		for i, length := range lengths {
			table.Decode(text[at:], codes[starts[i]:ends[i]])
			at += int(length)
		}
	}
	views, at := columnar.Alloc[columnar.View](a, len(lengths)), 0
	for i, length := range lengths {
		views[i] = columnar.PaddedViewOf(text, at, int(length))
		at += int(length)
	}
	return c.strings(a, views, text)
}

func (c *Column) strings(a *columnar.Arena, views []columnar.View, text []byte) *columnar.Vector {
	v := columnar.Of(a, c.typ, views)
	v.Buffers = [][]byte{text}
	return v
}
