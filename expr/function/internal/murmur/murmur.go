// Package murmur has the steps of the 32-bit MurmurHash3, with which Spark hashes rows and scrambles seeds.
package murmur

import (
	"encoding/binary"
	"math/bits"

	"github.com/glintdf/glint/columnar"
)

// Mix takes one word into a hash.
func Mix(h, word uint32) uint32 {
	return bits.RotateLeft32(h^bits.RotateLeft32(word*0xcc9e2d51, 15)*0x1b873593, 13)*5 + 0xe6546b64
}

// Finish completes the hash of size bytes.
func Finish(h uint32, size int) uint64 {
	h ^= uint32(size)
	h = (h ^ h>>16) * 0x85ebca6b
	h = (h ^ h>>13) * 0xc2b2ae35
	return uint64(h ^ h>>16)
}

// Long hashes eight bytes, lowest first.
func Long(seed, x uint64) uint64 { return Finish(Mix(Mix(uint32(seed), uint32(x)), uint32(x>>32)), 8) }

// Bytes departs from the standard, as Spark does: each byte after the last whole word is mixed in as a word of its own, with its sign.
func Bytes(seed uint64, s string) uint64 {
	h, rest := uint32(seed), columnar.AsBytes(s)
	for ; len(rest) >= 4; rest = rest[4:] {
		h = Mix(h, binary.LittleEndian.Uint32(rest))
	}
	for _, b := range rest {
		h = Mix(h, uint32(int8(b)))
	}
	return Finish(h, len(s))
}
