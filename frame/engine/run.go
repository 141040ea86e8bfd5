package engine

import (
	"cmp"
	"context"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/io"
	"github.com/glintdf/glint/physical/exec"
)

// withInputs calls use while the query's tables and cached rows can be read.
func (q *Query) withInputs(use func(context.Context) error) error {
	return q.session.WhileOpen(q.ctx, func(ctx context.Context) (err error) {
		defer exec.CloseInto(&err, q.stored)
		for _, version := range q.cached {
			defer exec.CloseInto(&err, version)
			if err := version.Acquire(ctx); err != nil {
				return err
			}
		}
		return use(ctx)
	})
}

// run plans the query, and has consume run the plan as its task's input.
func (q *Query) run(consume func(t *exec.Task) error) error {
	return q.withInputs(func(ctx context.Context) error {
		if err := q.plan(ctx); err != nil {
			return err
		}
		resources := q.session.Runtime.Resources(q.settings)
		q.execution = exec.NewQuery(ctx, q.settings, &resources.Pool)
		q.execution.Scheduler = &resources.Scheduler
		q.execution.Timed = q.timed
		if a := activityOf(ctx); a != nil {
			q.execution.Timed = q.timed || q.session.Runtime.IsWatched
			defer a.follow(&Run{Root: q.physical, Consumer: cmp.Or(q.consumer, "Result"), execution: q.execution, expected: q.expectedRows})()
		}
		if q.session.Runtime.OnProgress != nil {
			defer watch(q.execution, q.session.Runtime.OnProgress)()
		}
		return q.execution.Run(consume)
	})
}

// Discard computes every row and keeps none.
func (q *Query) Discard() error {
	return q.run(func(t *exec.Task) error {
		return t.Input(q.physical, func(w *exec.Worker, batch *columnar.Batch) error {
			mark := w.Arena.Mark()
			for i := range batch.Columns {
				batch.Column(w.Arena, i).Flatten(w.Arena) // Selections and dictionaries only promise their values.
				w.Arena.Release(mark)
			}
			return nil
		})
	})
}

// Stream calls visit with one batch at a time, in order, on the query's workers. A batch has no selection and is valid
// during the call. The context that visit gets ends with ctx, or with the session.
func (q *Query) Stream(ctx context.Context, visit func(context.Context, *columnar.Batch) error) error {
	q.ctx = ctx
	return q.run(func(t *exec.Task) error {
		return t.Stream(q.physical, func(w *exec.Worker, batch *columnar.Batch) error { return visit(w.Context(), batch.Dense(w.Arena)) })
	})
}

// ForEachBatch is Stream under the query's own context.
func (q *Query) ForEachBatch(visit func(*columnar.Batch) error) error {
	return q.Stream(q.ctx, func(_ context.Context, batch *columnar.Batch) error { return visit(batch) })
}

// Collect returns all the rows, as frozen batches.
func (q *Query) Collect() (batches []*columnar.Batch, err error) {
	err = q.run(func(t *exec.Task) error {
		return t.Encode(q.physical, func() io.Encoder { return &collector{all: &batches} })
	})
	return batches, err
}

// A collector is the encoder that copies batches.
type collector struct {
	run []*columnar.Batch
	all *[]*columnar.Batch
}

func (c *collector) Append(_ *columnar.Arena, batch *columnar.Batch) error {
	c.run = append(c.run, batch.Clone())
	return nil
}

func (c *collector) Seal(*columnar.Arena) error { return nil }

func (c *collector) Flush() error {
	*c.all, c.run = append(*c.all, c.run...), nil
	return nil
}

// Size is 0 because collected rows are the program's memory and not the query's.
func (c *collector) Size() int64 { return 0 }
