package exec

// StepRows is how many rows a loop takes at a time so that its scratch stays in the cache.
const StepRows = 4096

// An Executor runs loops, either as pipelines or inline on one worker. It lets the same code build one
// table with all workers, or one table for each.
type Executor struct {
	task   *Task
	inline *Worker
}

// Executor returns the executor whose loops are pipelines.
func (t *Task) Executor() Executor { return Executor{task: t} }

// Executor returns the executor whose loops run on the worker, as part of its morsel.
func (w *Worker) Executor() Executor { return Executor{task: w.pipeline.task, inline: w} }

// Workers returns how many iterations may run at a time.
func (e Executor) Workers() int {
	if e.inline != nil {
		return 1
	}
	return e.task.workers
}

// Each runs n iterations.
func (e Executor) Each(n int, run func(w *Worker, i int) error) error {
	w := e.inline
	if w == nil {
		return e.task.Parallel(n, run)
	}
	mark := w.Arena.Mark()
	for i := range n {
		if err := w.Err(); err != nil {
			return err
		}
		if err := run(w, i); err != nil {
			return err
		}
		w.Arena.Release(mark)
	}
	return nil
}

// Morsels shares out rows 0 to n-1.
func (e Executor) Morsels(n int, run func(w *Worker, from, to int) error) error {
	size := max(StepRows, e.task.MorselRows(int64(n)))
	return e.Each((n+size-1)/size, func(w *Worker, i int) error { return run(w, i*size, min(n, (i+1)*size)) })
}

// Steps is Morsels for work that cannot fail, at most StepRows at a time.
func (e Executor) Steps(n int, run func(w *Worker, from, to int)) error {
	return e.Morsels(n, func(w *Worker, from, to int) error {
		return w.Executor().Each((to-from+StepRows-1)/StepRows, func(w *Worker, i int) error {
			start := from + i*StepRows
			run(w, start, min(to, start+StepRows))
			return nil
		})
	})
}
