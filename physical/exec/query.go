package exec

import (
	"context"
	"sync"
	"sync/atomic"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/internal/config"
	"github.com/glintdf/glint/internal/memory"
	"github.com/glintdf/glint/internal/waiting"
	"github.com/glintdf/glint/sqlerr"
)

// A Query is one run of a physical plan.
type Query struct {
	Context  context.Context
	Settings *config.Settings
	// Threads is the most workers that the query runs at a time.
	Threads   int
	BatchRows int
	// Scheduler, if set before Run, is shared with other queries. Otherwise the query has its own.
	Scheduler *Scheduler
	// Timed, if set before Run, measures each operator's time.
	Timed bool

	pool     *memory.Pool
	scope    *memory.Scope
	budget   columnar.Budget
	progress progress
	morsels  atomic.Int64 // that have begun

	mu    sync.Mutex // guards what Metrics and Progress read while the query runs
	share *share
	nodes map[Node]*nodeStats
}

// NewQuery prepares a run that reserves its memory from pool.
func NewQuery(ctx context.Context, settings *config.Settings, pool *memory.Pool) *Query {
	return &Query{
		Context: ctx, Settings: settings, pool: pool, nodes: map[Node]*nodeStats{},
		Threads: config.Threads.Get(settings), BatchRows: config.BatchRows.Get(settings),
	}
}

// Run calls consume, which runs a plan as its task's input. When it returns, the
// query's goroutines have ended and its memory and files are released.
func (q *Query) Run(consume func(t *Task) error) (err error) {
	if err := q.Context.Err(); err != nil {
		return err
	}
	scheduler := q.Scheduler
	if scheduler == nil {
		scheduler = new(Scheduler)
	}
	q.budget = columnar.BudgetOf(config.MemoryLimit.Get(q.Settings), q.Threads)
	share := &share{scheduler: scheduler, threads: q.Threads}
	ctx := waiting.Observe(q.Context, share)
	q.scope = q.pool.NewScope(ctx, q.Settings)
	defer CloseInto(&err, q.scope)
	share.join(q.scope)
	defer share.leave()
	q.mu.Lock()
	q.share = share
	q.mu.Unlock()

	defer sqlerr.Recover(&err)
	t := &Task{Query: q, Context: ctx, stats: q.statsOf(nil), workers: q.Threads, strand: strandOf(ctx), driver: q.newStopwatch()}
	defer t.driver.charge(t.driver.charge(t.stats))
	return consume(t)
}
