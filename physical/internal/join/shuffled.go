package join

import (
	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/physical/exec"
	"github.com/glintdf/glint/shuffle"
)

// splitFanOut is the partitions that an oversized partition is split into.
const splitFanOut = 16

// shuffled partitions both sides by the hash of their keys, and has each worker
// join one pair of partitions at a time.
func (j *joiner) shuffled(buildInput, probeInput exec.Node) (err error) {
	j.offerFilters(nil)
	n := shuffle.DefaultPartitions(j.task.Settings)
	build, probe := j.newShuffle(&j.build, n), j.newShuffle(&j.probe, n)
	defer exec.CloseInto(&err, build)
	defer exec.CloseInto(&err, probe)
	if err := j.task.Shuffle(buildInput, build, exec.ByHash(j.build.Keys, n, 0)); err != nil || j.isFutile(build.All().Rows) {
		return err
	}
	if err := j.task.Shuffle(probeInput, probe, exec.ByHash(j.probe.Keys, n, 0)); err != nil {
		return err
	}
	partitions := shuffle.OccupiedIn(build, probe)
	sizes := make([]int64, len(partitions))
	for i, p := range partitions {
		sizes[i] = min(j.tableBytes(build.Partition(p)), j.tableBytes(probe.Partition(p)))
	}
	return j.task.Fitting(sizes).Parallel(len(partitions), func(w *exec.Worker, i int) error {
		return j.joinPartition(w, build.Partition(partitions[i]), probe.Partition(partitions[i]), 1, true)
	})
}

func (j *joiner) newShuffle(s *side, partitions int) *shuffle.Shuffle {
	return shuffle.New(j.task.Memory(), shuffle.Options{Types: s.Input.Types(), Partitions: partitions})
}

// budget returns the bytes that one worker's table should stay within.
func (j *joiner) budget() int64 {
	return j.task.Memory().Scope().PartitionBudget()
}

// joinPartition joins and releases a pair of partitions, building on the smaller.
// If that is too large it is split again, unless splitting has stopped helping,
// which means that one key fills it.
func (j *joiner) joinPartition(w *exec.Worker, build, probe shuffle.Section, level int, splittable bool) (err error) {
	defer build.Release()
	defer probe.Release()
	if j.tableBytes(probe) < j.tableBytes(build) {
		j, build, probe = j.swapped(), probe, build
	}
	if j.isFutile(build.Rows) {
		return nil
	}
	if j.tableBytes(build) <= j.budget() || !splittable || build.Rows <= int64(j.task.BatchRows) {
		return j.blockwise(w.Executor(), build, probe)
	}
	j.task.Note("split a partition again")
	builds, probes := j.newShuffle(&j.build, splitFanOut), j.newShuffle(&j.probe, splitFanOut)
	defer exec.CloseInto(&err, builds)
	defer exec.CloseInto(&err, probes)
	if err := j.split(w, &j.build, build, builds, level); err != nil {
		return err
	}
	if err := j.split(w, &j.probe, probe, probes, level); err != nil {
		return err
	}
	for _, p := range shuffle.OccupiedIn(builds, probes) {
		part := builds.Partition(p)
		if err := j.joinPartition(w, part, probes.Partition(p), level+1, part.Rows < build.Rows*3/4); err != nil {
			return err
		}
	}
	return nil
}

func (j *joiner) split(w *exec.Worker, s *side, rows shuffle.Section, into *shuffle.Shuffle, level int) error {
	defer rows.Release()
	writer, partition := into.NewWriter(), exec.ByHash(s.Keys, splitFanOut, level)
	if err := j.task.EmitSection(w, rows, func(w *exec.Worker, batch *columnar.Batch) error {
		return writer.Write(w.Arena, batch, partition(w.Arena, batch))
	}); err != nil {
		return err
	}
	return writer.Close()
}
