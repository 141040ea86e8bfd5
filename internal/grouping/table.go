// Package grouping numbers distinct keys. Aggregates, windows and dictionaries
// stand on it.
//
// A table takes the cheapest way that a batch allows:
//
//	keys that ascend                   each run of one key is a new group (ascent.go)
//	dictionaries with the same codes   each code is looked up once (codes.go)
//	dictionaries with other codes      each is numbered alone, and then those numbers (factors.go)
//	integers in a small range          they index an array (direct.go)
//	anything else                      a hash table (hash.go), once for each run of one key (repeats.go)
package grouping

import (
	"math"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/internal/memory"
	"github.com/glintdf/glint/internal/simd"
)

const (
	// maxCells bounds an array that is indexed by keys or codes at 16 MiB.
	maxCells = 1 << 22
	// cellsPerRow keeps the cost of clearing one below that of hashing the rows.
	cellsPerRow = 16
)

// A Table numbers the distinct keys that it is shown, from 0.
type Table struct {
	keys    *columnar.BatchBuilder
	ascent  ascent
	hashes  hashIndex
	repeats repeatSkipper
	direct  directMap
	codes   codeCache
	factors *factors // unless nil, it holds the keys in place of all the above

	foundByCode bool    // the last batch
	zeros       []int32 // the numbers, for a key of no columns
}

// NewTable returns an empty table of keys with the given columns.
func NewTable(types []*columnar.Type) *Table {
	return &Table{keys: columnar.NewBatchBuilder(types)}
}

// ExpectBriefVisits suits an empty table to being one of many that are each shown a few rows at a time.
// It is then never in the cache, and has too few of the keys in their range for an array. Reset undoes this.
func (t *Table) ExpectBriefVisits() { t.direct.gaveUp, t.hashes.cold = true, true }

// Len returns the number of keys.
func (t *Table) Len() int {
	if t.factors != nil {
		return t.factors.combined.Len()
	}
	return t.keys.Len
}

// Keys returns the keys from number from to to-1. They are in any form, and
// valid until the table changes.
func (t *Table) Keys(a *columnar.Arena, from, to int) *columnar.Batch {
	if t.factors != nil {
		return t.factors.keys(a, from, to)
	}
	return t.keys.Batch(a).Slice(a, from, to)
}

// Freeze promises that no key is added before Reset, which lets Keys return frozen dictionaries.
func (t *Table) Freeze() {
	if t.factors != nil {
		t.factors.freeze()
	}
}

// IsDirect reports whether keys index an array, which is cheap at any size that it may have.
func (t *Table) IsDirect() bool {
	if t.factors != nil {
		return t.factors.combined.IsDirect()
	}
	return t.direct.current && !t.direct.gaveUp
}

// IsAscending reports whether the keys' first column, an integer without nulls, grows with their numbers.
// Such a table is only appended to, which is cheap at any size.
func (t *Table) IsAscending() bool { return t.ascent.rows > 0 && !t.ascent.ended }

// SkipsHashing reports whether known keys are found without hashing: directly, or by their dictionary codes.
func (t *Table) SkipsHashing() bool { return t.IsDirect() || t.foundByCode }

// Size returns the bytes held.
func (t *Table) Size() int64 {
	size := t.keys.Size() + memory.SizeOf(t.hashes.slots) + memory.SizeOf(t.direct.numbers) + memory.SizeOf(t.codes.numbers)
	for _, inner := range t.factors.tables() {
		size += inner.Size()
	}
	return size
}

// Reset forgets every key and keeps most of the memory.
func (t *Table) Reset() {
	if t.factors != nil && t.factors.frozen != nil {
		t.dropFactors()
	}
	for _, inner := range t.factors.tables() {
		inner.Reset()
	}
	t.keys.Reset()
	t.ascent = ascent{}
	t.hashes.reset()
	t.direct = directMap{numbers: t.direct.numbers}
	t.codes = codeCache{numbers: t.codes.numbers}
}

