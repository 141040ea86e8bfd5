package keyfilter

import (
	"math/bits"

	"github.com/glintdf/glint/columnar"
)

// A bloom is a Bloom filter that keeps each key's bits in one word, so a test is
// one load. With 16 bits or more for each key, under 2% of other keys pass.
type bloom []uint64

func newBloom(a *columnar.Arena, keys *columnar.Vector) bloom {
	const step = 4096
	b := make(bloom, 1<<bits.Len(uint(keys.Len/4)))
	for from := 0; from < keys.Len; from += step {
		mark := a.Mark()
		for _, hash := range hashes(a, keys.Slice(a, from, min(from+step, keys.Len))) {
			b[hash>>32&uint64(len(b)-1)] |= pattern(hash)
		}
		a.Release(mark)
	}
	return b
}

func hashes(a *columnar.Arena, v *columnar.Vector) []uint64 {
	return columnar.Hash(a, []*columnar.Vector{v}, v.Len)
}

func pattern(hash uint64) uint64 { return 1<<(hash&63) | 1<<(hash>>6&63) | 1<<(hash>>12&63) }

func (b bloom) Select(a *columnar.Arena, v *columnar.Vector) []int32 {
	flags := columnar.Alloc[bool](a, v.Len)
	for i, hash := range hashes(a, v)[:len(flags)] {
		flags[i] = pattern(hash)&^b[hash>>32&uint64(len(b)-1)] == 0
	}
	return columnar.Where(a, flags)
}
