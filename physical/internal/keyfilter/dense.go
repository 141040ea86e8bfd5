package keyfilter

import (
	"math/bits"
	"slices"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/internal/simd"
	"github.com/glintdf/glint/physical/exec"
)

// A Dense is a set of integers from a short range, as one bit for each.
type Dense struct {
	lo, hi int64
	bits   columnar.Bitmap
	// before counts the members in earlier words. It is nil if the range has no gap.
	before []int32
	len    int
}

// NewDense returns the set of a flat vector's values, or nil if they are not
// integers or lie too far apart for the number of tests that are expected.
func NewDense(e exec.Executor, keys *columnar.Vector, tests float64) (*Dense, error) {
	// The bits may be a few times the size of the keys, or, if the tests pay for
	// clearing them, fill a second-level cache.
	const bitsPerKey, bitsPerTest, cachedBits = 256, 64, 1 << 23
	if !keys.Type.Storage().IsInteger() {
		return nil, nil
	}
	lo, hi, err := integerRange(e, keys)
	mostBits := min(1<<31-1, max(bitsPerKey*uint64(keys.Len), uint64(min(cachedBits, bitsPerTest*tests))))
	if err != nil || lo > hi || uint64(hi-lo) >= mostBits {
		return nil, err
	}
	d := &Dense{lo: lo, hi: hi, bits: make(columnar.Bitmap, columnar.BitmapWords(int(hi-lo)+1))}
	if err := setBits(e, keys, d.add); err != nil {
		return nil, err
	}
	return d, d.countMembers(e)
}

func (d *Dense) add(a *columnar.Arena, keys *columnar.Vector, shared bool) {
	if valid := keys.Validity(a); valid != nil {
		keys = keys.Take(a, valid.Indices(a, keys.Len, true))
	}
	switch {
	case shared:
		d.addShared(keys.Int64s(a))
	case keys.Type.Storage() == columnar.StoreInt32:
		addAll(d, columnar.Values[int32](keys))
	default:
		addAll(d, keys.Int64s(a))
	}
}

func addAll[T int32 | int64](d *Dense, keys []T) {
	set, lo := d.bits, d.lo
	for _, key := range keys {
		set.Set(int(int64(key) - lo))
	}
}

// addShared writes once for each run of keys in the same word, since keys often come in order.
func (d *Dense) addShared(keys []int64) {
	var word, pending uint64
	for _, key := range keys {
		at := uint64(key - d.lo)
		if at>>6 != word {
			setShared(&d.bits[word], pending)
			word, pending = at>>6, 0
		}
		pending |= 1 << (at & 63)
	}
	setShared(&d.bits[word], pending)
}

// countMembers sets len and before. It counts blocks of words, and then numbers each from its block's start.
func (d *Dense) countMembers(e exec.Executor) error {
	const blockWords = 32 << 10
	blocks := slices.Collect(slices.Chunk(d.bits, blockWords))
	counts := make([]int, len(blocks))
	if err := e.Each(len(blocks), func(_ *exec.Worker, i int) error {
		counts[i] = blocks[i].Count(64 * len(blocks[i]))
		return nil
	}); err != nil {
		return err
	}
	starts := make([]int32, len(blocks))
	for i, count := range counts {
		starts[i] = int32(d.len)
		d.len += count
	}
	if d.len == int(d.hi-d.lo)+1 {
		return nil
	}
	d.before = make([]int32, len(d.bits))
	return e.Each(len(blocks), func(_ *exec.Worker, block int) error {
		before, count := d.before[block*blockWords:], starts[block]
		for i, word := range blocks[block] {
			before[i] = count
			count += int32(bits.OnesCount64(word))
		}
		return nil
	})
}

// Len returns the number of members.
func (d *Dense) Len() int { return d.len }

// Size returns the bytes held.
func (d *Dense) Size() int64 { return int64(8*len(d.bits) + 4*len(d.before)) }

// Select returns the rows of v whose values are members.
func (d *Dense) Select(a *columnar.Arena, v *columnar.Vector) []int32 {
	v = v.Flatten(a)
	members := columnar.Bitmap(columnar.Alloc[uint64](a, columnar.BitmapWords(v.Len)))
	if v.Type.Storage() == columnar.StoreInt32 {
		simd.Members(members, columnar.Values[int32](v), int32(d.lo), d.bits)
	} else {
		simd.Members(members, v.Int64s(a), d.lo, d.bits)
	}
	return members.And(a, v.Valid, v.Len).Indices(a, v.Len, true)
}

// Ranks returns, for values that are all members, how many members are smaller:
// a perfect hash.
func (d *Dense) Ranks(a *columnar.Arena, v *columnar.Vector) []int32 {
	out := columnar.Alloc[int32](a, v.Len)
	v = v.Flatten(a)
	if v.Type.Storage() == columnar.StoreInt32 {
		rank(d, out, columnar.Values[int32](v))
	} else {
		rank(d, out, v.Int64s(a))
	}
	return out
}

func rank[T int32 | int64](d *Dense, out []int32, keys []T) {
	set, before, lo := d.bits, d.before, d.lo
	if before == nil {
		for i, key := range keys[:len(out)] {
			out[i] = int32(int64(key) - lo)
		}
		return
	}
	for i, key := range keys[:len(out)] {
		at := uint64(int64(key) - lo)
		out[i] = before[at>>6] + int32(bits.OnesCount64(set[at>>6]&(1<<(at&63)-1)))
	}
}
