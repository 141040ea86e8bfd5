package join

import (
	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/physical/exec"
	"github.com/glintdf/glint/physical/internal/keyfilter"
	"github.com/glintdf/glint/shuffle"
)

const (
	// maxTableRows keeps row and bucket numbers within 32 bits.
	maxTableRows = 1 << 29
	// fewBuildRows are built by one worker sooner than others could join in.
	fewBuildRows = 2 * exec.StepRows
)

// broadcast builds one table for all workers and streams the probe side past it.
// If the build side turns out not to fit, it changes strategy.
func (j *joiner) broadcast(probe exec.Node) (err error) {
	buffer, err := j.task.Buffer(j.build.Input)
	defer exec.CloseInto(&err, buffer)
	rows := buffer.All()
	if err != nil || j.isFutile(rows.Rows) {
		return err
	}
	if err := j.task.AwaitRoomAhead(j.tableBytes(rows)); err != nil {
		return err
	}
	reserved := j.task.Memory().Reserve(nil)
	defer reserved.Release()
	fits := false
	if rows.Rows <= maxTableRows && j.Strategy != Cartesian {
		if fits, err = reserved.TryResize(j.tableBytes(rows)); err != nil {
			return err
		}
	}
	if !fits {
		return j.overflow(rows, probe)
	}
	t, filters, err := j.loadWithFilters(rows)
	if err != nil {
		return err
	}
	defer t.free()
	size := t.size()
	for _, filter := range filters {
		size += filter.SizeBeside(t.index.dense)
	}
	if err := reserved.Resize(size); err != nil {
		return err
	}
	j.offerFilters(filters)
	if err := j.task.Relay(probe, func(w *exec.Worker, batch *columnar.Batch) error {
		return j.probeAll(w, t, batch)
	}); err != nil {
		return err
	}
	return j.emitBuildRows(j.task.Executor(), t)
}

// loadWithFilters moves rows into a table, and makes a filter or nil for each slot.
func (j *joiner) loadWithFilters(rows shuffle.Section) (t *table, filters []*keyfilter.Filter, err error) {
	load := func(e exec.Executor) (err error) {
		if t, err = j.load(e, j.ProbeRows, rows); err != nil {
			return err
		}
		rows.Release()
		filters, err = j.makeFilters(e, t)
		return err
	}
	if ahead := j.task.Ahead(); rows.Rows > fewBuildRows {
		err = load(ahead.Executor())
	} else {
		err = ahead.Parallel(1, func(w *exec.Worker, _ int) error { return load(w.Executor()) })
	}
	return t, filters, err
}

// isFutile reports whether the join is empty whatever the probe side holds.
func (j *joiner) isFutile(buildRows int64) bool {
	return buildRows == 0 && (j.probe.emits == noRows || j.probe.emits == matchedRows)
}

// overflow joins a build side that no single table is to hold.
func (j *joiner) overflow(build shuffle.Section, probe exec.Node) (err error) {
	stored := &exec.Stored{Leaf: exec.Leaf{Columns: j.build.Input.Types()}, Rows: build}
	if j.AsOf != nil {
		j.task.Note("switched to merging sorted sides")
		return j.sortMerge(stored, probe, j.mergeAsOf)
	}
	if len(j.build.Keys) > 0 {
		j.task.Note("switched to a shuffled hash join")
		return j.shuffled(stored, probe)
	}
	if j.Strategy == BroadcastNestedLoop {
		j.task.Note("switched to a Cartesian product")
	}
	j.offerFilters(nil)
	buffer, err := j.task.Buffer(probe)
	defer exec.CloseInto(&err, buffer)
	if err != nil {
		return err
	}
	return j.blockwise(j.task.Executor(), build, buffer.All())
}

func (j *joiner) makeFilters(e exec.Executor, t *table) (filters []*keyfilter.Filter, err error) {
	filters = make([]*keyfilter.Filter, len(j.Filters))
	for i, slot := range j.Filters {
		if !slot.Wanted {
			continue
		}
		dense := t.index.dense
		if len(t.keys) > 1 {
			if dense, err = keyfilter.NewDense(e, t.keys[i], j.ProbeRows); err != nil {
				return nil, err
			}
		}
		// A Bloom filter of about as many keys as it will test cannot pay.
		if dense != nil || float64(t.rows.Len) < j.ProbeRows/2 {
			if filters[i], err = keyfilter.New(e, t.keys[i], dense); err != nil {
				return nil, err
			}
		}
	}
	return filters, nil
}

// offerFilters lets the scans of the probe side begin, with a filter or nil for each slot, or with none.
func (j *joiner) offerFilters(filters []*keyfilter.Filter) {
	for i, promise := range j.promisedFilters {
		var filter *keyfilter.Filter
		if filters != nil {
			filter = filters[i]
		}
		promise.Keep(j.task, filter)
	}
}
