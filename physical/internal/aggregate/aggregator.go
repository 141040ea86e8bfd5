package aggregate

import (
	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/internal/memory"
	"github.com/glintdf/glint/physical/exec"
	"github.com/glintdf/glint/shuffle"
)

const (
	// A table may grow while it seems headed for at most maxGroups, or maxDirectGroups if its keys index an
	// array. Past that, cache misses cost more than partitioning.
	maxGroups       = 1 << 20
	maxDirectGroups = 1 << 22
	// Skew makes the groups seem fewer than they are, and then a hash table of maxGroups took twice as long as
	// partitioning. So it starts with a lower limit, if there is ampleBytes for the rows that skip it.
	firstMaxGroups = 3 << 17
	ampleBytes     = 256 << 20
	// With more than two workers the limits fall toward these, since every worker's groups must be merged.
	leastMaxGroups         = 1 << 15
	leastMaxUnhashedGroups = 1 << 17
	// A limit that was lowered rises again for a worker that has seen rowsPerGroup rows for each, which pay for it.
	rowsPerGroup = 16
	// A table is judged every judgedRows, from a quarter of its limit or from minJudgedGroups on.
	minJudgedGroups = 1 << 17
	judgedRows      = 4096
	// mostLists is the most groups whose values are gathered before the shuffle. More short lists are made faster after it.
	mostLists = 1 << 15
	// bypassedRows is the most rows that skip the table before it is tried again.
	bypassedRows = 1 << 23
)

// An aggregator is one worker's table, and its way into the shuffles of a pass.
type aggregator struct {
	pass     *pass
	table    *table
	reserved *memory.Reservation
	writers  map[int]*shuffle.Writer // by feed
	worker   *exec.Worker
	// keepsOrder forbids rows to overtake the table by way of a shuffle.
	keepsOrder bool

	rows   int // added since the table was empty
	bypass int // still to be sent past the table
	total  int // rows so far
	recent revisits

	gathered *gathered // nil until it has rows for the shared tables
}

func (p *pass) newAggregator() *aggregator {
	g := &aggregator{table: p.newTable()}
	g.begin(p)
	if len(p.keys) == 0 {
		g.reserved = p.task.Memory().Reserve(nil) // one group cannot be split
	} else {
		g.reserved = p.task.Memory().Reserve(g.spill)
	}
	return g
}

func (g *aggregator) begin(p *pass) { g.pass, g.rows, g.bypass = p, 0, 0 }

func (g *aggregator) release() {
	g.table.groups.Free()
	g.reserved.Release()
}

func (g *aggregator) add(w *exec.Worker, feed int, batch *columnar.Batch) error {
	g.worker, batch = w, batch.Dense(w.Arena)
	g.total += batch.Len
	if g.bypass > 0 {
		g.bypass -= batch.Len
		if err := g.write(feed, g.widened(feed, batch)); err != nil {
			return err
		}
		return g.reserved.Resize(g.size())
	}
	before := g.table.len()
	numbers, err := g.table.add(w.Arena, feed, batch)
	if err != nil {
		return err
	}
	g.rows += batch.Len
	mayBypass := !g.keepsOrder && !g.pass.sorts
	manyLists := mayBypass && before > mostLists && g.pass.collects()
	if g.pass.level == 0 && !g.mayGoOnAscending() && (manyLists || g.outgrown(before, numbers)) {
		nearlyUnique := g.rows < g.table.len()*3/2
		if err := g.flush(); err != nil {
			return err
		}
		if manyLists || mayBypass && nearlyUnique {
			g.startBypass()
		}
	}
	return g.reserved.Resize(g.size())
}

func (g *aggregator) size() int64 { return g.table.size() + g.gathered.size() }

func (g *aggregator) startBypass() {
	g.bypass = bypassedRows
	if g.pass.shared.isOpen() {
		g.bypass = min(bypassedRows, max(g.total, rowsPerGroup*leastMaxGroups)) // by when the limit has doubled
	}
	g.pass.task.Note("keys nearly unique")
}

// mayGoOnAscending reports whether the table is only appended to, and so is better kept than flushed.
func (g *aggregator) mayGoOnAscending() bool {
	return g.table.groups.IsAscending() && 2*g.table.size() <= g.pass.task.Memory().Scope().WorkerBudget()
}

