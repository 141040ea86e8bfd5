package sort

import (
	"cmp"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/columnar/rowkey"
	"github.com/glintdf/glint/physical/exec"
	"github.com/glintdf/glint/shuffle"
)

// A run is consecutive rows of one morsel that arrived in order.
type run struct {
	shuffle.Section
	first, last rowkey.Keys // of one row each
}

// A runFinder notes the runs among the rows of a shuffle, for as long as every batch is in order and no two
// runs overlap. The runs are then the sorted result as they lie.
type runFinder struct {
	rows     *exec.Writers
	order    []rowkey.Order
	keyOrder []rowkey.Order // the same, of a batch of only the keys
	keys     []int
	// leastRows is the mean length below which runs are not worth noting.
	leastRows int64
	open      *exec.Locals[openRun]
	gaveUp    atomic.Bool

	mu    sync.Mutex
	runs  []run // in order
	total int64
}

type openRun struct {
	run
	hasRows bool
}

func newRunFinder(t *exec.Task, rows *exec.Writers, order []rowkey.Order) *runFinder {
	f := &runFinder{rows: rows, order: order, keyOrder: slices.Clone(order), leastRows: int64(t.BatchRows / 4)}
	f.open = exec.NewLocals(t, func() *openRun { return new(openRun) })
	for i, term := range order {
		f.keys, f.keyOrder[i].Column = append(f.keys, term.Column), i
	}
	return f
}

// add writes a batch if it is in order, as all before it were, and reports whether it has.
func (f *runFinder) add(w *exec.Worker, batch *columnar.Batch) (bool, error) {
	if f.gaveUp.Load() {
		return false, nil
	}
	if !f.isWorthTesting(batch) || !rowkey.Of(w.Arena, batch, f.order).AreSorted(w.Arena) {
		f.gaveUp.Store(true)
		return false, nil
	}
	r, first := f.open.Get(w), f.keyOf(batch, 0)
	if r.hasRows && first.Compare(0, r.last, 0) < 0 {
		if err := f.closeRun(w); err != nil {
			return true, err
		}
	}
	if !r.hasRows {
		r.hasRows, r.first = true, first
		w.AtMorselEnd(func() error { return f.closeRun(w) })
	}
	r.last = f.keyOf(batch, batch.Len-1)
	return true, f.rows.WriteTo(w, batch, 0)
}

// isWorthTesting leaves out inputs that are small, or come in crumbs.
func (f *runFinder) isWorthTesting(batch *columnar.Batch) bool {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.total += int64(batch.Len)
	return f.total >= f.leastRows*int64(len(f.runs)+1)
}

func (f *runFinder) keyOf(batch *columnar.Batch, row int) rowkey.Keys {
	return rowkey.Of(nil, batch.Pick(nil, f.keys).Slice(nil, row, row+1).Clone(), f.keyOrder)
}

func (f *runFinder) closeRun(w *exec.Worker) (err error) {
	r := f.open.Get(w)
	if !r.hasRows || f.gaveUp.Load() {
		return nil
	}
	r.hasRows = false
	if r.Section, err = f.rows.Cut(w); err != nil {
		return err
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	at, _ := slices.BinarySearchFunc(f.runs, r.run, func(a, b run) int {
		return cmp.Or(a.first.Compare(0, b.first, 0), a.last.Compare(0, b.last, 0), -1) // after its equals
	})
	if at > 0 && !f.runs[at-1].precedes(r.run) || at < len(f.runs) && !r.precedes(f.runs[at]) {
		f.gaveUp.Store(true)
	}
	f.runs = slices.Insert(f.runs, at, r.run)
	return nil
}

func (r run) precedes(next run) bool { return r.last.Compare(0, next.first, 0) <= 0 }

// ranges returns all the rows in order, once their writers have finished, unless the finder has given up.
func (f *runFinder) ranges() (ranges []keyRange) {
	for _, r := range f.runs {
		ranges = appendRange(ranges, r.Section, true)
	}
	return ranges
}
