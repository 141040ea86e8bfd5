package compressed

import (
	"sync"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/internal/grouping"
)

// maxEntries is the most strings for which operators still gain by working on codes.
const maxEntries = 1 << 17

// A Dictionary holds the distinct strings of a whole column, so that a code means
// the same in every run. Runs may be encoded concurrently. A nil Dictionary holds
// nothing.
type Dictionary struct {
	mu       sync.Mutex
	table    *grouping.Table
	maxBytes int64
	full     bool
	used     int // entries that the coded runs refer to
	values   *columnar.Vector
}

// NewDictionary returns a dictionary that stops taking runs once it passes
// maxBytes, or nil if t is not a string or binary type.
func NewDictionary(t *columnar.Type, maxBytes int64) *Dictionary {
	if t.Storage() != columnar.StoreView {
		return nil
	}
	return &Dictionary{table: grouping.NewTable([]*columnar.Type{t}), maxBytes: maxBytes}
}

// codes returns the code of each row, or nil if there is no room.
func (d *Dictionary) codes(a *columnar.Arena, v *columnar.Vector) []int32 {
	if d == nil {
		return nil
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	const step = 1024
	codes := columnar.Alloc[int32](a, v.Len)
	for from, mark := 0, a.Mark(); from < v.Len && !d.full; from += step {
		slice := v.Slice(a, from, min(from+step, v.Len))
		copy(codes[from:], d.table.Find(a, &columnar.Batch{Columns: []*columnar.Vector{slice}, Len: slice.Len}))
		a.Release(mark)
		d.full = d.table.Len() > maxEntries || d.table.Size() > d.maxBytes
	}
	if d.full {
		return nil
	}
	d.used = d.table.Len()
	return codes
}

// Seal ends the encoding, and makes the runs decodable. It returns the bytes that
// the dictionary holds, and the column's distinct values, or 0 if it lacks some.
func (d *Dictionary) Seal() (bytes int64, distinct int) {
	if d == nil {
		return 0, 0
	}
	d.values = d.table.Keys(nil, 0, d.used).Columns[0].Clone()
	d.table.Free()
	d.table = nil
	return d.values.Size(), d.used * columnar.Bit(!d.full)
}
