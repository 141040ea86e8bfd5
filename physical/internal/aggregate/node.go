// Package aggregate groups rows and computes aggregates over the groups.
//
// Each worker aggregates its rows in a table of its own. If those stay small, one
// worker merges them. Otherwise their partial results go through a shuffle, and
// workers merge one partition each; the same path spills.
//
//	rows ─> table ──(full, or asked to spill)──> partial results ─┐
//	  └──(keys nearly unique: the table is skipped)──> rows ──────┴─> shuffle ─> table ─> results
//
// With more than two workers their own tables are kept smaller, and shared tables take the
// shuffle's place for as long as the groups fit them.
package aggregate

import (
	"slices"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/expr/kernel"
	"github.com/glintdf/glint/physical/exec"
	"github.com/glintdf/glint/shuffle"
)

// A Strategy is how a node finds its groups.
type Strategy uint8

const (
	// Hash looks keys up in tables. With states that grow it is called object
	// hash, and sorts a partition that does not fit instead of splitting it.
	Hash Strategy = iota
	// Sort merges partial results that the shuffle has sorted.
	Sort
	// Presorted streams over input that is in order of the keys already. It
	// cannot serve distinct calls.
	Presorted
)

// NoFilter is the Filter of a Call that takes every row.
const NoFilter = -1

// A Call is one aggregate function over columns of the input.
type Call struct {
	Kernel   *kernel.Aggregate
	Type     *columnar.Type
	Args     []int
	Filter   int
	Distinct bool
}

// A Node emits the keys of each group, then the result of each call.
type Node struct {
	exec.Unary
	// Keys is how many of the input's first columns are the keys.
	Keys     int
	Calls    []Call
	Strategy Strategy
	// Ordered shows the accumulators each group's rows in the input's order.
	Ordered bool
	// Writer names the shuffle's writer.
	Writer string
	exec.Label
}

// Types returns the types of the keys and results.
func (n *Node) Types() []*columnar.Type {
	types := slices.Clone(n.Input.Types()[:n.Keys])
	for _, call := range n.Calls {
		types = append(types, call.Type)
	}
	return types
}

func (n *Node) String() string {
	name := "Hash"
	if n.Strategy != Hash {
		name = "Sort"
	} else if slices.ContainsFunc(n.Calls, func(c Call) bool { return c.Kernel.Growing }) {
		name = "ObjectHash"
	}
	if n.Keys == 0 || n.Strategy == Presorted {
		return name + n.Label()
	}
	return name + n.Label() + " writer=" + n.Writer
}

// Run aggregates the input. Distinct calls read it through an aggregation of their
// own, by the keys and their arguments, which drops the repeats.
func (n *Node) Run(t *exec.Task, sink exec.Sink) (err error) {
	l, distinct := n.layout()
	if l.grows() {
		largeGroups := shuffle.NewRuns(t.Memory(), len(n.Calls))
		defer exec.CloseInto(&err, largeGroups)
		l.largeGroups = largeGroups
	}
	if n.Strategy == Presorted {
		return n.stream(t, l, sink)
	}
	ahead := t.Ahead()
	main := l.newRun(ahead, n.Strategy == Sort, n.Ordered)
	defer exec.CloseInto(&err, main)
	deduplicators := make([]*run, len(distinct))
	for i := range distinct {
		deduplicators[i] = (&layout{keys: l.feeds[i+1].types, feeds: []feed{{types: l.feeds[i+1].types}}}).newRun(ahead, false, false)
		defer exec.CloseInto(&err, deduplicators[i])
	}
	read := ahead.Input
	if n.Ordered {
		read = ahead.InOrder
	}
	if err := read(n.Input, func(w *exec.Worker, batch *columnar.Batch) error {
		for i, columns := range distinct {
			if err := deduplicators[i].add(w, 0, batch.Pick(w.Arena, columns)); err != nil {
				return err
			}
		}
		if len(distinct) > 0 && len(l.feeds[0].calls) == 0 {
			return nil
		}
		return main.add(w, 0, batch)
	}); err != nil {
		return err
	}
	for i, unique := range deduplicators {
		if err := unique.emit(ahead, func(w *exec.Worker, batch *columnar.Batch) error {
			if n.Ordered {
				if err := w.AwaitTurn(); err != nil {
					return err
				}
			}
			return main.add(w, i+1, batch)
		}); err != nil {
			return err
		}
	}
	return main.emit(t, sink)
}

func (n *Node) stream(t *exec.Task, l *layout, sink exec.Sink) error {
	s := l.newStream(t, sink)
	defer s.reserved.Release()
	if err := t.InOrder(n.Input, func(w *exec.Worker, batch *columnar.Batch) error { return s.add(w, 0, batch) }); err != nil {
		return err
	}
	return t.Parallel(1, func(w *exec.Worker, _ int) error { return s.finish(w) })
}

// layout puts the plain calls on feed 0, the input. Feed i+1 has the input's
// columns distinct[i], without repeats.
func (n *Node) layout() (l *layout, distinct [][]int) {
	types := n.Input.Types()
	l = &layout{keys: types[:n.Keys], feeds: []feed{{types: types}}}
	for i, call := range n.Calls {
		l.kernels = append(l.kernels, call.Kernel)
		if !call.Distinct {
			l.feeds[0].calls = append(l.feeds[0].calls, feedCall{i, call.Args, call.Filter})
			continue
		}
		columns, onFeed := n.distinctColumns(call)
		onFeed.aggregate = i
		at := slices.IndexFunc(distinct, func(other []int) bool { return slices.Equal(other, columns) })
		if at < 0 {
			at, distinct, l.feeds = len(distinct), append(distinct, columns), append(l.feeds, feed{})
			for _, column := range columns {
				l.feeds[at+1].types = append(l.feeds[at+1].types, types[column])
			}
		}
		l.feeds[at+1].calls = append(l.feeds[at+1].calls, onFeed)
	}
	return l, distinct
}

// distinctColumns returns the input columns that a distinct call deduplicates
// by, and the call as it reads those.
func (n *Node) distinctColumns(call Call) ([]int, feedCall) {
	var columns []int
	add := func(column int) int {
		columns = append(columns, column)
		return len(columns) - 1
	}
	for key := range n.Keys {
		add(key)
	}
	onFeed := feedCall{filter: NoFilter}
	for _, arg := range call.Args {
		onFeed.args = append(onFeed.args, add(arg))
	}
	if call.Filter != NoFilter {
		onFeed.filter = add(call.Filter)
	}
	return columns, onFeed
}
