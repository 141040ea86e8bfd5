// Package stream has the operators that pass batches on as they come.
package stream

import (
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

// Run projects the input.
func (p *Project) Run(t *exec.Task, sink exec.Sink) error {
	evaluators := make([]*exec.Locals[eval.Evaluator], len(p.Programs))
	for i, program := range p.Programs {
		evaluators[i] = exec.NewLocals(t, program.NewEvaluator)
	}
	return t.Relay(p.Input, func(w *exec.Worker, batch *columnar.Batch) error {
		for _, locals := range evaluators {
			evaluator := locals.Get(w)
			err := evaluator.Each(w.Arena, batch, func(results *columnar.Batch) error { return sink(w, results) })
			if err != nil {
				return err
			}
		}
		return nil
	})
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
	return t.Relay(f.Input, func(w *exec.Worker, batch *columnar.Batch) error {
		evaluator := evaluators.Get(w)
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
