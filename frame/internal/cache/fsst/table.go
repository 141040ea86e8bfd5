// Package fsst compresses strings by a static table of symbols, so that each can be decoded by itself. It
// follows "FSST: Fast Random Access String Compression" (Boncz, Neumann and Leis, 2020).
//
// Unlike the paper's, these codes have no escape: every byte that occurs in the text is a symbol.
// Decoding therefore has no branch.
package fsst

import (
	"encoding/binary"
	"unsafe"
)

// Padding is how many bytes past a text the encoder reads, and the decoder overwrites.
const Padding = 8

// A Table gives the symbol of each code. It holds no pointer.
type Table struct {
	bytes   [256]uint64
	lengths [256]uint8
}

// Decode writes the text of codes to dst, which has room for it and for Padding.
// The codes must come from the table's encoder: the room is not checked.
func (t *Table) Decode(dst, codes []byte) {
	out, at := unsafe.Pointer(unsafe.SliceData(dst)), 0
	put := func(code byte) {
		binary.LittleEndian.PutUint64((*[8]byte)(unsafe.Add(out, at))[:], t.bytes[code])
		at += int(t.lengths[code])
	}
	for ; len(codes) >= 4; codes = codes[4:] {
		put(codes[0])
		put(codes[1])
		put(codes[2])
		put(codes[3])
	}
	for _, code := range codes {
		put(code)
	}
}
