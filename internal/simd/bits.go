package simd

import (
	"math/bits"
	"slices"
)

// Members sets bit i of out to bit keys[i]-lo of set, or to 0 if set has no such
// bit. Set has at most 2^31 bits, and none that stands for a number beyond T.
func Members[T int32 | int64](out []uint64, keys []T, lo T, set []uint64) {
	clear(out[:(len(keys)+63)/64])
	for i := membersBlocks(out, keys, lo, set); i < len(keys); i = i | 63 + 1 {
		out[i>>6] |= membersWord(keys[i:min(i|63+1, len(keys))], uint64(lo), set) << (i & 63)
	}
}

// membersWord takes up to 64 keys. It goes backwards, so that each bit enters the word at the bottom.
func membersWord[T int32 | int64](keys []T, lo uint64, set []uint64) (word uint64) {
	for ; len(keys) >= 4; keys = keys[:len(keys)-4] {
		k := (*[4]T)(keys[len(keys)-4:])
		high := 2*member(set, uint64(k[3])-lo) + member(set, uint64(k[2])-lo)
		low := 2*member(set, uint64(k[1])-lo) + member(set, uint64(k[0])-lo)
		word = 16*word + 4*high + low
	}
	for _, key := range slices.Backward(keys) {
		word = 2*word + member(set, uint64(key)-lo)
	}
	return word
}

func member(set []uint64, at uint64) uint64 {
	if word := at >> 6; word < uint64(len(set)) {
		return set[word] >> (at & 63) & 1
	}
	return 0
}

// BitIndices returns the positions of the bits of words that differ from flip's,
// which is all zeros or all ones. It uses dst, which has room for every bit.
func BitIndices(dst []int32, words []uint64, flip uint64) []int32 {
	const sparse = 6 // bits in a word, below which finding each one is faster
	wanted := 0
	for _, word := range words {
		wanted += bits.OnesCount64(word ^ flip)
	}
	if dst = dst[:64*len(words)]; wanted > sparse*len(words) && bitIndicesBlocks(dst, words, flip) {
		return dst[:wanted]
	}
	// With a bit in every few words, the loop below would mispredict for each.
	if flip == 0 && wanted <= sparse*len(words) && 8*wanted > len(words) && bitPositionsBlocks(dst, words) {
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
