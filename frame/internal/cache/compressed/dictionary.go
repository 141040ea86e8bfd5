package compressed

import (
	"sync"
	"sync/atomic"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/internal/grouping"
)

// maxEntries is the most strings for which operators still gain by working on codes.
const maxEntries = 1 << 22

// A Dictionary holds the distinct strings of a whole column, so that a code means
// the same in every run. Runs may be encoded concurrently. A nil Dictionary holds
// nothing.
type Dictionary struct {
	size    atomic.Int64
	mu      sync.Mutex
	table   *grouping.Table
	hasRoom func(bytes int64) bool
	rows    int // that it has been shown
	full    bool
	used    int // entries that the coded runs refer to
	values  *columnar.Vector
}

// NewDictionary returns a dictionary that stops taking runs once hasRoom refuses
// its size, or nil if t is not a string or binary type.
func NewDictionary(t *columnar.Type, hasRoom func(bytes int64) bool) *Dictionary {
	if t.Storage() != columnar.StoreView {
		return nil
	}
	return &Dictionary{table: grouping.NewTable([]*columnar.Type{t}), hasRoom: hasRoom}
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
		d.rows += slice.Len
		d.full = !isPromising(d.table.Len(), d.rows) || !d.hasRoom(d.table.Size())
	}
	d.size.Store(d.table.Size())
	if d.full {
		return nil
	}
	d.used = d.table.Len()
	return codes
}

// isPromising reports whether a dictionary is worth going on with. The larger it grows, the more of the rows must
// have been repeats, up to half. A column that draws evenly from a million strings just keeps up with that.
func isPromising(entries, rows int) bool {
	const few, many = 1 << 17, 1 << 20
	repeats := float64(rows-entries) / float64(rows)
	return entries <= few || entries <= maxEntries && repeats >= float64(min(entries, many))/many/2
}

// Size returns the bytes that the dictionary holds until it is sealed.
func (d *Dictionary) Size() int64 {
	if d == nil {
		return 0
	}
	return d.size.Load()
}

// Seal ends the encoding, and makes the runs decodable. It returns the bytes that the dictionary holds.
func (d *Dictionary) Seal() (bytes int64) {
	if d == nil {
		return 0
	}
	d.values = d.table.Keys(nil, 0, d.used).Columns[0].Clone()
	d.table.Free()
	d.table = nil
	return d.values.Size()
}

// Complete returns the strings of a sealed dictionary if every run is coded in it, and else nil.
func (d *Dictionary) Complete() *columnar.Vector {
	if d == nil || d.full || d.used == 0 {
		return nil
	}
	return d.values
}
