package exec

import (
	"context"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/internal/memory"
)

// A Task is one run of one node. Its methods that run inputs or pipelines belong to the goroutine that
// it was given to.
type Task struct {
	*Query
	// Context ends with the query's, or once the node's rows turn out not to be needed.
	Context context.Context

	stats    *nodeStats
	workers  int      // the most that a pipeline may have
	bindings *binding // the promises of the nodes above
	branch   *Branch  // the nearest that the node is in, or nil
	// consumer, unless nil, is when the node's sink can take rows.
	consumer *event
	// part is not nil if the node's pipeline is one of several that Concat joins.
	part   *part
	strand *strand
	// driver times the goroutine that runs the node, while it is not a worker and not waiting.
	driver *stopwatch
}

// Memory returns the account that the node's reservations belong to.
func (t *Task) Memory() *memory.Account {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.stats.account == nil {
		t.stats.account = t.scope.Account(t.stats.accountName())
	}
	return t.stats.account
}

// Input runs a child into sink. Between the two it checks for cancellation, drops empty batches, cuts
// those that would take too much memory if copied, keeps the metrics and releases the arena.
func (t *Task) Input(child Node, sink Sink) error {
	return t.Relay(child, func(w *Worker, batch *columnar.Batch) error {
		return batch.Cut(w.Arena, func(part *columnar.Batch) error { return sink(w, part) })
	})
}

// Relay is Input without the cutting, for a node that passes values on and copies none.
func (t *Task) Relay(child Node, sink Sink) error {
	if branch, ok := child.(*Branch); ok {
		return branch.Run(t, sink)
	}
	// A source has nothing to do ahead, and should hold no file or connection while it waits.
	if t.branch != nil && !hasInnerNode(child) {
		if err := t.awaitConsumer(); err != nil {
			return err
		}
		if err := t.AwaitRoomAhead(0); err != nil {
			return err
		}
	}
	producer := *t
	producer.stats, producer.workers = t.statsOf(child), t.Threads
	defer t.driver.charge(t.driver.charge(producer.stats))
	defer producer.stats.finished.Store(true)
	return child.Run(&producer, func(w *Worker, batch *columnar.Batch) error {
		if err := w.Err(); err != nil || batch.Len == 0 {
			return err
		}
		producer.stats.rows.Add(int64(batch.Len))
		if t.Timed {
			defer w.charge(w.charge(t.stats))
		}
		defer w.Arena.Release(w.Arena.Mark())
		return sink(w, batch)
	})
}

// Ahead returns the task for the node's work that pushes nothing into its sink, such as filling a hash
// table. That work may start before the sink is ready, beside other pipelines of the query.
func (t *Task) Ahead() *Task {
	if t.consumer == nil {
		return t
	}
	ahead := *t
	ahead.consumer = nil
	return &ahead
}

// WithWorkers returns the task for pipelines that should have at most n workers, because each needs
// much memory.
func (t *Task) WithWorkers(n int) *Task {
	limited := *t
	limited.workers = max(1, min(n, t.Threads))
	return &limited
}

func (t *Task) awaitConsumer() error {
	if t.consumer == nil {
		return nil
	}
	return t.consumer.await(t)
}
