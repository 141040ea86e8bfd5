package aggregate

import (
	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/internal/config"
	"github.com/glintdf/glint/physical/exec"
	"github.com/glintdf/glint/shuffle"
)

// maxSerialMerge is the most groups that one worker merges faster than a shuffle
// could share them out.
const maxSerialMerge = 1 << 14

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

// emit pushes the final results.
func (r *run) emit(sink exec.Sink) error {
	all, groups := r.all(), 0
	for _, g := range all {
		groups += g.table.len()
	}
	if len(r.keys) == 0 || !r.overflowed() && !r.sorts && (groups <= maxSerialMerge || len(all) == 1 && groups <= minJudgedGroups) {
		return r.task.Parallel(1, func(w *exec.Worker, _ int) error { return r.mergeAndEmit(w, all, sink) })
	}
	if !r.overflowed() && config.ShufflePartitions.Get(r.task.Settings) == config.Automatic {
		// All the groups are known by now, so partitions can be made to fill batches.
		r.partitions = min(r.partitions, max(2*r.task.Threads, groups/groupsPerPartition))
	}
	if err := r.task.Parallel(len(all), func(w *exec.Worker, i int) error { return all[i].close(w) }); err != nil {
		return err
	}
	partitions := r.occupied()
	return r.task.Parallel(len(partitions), func(w *exec.Worker, i int) error {
		return r.finish(w, r.aggregators.Get(w), partitions[i], sink)
	})
}

func (r *run) mergeAndEmit(w *exec.Worker, all []*aggregator, sink exec.Sink) error {
	if len(all) == 0 {
		all = append(all, r.aggregators.Get(w))
	}
	total := all[0].table
	if len(r.keys) == 0 {
		total.locate(w.Arena, &columnar.Batch{}) // the one group exists even without rows
	}
	for _, g := range all[1:] {
		if err := g.table.eachStates(w.Arena, func(states *columnar.Batch) error {
			_, err := total.add(w.Arena, partialResults, states)
			return err
		}); err != nil {
			return err
		}
	}
	return total.emit(r.task, w, total.len(), sink)
}

// Close releases the run's tables and shuffles.
func (r *run) Close() error {
	for _, g := range r.all() {
		g.release()
	}
	return r.close()
}
