package fsst

import "encoding/binary"

// A symbol is one to eight bytes, the first of them lowest.
type symbol struct {
	bytes  uint64
	length int
}

func maskOf(length int) uint64 { return ^uint64(0) >> ((64 - 8*length) & 63) }

// followedBy returns as much of two symbols as fits in one.
func (s symbol) followedBy(next symbol) symbol {
	return symbol{s.bytes | next.bytes<<(8*s.length), min(8, s.length+next.length)}
}

// A match is a code, with its symbol's length in the upper byte.
type match uint16

func (m match) length() int { return int(m >> 8) }

const bucketBits = 11

// A bucket holds the one long symbol that starts with some three bytes.
type bucket struct {
	bytes, mask uint64
	match       match
}

func bucketOf(bytes uint64) uint32 { return uint32(bytes) << 8 * 0x9e3779b1 >> (32 - bucketBits) }

// An Encoder replaces the longest symbol at each place in a text by its code.
type Encoder struct {
	Table
	symbols int
	singles [1 << 8]match
	pairs   [1 << 16]match // the single of the first byte, unless the two are a symbol
	buckets [1 << bucketBits]bucket
}

// reset leaves only the symbols of one byte.
func (e *Encoder) reset(alphabet []byte) {
	e.symbols = 0
	for _, b := range alphabet {
		e.singles[b] = e.number(symbol{uint64(b), 1})
	}
	for at := 0; at < len(e.pairs); at += len(e.singles) {
		copy(e.pairs[at:], e.singles[:])
	}
	for i := range e.buckets {
		e.buckets[i] = bucket{bytes: 1} // which no masked text equals
	}
}

func (e *Encoder) number(s symbol) match {
	code := e.symbols
	e.symbols++
	e.bytes[code], e.lengths[code] = s.bytes, uint8(s.length)
	return match(s.length<<8 | code)
}

// add gives a symbol of several bytes a code, unless its bucket is taken.
func (e *Encoder) add(s symbol) {
	if s.length == 2 {
		e.pairs[s.bytes] = e.number(s)
	} else if b := &e.buckets[bucketOf(s.bytes)]; b.mask == 0 {
		*b = bucket{s.bytes, maskOf(s.length), e.number(s)}
	}
}

// Encode writes the codes of text to dst, which is at least as long, and returns their number. The text is
// part of what the encoder was trained for, and its capacity goes on for Padding.
func (e *Encoder) Encode(dst, text []byte) int {
	padded, n := text[:len(text)+Padding], 0
	for at := 0; at < len(text); n++ {
		word := binary.LittleEndian.Uint64(padded[at : at+8])
		b := &e.buckets[bucketOf(word)]
		m, long := e.pairs[uint16(word)], b.match
		if word&b.mask == b.bytes {
			m = long
		}
		if m.length() > len(text)-at {
			m = e.last(word, len(text)-at)
		}
		dst[n] = byte(m)
		at += m.length()
	}
	return n
}

// last returns a short symbol that ends within the bytes left.
func (e *Encoder) last(word uint64, left int) match {
	if left == 1 {
		return e.singles[byte(word)]
	}
	return e.pairs[uint16(word)]
}
