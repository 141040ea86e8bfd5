package simd

import (
	"encoding/binary"
	"math/bits"
	"unsafe"
)

// bitPositions lists the bits of each byte, and bitCounts says how many they are.
var bitPositions, bitCounts = func() (positions [256][8]int32, counts [256]uint8) {
	for mask := range positions {
		for rest := uint(mask); rest != 0; rest &= rest - 1 {
			positions[mask][counts[mask]] = int32(bits.TrailingZeros(rest))
			counts[mask]++
		}
	}
	return positions, counts
}()

// listBits starts dst with base plus the position of each bit of mask, and returns their number.
func listBits(dst *[8]int32, mask byte, base int) int {
	to, from := (*[4]uint64)(unsafe.Pointer(dst)), (*[4]uint64)(unsafe.Pointer(&bitPositions[mask]))
	bases := uint64(base) * (1<<32 + 1)
	to[0], to[1], to[2], to[3] = from[0]+bases, from[1]+bases, from[2]+bases, from[3]+bases
	return int(bitCounts[mask])
}

// maskOf returns a bit for each flag.
func maskOf(flags *[8]bool) byte {
	return byte(binary.LittleEndian.Uint64((*[8]byte)(unsafe.Pointer(flags))[:]) * 0x0102040810204080 >> 56)
}

// Members sets bit i of out to bit keys[i]-lo of set, or to 0 if set has no such
// bit. Set has at most 2^31 bits, and none that stands for a number beyond T.
func Members[T int32 | int64](out []uint64, keys []T, lo T, set []uint64) {
	clear(out[:(len(keys)+63)/64])
	for i := membersBlocks(out, keys, lo, set); i < len(keys); i = i | 63 + 1 {
		out[i>>6] |= membersWord(keys[i:min(i|63+1, len(keys))], uint64(lo), set) << (i & 63)
	}
}

// membersWord goes backwards, so that each bit enters the word at the bottom.
func membersWord[T int32 | int64](keys []T, lo uint64, set []uint64) (word uint64) {
	for i := len(keys) - 1; i >= 0; i-- {
		var bit uint64
		if at := uint64(keys[i]) - lo; at>>6 < uint64(len(set)) {
			bit = set[at>>6] >> (at & 63) & 1
		}
		word = 2*word + bit
	}
	return word
}

// BitIndices returns the positions of the bits of words that differ from flip's,
// which is all zeros or all ones. It uses dst, which has room for every bit.
func BitIndices(dst []int32, words []uint64, flip uint64) []int32 {
	const sparse = 6 // bits in a word, below which finding each one is faster
	wanted := 0
	for _, word := range words {
		wanted += bits.OnesCount64(word ^ flip)
	}
	if dst = dst[:64*len(words)]; wanted > sparse*len(words) {
		if !bitIndicesBlocks(dst, words, flip) {
			bitIndicesByBytes(dst, words, flip)
		}
		return dst[:wanted]
	}
	// With a bit in every few words, the loop below would mispredict for each.
	if flip == 0 && 8*wanted > len(words) && bitPositionsBlocks(dst, words) {
		return dst[:wanted]
	}
	found := 0
	for w, word := range words {
		for word ^= flip; word != 0; word &= word - 1 {
			dst[found] = int32(w<<6 + bits.TrailingZeros64(word))
			found++
		}
	}
	return dst[:found]
}

func bitIndicesByBytes(dst []int32, words []uint64, flip uint64) {
	found := 0
	for w, word := range words {
		word ^= flip
		for at := w << 6; at < (w+1)<<6; at += 8 {
			found += listBits((*[8]int32)(dst[found:]), byte(word), at)
			word >>= 8
		}
	}
}
