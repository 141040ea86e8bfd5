// Package stream has the operators that pass batches on as they come.
package stream

import (
	"slices"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/physical/eval"
	"github.com/glintdf/glint/physical/exec"
)

// A Project emits each batch as computed by each of its programs: one for a
// select list, several for grouping sets.
type Project struct {
	exec.Unary
	Programs []*eval.Program
	Columns  []*columnar.Type
	exec.Label
}

// Types returns the types of the programs' results.
func (p *Project) Types() []*columnar.Type { return p.Columns }

const (
	// A projection that makes strings or lists starts with a few rows, and goes on
	// with as many at a time as give about batchBytes. A full batch of long values
	// could by itself pass the memory limit.
	firstRows  = 128
	batchBytes = 4 << 20
)

// A projector is one worker's part of a Project.
type projector struct {
	evaluators []*eval.Evaluator
	rows       int // to take at a time
}

// Run projects the input.
func (p *Project) Run(t *exec.Task, sink exec.Sink) error {
	varies := slices.ContainsFunc(p.Columns, func(c *columnar.Type) bool { return c.Storage() >= columnar.StoreView })
	projectors := exec.NewLocals(t, func() *projector {
		state := &projector{rows: t.BatchRows}
		if varies {
			state.rows = firstRows
		}
		for _, program := range p.Programs {
			state.evaluators = append(state.evaluators, program.NewEvaluator())
		}
		return state
	})
	return t.Input(p.Input, func(w *exec.Worker, batch *columnar.Batch) error {
		state := projectors.Get(w)
		for from := 0; from < batch.Len; {
			part := batch
			if from > 0 || batch.Len > state.rows {
				part = batch.Slice(w.Arena, from, min(batch.Len, from+state.rows))
			}
			from += part.Len
			bytes, err := state.project(w, part, sink)
			if err != nil {
				return err
			}
			// Allocation comes in chunks, so a few bytes say nothing about the rows.
			if varies && bytes > batchBytes/4 {
				state.rows = max(1, part.Len*batchBytes/bytes)
			} else if varies {
				state.rows = max(state.rows, 8*part.Len)
			}
		}
		return nil
	})
}

// project returns the most bytes that a program's results took.
func (p *projector) project(w *exec.Worker, batch *columnar.Batch, sink exec.Sink) (bytes int, err error) {
	mark := w.Arena.Mark()
	for _, evaluator := range p.evaluators {
		evaluator.Partition = w.Partition
		columns, err := evaluator.Eval(w.Arena, batch)
		if err == nil {
			bytes = max(bytes, w.Arena.UsedSince(mark))
			err = sink(w, &columnar.Batch{Columns: columns, Len: batch.Len})
		}
		if err != nil {
			return 0, err
		}
		w.Arena.Release(mark)
	}
	return bytes, nil
}

// A Filter keeps the rows where a condition is true, by selection.
type Filter struct {
	exec.Unary
	Condition *eval.Program
	exec.Label
}

// Run filters the input.
func (f *Filter) Run(t *exec.Task, sink exec.Sink) error {
	evaluators := exec.NewLocals(t, f.Condition.NewEvaluator)
	return t.Input(f.Input, func(w *exec.Worker, batch *columnar.Batch) error {
		evaluator := evaluators.Get(w)
		evaluator.Partition = w.Partition
		rows, err := evaluator.Select(w.Arena, batch)
		if err != nil {
			return err
		}
		if len(rows) < batch.Len {
			batch = batch.Select(w.Arena, rows)
		}
		return sink(w, batch)
	})
}
