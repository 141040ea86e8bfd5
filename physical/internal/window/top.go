package window

import (
	"math"
	"slices"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/columnar/rowkey"
	"github.com/glintdf/glint/internal/grouping"
	"github.com/glintdf/glint/internal/memory"
	"github.com/glintdf/glint/physical/exec"
)

// mostPrunedTop bounds the keys that a topPruner shifts for one row.
const mostPrunedTop = 1000

// readInput runs the input into sink, without rows that are sure to rank after Top.
func (n *Window) readInput(t *exec.Task, sink exec.Sink) error {
	if n.Top <= 0 || n.Top > mostPrunedTop || len(n.OrderBy) == 0 {
		return t.Input(n.Input, sink)
	}
	pruners := exec.NewLocals(t, func() *topPruner {
		p := &topPruner{Window: n, distinct: n.Calls[0].Name == "dense_rank"}
		p.reserved = t.Memory().Reserve(p.forget)
		return p
	})
	err := t.Input(n.Input, func(w *exec.Worker, batch *columnar.Batch) error {
		p := pruners.Get(w)
		if rows := p.candidates(w.Arena, batch); len(rows) > 0 {
			if err := sink(w, batch.Select(w.Arena, rows)); err != nil {
				return err
			}
		}
		return p.reserved.Resize(p.partitions.Size() + memory.SizeOf(p.best))
	})
	for _, p := range pruners.All() {
		p.reserved.Release()
	}
	return err
}

// A topPruner remembers, for each partition, summaries of the Top earliest keys that one worker has seen.
// A row whose summary is after them all has at least Top rows ranked before it.
type topPruner struct {
	*Window
	distinct   bool // only different keys count
	partitions *grouping.Table
	best       []uint64 // Top for each partition, in ascending order; nil before the first batch
	reserved   *memory.Reservation
}

func (p *topPruner) candidates(a *columnar.Arena, batch *columnar.Batch) []int32 {
	keys, top := batch.Pick(a, p.PartitionBy).Dense(a), int(p.Top)
	if p.best == nil {
		types := make([]*columnar.Type, len(keys.Columns))
		for i, key := range keys.Columns {
			types[i] = key.Type
		}
		p.partitions = grouping.NewTable(types)
	}
	partitions, known := p.partitions.Find(a, keys), len(p.best)
	p.best = memory.Extend(p.best, p.partitions.Len()*top-known)[:p.partitions.Len()*top]
	columnar.Fill(p.best[known:], math.MaxUint64)

	// Most rows fail against the batch's starting cutoffs, which takes no branch.
	summaries := rowkey.Of(a, batch, p.OrderBy[:1]).Summaries(a)
	passes := columnar.Alloc[bool](a, len(summaries))
	for row, summary := range summaries {
		passes[row] = summary <= p.best[(int(partitions[row])+1)*top-1]
	}
	rows := columnar.Where(a, passes)
	kept := rows[:0]
	for _, row := range rows {
		if p.admit(p.best[int(partitions[row])*top:][:top], summaries[row]) {
			kept = append(kept, row)
		}
	}
	// Rows that were among the best may have been displaced by later ones, as a log's always are.
	return slices.DeleteFunc(kept, func(row int32) bool { return summaries[row] > p.best[(int(partitions[row])+1)*top-1] })
}

// admit puts a summary among the best, and reports false if it is after them all.
func (p *topPruner) admit(best []uint64, summary uint64) bool {
	at := len(best)
	for at > 0 && best[at-1] > summary {
		at--
	}
	repeats := at > 0 && best[at-1] == summary
	if at == len(best) || repeats && p.distinct {
		return repeats
	}
	for i := len(best) - 1; i > at; i-- {
		best[i] = best[i-1]
	}
	best[at] = summary
	return true
}

// forget is how a topPruner spills: it only lets more rows through.
func (p *topPruner) forget() error {
	memory.Free(p.best)
	p.partitions, p.best = nil, nil
	return p.reserved.Resize(0)
}
