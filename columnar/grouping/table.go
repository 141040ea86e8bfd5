// Package grouping numbers distinct keys. Aggregates, windows and dictionaries
// stand on it.
package grouping

import (
	"math/bits"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/internal/memory"
)

// A Table numbers the distinct keys that it is shown, from 0.
//
// Its hash table is open-addressed. A slot holds the top half of a key's hash and
// its number plus one. A batch is first matched by hash alone; the keys are then
// checked a column at a time, and the rare row that differs is looked up again.
type Table struct {
	keys  *columnar.BatchBuilder
	slots []uint64
	// hashed counts the keys in slots. Those that came by way of direct are
	// added only if the table is needed again.
	hashed int
	direct directMap
}

const (
	tagMask = ^uint64(1<<32 - 1)
	// cachedSlots is about what fits the second-level cache.
	cachedSlots = 1 << 16
)

// NewTable returns an empty table of keys with the given columns.
func NewTable(types []*columnar.Type) *Table {
	return &Table{keys: columnar.NewBatchBuilder(types)}
}

// Len returns the number of keys.
func (g *Table) Len() int { return g.keys.Len }

// Keys returns the keys in order of number. They are valid until the table changes.
func (g *Table) Keys(a *columnar.Arena) *columnar.Batch { return g.keys.Batch(a) }

// Size returns the bytes held.
func (g *Table) Size() int64 {
	return g.keys.Size() + memory.SizeOf(g.slots) + memory.SizeOf(g.direct.numbers)
}

// Reset forgets every key and keeps the memory.
func (g *Table) Reset() {
	if g.hashed > 0 {
		clear(g.slots)
	}
	g.keys.Reset()
	g.hashed = 0
	g.direct.reset()
}

// Free gives up the memory that can be recycled. The table is no longer used.
func (g *Table) Free() {
	memory.Free(g.slots)
	memory.Free(g.direct.numbers)
	g.slots, g.direct.numbers = nil, nil
}

// Find returns the number of each row's key, adding the keys that are new. The
// batch has no selection, and Find may replace its columns with flat ones.
func (g *Table) Find(a *columnar.Arena, keys *columnar.Batch) []int32 {
	if len(keys.Columns) == 0 {
		g.keys.Len = 1
		return columnar.Zeros[int32](a, keys.Len)
	}
	if numbers := g.direct.find(a, g, keys); numbers != nil {
		return numbers
	}
	return g.findByHash(a, keys)
}

// FindSorted is Find for rows that arrive in order of key.
func (g *Table) FindSorted(a *columnar.Arena, keys *columnar.Batch) []int32 {
	n := keys.Len
	repeats := columnar.EqualRows(a, keys.Slice(a, 1, n).Columns, keys.Slice(a, 0, n-1).Columns, n-1)
	numbers, fresh := columnar.Alloc[int32](a, n), columnar.Alloc[int32](a, n)[:0]
	if g.Len() == 0 || !g.holds(a, g.Len()-1, keys, 0) {
		fresh = append(fresh, 0)
	}
	for i := range numbers {
		if i > 0 && !repeats[i-1] {
			fresh = append(fresh, int32(i))
		}
		numbers[i] = int32(g.Len() + len(fresh) - 1)
	}
	g.keys.Append(keys.Select(a, fresh))
	return numbers
}

func (g *Table) findByHash(a *columnar.Arena, keys *columnar.Batch) []int32 {
	g.makeRoom(a, keys.Len)
	hashes := columnar.Hash(a, keys.Columns, keys.Len)
	numbers, fresh := g.matchHashes(a, hashes)
	g.keys.Append(keys.Select(a, fresh))
	if len(fresh) < keys.Len {
		stored := columnar.TakeAll(a, g.keys.Batch(a).Columns, numbers)
		equal := columnar.Of(a, columnar.Boolean, columnar.EqualRows(a, keys.Columns, stored, keys.Len))
		for _, row := range equal.RowsEqualTo(a, false) {
			numbers[row] = g.findOne(a, keys, row, hashes[row])
		}
	}
	g.hashed = g.Len()
	return numbers
}

// matchHashes gives each row the number of the first slot with its hash, or else
// the next free number. It also returns the rows that got a new one.
func (g *Table) matchHashes(a *columnar.Arena, hashes []uint64) (numbers, fresh []int32) {
	slots, shift, mask := g.slots, g.shift(), uint64(len(g.slots)-1)
	numbers, fresh = columnar.Alloc[int32](a, len(hashes))[:len(hashes)], columnar.Alloc[int32](a, len(hashes))[:0]
	if len(slots) > cachedSlots {
		// A loop without branches lets the cache misses overlap.
		for i, hash := range hashes {
			numbers[i] = int32(slots[hash>>shift])
		}
	}
	count := uint64(g.Len())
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
	return numbers, fresh
}

func (g *Table) findOne(a *columnar.Arena, keys *columnar.Batch, row int32, hash uint64) int32 {
	at := hash >> g.shift()
	for ; g.slots[at] != 0; at = (at + 1) & uint64(len(g.slots)-1) {
		if number := int32(g.slots[at]) - 1; (g.slots[at]^hash)&tagMask == 0 && g.holds(a, int(number), keys, int(row)) {
			return number
		}
	}
	g.keys.Append(keys.Select(a, []int32{row}))
	g.slots[at] = hash&tagMask | uint64(g.Len())
	return int32(g.Len() - 1)
}

// holds reports whether a group's key is that of a row.
func (g *Table) holds(a *columnar.Arena, number int, keys *columnar.Batch, row int) bool {
	defer a.Release(a.Mark())
	for i, stored := range g.keys.Columns {
		if columnar.Compare(stored.Vector(a), number, keys.Columns[i], row) != 0 {
			return false
		}
	}
	return true
}

func (g *Table) shift() uint { return uint(bits.LeadingZeros64(uint64(len(g.slots)-1))) & 63 }

// makeRoom brings the table up to date, and keeps it at most half full after n
// more keys. A slot's place follows from its tag, so growing hashes nothing again.
func (g *Table) makeRoom(a *columnar.Arena, n int) {
	if need := 2 * (g.Len() + n); need > len(g.slots) {
		old := g.slots
		g.slots = memory.Alloc[uint64](1 << bits.Len(uint(need)))
		clear(g.slots)
		for _, slot := range old {
			if slot != 0 {
				g.place(slot)
			}
		}
		memory.Free(old)
	}
	const step = 4096
	for g.hashed < g.Len() {
		mark := a.Mark()
		keys := g.keys.Batch(a).Slice(a, g.hashed, min(g.hashed+step, g.Len()))
		for _, hash := range columnar.Hash(a, keys.Columns, keys.Len) {
			g.hashed++
			g.place(hash&tagMask | uint64(g.hashed))
		}
		a.Release(mark)
	}
}

func (g *Table) place(slot uint64) {
	at := slot >> g.shift()
	for g.slots[at] != 0 {
		at = (at + 1) & uint64(len(g.slots)-1)
	}
	g.slots[at] = slot
}
