package join

import (
	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/physical/exec"
	"github.com/glintdf/glint/shuffle"
)

// blockwise joins stored rows in bounded memory, whatever their keys: it builds a
// table of as much of the build side as fits, reads the whole probe side against
// it, and goes on with the next block.
func (j *joiner) blockwise(e exec.Executor, build, probe shuffle.Section) error {
	reserved := j.task.Memory().Reserve(nil)
	defer reserved.Release()
	blocks, morsels := j.blocks(build), probe.Split(int64(j.task.BatchRows))
	// Which probe rows have matched must be carried from block to block.
	var history []columnar.Bitmap
	var historyBytes int64
	if len(blocks) > 1 && j.probe.emits.tracksMatches() {
		for _, morsel := range morsels {
			history = append(history, make(columnar.Bitmap, columnar.BitmapWords(int(morsel.Rows))))
		}
		historyBytes = probe.Rows / 8
	} else if e.Workers() == 1 {
		morsels = []shuffle.Section{probe}
	}
	for b, block := range blocks {
		if err := reserved.Resize(j.tableBytes(block...) + historyBytes); err != nil {
			return err
		}
		t, err := j.load(e, float64(probe.Rows), block...)
		if err == nil {
			err = e.Each(len(morsels), func(w *exec.Worker, i int) error {
				if history != nil {
					return j.probeBlock(w, t, morsels[i], history[i], b == len(blocks)-1)
				}
				return j.task.EmitSection(w, morsels[i], func(w *exec.Worker, batch *columnar.Batch) error {
					return j.probeAll(w, t, batch)
				})
			})
		}
		if err == nil {
			err = j.emitBuildRows(e, t)
		}
		if err != nil {
			return err
		}
		t.free()
	}
	return nil
}

// blocks cuts the build side into at least one block.
func (j *joiner) blocks(build shuffle.Section) [][]shuffle.Section {
	budget := j.budget()
	if j.tableBytes(build) <= budget || build.Rows == 0 {
		return [][]shuffle.Section{{build}}
	}
	var blocks [][]shuffle.Section
	var bytes int64
	for _, piece := range build.Split(1) {
		bytes += j.tableBytes(piece)
		if len(blocks) == 0 || bytes > budget {
			blocks, bytes = append(blocks, nil), j.tableBytes(piece)
		}
		blocks[len(blocks)-1] = append(blocks[len(blocks)-1], piece)
	}
	return blocks
}

// probeBlock is probeAll for one of several tables.
func (j *joiner) probeBlock(w *exec.Worker, t *table, rows shuffle.Section, history columnar.Bitmap, last bool) error {
	offset := 0
	return j.task.EmitSection(w, rows, func(w *exec.Worker, batch *columnar.Batch) error {
		matched := columnar.Alloc[bool](w.Arena, batch.Len)
		for i := range matched {
			matched[i] = history.Get(offset + i)
		}
		if err := j.match(w, t, batch, matched); err != nil {
			return err
		}
		for _, row := range columnar.Where(w.Arena, matched) {
			history.Set(offset + int(row))
		}
		offset += batch.Len
		if !last {
			return nil
		}
		return j.emitUnpaired(w, &j.probe, batch, matched)
	})
}
