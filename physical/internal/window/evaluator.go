package window

import (
	"cmp"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/internal/memory"
	"github.com/glintdf/glint/physical/exec"
	"github.com/glintdf/glint/shuffle"
)

// An evaluator moves forward over sorted rows, computing every call for one batch after another. It may skip rows.
//
// A batch has two stages. First each function finds the positions that it needs, such as the frames, which
// moves cursors for good. Then the values are fetched or aggregated. That can be repeated, so it goes in
// steps of as many rows as fit the arena's budget.
type evaluator struct {
	*Window
	task        *exec.Task
	sorted      sortedRows
	functions   []function
	stepper     columnar.Stepper
	reserved    *memory.Reservation
	aggregators []*aggregator
	largeGroups *shuffle.Runs
	// sharedResults is nil unless other workers read the same rows.
	sharedResults *partitionResults

	partitionStarts, peerStarts *rowCursor

	// The current batch.
	arena                       *columnar.Arena
	worker                      *exec.Worker
	from, to                    int64
	batchPartitions, batchPeers rowRanges // computed on demand
}

// A function does the first stage of one call for the evaluator's current batch, and returns the second.
type function func() results

// results returns a call's values for rows from to to-1, counted from the start of the batch.
type results func(from, to int) (*columnar.Vector, error)

// computed is the results of a function that has them all after the first stage.
func (e *evaluator) computed(values *columnar.Vector) results {
	return func(from, to int) (*columnar.Vector, error) { return values.Slice(e.arena, from, to), nil }
}

func (n *Window) newEvaluator(t *exec.Task, s sortedRows) *evaluator {
	e := &evaluator{
		Window: n, task: t, sorted: s, reserved: t.Memory().Reserve(nil),
		largeGroups:     shuffle.NewRuns(t.Memory(), len(n.Calls)),
		partitionStarts: groupStarts(s, len(n.PartitionBy)),
	}
	e.peerStarts = e.newPeerStarts()
	for i := range n.Calls {
		e.functions = append(e.functions, e.newFunction(&n.Calls[i]))
	}
	return e
}

func (e *evaluator) newPeerStarts() *rowCursor {
	return groupStarts(e.sorted, len(e.PartitionBy)+len(e.OrderBy))
}

func (e *evaluator) newFunction(call *Call) function {
	switch {
	case call.Aggregate != nil:
		return e.newAggregate(call)
	case call.Name == "lag":
		return e.newOffset(call, -call.N)
	case call.Name == "lead":
		return e.newOffset(call, call.N)
	case call.Name == "nth_value":
		return e.newNthValue(call)
	default:
		return e.newRanking(call)
	}
}

// Close frees the evaluator's memory and files.
func (e *evaluator) Close() error {
	e.reserved.Release()
	return e.largeGroups.Close()
}

// emit pushes the sorted rows from to to-1.
func (e *evaluator) emit(w *exec.Worker, from, to int64, sink exec.Sink) error {
	e.worker, e.arena = w, w.Arena
	for mark := w.Arena.Mark(); from < to; from = e.to {
		e.from, e.to = from, min(from+int64(e.task.BatchRows), to)
		if err := e.emitBatch(sink); err != nil {
			return err
		}
		w.Arena.Release(mark)
	}
	return nil
}

func (e *evaluator) emitBatch(sink exec.Sink) error {
	e.batchPartitions, e.batchPeers = rowRanges{}, rowRanges{}
	calls := make([]results, len(e.functions))
	for i, f := range e.functions {
		calls[i] = f()
	}
	for from, mark := 0, e.arena.Mark(); from < e.rows(); e.arena.Release(mark) {
		to := e.rows()
		for _, g := range e.aggregators {
			to = g.stepEnd(from, to)
		}
		var batch *columnar.Batch
		rows, err := e.stepper.Step(e.arena, to-from, func(rows int) (err error) {
			batch, err = e.evaluate(calls, from, from+rows)
			return err
		})
		if err := cmp.Or(e.sorted.err(), err); err != nil {
			return err
		}
		if err := e.reserved.Resize(e.size()); err != nil {
			return err
		}
		if err := sink(e.worker, batch); err != nil {
			return err
		}
		from += rows
	}
	return nil
}

// evaluate returns rows from to to-1 of the current batch.
func (e *evaluator) evaluate(calls []results, from, to int) (*columnar.Batch, error) {
	batch := e.arena.Batch(e.Passed+len(calls), to-from)
	for i := range e.Passed {
		batch.Columns[i] = e.sorted.slice(e.arena, i, e.from+int64(from), e.from+int64(to))
	}
	for i, call := range calls {
		var err error
		if batch.Columns[e.Passed+i], err = call(from, to); err != nil {
			return nil, err
		}
	}
	return batch, nil
}

// size returns the bytes of the cached pages and of the aggregates' states.
func (e *evaluator) size() int64 {
	bytes := e.sorted.size()
	for _, g := range e.aggregators {
		bytes += g.size()
	}
	return bytes
}

func (e *evaluator) rows() int { return int(e.to - e.from) }

// partitions returns the partition of each row of the batch.
func (e *evaluator) partitions() rowRanges {
	if e.batchPartitions.starts == nil {
		e.batchPartitions = e.partitionStarts.around(e.arena, e.from, e.to)
	}
	return e.batchPartitions
}

// peers returns, for each row of the batch, the rows of its partition that tie with it.
func (e *evaluator) peers() rowRanges {
	if e.batchPeers.starts == nil {
		e.batchPeers = e.peerStarts.around(e.arena, e.from, e.to)
	}
	return e.batchPeers
}
