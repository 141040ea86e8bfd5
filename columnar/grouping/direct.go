package grouping

import (
	"math"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/internal/memory"
)

const (
	// maxCells bounds a direct map at 16 MiB.
	maxCells = 1 << 22
	// cellsPerRow keeps the cost of clearing a map below that of hashing the rows.
	cellsPerRow = 16
)

// A directMap finds a group without hashing when every key is a dictionary code
// or an integer in a small range: the keys are coordinates in an array.
//
// With integers alone the map knows every group. A dictionary may hold a value
// twice, and the next one has other codes, so with one the map is only a cache in
// front of the hash table, and is emptied when the dictionary changes.
type directMap struct {
	axes    []axis
	numbers []int32 // by cell; -1 if unknown
	current bool    // numbers is laid out along axes
	budget  int     // cells that the rows since the last layout have paid for
	gaveUp  bool
}

// An axis gives the values of one key the coordinates 0 to size-1.
type axis struct {
	dictionary *columnar.Vector
	// An integer's coordinate is its distance from lo; null follows hi.
	lo, hi int64
	size   int
}

func (d *directMap) reset() { *d = directMap{numbers: d.numbers} }

// find is Table.Find, but returns nil if the keys do not suit it.
func (d *directMap) find(a *columnar.Arena, g *Table, keys *columnar.Batch) []int32 {
	d.budget += cellsPerRow * keys.Len
	if d.gaveUp || !d.fit(a, keys) || !d.current && !d.layOut(a, g) {
		return nil
	}
	cells := d.cells(a, keys)
	numbers := columnar.Gather(a, d.numbers, cells)
	if lo, _ := columnar.Of(a, columnar.Int, numbers).IntegerRange(a); lo >= 0 {
		return numbers
	}
	// Number the first row of each unknown cell as a new group, for now.
	firsts, next := columnar.Alloc[int32](a, len(cells))[:0], int32(g.Len())
	for i, cell := range cells {
		if d.numbers[cell] < 0 {
			d.numbers[cell] = next + int32(len(firsts))
			firsts = append(firsts, int32(i))
		}
	}
	if unknown := keys.Select(a, firsts); d.knowsAll() {
		g.keys.Append(unknown)
	} else {
		for i, number := range g.findByHash(a, unknown.Dense(a)) {
			d.numbers[cells[firsts[i]]] = number
		}
	}
	return columnar.Gather(a, d.numbers, cells)
}

func (d *directMap) knowsAll() bool {
	for _, x := range d.axes {
		if x.dictionary != nil {
			return false
		}
	}
	return true
}

// fit changes the axes to cover a batch, and reports whether they can. It
// flattens the integer keys in place.
func (d *directMap) fit(a *columnar.Arena, keys *columnar.Batch) bool {
	for len(d.axes) < len(keys.Columns) {
		d.axes = append(d.axes, axis{lo: math.MaxInt64, hi: math.MinInt64, size: 1})
	}
	fits := true
	for i, key := range keys.Columns {
		x := d.axes[i]
		switch storage := key.Type.Storage(); {
		case storage.IsInteger() || storage == columnar.StoreBool:
			if key = key.Flatten(a); storage == columnar.StoreBool {
				keys.Columns[i], key = key, key.As(a, columnar.TinyInt)
			} else {
				keys.Columns[i] = key
			}
			x = x.covering(key.IntegerRange(a))
			d.gaveUp = d.gaveUp || x.size > maxCells
		case key.Form != columnar.Flat && key.Base.Frozen:
			x = axis{dictionary: key.Base, size: key.Base.Len}
		default:
			fits = false
		}
		if x != d.axes[i] {
			d.axes[i], d.current = x, false
		}
	}
	return fits && !d.gaveUp
}

// covering returns an axis that also spans lo to hi. One that has to grow gets
// room to spare, so that ascending keys do not make it grow with every batch.
func (x axis) covering(lo, hi int64) axis {
	if lo > hi || x.lo <= lo && hi <= x.hi {
		return x
	}
	grown := axis{lo: min(lo, x.lo), hi: max(hi, x.hi), size: maxCells + 1}
	if uint64(grown.hi-grown.lo) >= maxCells || grown.lo < math.MinInt64/2 || grown.hi > math.MaxInt64/2 {
		return grown
	}
	if spare := int64(x.size / 2); hi > x.hi {
		grown.hi += spare
	} else {
		grown.lo -= spare
	}
	grown.size = int(grown.hi-grown.lo) + 2
	return grown
}

// layOut sizes the map for the axes, unless that is too large or not yet worth it.
func (d *directMap) layOut(a *columnar.Arena, g *Table) bool {
	cells := 1
	for _, x := range d.axes {
		if cells *= x.size; cells > min(maxCells, d.budget) {
			d.gaveUp = cells > maxCells && d.knowsAll()
			return false
		}
	}
	d.numbers = memory.Extend(d.numbers[:0], cells)[:cells]
	columnar.Fill(d.numbers, -1)
	if d.current = true; d.knowsAll() {
		defer a.Release(a.Mark())
		for number, cell := range d.cells(a, g.keys.Batch(a)) {
			d.numbers[cell] = int32(number)
		}
	} else {
		d.budget -= cells
	}
	return true
}

func (d *directMap) cells(a *columnar.Arena, keys *columnar.Batch) []int32 {
	cells := d.axes[0].coordinates(a, keys.Columns[0])
	for i, x := range d.axes[1:] {
		next, size := x.coordinates(a, keys.Columns[i+1])[:len(cells)], int32(x.size)
		combined := columnar.Alloc[int32](a, len(cells))[:len(cells)]
		for row, cell := range cells {
			combined[row] = cell*size + next[row]
		}
		cells = combined
	}
	return cells
}

func (x axis) coordinates(a *columnar.Arena, key *columnar.Vector) []int32 {
	switch key.Form {
	case columnar.Dictionary:
		return key.Codes
	case columnar.Constant:
		return columnar.Zeros[int32](a, key.Len)
	default:
	}
	out := columnar.Alloc[int32](a, key.Len)
	switch key.Type.Width() {
	case 1:
		subtract(out, columnar.Values[int8](key), x.lo)
	case 4:
		subtract(out, columnar.Values[int32](key), x.lo)
	default:
		subtract(out, key.Int64s(a), x.lo)
	}
	if key.Valid != nil {
		for _, row := range key.Valid.Indices(a, key.Len, false) {
			out[row] = int32(x.size - 1)
		}
	}
	return out
}

func subtract[T columnar.Integer](out []int32, values []T, lo int64) {
	for i, x := range values[:len(out)] {
		out[i] = int32(x) - int32(lo)
	}
}
