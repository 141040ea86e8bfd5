package join

import (
	"cmp"
	"slices"
	"sort"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/columnar/rowkey"
	"github.com/glintdf/glint/physical/exec"
)

// mergeAsOf is the as-of join of sides that are sorted by their keys and values. Each batch of build rows
// becomes a table, together with the few earlier rows that can still be someone's neighbour. It serves the
// probe rows that come before its last row, so the memory is the same however many rows a key has.
func (j *joiner) mergeAsOf(w *exec.Worker, build, probe *cursor) error {
	rows := columnar.NewBatchBuilder(j.build.Input.Types())
	for mark := w.Arena.Mark(); ; w.Arena.Release(mark) {
		if err := cmp.Or(w.Err(), build.refill(), probe.refill()); err != nil || probe.batch == nil {
			return err
		}
		if build.batch == nil {
			return j.probeSorted(w, rows.Batch(w.Arena), probe, nil)
		}
		rows.Append(build.batch)
		build.position = build.batch.Len
		bound := build.lastKey()
		if probe.keys.Compare(probe.position, bound, 0) < 0 {
			if err := j.probeSorted(w, rows.Batch(w.Arena), probe, &bound); err != nil {
				return err
			}
		}
		kept := lastNeighbours(w.Arena, rows.Batch(w.Arena), build.order).Clone()
		rows.Reset()
		rows.Append(kept)
	}
}

// lastNeighbours returns what a value from that of the last row on may be paired with: the first and the last
// row with that value, and the row before them.
func lastNeighbours(a *columnar.Arena, sorted *columnar.Batch, order []rowkey.Order) *columnar.Batch {
	keys, last := rowkey.Of(a, sorted, order), sorted.Len-1
	first := sort.Search(last, func(row int) bool { return keys.Compare(row, keys, last) == 0 })
	return sorted.Select(a, slices.Compact([]int32{int32(max(0, first-1)), int32(first), int32(last)}))
}

// probeSorted joins the probe rows that come before a bound, or with a nil bound all that are left.
func (j *joiner) probeSorted(w *exec.Worker, build *columnar.Batch, probe *cursor, bound *rowkey.Keys) error {
	t, err := j.newTable(w.Executor(), &store{Batch: build}, float64(build.Len))
	if err != nil {
		return err
	}
	defer t.free()
	for mark := w.Arena.Mark(); probe.batch != nil; w.Arena.Release(mark) {
		var batch *columnar.Batch
		if bound != nil {
			batch = probe.take(w.Arena, *bound, false)
		} else {
			batch = probe.batch.Slice(w.Arena, probe.position, probe.batch.Len)
			probe.position = probe.batch.Len
		}
		if batch.Len == 0 {
			return nil
		}
		if err := j.probeAsOf(w, t, batch); err != nil {
			return err
		}
		if err := probe.refill(); err != nil {
			return err
		}
	}
	return nil
}
