package aggregate

import (
	"sync"
	"sync/atomic"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/internal/memory"
	"github.com/glintdf/glint/physical/exec"
	"github.com/glintdf/glint/shuffle"
)

const (
	// leastSharers is the number of workers from which a table of all groups for each is too much.
	leastSharers = 3
	// A worker gathers rowsPerVisit rows for a shared table before it visits it, or fewer if those for all
	// tables would pass mostGatheredBytes.
	rowsPerVisit      = 1024
	mostGatheredBytes = 3 << 19
	// Shared tables are given up if they seem headed for more than mostSharedGroups. Nearly all their rows
	// would then be new groups, which are cheaper to make one partition at a time.
	leastJudgedShared = 1 << 18
	mostSharedGroups  = 1 << 22
)

// sharedTables hold each group once, however many workers there are: every table has one partition of the
// keys, and workers take turns at it. They never spill. When they grow too large they are moved to the
// shuffle for good, and so is all that comes after. A nil sharedTables is closed from the start.
type sharedTables struct {
	tables   []sharedTable
	reserved *memory.Reservation
	budget   int64
	groups   atomic.Int64
	closed   atomic.Bool
}

type sharedTable struct {
	sync.Mutex
	*table // nil until it has rows
}

func newSharedTables(t *exec.Task) *sharedTables {
	const leastTables = 32
	return &sharedTables{
		tables:   make([]sharedTable, max(leastTables, 2*t.Threads)),
		reserved: t.Memory().Reserve(nil), budget: t.Memory().Scope().SharedBudget() / 2,
	}
}

func (s *sharedTables) isOpen() bool { return s != nil && !s.closed.Load() }

func (s *sharedTables) release() {
	if s == nil {
		return
	}
	for i := range s.tables {
		s.tables[i].free()
	}
	s.reserved.Release()
}

func (t *sharedTable) free() {
	if t.table != nil {
		t.groups.Free()
		t.table = nil
	}
}

// gathered are one worker's rows of one feed, on their way to the shared tables.
type gathered struct {
	feed int
	rows []*columnar.BatchBuilder // by table
	// recent is what the last visits have found, and growth the bytes that they added and are not yet reserved.
	recent revisits
	growth int64
}

func (h *gathered) size() (bytes int64) {
	if h == nil {
		return 0
	}
	for _, rows := range h.rows {
		bytes += rows.Size()
	}
	return bytes
}

// gather divides rows among the shared tables, and visits those for which there are enough.
func (g *aggregator) gather(feed int, batch *columnar.Batch) error {
	a, tables := g.worker.Arena, len(g.pass.shared.tables)
	if g.gathered == nil || g.gathered.feed != feed {
		if err := g.deliver(1); err != nil {
			return err
		}
		g.gathered = &gathered{feed: feed}
		g.pass.task.Note("shared tables")
		types := g.pass.options(feed).Types
		for range tables {
			g.gathered.rows = append(g.gathered.rows, columnar.NewBatchBuilder(types))
		}
	}
	rows, ends := shuffle.GroupRows(a, g.partitionsOf(batch, tables), tables)
	flat := a.Batch(len(batch.Columns), batch.Len)
	for i, column := range batch.Columns {
		flat.Columns[i] = column.Flatten(a) // once, and not for each table
	}
	start := int32(0)
	for i, end := range ends {
		if start < end {
			g.gathered.rows[i].Append(flat.Select(a, rows[start:end]))
		}
		start = end
	}
	rowBytes := 1 + int(batch.FlatSize())/batch.Len
	return g.deliver(max(1, min(rowsPerVisit, mostGatheredBytes/tables/rowBytes)))
}

// deliver visits the tables for which at least so many rows are gathered.
func (g *aggregator) deliver(leastRows int) error {
	h, shared := g.gathered, g.pass.shared
	if h == nil {
		return nil
	}
	// Workers start at different tables, so that they seldom meet.
	first := g.worker.Index * len(h.rows) / g.pass.task.Threads
	for i := range h.rows {
		table := (first + i) % len(h.rows)
		if h.rows[table].Len < leastRows {
			continue
		}
		if err := g.visit(&shared.tables[table], h.rows[table]); err != nil {
			return err
		}
	}
	growth := h.growth
	h.growth = 0
	if err := shared.reserved.Grow(growth); err != nil {
		return err
	}
	if shared.isOutgrown(&h.recent) {
		return g.closeShared()
	}
	return nil
}

func (s *sharedTables) isOutgrown(recent *revisits) bool {
	if s.reserved.Size() > s.budget {
		return true
	}
	if recent.rows < judgedRows {
		return false
	}
	groups := int(s.groups.Load())
	outgrown := groups >= leastJudgedShared && recent.exceeds(groups, mostSharedGroups)
	*recent = revisits{}
	return outgrown
}

// visit moves rows to a shared table or, if those have closed, to the shuffle.
func (g *aggregator) visit(t *sharedTable, rows *columnar.BatchBuilder) error {
	a := g.worker.Arena
	defer a.Release(a.Mark())
	defer rows.Reset()
	added, err := g.addShared(t, rows.Batch(a))
	if added {
		return err
	}
	return g.shuffle(g.gathered.feed, rows.Batch(a))
}

func (g *aggregator) addShared(t *sharedTable, batch *columnar.Batch) (added bool, err error) {
	t.Lock()
	defer t.Unlock()
	if !g.pass.shared.isOpen() {
		return false, nil
	}
	var bytes int64
	if t.table == nil {
		t.table = g.pass.newTable()
		t.groups.ExpectBriefVisits()
	} else {
		bytes = t.size()
	}
	h, groups := g.gathered, t.len()
	numbers, err := t.add(g.worker.Arena, h.feed, batch)
	h.recent.count(groups, numbers)
	h.growth += t.size() - bytes
	if t.len() > groups {
		g.pass.shared.groups.Add(int64(t.len() - groups))
	}
	return true, err
}

// closeShared moves the shared tables to the shuffle, unless another worker has begun to.
func (g *aggregator) closeShared() error {
	shared := g.pass.shared
	if shared == nil || shared.closed.Swap(true) {
		return nil
	}
	defer shared.reserved.Release()
	for i := range shared.tables {
		t := &shared.tables[i]
		t.Lock()
		taken := t.table
		t.table = nil
		t.Unlock()
		if taken == nil {
			continue
		}
		if err := taken.all().eachStates(g.worker.Arena, func(states *columnar.Batch) error { return g.shuffle(partialResults, states) }); err != nil {
			return err
		}
		taken.groups.Free()
	}
	return nil
}

// emit pushes the results, when the tables hold all the groups.
func (s *sharedTables) emit(task *exec.Task, sink exec.Sink) error {
	return task.Parallel(len(s.tables), func(w *exec.Worker, i int) error {
		t := &s.tables[i]
		if t.table == nil {
			return nil
		}
		defer s.reserved.Shrink(t.size())
		defer t.free()
		return t.emit(task, w, t.len(), sink)
	})
}
