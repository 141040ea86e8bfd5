package aggregate

import (
	"cmp"
	"slices"
	"sync"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/physical/exec"
)

// A merge ends an aggregation without a shuffle. One worker adds some groups to a table, whose groups are
// then final, as others may be already.
type merge struct {
	into  *table
	added []groupRange
	final []groupRange
}

// planMerge returns nil if the tables, of which the largest is first, are better merged by way of a shuffle.
func (r *run) planMerge(tables []*table) *merge {
	if len(tables) == 0 {
		return &merge{into: r.newTable()}
	}
	groups, bytes := 0, int64(0)
	for _, t := range tables {
		groups += t.len()
		bytes += t.size()
	}
	if groups > fewGroups && bytes <= r.task.Memory().Scope().SharedBudget() {
		if final, contested, ok := splitAscending(tables); ok {
			return &merge{into: r.newTable(), added: contested, final: final}
		}
	}
	if groups > fewGroups && !r.mergesAlone(tables[0], groups, bytes) {
		return nil
	}
	m := &merge{into: tables[0]}
	for _, t := range tables[1:] {
		m.added = append(m.added, t.all())
	}
	return m
}

// mergesAlone reports whether one worker should add the other tables to the largest. A
// shuffle shares that work out, but moves every group twice, and can spill.
func (r *run) mergesAlone(largest *table, groups int, bytes int64) bool {
	moved := groups - largest.len()
	// Long keys are slow to copy, and a large hash table to fill.
	const mostBytesPerGroup, mostHashed = 128, 1 << 18
	cheap := !r.grows() && bytes <= mostBytesPerGroup*int64(groups) && (groups <= mostHashed || largest.groups.IsDirect())
	return cheap && moved <= max(fewGroups, 2*groups/r.task.Threads) && 2*bytes <= r.task.Memory().Scope().WorkerBudget()
}

func (r *run) mergeAndEmit(emitter *exec.Task, m *merge, sink exec.Sink) error {
	// The growth is reserved apart, since the table must no longer spill.
	growth := r.task.Memory().Reserve(nil)
	defer growth.Release()
	if err := r.task.Parallel(1, func(w *exec.Worker, _ int) error {
		before := m.into.size()
		if len(r.keys) == 0 {
			m.into.locate(w.Arena, &columnar.Batch{}) // the one group exists even without rows
		}
		for _, groups := range m.added {
			groups.table.groups.Freeze()
			if err := groups.eachStates(w.Arena, func(states *columnar.Batch) error {
				_, err := m.into.add(w.Arena, partialResults, states)
				return cmp.Or(err, w.Err())
			}); err != nil {
				return err
			}
			if err := growth.Resize(max(0, m.into.size()-before)); err != nil {
				return err
			}
		}
		return nil
	}); err != nil {
		return err
	}
	m.into.groups.Freeze()
	return r.emitRanges(emitter, append(slices.Clip(m.final), m.into.all()), sink)
}

// emitRanges pushes the results of final groups.
func (r *run) emitRanges(emitter *exec.Task, ranges []groupRange, sink exec.Sink) error {
	groups := 0
	for _, whole := range ranges {
		groups += whole.len()
	}
	size := r.task.MorselRows(int64(groups))
	var morsels []groupRange
	locks := map[*table]*sync.Mutex{} // accumulators serve one goroutine at a time
	for _, rest := range ranges {
		locks[rest.table] = new(sync.Mutex)
		for rest.len() > 0 {
			morsels = append(morsels, rest.take(min(size, rest.len())))
		}
	}
	return emitter.Parallel(len(morsels), func(w *exec.Worker, i int) error {
		morsel := morsels[i]
		lock := locks[morsel.table]
		return r.task.Emit(w, morsel.len(), sink, func(from, to int) (*columnar.Batch, error) {
			lock.Lock()
			defer lock.Unlock()
			return morsel.table.results(w.Arena, morsel.from+from, morsel.from+to)
		})
	})
}
