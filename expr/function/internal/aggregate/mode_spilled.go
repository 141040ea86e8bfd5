package aggregate

import (
	"errors"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/expr/kernel"
)

const (
	// Values that do not fit one tally are split by so many bits of their hash at a time.
	modeSplitBits = 4
	modeSplits    = 1 << modeSplitBits
	// leastModeBudget keeps a tiny budget from splitting down to single values.
	leastModeBudget = 256 << 10
)

// A modeSearch finds the most frequent value of a group that need not fit in memory. Equal
// values have equal hashes, so it can count one partition of the values at a time.
type modeSearch struct {
	arena     *columnar.Arena
	store     kernel.RunStore
	valueType *columnar.Type
	direction int
	budget    int64

	best      *columnar.Vector // one row
	bestCount int64
}

// spilledMode returns the spilledFinisher of mode, with ties broken as by mostFrequent.
func spilledMode(t *columnar.Type, direction int) spilledFinisher {
	return func(a *columnar.Arena, store kernel.RunStore, scan groupScan) (*columnar.Vector, error) {
		m := &modeSearch{arena: a, store: store, valueType: t, direction: direction, budget: max(leastModeBudget, store.FinishBudget())}
		err := m.search(scan, 0)
		return m.best, err
	}
}

var errTallyFull = errors.New("the tally is over its budget")

// search considers values whose hashes agree in their first bits.
func (m *modeSearch) search(scan groupScan, usedBits int) error {
	if err := m.count(scan, usedBits < 64); !errors.Is(err, errTallyFull) {
		return err
	}
	runs, err := m.split(scan, usedBits)
	if err != nil {
		return err
	}
	for _, run := range runs {
		partition := func(use func(*columnar.Batch) error) error { return m.store.Each(run, use) }
		if err := m.search(partition, usedBits+modeSplitBits); err != nil {
			return err
		}
		m.store.Release(run)
	}
	return nil
}

// count tallies the values, and keeps the most frequent if it is the best so far.
func (m *modeSearch) count(scan groupScan, maySplit bool) error {
	a, counts := m.arena, &tally{pairs: newPairs(m.valueType)}
	counts.Resize(1)
	err := scan(func(elements *columnar.Batch) error {
		defer a.Release(a.Mark())
		counts.add(a, columnar.Zeros[int32](a, elements.Len), elements.Columns[0], elements.Columns[1].Int64s(a))
		if maySplit && counts.pairs.Len() > 1 && counts.Size() > m.budget {
			return errTallyFull
		}
		return nil
	})
	if err != nil {
		return err
	}
	values, bestRow := counts.values(nil), 0
	for row, count := range counts.counts {
		if count > m.bestCount || count == m.bestCount && columnar.Compare(values, row, m.best, bestRow) == m.direction {
			m.best, bestRow, m.bestCount = values, row, count
		}
	}
	if m.best == values {
		m.best = values.Scalar(bestRow)
	}
	return nil
}

// split copies the values into a run for each value of the next bits of their hash.
func (m *modeSearch) split(scan groupScan, usedBits int) (runs [modeSplits]kernel.Run, err error) {
	var pending [modeSplits]*columnar.BatchBuilder
	for i := range pending {
		pending[i] = columnar.NewBatchBuilder([]*columnar.Type{m.valueType, columnar.BigInt})
	}
	flush := func(i int, leastBytes int64) error {
		if pending[i].Len == 0 || pending[i].Size() < leastBytes {
			return nil
		}
		run, err := m.store.Put(pending[i].Finish())
		runs[i] = m.store.Join(runs[i], run)
		return err
	}
	var rows [modeSplits][]int32
	err = scan(func(elements *columnar.Batch) (err error) {
		defer m.arena.Release(m.arena.Mark())
		for row, hash := range columnar.Hash(m.arena, elements.Columns[:1], elements.Len) {
			i := hash >> usedBits % modeSplits
			rows[i] = append(rows[i], int32(row))
		}
		for i := 0; i < modeSplits && err == nil; i++ {
			pending[i].Append(elements.Select(m.arena, rows[i]))
			rows[i] = rows[i][:0]
			err = flush(i, m.budget/modeSplits)
		}
		return err
	})
	for i := 0; i < modeSplits && err == nil; i++ {
		err = flush(i, 0)
	}
	return runs, err
}
