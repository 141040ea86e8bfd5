// Package compressed compresses runs of a column for keeping in memory. Each run picks
// the encoding that suits its values, and any slice of it decodes by itself.
//
//	integers, dates, narrow decimals   run length, bit packing or plain
//	strings                            codes in the column's Dictionary; else plain views if
//	                                   all are short, or bytes and offsets
//	floats, wide decimals              plain
//	nested values                      each part by these rules
//
// Codes and offsets are integers, and are encoded as such in their turn.
package compressed

import (
	"slices"
	"unsafe"

	"github.com/glintdf/glint/columnar"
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
	least    int64
	bits     uint
	parts    []*Column
	rows     int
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

// reserve adds n zero values to the bytes, aligned for any type.
func reserve[T columnar.Fixed](e *encoder, n int) (span, []T) {
	var value T
	s := span{len(e.bytes), len(e.bytes) + n*int(unsafe.Sizeof(value))}
	e.bytes = append(e.bytes, make([]byte, (s.to-s.from+15)&^15)...)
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
	c := &Column{typ: v.Type, rows: v.Len}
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

func isLong(view columnar.View) bool { return view.Len() > columnar.MaxInline }

func (e *encoder) text(c *Column, v *columnar.Vector) {
	views, offsets := columnar.Values[columnar.View](v), columnar.Zeros[int32](e.arena, v.Len+1)
	for i, view := range views {
		offsets[i+1] = offsets[i] + int32(view.Len())
	}
	var text []byte
	c.data, text = reserve[byte](e, int(offsets[v.Len])+columnar.MaxInline) // so that ViewOf can always load a word
	for i := range views {
		copy(text[offsets[i]:], views[i].Text(v.Buffers))
	}
	c.Encoding, c.parts = Text, []*Column{e.int32s(offsets)}
}

// Decode returns rows from to to-1. The vector may point into bytes.
func (c *Column) Decode(a *columnar.Arena, bytes []byte, from, to int) *columnar.Vector {
	var v *columnar.Vector
	n := to - from
	switch c.Encoding {
	case Coded:
		return columnar.NewDictionary(a, c.dictionary.values, c.parts[0].int32s(a, bytes, from, to))
	case Plain:
		v = a.Vector(columnar.Vector{Type: c.typ, Len: n, Data: view[byte](bytes, c.data)[from*c.typ.Width() : to*c.typ.Width()]})
	case BitPacked:
		v = c.unpack(a, bytes, from, to)
	case RunLength:
		v = c.repeat(a, bytes, from, to)
	case Text:
		text, offsets, views := view[byte](bytes, c.data), c.parts[0].int32s(a, bytes, from, to+1), columnar.Alloc[columnar.View](a, n)
		for i := range views {
			views[i] = columnar.ViewOf(text, 0, int(offsets[i]), int(offsets[i+1]-offsets[i]))
		}
		v = columnar.Of(a, c.typ, views)
		v.Buffers = [][]byte{text}
	case List:
		stored, offsets := c.parts[0].int32s(a, bytes, from, to+1), columnar.Alloc[int32](a, n+1)
		for i := range offsets {
			offsets[i] = stored[i] - stored[0]
		}
		v = columnar.NewList(a, c.typ, offsets, c.parts[1].Decode(a, bytes, int(stored[0]), int(stored[n])))
	case Struct:
		v = columnar.NewStruct(a, c.typ, n, a.Vectors(len(c.parts)))
		for i, field := range c.parts {
			v.Children[i] = field.Decode(a, bytes, from, to)
		}
	}
	if c.valid.to > c.valid.from {
		v.Valid = columnar.Bitmap(view[uint64](bytes, c.valid)).Slice(a, from, to)
	}
	return v
}

func (c *Column) int32s(a *columnar.Arena, bytes []byte, from, to int) []int32 {
	return columnar.Values[int32](c.Decode(a, bytes, from, to))
}
