// Package compressed compresses runs of a column for keeping in memory. Each run picks
// the encoding that suits its values, and any slice of it decodes by itself.
//
//	integers, dates, narrow decimals   run length, bit packing or plain
//	strings                            codes in the column's Dictionary; else plain views if
//	                                   all are short, or offsets into bytes or into codes of symbols
//	floats, wide decimals              plain
//	nested values                      each part by these rules
//
// Codes and offsets are integers, and are encoded as such in their turn.
package compressed

import (
	"slices"
	"unsafe"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/internal/simd"
)

// An Encoding is how a run's values are laid out.
type Encoding uint8

// The encodings.
const (
	Plain     Encoding = iota // as in a flat vector
	BitPacked                 // each value's distance from the least
	RunLength                 // parts: each run's value, and its end
	Coded                     // parts: codes in a dictionary
	Text                      // the strings' bytes; parts: offsets
	Symbols                   // the strings' FSST codes and their table; parts: offsets, lengths once decoded
	List                      // parts: offsets, elements
	Struct                    // parts: the fields
)

// A Column describes one encoded run. Its bytes are kept apart, so that they can
// go to disk while it stays.
type Column struct {
	Encoding Encoding
	typ      *columnar.Type
	valid    span // empty if there is no null
	data     span
	table    span // of symbols
	least    int64
	bits     uint
	parts    []*Column
	// dictionary is that of a Coded run.
	dictionary *Dictionary
}

// A span is a part of a run's bytes.
type span struct{ from, to int }

func view[T columnar.Fixed](bytes []byte, s span) []T {
	var value T
	bytes = bytes[s.from:s.to]
	return unsafe.Slice((*T)(unsafe.Pointer(unsafe.SliceData(bytes))), uintptr(len(bytes))/unsafe.Sizeof(value))
}

type encoder struct {
	arena *columnar.Arena
	bytes []byte
}

// aligned rounds an offset up to one that suits any type.
func aligned(offset int) int { return (offset + 15) &^ 15 }

// reserve adds n zero values to the bytes.
func reserve[T columnar.Fixed](e *encoder, n int) (span, []T) {
	var value T
	s := span{len(e.bytes), len(e.bytes) + n*int(unsafe.Sizeof(value))}
	e.bytes = append(e.bytes, make([]byte, aligned(s.to)-s.from)...)
	return s, view[T](e.bytes, s)
}

func store[T columnar.Fixed](e *encoder, values []T) span {
	s, stored := reserve[T](e, len(values))
	copy(stored, values)
	return s
}

// Encode compresses v, and returns its bytes in buffer's storage. Strings go into
// the dictionary while that has room.
func Encode(a *columnar.Arena, buffer []byte, v *columnar.Vector, dictionary *Dictionary) (*Column, []byte) {
	defer a.Release(a.Mark())
	e := &encoder{arena: a, bytes: buffer[:0]}
	if codes := dictionary.codes(a, v); codes != nil {
		c := &Column{Encoding: Coded, typ: v.Type, dictionary: dictionary, parts: []*Column{e.int32s(codes)}}
		return c, e.bytes
	}
	c := e.column(v)
	return c, e.bytes
}

func (e *encoder) int32s(values []int32) *Column {
	return e.column(columnar.Of(e.arena, columnar.Int, values))
}

func (e *encoder) column(v *columnar.Vector) *Column {
	a := e.arena
	v = v.Flatten(a)
	c := &Column{typ: v.Type}
	if valid := v.Validity(a); valid != nil {
		c.valid = store(e, valid[:columnar.BitmapWords(v.Len)])
	}
	switch storage := v.Type.Storage(); {
	case storage.IsInteger() || storage == columnar.StoreBool:
		e.integers(c, v)
	case storage == columnar.StoreView && slices.ContainsFunc(columnar.Values[columnar.View](v), isLong):
		e.text(c, v)
	case storage == columnar.StoreList:
		offsets := columnar.Alloc[int32](a, v.Len+1)
		for i := range offsets {
			offsets[i] = v.Offsets[i] - v.Offsets[0]
		}
		c.Encoding, c.parts = List, []*Column{e.int32s(offsets), e.column(v.Elements(a))}
	case storage == columnar.StoreStruct:
		c.Encoding = Struct
		for _, field := range v.Children {
			c.parts = append(c.parts, e.column(field))
		}
	default:
		c.data = store(e, v.Data[:v.Len*v.Type.Width()])
	}
	return c
}

// Rows are those of a run from From to To-1. If there is a Selection, they are only those that it
// lists, counted from From.
type Rows struct {
	From, To  int
	Selection []int32
}

// Decode returns some rows. The vector may point into bytes.
func (c *Column) Decode(a *columnar.Arena, bytes []byte, rows Rows) *columnar.Vector {
	if rows.Selection != nil && !c.picks(rows) {
		return c.Decode(a, bytes, Rows{From: rows.From, To: rows.To}).Take(a, rows.Selection)
	}
	var v *columnar.Vector
	switch c.Encoding {
	case Coded:
		return columnar.NewDictionary(a, c.dictionary.values, c.parts[0].int32s(a, bytes, rows))
	case Plain:
		width := c.typ.Width()
		v = a.Vector(columnar.Vector{Type: c.typ, Len: rows.To - rows.From, Data: view[byte](bytes, c.data)[rows.From*width : rows.To*width]})
	case BitPacked, RunLength:
		v = c.integers(a, bytes, rows)
	case Text:
		v = c.viewText(a, bytes, rows)
	case Symbols:
		v = c.expandText(a, bytes, rows)
	case List:
		v = c.lists(a, bytes, rows.From, rows.To)
	case Struct:
		v = columnar.NewStruct(a, c.typ, rows.To-rows.From, a.Vectors(len(c.parts)))
		for i, field := range c.parts {
			v.Children[i] = field.Decode(a, bytes, rows)
		}
	}
	v.Valid = c.validity(a, bytes, rows.From, rows.To)
	if v.Valid != nil && rows.Selection != nil {
		picked := columnar.Alloc[uint64](a, columnar.BitmapWords(v.Len))
		simd.Members(picked, rows.Selection, 0, v.Valid)
		v.Valid = picked
	}
	return v
}

// picks reports whether decoding only the selected rows is faster than decoding all.
func (c *Column) picks(rows Rows) bool {
	selected, all := len(rows.Selection), rows.To-rows.From
	switch c.Encoding {
	case Coded, Text:
		return true
	case BitPacked:
		return 4*selected < all
	case Symbols:
		return 2*selected < all
	default:
		return false
	}
}

func (c *Column) validity(a *columnar.Arena, bytes []byte, from, to int) columnar.Bitmap {
	if c.valid.to == c.valid.from {
		return nil
	}
	return columnar.Bitmap(view[uint64](bytes, c.valid)).Slice(a, from, to)
}

func (c *Column) lists(a *columnar.Arena, bytes []byte, from, to int) *columnar.Vector {
	stored := c.parts[0].int32s(a, bytes, Rows{From: from, To: to + 1})
	offsets := columnar.Alloc[int32](a, len(stored))
	for i := range offsets {
		offsets[i] = stored[i] - stored[0]
	}
	return columnar.NewList(a, c.typ, offsets, c.parts[1].Decode(a, bytes, Rows{From: int(stored[0]), To: int(stored[to-from])}))
}

func (c *Column) int32s(a *columnar.Arena, bytes []byte, rows Rows) []int32 {
	return columnar.Values[int32](c.Decode(a, bytes, rows))
}