// groupLimit returns how many groups the table may be headed for.
func (g *aggregator) groupLimit() int {
	groups, workers := g.table.groups, g.pass.task.Threads
	most := maxGroups
	if groups.IsDirect() {
		most = maxDirectGroups
	}
	if g.keepsOrder || g.pass.sorts {
		return most
	}
	least, first := leastMaxGroups, 4*most/workers/workers
	if groups.SkipsHashing() {
		least = leastMaxUnhashedGroups
	} else if g.pass.task.Memory().Scope().WorkerBudget() >= ampleBytes {
		first = min(first, firstMaxGroups)
	}
	return min(most, max(least, first, g.total/rowsPerGroup))
}

// outgrown reports whether a table that had old groups before some rows is headed past its limit.
// Clustered keys always seem to be, and rightly get a small table again and again.
func (g *aggregator) outgrown(old int, numbers []int32) bool {
	if old < leastMaxGroups/4 {
		return false
	}
	limit := g.groupLimit()
	if old < min(minJudgedGroups, limit/4) {
		return false
	}
	g.recent.count(old, numbers)
	if g.recent.rows < judgedRows {
		return false
	}
	outgrown := g.recent.exceeds(old, limit)
	g.recent = revisits{}
	return outgrown
}

// revisits estimates the number of groups from how often rows fall in those that are known.
type revisits struct{ rows, known int }

func (r *revisits) count(knownGroups int, numbers []int32) {
	known := 0
	for _, number := range numbers {
		known += columnar.Bit(int(number) < knownGroups)
	}
	r.rows += len(numbers)
	r.known += known
}

func (r *revisits) exceeds(knownGroups, limit int) bool {
	return int64(knownGroups)*int64(r.rows) > int64(limit)*int64(r.known)
}

// widened gives narrow decimals the type that the shuffle expects.
func (g *aggregator) widened(feed int, batch *columnar.Batch) *columnar.Batch {
	a := g.worker.Arena
	wide := a.Batch(len(batch.Columns), batch.Len)
	for i, t := range g.pass.feeds[feed].types {
		wide.Columns[i] = batch.Columns[i].Widen(a, t)
	}
	return wide
}

// write passes on rows that the worker's own table is not to hold.
func (g *aggregator) write(feed int, batch *columnar.Batch) error {
	if g.pass.shared.isOpen() {
		return g.gather(feed, batch)
	}
	return g.shuffle(feed, batch)
}

func (g *aggregator) shuffle(feed int, batch *columnar.Batch) error {
	a, p := g.worker.Arena, g.pass
	if g.writers == nil {
		g.writers = map[int]*shuffle.Writer{}
	}
	if g.writers[feed] == nil {
		g.writers[feed] = p.newWriter(feed)
	}
	return g.writers[feed].Write(a, batch, g.partitionsOf(batch, p.partitions))
}

func (g *aggregator) partitionsOf(batch *columnar.Batch, partitions int) []int32 {
	a := g.worker.Arena
	hashes := columnar.Hash(a, batch.Columns[:len(g.pass.keys)], batch.Len)
	return shuffle.HashPartitions(a, hashes, partitions, g.pass.level)
}

// flush passes on the table's partial results.
func (g *aggregator) flush() error {
	err := g.table.all().eachStates(g.worker.Arena, func(states *columnar.Batch) error { return g.write(partialResults, states) })
	g.table.reset()
	g.rows = 0
	return err
}

// spill moves all groups to the shuffle, from where they can go to disk.
func (g *aggregator) spill() error {
	if err := g.closeShared(); err != nil {
		return err
	}
	return g.empty()
}

// empty passes on all that the aggregator holds, and gives up its memory.
func (g *aggregator) empty() error {
	if err := g.flush(); err != nil {
		return err
	}
	if err := g.deliver(1); err != nil {
		return err
	}
	g.gathered = nil
	g.table.groups.Free()
	g.table = g.pass.newTable()
	g.worker.Arena.Trim(g.reserved.Size())
	return g.reserved.Resize(0)
}

// close leaves all that the aggregator was given in the pass's shared tables or shuffles.
func (g *aggregator) close(w *exec.Worker) error {
	g.worker = w
	if err := g.empty(); err != nil {
		return err
	}
	for feed, writer := range g.writers {
		delete(g.writers, feed)
		if err := writer.Close(); err != nil {
			return err
		}
	}
	return nil
}
