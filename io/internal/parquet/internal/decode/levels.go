package decode

import (
	"math"
	"math/bits"

	"github.com/parquet-go/bitpack/unsafecast"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/internal/simd"
)

// atLeast returns a bitmap of the levels that reach least, or nil if all do.
func atLeast(a *columnar.Arena, levels []int32, least int32) columnar.Bitmap {
	if len(levels) == 0 {
		return nil
	}
	bitmap := columnar.Alloc[uint64](a, columnar.BitmapWords(len(levels)))
	flags := columnar.Alloc[uint64](a, 8*len(bitmap))
	clear(flags[len(flags)-8:])
	simd.Between32(unsafecast.Slice[bool](flags), levels, least, math.MaxInt32)
	bytes := unsafecast.Slice[byte](bitmap)[:len(flags)]
	for i, eight := range flags {
		bytes[i] = byte(eight * 0x0102040810204080 >> 56) // gathers the low bit of each byte
	}
	if columnar.Bitmap(bitmap).Count(len(levels)) == len(levels) {
		return nil
	}
	return bitmap
}

// byteRanks has, for each byte and each of its bits, the bits on below that one,
// as pairs of int32s.
var byteRanks = func() (ranks [256][4]uint64) {
	for b := range ranks {
		for bit := range 8 {
			ranks[b][bit/2] |= uint64(bits.OnesCount(uint(b)&(1<<bit-1))) << (32 * (bit % 2))
		}
	}
	return ranks
}()

// rank returns, for each of n rows, where its value is among those of the valid
// rows, which are so many. A null row gets the place of some other.
func rank(a *columnar.Arena, valid columnar.Bitmap, n, count int) []int32 {
	bytes := unsafecast.Slice[byte]([]uint64(valid))[:(n+7)/8]
	pairs := columnar.Alloc[uint64](a, 4*len(bytes))
	var base uint64 // the count so far, in both halves
	for i, b := range bytes {
		in, out := &byteRanks[b], (*[4]uint64)(pairs[4*i:])
		out[0], out[1], out[2], out[3] = in[0]+base, in[1]+base, in[2]+base, in[3]+base
		base += (in[3]>>32 + uint64(b>>7)) * (1<<32 + 1)
	}
	ranks := unsafecast.Slice[int32](pairs)[:n]
	for i := n - 1; i >= 0 && int(ranks[i]) == count; i-- {
		ranks[i] = 0
	}
	return ranks
}

// rankPicked is rank for some of the rows, and also returns their validity.
func rankPicked(a *columnar.Arena, valid columnar.Bitmap, n int, picks []int32) ([]int32, columnar.Bitmap) {
	before, sum := columnar.Alloc[int32](a, columnar.BitmapWords(n)), 0
	for i := range before {
		before[i] = int32(sum)
		sum += bits.OnesCount64(valid[i])
	}
	ranks, picked := columnar.Alloc[int32](a, len(picks)), columnar.Bitmap(columnar.Alloc[uint64](a, columnar.BitmapWords(len(picks))))
	for w := range picked {
		var word uint64
		for i, row := range picks[w<<6 : min(w<<6+64, len(picks))] {
			upTo := valid[row>>6] << (^row & 63) // the row's bit on top, and those before it
			ranks[w<<6+i] = max(before[row>>6]+int32(bits.OnesCount64(upTo))-1, 0)
			word |= upTo >> 63 << (i & 63)
		}
		picked[w] = word
	}
	if picked.Count(len(picks)) == len(picks) {
		return ranks, nil
	}
	return ranks, picked
}
