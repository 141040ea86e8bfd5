package aggregate

import (
	"cmp"
	"slices"
	"sort"

	"github.com/glintdf/glint/columnar"
)

// leastGroupsPerRange is the average length below which merging the tables is cheaper than emitting their ranges.
const leastGroupsPerRange = 256

// A keyCursor walks a table whose groups ascend by their first key.
type keyCursor struct {
	groupRange
	keys *columnar.Vector
}

// key returns that of the cursor's i-th group.
func (c *keyCursor) key(i int) int64 { return c.keys.Int64(c.from + i) }

// splitAscending sorts out tables whose groups ascend, as they do when workers take turns at an input that is in
// order. Final groups have a key that no other table has. Those that are left, at the ends of morsels, need merging.
// It gives up if some table does not ascend, or if the keys interleave closely.
func splitAscending(tables []*table) (final, contested []groupRange, ok bool) {
	var cursors []*keyCursor
	groups := 0
	for _, t := range tables {
		if t.len() == 0 {
			continue
		}
		if !t.groups.IsAscending() {
			return nil, nil, false
		}
		cursors = append(cursors, &keyCursor{t.all(), t.groups.Keys(nil, 0, t.len()).Columns[0]})
		groups += t.len()
	}
	for len(cursors) > 1 {
		if (len(final)+len(contested))*leastGroupsPerRange > groups {
			return nil, nil, false
		}
		slices.SortFunc(cursors, func(c, d *keyCursor) int { return cmp.Compare(c.key(0), d.key(0)) })
		least, bound := cursors[0], cursors[1].key(0)
		below := sort.Search(least.len(), func(i int) bool { return least.key(i) >= bound })
		if below > 0 {
			final = append(final, least.take(below))
		}
		for _, c := range cursors {
			if below == 0 && c.key(0) == bound {
				contested = append(contested, c.take(1))
			}
		}
		cursors = slices.DeleteFunc(cursors, func(c *keyCursor) bool { return c.len() == 0 })
	}
	for _, c := range cursors {
		final = append(final, c.groupRange)
	}
	return final, contested, true
}
