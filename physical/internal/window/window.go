// Package window computes functions over each row's window.
//
// Rows are shuffled by the hash of PARTITION BY. A part of the shuffle that suits one worker is loaded and
// sorted in memory. A larger one, or the whole input of a window without partitions, goes through the full
// sort into pages that can spill, and all workers share it. Either way each function moves forward over the
// sorted rows a batch at a time, so no window need fit in memory.
package window

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/columnar/rowkey"
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/expr/kernel"
	"github.com/glintdf/glint/physical/exec"
	"github.com/glintdf/glint/physical/internal/sort"
	"github.com/glintdf/glint/shuffle"
)

// A Window emits the first Passed columns of its input, and then one for each call.
type Window struct {
	exec.Unary
	Passed      int
	PartitionBy []int
	OrderBy     []rowkey.Order
	Calls       []Call
	// Top, if positive, lets rows be dropped for which the first call, a rank, would be greater.
	Top int64
}

// A Call is a function over a window.
type Call struct {
	Name string
	Type *columnar.Type
	// Args are columns: those of an aggregate; the value of nth_value; the value of lag or lead, and
	// then its default unless that is null.
	Args []int
	// N is the constant argument of ntile, nth_value, lag or lead.
	N           int64
	IgnoreNulls bool
	// Aggregate is nil for a window function. Filter, if it has a column, picks the rows that count.
	Aggregate *kernel.Aggregate
	Filter    []int
	Frame     Frame
}

// A Frame is the rows that an aggregate or nth_value covers.
type Frame struct {
	Range      bool
	Start, End Bound
}

// A Bound is one end of a frame. One that precedes or follows has a count of Rows or, in a range, a
// Column with the value of the sort key at the bound.
type Bound struct {
	Kind   expr.BoundKind
	Rows   int64
	Column int
}

const (
	// morselRows is the least work worth a morsel: smaller parts of the shuffle are joined.
	morselRows = 16 << 10
	// sharedRows is the size below which sharing a part among workers costs more than it gains.
	sharedRows = 512 << 10
	// mostPagedWorkers share a paged part. Each reads all of it to find the partitions, so more gain little.
	mostPagedWorkers = 8
	// bytesPerRow is what sorting a part takes besides its rows: the sort's own, and the ties.
	bytesPerRow = rowkey.SortBytesPerRow + 4
)

// Types implements exec.Node.
func (n *Window) Types() []*columnar.Type {
	types := slices.Clone(n.Input.Types()[:n.Passed])
	for _, call := range n.Calls {
		types = append(types, call.Type)
	}
	return types
}

func (n *Window) String() string {
	names := make([]string, len(n.Calls))
	for i, call := range n.Calls {
		names[i] = call.Name
	}
	text := fmt.Sprintf("Window [%s] partition by %s order by %s", strings.Join(names, ", "),
		rowkey.Format(rowkey.Ascending(n.PartitionBy...)), rowkey.Format(n.OrderBy))
	if n.Top > 0 {
		text += fmt.Sprintf(" top %d", n.Top)
	}
	return text
}

// order sorts rows by partition, and within each by ORDER BY.
func (n *Window) order() []rowkey.Order {
	return append(rowkey.Ascending(n.PartitionBy...), n.OrderBy...)
}

