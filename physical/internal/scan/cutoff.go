package scan

import (
	"sync/atomic"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/columnar/rowkey"
	"github.com/glintdf/glint/io"
	"github.com/glintdf/glint/physical/exec"
)

// A Cutoff is a bound that an operator further up tightens while the scan runs.
// It does not want the rows that come after Value, unless that is nil.
type Cutoff struct {
	Column                 int
	Descending, NullsFirst bool
	Value                  *exec.Key[*atomic.Pointer[columnar.Vector]]
	latest                 *atomic.Pointer[columnar.Vector] // set in a run's copy
}

// appendPredicate adds the predicate that says the same, if there is one: a
// comparison rejects nulls, so it serves only where they come last.
func (c Cutoff) appendPredicate(all []io.Predicate) []io.Predicate {
	switch value := c.latest.Load(); {
	case value == nil || c.NullsFirst || value.IsNull(0):
		return all
	case c.Descending:
		return append(all, io.Predicate{Column: c.Column, Op: io.GreaterOrEqual, Values: value})
	default:
		return append(all, io.Predicate{Column: c.Column, Op: io.LessOrEqual, Values: value})
	}
}

// apply returns the rows that may be wanted.
func (c Cutoff) apply(a *columnar.Arena, batch *columnar.Batch) ([]int32, error) {
	value := c.latest.Load()
	if value == nil {
		return a.Sequence(0, batch.Len), nil
	}
	summarize := func(v *columnar.Vector) []uint64 {
		order := []rowkey.Order{{Descending: c.Descending, NullsFirst: c.NullsFirst}}
		return rowkey.Of(a, &columnar.Batch{Columns: []*columnar.Vector{v}, Len: v.Len}, order).Summaries(a)
	}
	limit, summaries := summarize(value)[0], summarize(batch.Columns[c.Column])
	passes := columnar.Alloc[bool](a, len(summaries))[:len(summaries)]
	for i, summary := range summaries {
		passes[i] = summary <= limit
	}
	return columnar.Where(a, passes), nil
}
