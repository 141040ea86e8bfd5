package sort

import (
	"fmt"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/columnar/rowkey"
	"github.com/glintdf/glint/internal/memory"
	"github.com/glintdf/glint/physical/exec"
)

// A TopK emits the first N rows of its input's order.
//
// Each worker collects candidates, and now and then sorts them and keeps N. The last of those is a
// cutoff for every worker, and after the first few batches hardly a row gets past it. If N is small,
// workers also pool their keys at once, which spares the scan every page that it can. Should N rows be
// too many to hold, the candidates go through a full sort.
type TopK struct {
	exec.Unary
	Order []rowkey.Order
	N     int64
	// Bound is the cutoff's value in the first term of Order, as a frozen vector of one row, or nil. No
	// row whose value comes after it is wanted, so a scan may skip those.
	Bound exec.Key[*atomic.Pointer[columnar.Vector]]
}

func (k *TopK) String() string { return fmt.Sprintf("TopK %d %s", k.N, rowkey.Format(k.Order)) }

// Run implements exec.Node.
func (k *TopK) Run(t *exec.Task, sink exec.Sink) (err error) {
	if k.N <= 0 {
		return nil
	}
	run := &topKRun{TopK: k, task: t, sorter: NewSorter(t, k.Types(), k.Order)}
	defer exec.CloseInto(&err, run.sorter)
	if k.N <= mostBestKeys {
		run.bestKeys = columnar.NewBatchBuilder(k.Types()).Finish()
	}
	locals := exec.NewLocals(t, run.newCandidates)
	ahead := k.Bound.Bind(t.Ahead(), &run.bound)
	err = ahead.Input(k.Input, func(w *exec.Worker, batch *columnar.Batch) error { return locals.Get(w).add(w, batch) })
	if err != nil {
		return err
	}
	all := locals.All()
	err = ahead.Parallel(len(all), func(w *exec.Worker, i int) error {
		c := all[i]
		defer c.reserved.Release()
		c.worker = w
		c.trim()
		return c.spill()
	})
	if err != nil {
		return err
	}

	stop, left := &exec.Stop{By: k}, k.N
	return stop.Filter(run.sorter.Emit(func(w *exec.Worker, batch *columnar.Batch) error {
		if err := w.AwaitTurn(); err != nil {
			return err
		}
		n := min(left, int64(batch.Len))
		left -= n
		if err := sink(w, batch.Slice(w.Arena, 0, int(n))); err != nil || left > 0 {
			return err
		}
		return stop
	}))
}

type topKRun struct {
	*TopK
	task   *exec.Task
	sorter *Sorter
	// cutoff is the key of one row that N rows are known not to come after.
	cutoff atomic.Pointer[rowkey.Keys]
	bound  atomic.Pointer[columnar.Vector]

	mu sync.Mutex
	// bestKeys are the first N rows so far, with only the columns of Order, while they are few and short.
	bestKeys *columnar.Batch
}

const mostBestKeys, mostBestKeyBytes = 1024, 1 << 20

// pool adds a worker's new candidates to the bestKeys.
func (r *topKRun) pool(a *columnar.Arena, batch *columnar.Batch) {
	keys := a.Batch(len(batch.Columns), batch.Len)
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.bestKeys == nil {
		return
	}
	keys.Len += r.bestKeys.Len
	for i, bestKeys := range r.bestKeys.Columns {
		keys.Columns[i] = columnar.Nulls(a, columnar.Void, keys.Len)
		if slices.ContainsFunc(r.Order, func(o rowkey.Order) bool { return o.Column == i }) {
			keys.Columns[i] = columnar.Concat(a, batch.Columns[i].Type, []*columnar.Vector{bestKeys, batch.Column(a, i)})
		}
	}
	best := rowkey.Of(a, keys, r.Order).Sort(a)
	if int64(len(best)) >= r.N {
		best = best[:r.N]
		r.tighten(keys.Select(a, best[r.N-1:]).Clone())
	}
	r.bestKeys = keys.Select(a, best).Clone()
	if r.bestKeys.Size() > mostBestKeyBytes {
		r.bestKeys = nil
	}
}

func (r *topKRun) tighten(row *columnar.Batch) {
	keys := rowkey.Of(nil, row, r.Order)
	for old := r.cutoff.Load(); old == nil || keys.Compare(0, *old, 0) < 0; old = r.cutoff.Load() {
		if r.cutoff.CompareAndSwap(old, &keys) {
			r.bound.Store(row.Columns[r.Order[0].Column])
		}
	}
}

// candidates are the rows of one worker that may be among the first N.
type candidates struct {
	*topKRun
	worker      *exec.Worker
	rows, spare *columnar.BatchBuilder
	reserved    *memory.Reservation
}

func (r *topKRun) newCandidates() *candidates {
	c := &candidates{topKRun: r, rows: columnar.NewBatchBuilder(r.Types()), spare: columnar.NewBatchBuilder(r.Types())}
	c.reserved = r.task.Memory().Reserve(c.spill)
	return c
}

func (c *candidates) add(w *exec.Worker, batch *columnar.Batch) error {
	c.worker = w
	a := w.Arena
	if cutoff := c.cutoff.Load(); cutoff != nil {
		batch = batch.Select(a, rowkey.Of(a, batch, c.Order).Before(a, *cutoff, 0))
		if batch.Len == 0 {
			return nil
		}
	}
	if int64(batch.Len)/2 > c.N {
		batch = batch.Select(a, rowkey.Of(a, batch, c.Order).Sort(a)[:c.N])
	}
	c.pool(a, batch)
	c.rows.Append(batch)
	if int64(c.rows.Len)/2 >= c.N {
		c.trim()
	}
	// Growing, trimming and spilling each copy the rows, so they must leave room for that.
	bytes := c.rows.Size() + c.spare.Size() + int64(c.rows.Len)*rowkey.SortBytesPerRow
	if bytes > c.task.Memory().Scope().PartitionBudget() {
		return c.spill()
	}
	return c.reserved.Resize(bytes)
}

// trim keeps the first N rows.
func (c *candidates) trim() {
	if int64(c.rows.Len) <= c.N {
		return
	}
	a := c.worker.Arena
	batch := c.rows.Batch(a)
	best := rowkey.Of(a, batch, c.Order).Sort(a)[:c.N]
	c.tighten(batch.Select(a, best[c.N-1:]).Clone())
	c.spare.Append(batch.Select(a, best))
	c.rows.Reset()
	c.rows, c.spare = c.spare, c.rows
}

// spill hands the rows to the sorter.
func (c *candidates) spill() error {
	batch := c.rows.Finish()
	c.spare.Finish()
	defer c.reserved.Shrink(c.reserved.Size())
	return c.task.EmitBatch(c.worker, batch, c.sorter.Add)
}
