package grouping

import (
	"math"
	"slices"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/internal/memory"
)

// A directMap finds a group without hashing when every key is an integer in a
// small range: the keys are coordinates in an array.
type directMap struct {
	axes    []axis
	numbers []int32 // by cell; -1 if there is no such group
	current bool    // numbers is laid out along axes
	budget  int     // cells that the rows so far have paid for clearing
	gaveUp  bool
}

// An axis gives the values of one key the coordinates 0 to size-1: their distance
// from lo, with null after hi.
type axis struct {
	lo, hi int64
	size   int
}

// find is Table.Find, but returns nil if the keys do not suit it. Until it gives
// up, it must be shown every batch.
func (d *directMap) find(a *columnar.Arena, stored *columnar.BatchBuilder, keys *columnar.Batch) []int32 {
	d.budget += cellsPerRow * keys.Len
	if d.gaveUp || !d.fit(a, keys) || !d.current && !d.layOut(a, stored) {
		return nil
	}
	return lookUp(a, d.numbers, d.cells(a, keys), stored.Len, func(firsts []int32) { stored.Append(keys.Select(a, firsts)) })
}

// catchUp stands for being shown the rows that the stored keys came from.
func (d *directMap) catchUp(a *columnar.Arena, stored *columnar.BatchBuilder, rows int) {
	d.budget += cellsPerRow * rows
	if !d.gaveUp && stored.Len > 0 {
		d.fit(a, stored.Batch(a))
	}
}

// fit grows the axes to cover a batch, and reports whether they can. It flattens
// the keys in place.
func (d *directMap) fit(a *columnar.Arena, keys *columnar.Batch) bool {
	if d.axes == nil {
		d.axes = slices.Repeat([]axis{{lo: math.MaxInt64, hi: math.MinInt64, size: 1}}, len(keys.Columns))
		d.gaveUp = slices.ContainsFunc(keys.Columns, func(v *columnar.Vector) bool { return !isInteger(v) })
	}
	for i, cells := 0, 1; i < len(d.axes) && !d.gaveUp; i++ {
		key := keys.Columns[i].Flatten(a)
		if keys.Columns[i] = key; key.Type.Width() == 1 {
			key = key.As(a, columnar.TinyInt)
		}
		if x := d.axes[i].covering(key.IntegerRange(a)); x != d.axes[i] {
			d.axes[i], d.current = x, false
		}
		cells *= d.axes[i].size
		d.gaveUp = cells > maxCells
	}
	return !d.gaveUp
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
	if grown.lo > 0 && grown.lo <= (grown.hi-grown.lo)/8 {
		grown.lo = 0 // so that the values are the coordinates
	}
	if spare := int64(x.size / 2); hi > x.hi {
		grown.hi += spare
	} else {
		grown.lo -= spare * int64(columnar.Bit(grown.lo != 0))
	}
	grown.size = int(grown.hi-grown.lo) + 2
	return grown
}

// layOut sizes the map for the axes and enters the stored keys, unless that is
// not yet worth it.
func (d *directMap) layOut(a *columnar.Arena, stored *columnar.BatchBuilder) bool {
	cells := 1
	for _, x := range d.axes {
		cells *= x.size
	}
	if d.current = cells <= d.budget; !d.current {
		return false
	}
	d.numbers = memory.Extend(d.numbers[:0], cells)[:cells]
	columnar.Fill(d.numbers, -1)
	const step = 4096
	for from, mark := 0, a.Mark(); from < stored.Len; from += step {
		for i, cell := range d.cells(a, stored.Batch(a).Slice(a, from, min(from+step, stored.Len))) {
			d.numbers[cell] = int32(from + i)
		}
		a.Release(mark)
	}
	return true
}

func (d *directMap) cells(a *columnar.Arena, keys *columnar.Batch) []int32 {
	first := keys.Columns[0]
	var cells []int32
	if first.Type.Width() == 4 && first.Valid == nil && d.axes[0].lo == 0 {
		cells = columnar.Values[int32](first)
	} else {
		cells = d.axes[0].refine(a, columnar.Zeros[int32](a, keys.Len), first)
	}
	for i, x := range d.axes[1:] {
		cells = x.refine(a, cells, keys.Columns[i+1])
	}
	return cells
}

// refine returns the cells that a flat key picks within coarser ones.
func (x axis) refine(a *columnar.Arena, coarse []int32, key *columnar.Vector) []int32 {
	cells := columnar.Alloc[int32](a, len(coarse))
	switch key.Type.Width() {
	case 1:
		refine(cells, coarse, columnar.Values[int8](key), x)
	case 4:
		refine(cells, coarse, columnar.Values[int32](key), x)
	default:
		refine(cells, coarse, key.Int64s(a), x)
	}
	if key.Valid != nil {
		for _, row := range key.Valid.Indices(a, key.Len, false) {
			cells[row] = (coarse[row]+1)*int32(x.size) - 1
		}
	}
	return cells
}

func refine[T columnar.Integer](cells, coarse []int32, values []T, x axis) {
	size, lo := int32(x.size), int32(x.lo)
	coarse, values = coarse[:len(cells)], values[:len(cells)]
	for i := range cells {
		cells[i] = coarse[i]*size + int32(values[i]) - lo
	}
}
