package window

import (
	"cmp"
	"slices"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/internal/memory"
	"github.com/glintdf/glint/physical/exec"
)

// An evaluator moves forward over a sheet, computing every call for one batch after another. It may skip rows.
type evaluator struct {
	*Window
	task      *exec.Task
	sheet     sheet
	functions []function
	batchRows int64
	growing   bool // some result takes memory in proportion to its frame
	reserved  *memory.Reservation
	held      int64 // by the functions, for the current batch

	partitionStarts, peerStarts *marks

	// The current batch.
	arena               *columnar.Arena
	worker              *exec.Worker
	from, to            int64
	partitioned, peered spans // computed on demand
}

// A function returns one call's result for the evaluator's current batch.
type function func() (*columnar.Vector, error)

func (n *Window) newEvaluator(t *exec.Task, s sheet) *evaluator {
	e := &evaluator{
		Window: n, task: t, sheet: s, batchRows: int64(t.BatchRows), reserved: t.Memory().Reserve(nil),
		partitionStarts: groupStarts(s, len(n.PartitionBy)),
	}
	e.peerStarts = e.newPeerStarts()
	for i := range n.Calls {
		e.functions = append(e.functions, e.newFunction(&n.Calls[i]))
	}
	if e.growing = slices.ContainsFunc(n.Calls, func(c Call) bool { return c.Aggregate != nil && c.Aggregate.Growing }); e.growing {
		e.batchRows = 1
	}
	return e
}

func (e *evaluator) newPeerStarts() *marks {
	return groupStarts(e.sheet, len(e.PartitionBy)+len(e.OrderBy))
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

func (e *evaluator) close() { e.reserved.Release() }

// emit pushes rows from to to-1 of the sheet.
func (e *evaluator) emit(w *exec.Worker, from, to int64, sink exec.Sink) error {
	e.worker, e.arena = w, w.Arena
	for mark := w.Arena.Mark(); from < to; w.Arena.Release(mark) {
		e.from, e.to = from, min(from+e.batchRows, to)
		batch, err := e.evaluate()
		if err = cmp.Or(e.sheet.err(), err); err == nil {
			err = sink(w, batch)
		}
		if err != nil {
			return err
		}
		from = e.to
	}
	return nil
}

func (e *evaluator) evaluate() (*columnar.Batch, error) {
	e.partitioned, e.peered, e.held = spans{}, spans{}, 0
	batch := &columnar.Batch{Columns: e.arena.Vectors(e.Passed + len(e.functions)), Len: e.rows()}
	for i := range e.Passed {
		batch.Columns[i] = e.sheet.slice(e.arena, i, e.from, e.to)
	}
	for i, f := range e.functions {
		var err error
		if batch.Columns[e.Passed+i], err = f(); err != nil {
			return nil, err
		}
	}
	if e.growing {
		// Find, by doubling and halving, how many rows' results fit.
		const roomyBytes = 1 << 20
		if e.held < roomyBytes {
			e.batchRows = min(2*e.batchRows, int64(e.task.BatchRows))
		} else if e.held > 4*roomyBytes {
			e.batchRows = max(1, e.batchRows/2)
		}
	}
	return batch, e.reserved.Resize(e.held + e.sheet.size())
}

func (e *evaluator) rows() int { return int(e.to - e.from) }

// partitions returns the partition of each row of the batch.
func (e *evaluator) partitions() spans {
	if e.partitioned.starts == nil {
		e.partitioned = e.partitionStarts.around(e.arena, e.from, e.to)
	}
	return e.partitioned
}

// peers returns, for each row of the batch, the rows of its partition that tie with it.
func (e *evaluator) peers() spans {
	if e.peered.starts == nil {
		e.peered = e.peerStarts.around(e.arena, e.from, e.to)
	}
	return e.peered
}
