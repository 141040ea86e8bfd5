// Package sort has the operators that order rows: a full sort and top-k.
//
// The full sort distributes rather than merges. Rows are scattered into ranges of keys as they arrive,
// through a shuffle that spills if it must; then each worker loads one range, which fits a cache,
// radix-sorts it and emits it. Every phase is parallel, and a row is usually written and read once:
//
//	first rows ─> sample ─> ranges
//	all rows ───> shuffle by range ─> split the ranges that came out too large ─> sort each
//
// Input that arrives in order, morsel by morsel, is only stored and put in line.
package sort

import (
	"github.com/glintdf/glint/columnar/rowkey"
	"github.com/glintdf/glint/physical/exec"
)

// A Sort emits its input in order.
type Sort struct {
	exec.Unary
	Order []rowkey.Order
}

func (s *Sort) String() string { return "Sort " + rowkey.Format(s.Order) }

// Run implements exec.Node.
func (s *Sort) Run(t *exec.Task, sink exec.Sink) (err error) {
	sorter := NewSorter(t, s.Types(), s.Order)
	defer exec.CloseInto(&err, sorter)
	if err := t.Ahead().Input(s.Input, sorter.Add); err != nil {
		return err
	}
	return sorter.Emit(sink)
}
