package decode

import (
	"slices"

	"github.com/glintdf/glint/columnar"
)

// worthSkipping is the gap before a selection's first row that repays renumbering it.
const worthSkipping = 64

// seekFlat moves a leaf that is in no list to a row. Pages on the way are not read.
func (c *chunk) seekFlat(a *columnar.Arena, row int64) error {
	for c.row < row {
		if err := c.needPage(); err != nil {
			return err
		}
		n := int(min(int64(c.left), row-c.row))
		if c.row += int64(n); n == c.left {
			c.left = 0
			continue
		}
		if err := c.load(); err != nil {
			return err
		}
		if err := c.skipEntries(a, n); err != nil {
			return err
		}
	}
	return nil
}

// readFlat reads n rows from the given one, or only those of a selection, of a
// leaf that is in no list. Pages without a selected row are not read.
func (c *chunk) readFlat(a *columnar.Arena, first int64, n int, selection []int32, keepLevels bool) (out leafBatch, err error) {
	if selection != nil {
		if len(selection) == 0 {
			return leafBatch{values: c.join(a, nil)}, nil
		}
		n = int(selection[len(selection)-1]) + 1
	}
	var space [2]*columnar.Vector
	parts, rows := space[:0], 0
	for from := 0; from < n; {
		if selection != nil && int(selection[0]) >= from+worthSkipping {
			from = int(selection[0])
		}
		if err := c.seekFlat(a, first+int64(from)); err != nil {
			return out, err
		}
		if err := c.needPage(); err != nil {
			return out, err
		}
		count := min(c.left, n-from)
		var picks []int32
		if selection != nil {
			inPage, _ := slices.BinarySearch(selection, int32(from+count))
			picks, selection = selection[:inPage], selection[inPage:]
			if inPage == 0 {
				from += count
				continue
			}
		}
		picks = shifted(a, picks, from)
		part, levels, err := c.readPage(a, count, picks, keepLevels)
		if err != nil {
			return out, err
		}
		if keepLevels {
			if levels != nil && picks != nil {
				levels = columnar.Gather(a, levels, picks)
			}
			out.definitions = c.appendDefinitions(a, out.definitions, rows, levels, part.Len)
		}
		parts, rows, from = append(parts, part), rows+part.Len, from+count
	}
	out.values = c.join(a, parts)
	return out, nil
}

// readPage returns the picked rows among the page's next n, and if asked the levels of all n.
func (c *chunk) readPage(a *columnar.Arena, n int, picks []int32, keepLevels bool) (*columnar.Vector, []int32, error) {
	if err := c.load(); err != nil {
		return nil, nil, err
	}
	c.row += int64(n)
	valid, levels, err := c.readDefinitions(a, n, keepLevels)
	if err != nil {
		return nil, nil, err
	}
	v, err := c.readValues(a, n, valid, picks)
	return v, levels, err
}

func shifted(a *columnar.Arena, rows []int32, by int) []int32 {
	if rows == nil || by == 0 {
		return rows
	}
	out := columnar.Alloc[int32](a, len(rows))
	for i, row := range rows {
		out[i] = row - int32(by)
	}
	return out
}

// appendDefinitions joins the levels of so many entries with those of n more. In
// both, nil stands for entries that all have a value.
func (c *chunk) appendDefinitions(a *columnar.Arena, before []int32, entries int, more []int32, n int) []int32 {
	if entries == 0 || before == nil && more == nil {
		return more
	}
	spell := func(levels []int32, n int) []int32 {
		if levels == nil {
			return slices.Repeat([]int32{c.node.Defined}, n)
		}
		return levels
	}
	return extend(a, spell(before, entries), spell(more, n))
}

// extend appends to a slice in the arena.
func extend(a *columnar.Arena, levels, more []int32) []int32 {
	if n := len(levels) + len(more); n > cap(levels) {
		levels = append(columnar.Alloc[int32](a, 2*n)[:0], levels...)
	}
	return append(levels, more...)
}