// Free gives up the memory that can be recycled. The table is no longer used.
func (t *Table) Free() {
	t.dropFactors()
	memory.Free(t.hashes.slots)
	memory.Free(t.direct.numbers)
	memory.Free(t.codes.numbers)
	t.hashes, t.direct, t.codes = hashIndex{}, directMap{}, codeCache{}
}

func (t *Table) dropFactors() {
	for _, inner := range t.factors.tables() {
		inner.Free()
	}
	t.factors = nil
}

// Find returns the number of each row's key, adding the keys that are new. The
// batch has no selection, and Find may replace its columns with flat ones. The numbers must not be changed.
func (t *Table) Find(a *columnar.Arena, keys *columnar.Batch) []int32 {
	if len(keys.Columns) == 0 {
		t.keys.Len = 1
		if len(t.zeros) < keys.Len {
			t.zeros = make([]int32, keys.Len)
		}
		return t.zeros[:keys.Len]
	}
	if t.Len() == 0 {
		if planned := factorize(keys); !planned.sameParts(t.factors) {
			t.dropFactors()
			t.factors = planned
		}
	}
	if t.factors != nil {
		return t.factors.find(a, keys)
	}
	if !t.ascent.ended {
		if numbers := t.ascent.find(a, t.keys, keys); numbers != nil {
			return numbers
		}
		t.ascent.ended = true
		t.direct.catchUp(a, t.keys, t.ascent.rows)
	}
	numbers := t.direct.find(a, t.keys, keys)
	if numbers == nil {
		numbers = t.codes.find(a, t, keys)
		t.foundByCode = numbers != nil
	}
	if numbers == nil {
		numbers = t.repeats.find(a, keys, func(keys *columnar.Batch) []int32 { return t.hashes.find(a, t.keys, keys) })
	}
	return numbers
}

// FindSorted is Find for a table whose rows all arrive in order of key.
func (t *Table) FindSorted(a *columnar.Arena, keys *columnar.Batch) []int32 {
	n := keys.Len
	repeats := columnar.EqualRows(a, keys.Slice(a, 1, n).Columns, keys.Slice(a, 0, n-1).Columns, n-1)
	numbers, fresh := columnar.Alloc[int32](a, n), columnar.Alloc[int32](a, n)[:0]
	if t.Len() == 0 || !holds(a, t.keys, t.Len()-1, keys, 0) {
		fresh = append(fresh, 0)
	}
	for i := range numbers {
		if i > 0 && !repeats[i-1] {
			fresh = append(fresh, int32(i))
		}
		numbers[i] = int32(t.Len() + len(fresh) - 1)
	}
	t.keys.Append(keys.Select(a, fresh))
	return numbers
}

// holds reports whether a stored key is that of a row.
func holds(a *columnar.Arena, stored *columnar.BatchBuilder, number int, keys *columnar.Batch, row int) bool {
	defer a.Release(a.Mark())
	for i, column := range stored.Columns {
		if columnar.Compare(column.Vector(a), number, keys.Columns[i], row) != 0 {
			return false
		}
	}
	return true
}

// lookUp returns numbers[cell] for each of cells. A cell that holds -1 is first
// numbered from next on, and learn is told the first row of each such cell.
func lookUp(a *columnar.Arena, numbers, cells []int32, next int, learn func(firsts []int32)) []int32 {
	found := columnar.Gather(a, numbers, cells)
	if simd.AllBelow(found, math.MaxInt32) {
		return found
	}
	firsts, n := columnar.Alloc[int32](a, len(cells)+1), int32(0)
	for i, cell := range cells {
		// Without a branch, since nothing predicts which cells are new.
		unknown := numbers[cell] >> 31
		numbers[cell] += (int32(next) + n + 1) & unknown
		firsts[n] = int32(i)
		n -= unknown
	}
	learn(firsts[:n])
	return columnar.Gather(a, numbers, cells)
}
