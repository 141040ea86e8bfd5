package grouping

import (
	"math/bits"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/internal/memory"
	"github.com/glintdf/glint/internal/simd"
)

// A hashIndex is an open-addressed table over stored keys. A slot holds the top
// half of a key's hash and its number plus one. A batch is first matched by hash
// alone; the keys are then checked a column at a time, and the rare row that
// differs is looked up again.
type hashIndex struct {
	slots []uint64
	shift uint // takes a hash to its slot
	// len counts the keys in slots. Those that were stored by another way are
	// added only if the index is needed again.
	len int
	// cold is set if the slots are out of the cache whatever their number.
	cold bool
}

const (
	tagMask = ^uint64(1<<32 - 1)
	// cachedSlots is about what fits the second-level cache.
	cachedSlots = 1 << 16
)

func (x *hashIndex) reset() {
	if x.len > 0 {
		clear(x.slots)
	}
	x.len, x.cold = 0, false
}

func (x *hashIndex) find(a *columnar.Arena, stored *columnar.BatchBuilder, keys *columnar.Batch) []int32 {
	x.makeRoom(a, stored, keys.Len)
	hashes := columnar.Hash(a, keys.Columns, keys.Len)
	numbers, fresh := x.matchHashes(a, hashes)
	if len(fresh) == keys.Len {
		stored.Append(keys)
		return numbers
	}
	stored.Append(keys.Select(a, fresh))
	rows, matched := a.Sequence(0, keys.Len), numbers
	if len(fresh) > keys.Len/2 {
		rows = columnar.Complement(a, fresh, keys.Len)
		matched = columnar.Gather(a, numbers, rows)
	}
	old := keys
	if len(rows) < keys.Len {
		old = keys.Select(a, rows).Dense(a)
	}
	equal := columnar.EqualRows(a, old.Columns, columnar.TakeAll(a, stored.Batch(a).Columns, matched), len(rows))
	for _, i := range columnar.Of(a, columnar.Boolean, equal).RowsEqualTo(a, false) {
		numbers[rows[i]] = x.findOne(a, stored, keys, rows[i], hashes[rows[i]])
	}
	return numbers
}

// matchHashes gives each row the number of the first slot with its hash, or else
// the next free number. It also returns the rows that got a new one.
func (x *hashIndex) matchHashes(a *columnar.Arena, hashes []uint64) (numbers, fresh []int32) {
	slots, shift, mask := x.slots, x.shift&63, uint64(len(x.slots)-1)
	numbers, fresh = columnar.Alloc[int32](a, len(hashes))[:len(hashes)], columnar.Alloc[int32](a, len(hashes))[:0]
	if len(slots) > cachedSlots || x.cold {
		for i, hash := range hashes {
			numbers[i] = int32(hash >> shift)
		}
		simd.Prefetch(slots, numbers)
	}
	count := uint64(x.len)
	for i, hash := range hashes {
		at := hash >> shift
		for slots[at] != 0 && (slots[at]^hash)&tagMask != 0 {
			at = (at + 1) & mask
		}
		if slots[at] == 0 {
			count++
			slots[at] = hash&tagMask | count
			fresh = append(fresh, int32(i))
		}
		numbers[i] = int32(slots[at]) - 1
	}
	x.len = int(count)
	return numbers, fresh
}

func (x *hashIndex) findOne(a *columnar.Arena, stored *columnar.BatchBuilder, keys *columnar.Batch, row int32, hash uint64) int32 {
	for at := hash >> (x.shift & 63); x.slots[at] != 0; at = (at + 1) & uint64(len(x.slots)-1) {
		if number := int32(x.slots[at]) - 1; (x.slots[at]^hash)&tagMask == 0 && holds(a, stored, int(number), keys, int(row)) {
			return number
		}
	}
	stored.Append(keys.Select(a, []int32{row}))
	x.add(hash)
	return int32(x.len - 1)
}

// makeRoom brings the index up to date, and keeps it at most half full after n
// more keys. A slot's place follows from its tag, so growing hashes nothing again.
func (x *hashIndex) makeRoom(a *columnar.Arena, stored *columnar.BatchBuilder, n int) {
	if need := 2 * (stored.Len + n); need > len(x.slots) {
		// A sparse table is probed without mispredicted branches, while it is small.
		old := x.slots
		x.slots = memory.Alloc[uint64](1 << bits.Len(uint(max(need, min(2*need, cachedSlots)))))
		clear(x.slots)
		x.shift = uint(bits.LeadingZeros64(uint64(len(x.slots) - 1)))
		for _, slot := range old {
			if slot != 0 {
				x.place(slot)
			}
		}
		memory.Free(old)
	}
	const step = 4096
	for mark := a.Mark(); x.len < stored.Len; a.Release(mark) {
		keys := stored.Batch(a).Slice(a, x.len, min(x.len+step, stored.Len))
		for _, hash := range columnar.Hash(a, keys.Columns, keys.Len) {
			x.add(hash)
		}
	}
}

func (x *hashIndex) add(hash uint64) {
	x.len++
	x.place(hash&tagMask | uint64(x.len))
}

func (x *hashIndex) place(slot uint64) {
	at := slot >> (x.shift & 63)
	for x.slots[at] != 0 {
		at = (at + 1) & uint64(len(x.slots)-1)
	}
	x.slots[at] = slot
}
