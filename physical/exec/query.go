package exec

import (
	"context"
	"sync"
	"sync/atomic"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/internal/config"
	"github.com/glintdf/glint/internal/memory"
	"github.com/glintdf/glint/sqlerr"
)

// A Query is one run of a physical plan.
type Query struct {
	Context   context.Context
	Settings  *config.Settings
	Threads   int
	BatchRows int
	// Timed, if set before Run, measures each operator's time.
	Timed bool

	pool     *memory.Pool
	scope    *memory.Scope
	workers  []*Worker
	progress progress
	claimed  atomic.Int64 // morsels, in all phases

	mu    sync.Mutex // guards tasks, which Metrics reads while the query runs
	tasks map[Node]*Task
}

// NewQuery prepares a run that reserves its memory from pool.
func NewQuery(ctx context.Context, settings *config.Settings, pool *memory.Pool) *Query {
	return &Query{
		Context: ctx, Settings: settings, pool: pool, tasks: map[Node]*Task{},
		Threads: config.Threads.Get(settings), BatchRows: config.BatchRows.Get(settings),
	}
}

// Run calls consume, which runs a plan as its task's input. When it returns, the
// query's goroutines have ended and its memory and files are released.
func (q *Query) Run(consume func(t *Task) error) (err error) {
	q.scope = q.pool.NewScope(q.Context, q.Settings)
	q.workers = make([]*Worker, q.Threads)
	defer func() {
		for _, w := range q.workers {
			if w != nil {
				w.Arena.Return()
			}
		}
		CloseInto(&err, q.scope)
	}()
	defer sqlerr.Recover(&err)
	if err := q.Context.Err(); err != nil {
		return err
	}
	return consume(&Task{Query: q})
}

func (q *Query) worker(i int) *Worker {
	if q.workers[i] == nil {
		q.workers[i] = &Worker{Index: i, Arena: columnar.BorrowArena()}
		q.workers[i].Arena.SetBudget(columnar.BudgetOf(config.MemoryLimit.Get(q.Settings), q.Threads))
	}
	return q.workers[i]
}

func (q *Query) task(node Node) *Task {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.tasks[node] == nil {
		q.tasks[node] = &Task{Query: q, node: node}
	}
	return q.tasks[node]
}
