package join

import (
	"slices"
	"sync/atomic"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/columnar/rowkey"
	"github.com/glintdf/glint/physical/exec"
	"github.com/glintdf/glint/physical/internal/keyfilter"
	"github.com/glintdf/glint/shuffle"
)

// A table is build rows with their index. Probing workers share it.
type table struct {
	rows    *store
	keys    []*columnar.Vector
	index   index
	matched marks         // nil unless the join type needs it
	byCode  []codeMatches // by worker
	// alternatives, if there are any, have the indexes.
	alternatives []*table
}

// tableBytes estimates the memory that a table of the given rows needs.
func (j *joiner) tableBytes(rows ...shuffle.Section) (bytes int64) {
	perRow := indexBytesPerRow*int64(max(1, len(j.alternatives))) + boundsBytesPerRow(j.build.Bounds)
	for _, section := range rows {
		bytes += section.Bytes + section.Rows*perRow
	}
	return bytes
}

// load builds a table of some of the build side, for about so many probe rows.
func (j *joiner) load(e exec.Executor, probeRows float64, sections ...shuffle.Section) (*table, error) {
	rows, err := j.newStore(e, sections)
	if err != nil {
		return nil, err
	}
	return j.newTable(e, rows, probeRows)
}

// newTable indexes build rows.
func (j *joiner) newTable(e exec.Executor, rows *store, probeRows float64) (_ *table, err error) {
	keys := rows.Pick(nil, j.build.Keys)
	t := &table{rows: rows, keys: keys.Columns, index: index{nullSafe: j.matchingNulls(keys)}, byCode: make([]codeMatches, j.task.Threads)}
	if j.build.emits.tracksMatches() {
		t.matched = make(marks, columnar.BitmapWords(rows.Len))
	}
	if j.alternatives != nil {
		return t, j.indexAlternatives(e, t, probeRows)
	}
	if len(t.keys) == 1 && !t.index.nullSafe[0] {
		if t.index.dense, err = keyfilter.NewDense(e, t.keys[0], probeRows); err != nil {
			return nil, err
		}
	}
	if err := t.index.build(e, keys); err != nil || len(j.build.Bounds) == 0 {
		return t, err
	}
	order := []rowkey.Order{j.build.Bounds[0].order()}
	if j.AsOf != nil {
		order = append(order, j.numberOrder())
	} else if len(t.keys) > 0 && !t.index.isWorthSorting(j.build.Bounds, probeRows) {
		return t, nil
	}
	return t, t.index.sortByBounds(e, rows.Batch, j.build.Bounds, order)
}

// matchingNulls returns which keys can match by being null: those that are null-safe, and null in some build row.
func (j *joiner) matchingNulls(keys *columnar.Batch) []bool {
	matching := slices.Clone(j.NullSafe)
	for i, key := range keys.Columns {
		matching[i] = matching[i] && key.Valid != nil
	}
	return matching
}

// verified drops the pairs whose keys differ although their hashes agree.
func (t *table) verified(a *columnar.Arena, keys *columnar.Batch, probe, build []int32) (_, _ []int32) {
	if t.index.entries == nil || t.index.exact {
		return probe, build
	}
	equal := columnar.EqualRows(a, pick(a, keys, probe).Dense(a).Columns, columnar.TakeAll(a, t.keys, build), len(build))
	return keepPairs(a, probe, build, columnar.Where(a, equal))
}

// pairs is index.pairs for the rows whose keys are equal.
func (t *table) pairs(a *columnar.Arena, keys *columnar.Batch, c *candidates, quota, limit int) (probe, build []int32) {
	probe, build = t.index.pairs(a, c, quota, limit)
	return t.verified(a, keys, probe, build)
}

func keepPairs(a *columnar.Arena, probe, build, kept []int32) (_, _ []int32) {
	if len(kept) == len(probe) {
		return probe, build
	}
	return columnar.Gather(a, probe, kept), columnar.Gather(a, build, kept)
}

func (t *table) size() int64 {
	bytes := t.rows.size() + t.index.size() + 8*int64(len(t.matched))
	for _, alternative := range t.alternatives {
		bytes += alternative.index.size()
	}
	return bytes
}

func (t *table) free() {
	t.rows.free()
	t.index.free()
	for _, alternative := range t.alternatives {
		alternative.index.free()
	}
}

// marks is a bitmap that workers set concurrently.
type marks []atomic.Uint64

func (m marks) has(row int32) bool { return m[row>>6].Load()>>(uint(row)&63)&1 != 0 }

// set marks a row, and reports whether it was marked already.
func (m marks) set(row int32) (before bool) {
	bit := uint64(1) << (uint(row) & 63)
	return m.has(row) || m[row>>6].Or(bit)&bit != 0
}

// setAll marks rows. Most are marked already, and which are not is unpredictable.
func (m marks) setAll(a *columnar.Arena, rows []int32) {
	fresh, n := columnar.Alloc[int32](a, len(rows)), 0
	for _, row := range rows {
		fresh[n] = row
		n += 1 - columnar.Bit(m.has(row))
	}
	for _, row := range fresh[:n] {
		m.set(row)
	}
}

// flags returns the marks of rows from to to-1.
func (m marks) flags(a *columnar.Arena, from, to int) []bool {
	flags := columnar.Alloc[bool](a, to-from)
	for i := range flags {
		flags[i] = m.has(int32(from + i))
	}
	return flags
}
