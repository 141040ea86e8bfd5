package grouping

import (
	"slices"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/internal/memory"
)

// A codeCache remembers the group of each code, for keys that are dictionaries
// with the same codes: one column of a file, or the columns of a join's build
// side. It is emptied when the dictionaries change.
type codeCache struct {
	bases   []*columnar.Vector
	numbers []int32 // by code; -1 if unknown
	budget  int     // codes that the rows so far have paid for clearing
}

func isCoded(v *columnar.Vector) bool { return v.Form == columnar.Dictionary && v.Base.Frozen }

func sameCodes(v, w *columnar.Vector) bool {
	return isCoded(v) && isCoded(w) && v.Base.Len == w.Base.Len &&
		(&v.Codes[0] == &w.Codes[0] || slices.Equal(v.Codes, w.Codes))
}

// find is Table.Find, but returns nil if the keys do not suit it.
func (c *codeCache) find(a *columnar.Arena, t *Table, keys *columnar.Batch) []int32 {
	first := keys.Columns[0]
	if slices.ContainsFunc(keys.Columns, func(v *columnar.Vector) bool { return !sameCodes(first, v) }) {
		return nil
	}
	if !slices.EqualFunc(c.bases, keys.Columns, func(base, v *columnar.Vector) bool { return base == v.Base }) {
		size := first.Base.Len
		if c.budget += cellsPerRow * keys.Len; size > min(maxCells, c.budget) {
			return nil
		}
		c.bases, c.budget = c.bases[:0], 0
		for _, v := range keys.Columns {
			c.bases = append(c.bases, v.Base)
		}
		c.numbers = memory.Extend(c.numbers[:0], size)[:size]
		columnar.Fill(c.numbers, -1)
	}
	return lookUp(a, c.numbers, first.Codes, 0, func(firsts []int32) {
		unknown := keys.Select(a, firsts).Dense(a)
		for i, v := range unknown.Columns {
			unknown.Columns[i] = v.Flatten(a)
		}
		for i, number := range t.hashes.find(a, t.keys, unknown) {
			c.numbers[first.Codes[firsts[i]]] = number
		}
	})
}
