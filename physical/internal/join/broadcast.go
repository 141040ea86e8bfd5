package join

import (
	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/physical/exec"
	"github.com/glintdf/glint/physical/internal/keyfilter"
	"github.com/glintdf/glint/shuffle"
)

// maxTableRows keeps row and bucket numbers within 32 bits.
const maxTableRows = 1 << 29

// broadcast builds one table for all workers and streams the probe side past it.
// If the build side turns out not to fit, it changes strategy.
func (j *joiner) broadcast() (err error) {
	buffer, err := j.task.Buffer(j.build.Input)
	defer exec.CloseInto(&err, buffer)
	rows := buffer.All()
	if err != nil || j.isFutile(rows.Rows) {
		return err
	}
	reserved := j.task.Memory().Reserve(nil)
	defer reserved.Release()
	fits := false
	if rows.Rows <= maxTableRows && j.Strategy != Cartesian {
		if fits, err = reserved.TryResize(tableBytes(rows)); err != nil {
			return err
		}
	}
	if !fits {
		return j.overflow(rows)
	}
	run := crew{task: j.task}
	t, err := j.load(run, j.ProbeRows, rows)
	if err != nil {
		return err
	}
	defer t.free()
	rows.Release()
	reserved.Shrink(max(0, reserved.Size()-t.size()))
	if err := j.offerFilters(run, t); err != nil {
		return err
	}
	if err := j.task.Input(j.probe.Input, func(w *exec.Worker, batch *columnar.Batch) error {
		return j.probeAll(w, t, batch)
	}); err != nil {
		return err
	}
	return j.emitBuildRows(run, t)
}

// isFutile reports whether the join is empty whatever the probe side holds.
func (j *joiner) isFutile(buildRows int64) bool {
	return buildRows == 0 && (j.probe.emits == noRows || j.probe.emits == matchedRows)
}

// overflow joins a build side that no single table is to hold.
func (j *joiner) overflow(build shuffle.Section) (err error) {
	if len(j.build.Keys) > 0 {
		j.task.Note("switched to a shuffled hash join")
		return j.shuffled(&exec.Stored{Leaf: exec.Leaf{Columns: j.build.Input.Types()}, Rows: build, Once: true})
	}
	if j.Strategy != Cartesian {
		j.task.Note("switched to a Cartesian product")
	}
	buffer, err := j.task.Buffer(j.probe.Input)
	defer exec.CloseInto(&err, buffer)
	if err != nil {
		return err
	}
	return j.blockwise(crew{task: j.task}, build, buffer.All())
}

// offerFilters fills the slots that scans of the probe side read.
func (j *joiner) offerFilters(run crew, t *table) error {
	return run.each(len(j.Filters), func(w *exec.Worker, i int) error {
		if slot := j.Filters[i]; slot.Wanted {
			dense := t.index.dense
			if len(t.keys) > 1 {
				dense = keyfilter.NewDense(w.Arena, t.keys[i], j.ProbeRows)
			}
			// A Bloom filter of about as many keys as it will test cannot pay.
			if dense != nil || float64(t.rows.Len) < j.ProbeRows/2 {
				slot.Filter = keyfilter.New(w.Arena, t.keys[i], dense)
			}
		}
		return nil
	})
}
