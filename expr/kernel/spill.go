package kernel

import "github.com/glintdf/glint/columnar"

// A Run names rows in a RunStore. Run 0 is no rows.
type Run = int64

// A RunStore keeps rows for the accumulators of one operator, on disk if memory is
// short. Runs never change, so states can refer to them by number as they move between
// workers. It is safe for concurrent use.
type RunStore interface {
	// Budget returns the bytes that each accumulator may hold itself.
	Budget() int64
	// FinishBudget returns the bytes that finishing one large group may take.
	FinishBudget() int64
	// Put keeps a copy of the rows.
	Put(rows *columnar.Batch) (Run, error)
	// Join returns the run that has the rows of both.
	Join(first, second Run) Run
	// Each calls use with a run's rows, in flat batches that are valid during the call.
	Each(run Run, use func(*columnar.Batch) error) error
	// Release frees a run, and all those that it was joined from.
	Release(run Run)
}

// A Spiller is an accumulator that can finish a group too large for memory, as an
// exact percentile can. Operators spill whole groups, which is no help with such a one.
type Spiller interface {
	// SpillTo comes before any other call.
	SpillTo(store RunStore)
}

// NewSpilling is New for an operator that has a store for large groups.
func (g *Aggregate) NewSpilling(store RunStore) Accumulator {
	acc := g.New()
	if spiller, ok := acc.(Spiller); ok {
		spiller.SpillTo(store)
	}
	return acc
}
