package keyfilter

import (
	"math/bits"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/physical/exec"
)

// A bloom is a Bloom filter that keeps each key's bits in one word, so a test is
// one load. With 16 bits or more for each key, under 2% of other keys pass.
type bloom []uint64

func newBloom(e exec.Executor, keys *columnar.Vector) (bloom, error) {
	b := make(bloom, 1<<bits.Len(uint(keys.Len/4)))
	return b, setBits(e, keys, b.add)
}

func (b bloom) add(a *columnar.Arena, keys *columnar.Vector, shared bool) {
	if shared {
		for _, hash := range hashes(a, keys) {
			setShared(b.word(hash), pattern(hash))
		}
		return
	}
	for _, hash := range hashes(a, keys) {
		*b.word(hash) |= pattern(hash)
	}
}

func (b bloom) word(hash uint64) *uint64 { return &b[hash>>32&uint64(len(b)-1)] }

func (b bloom) Size() int64 { return 8 * int64(len(b)) }

func hashes(a *columnar.Arena, v *columnar.Vector) []uint64 {
	return columnar.Hash(a, []*columnar.Vector{v}, v.Len)
}

func pattern(hash uint64) uint64 { return 1<<(hash&63) | 1<<(hash>>6&63) | 1<<(hash>>12&63) }

func (b bloom) Select(a *columnar.Arena, v *columnar.Vector) []int32 {
	flags := columnar.Alloc[bool](a, v.Len)
	for i, hash := range hashes(a, v)[:len(flags)] {
		flags[i] = pattern(hash)&^*b.word(hash) == 0
	}
	return columnar.Where(a, flags)
}