// Run implements exec.Node.
func (n *Window) Run(t *exec.Task, sink exec.Sink) error {
	if len(n.PartitionBy) == 0 && len(n.OrderBy) > 0 {
		return n.runSorted(t, func(add exec.Sink) error { return n.readInput(t.Ahead(), add) }, sink)
	}
	options := shuffle.Options{Types: n.Input.Types(), Partitions: 1}
	var partition exec.Partitioner
	if len(n.PartitionBy) > 0 {
		options.Partitions = shuffle.DefaultPartitions(t.Settings)
		partition = exec.ByHash(n.PartitionBy, options.Partitions, 0)
	}
	ahead := t.Ahead()
	input := ahead.NewWriters(shuffle.New(t.Memory(), options))
	if err := n.readInput(ahead, input.Sink(partition)); err != nil {
		return err
	}
	if err := input.Finish(); err != nil {
		return err
	}

	budget, fairShare := t.Memory().Scope().PartitionBudget(), input.All().Rows/int64(t.Threads)
	mostRows := min(max(sharedRows, fairShare+fairShare/2), sort.MostRowsAtOnce)
	var small, large []shuffle.Section
	for _, part := range input.Coalesced(morselRows, budget/2) {
		if loadedBytes(part) > budget || part.Rows > mostRows {
			large = append(large, part)
		} else {
			small = append(small, part)
		}
	}
	// Parts of far more than the usual size go first, so that no worker is left with one at the end.
	slices.SortStableFunc(small, func(a, b shuffle.Section) int { return cmp.Compare(b.Rows/(sharedRows/4), a.Rows/(sharedRows/4)) })
	sizes := make([]int64, len(small))
	for i, part := range small {
		sizes[i] = loadedBytes(part)
	}
	if err := t.Fitting(sizes).Parallel(len(small), func(w *exec.Worker, i int) error { return n.runLoaded(t, w, small[i], sink) }); err != nil {
		return err
	}
	for _, part := range large {
		if err := n.runLarge(t, part, sink); err != nil {
			return err
		}
	}
	return input.Close()
}

func loadedBytes(part shuffle.Section) int64 { return part.LoadBytes() + part.Rows*bytesPerRow }

func (n *Window) runLoaded(t *exec.Task, w *exec.Worker, part shuffle.Section, sink exec.Sink) error {
	defer part.Release()
	return part.Load(w.Arena, part.Rows*bytesPerRow, func(batch *columnar.Batch) (err error) {
		rows := &loadedRows{batch: batch}
		rows.order, rows.tied = sortWithTies(w.Arena, batch, n.order())
		e := n.newEvaluator(t, rows)
		defer exec.CloseInto(&err, e)
		return e.emit(w, 0, part.Rows, sink)
	})
}

func (n *Window) runLarge(t *exec.Task, part shuffle.Section, sink exec.Sink) error {
	t.Note("paged a large partition")
	if len(n.order()) == 0 {
		return n.runPaged(t, []shuffle.Section{part}, sink)
	}
	return n.runSorted(t, func(add exec.Sink) error { return t.Drain(add, part) }, sink)
}

// runSorted puts the rows that read pushes through the full sort.
func (n *Window) runSorted(t *exec.Task, read func(exec.Sink) error, sink exec.Sink) (err error) {
	sorter := sort.NewSorter(t, n.Input.Types(), n.order())
	defer exec.CloseInto(&err, sorter)
	if err := read(sorter.Add); err != nil {
		return err
	}
	sorted, err := sorter.Store()
	if err != nil {
		return err
	}
	return n.runPaged(t, sorted, sink)
}

func (n *Window) runPaged(t *exec.Task, sorted []shuffle.Section, sink exec.Sink) error {
	pages := newPageSet(sorted, n.Input.Types(), n.order())
	// Workers take morsels in order, so each one's evaluator only ever moves forward.
	shared := new(partitionResults)
	evaluators := exec.NewLocals(t, func() *evaluator {
		e := n.newEvaluator(t, pages.open())
		e.sharedResults = shared
		return e
	})
	// Two workers copy the page in which a morsel ends, so long morsels waste less.
	length := max(morselRows, min(pages.len()/(4*mostPagedWorkers), 8*morselRows))
	err := t.WithWorkers(mostPagedWorkers).Parallel(int((pages.len()+length-1)/length), func(w *exec.Worker, i int) error {
		from := int64(i) * length
		return evaluators.Get(w).emit(w, from, min(from+length, pages.len()), sink)
	})
	for _, e := range evaluators.All() {
		exec.CloseInto(&err, e)
	}
	return err
}

// sortWithTies is rowkey's, for an ordering that may have no terms.
func sortWithTies(a *columnar.Arena, batch *columnar.Batch, order []rowkey.Order) (rows, ties []int32) {
	if len(order) == 0 {
		return a.Sequence(0, batch.Len), columnar.Zeros[int32](a, batch.Len)
	}
	return rowkey.Of(a, batch, order).SortWithTies(a)
}
