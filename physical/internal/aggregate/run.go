package aggregate

import (
	"slices"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/internal/config"
	"github.com/glintdf/glint/physical/exec"
	"github.com/glintdf/glint/shuffle"
)

// fewGroups is how many one worker merges before a shuffle would have got going.
const fewGroups = 1 << 14

// groupsPerPartition keeps a partition's table in the second-level cache.
const groupsPerPartition = 1 << 13

// A run is a whole aggregation: the first pass, by all workers, and the end.
type run struct {
	*pass
	aggregators *exec.Locals[aggregator]
	// single, if set, takes every row, from whichever worker has the turn.
	single *aggregator
}

func (l *layout) newRun(t *exec.Task, sorts, ordered bool) *run {
	r := &run{pass: &pass{layout: l, task: t, partitions: shuffle.DefaultPartitions(t.Settings), sorts: sorts}}
	r.aggregators = exec.NewLocals(t, r.newAggregator)
	if ordered {
		r.single = r.newAggregator()
		r.single.keepsOrder = true
	} else if t.Threads >= leastSharers && len(l.keys) > 0 && !sorts && !l.grows() {
		r.shared = newSharedTables(t)
	}
	return r
}

func (r *run) add(w *exec.Worker, feed int, batch *columnar.Batch) error {
	if r.single != nil {
		return r.single.add(w, feed, batch)
	}
	return r.aggregators.Get(w).add(w, feed, batch)
}

func (r *run) all() []*aggregator {
	if r.single != nil {
		return append(r.aggregators.All(), r.single)
	}
	return r.aggregators.All()
}

// emit pushes the final results into sink, from pipelines of emitter.
func (r *run) emit(emitter *exec.Task, sink exec.Sink) error {
	all, groups, passedOn := r.all(), 0, r.overflowed()
	for _, g := range all {
		groups += g.table.len()
		passedOn = passedOn || g.gathered != nil
	}
	slices.SortStableFunc(all, func(g, h *aggregator) int { return h.table.len() - g.table.len() })
	if len(r.keys) == 0 || !passedOn && !r.sorts {
		if m := r.planMerge(tablesOf(all)); m != nil {
			return r.mergeAndEmit(emitter, m, sink)
		}
	}
	if !passedOn {
		r.shared.release() // Every group would visit them about once, which the shuffle does for less.
		r.shared = nil
	}
	if !passedOn && config.ShufflePartitions.Get(r.task.Settings) == config.Automatic {
		// All the groups are known by now, so partitions can be made to fill batches.
		r.partitions = min(r.partitions, max(2*r.task.Threads, groups/groupsPerPartition))
	}
	if err := r.task.Parallel(len(all), func(w *exec.Worker, i int) error { return all[i].close(w) }); err != nil {
		return err
	}
	if r.shared.isOpen() {
		return r.shared.emit(emitter, sink)
	}
	partitions := r.occupied()
	return emitter.Fitting(r.tableBytes(partitions)).Parallel(len(partitions), func(w *exec.Worker, i int) error {
		return r.finish(w, r.aggregators.Get(w), partitions[i], sink)
	})
}

func tablesOf(aggregators []*aggregator) []*table {
	tables := make([]*table, len(aggregators))
	for i, g := range aggregators {
		tables[i] = g.table
	}
	return tables
}

// tableBytes estimates the table that each partition would need if its keys were unique.
func (r *run) tableBytes(partitions []int) []int64 {
	const indexBytesPerRow = 32
	sizes := make([]int64, len(partitions))
	for i, partition := range partitions {
		for _, s := range r.shuffles {
			rows := s.Partition(partition)
			sizes[i] += rows.Bytes + rows.Rows*indexBytesPerRow
		}
	}
	return sizes
}

// Close releases the run's tables and shuffles.
func (r *run) Close() error {
	for _, g := range r.all() {
		g.release()
	}
	r.shared.release()
	return r.close()
}
