package aggregate

import (
	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/internal/memory"
	"github.com/glintdf/glint/physical/exec"
	"github.com/glintdf/glint/shuffle"
)

const (
	// A table is first judged at minJudgedGroups, and may grow while it seems headed
	// for at most maxGroups. Past that, cache misses cost more than partitioning.
	minJudgedGroups = 1 << 17
	maxGroups       = 1 << 20
	maxDirectGroups = 1 << 22
	judgedRows      = 4096
	// bypassedRows is how many rows skip the table before it is tried again.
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
	recent struct{ rows, revisits int }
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
	if g.bypass > 0 {
		g.bypass -= batch.Len
		return g.write(feed, g.widened(feed, batch))
	}
	before := g.table.len()
	numbers, err := g.table.add(w.Arena, feed, batch)
	if err != nil {
		return err
	}
	if g.rows += batch.Len; g.pass.level == 0 && before >= minJudgedGroups && g.outgrown(before, numbers) {
		nearlyUnique := g.rows < g.table.len()*5/4
		if err := g.flush(); err != nil {
			return err
		}
		if nearlyUnique && !g.keepsOrder && !g.pass.sorts {
			g.bypass = bypassedRows
			g.pass.task.Note("keys nearly unique")
		}
	}
	return g.reserved.Resize(g.table.size())
}

// outgrown estimates the number of groups from how often rows revisit old ones.
// Clustered keys never do, and rightly get a small table again and again.
func (g *aggregator) outgrown(old int, numbers []int32) bool {
	recent := &g.recent
	for _, number := range numbers {
		recent.revisits += columnar.Bit(int(number) < old)
	}
	if recent.rows += len(numbers); recent.rows < judgedRows {
		return false
	}
	limit := int64(maxGroups)
	if g.table.groups.IsDirect() {
		limit = maxDirectGroups
	}
	outgrown := int64(old)*int64(recent.rows) > limit*int64(recent.revisits)
	recent.rows, recent.revisits = 0, 0
	return outgrown
}

// widened gives narrow decimals the type that the shuffle expects.
func (g *aggregator) widened(feed int, batch *columnar.Batch) *columnar.Batch {
	a := g.worker.Arena
	wide := &columnar.Batch{Columns: a.Vectors(len(batch.Columns)), Len: batch.Len}
	for i, t := range g.pass.feeds[feed].types {
		wide.Columns[i] = batch.Columns[i].Widen(a, t)
	}
	return wide
}

func (g *aggregator) write(feed int, batch *columnar.Batch) error {
	a, p := g.worker.Arena, g.pass
	if g.writers == nil {
		g.writers = map[int]*shuffle.Writer{}
	}
	if g.writers[feed] == nil {
		g.writers[feed] = p.newWriter(feed)
	}
	hashes := columnar.Hash(a, batch.Columns[:len(p.keys)], batch.Len)
	return g.writers[feed].Write(a, batch, shuffle.HashPartitions(a, hashes, p.partitions, p.level))
}

// flush moves the table's partial results to the shuffle.
func (g *aggregator) flush() error {
	err := g.table.eachStates(g.worker.Arena, func(states *columnar.Batch) error { return g.write(partialResults, states) })
	g.table.reset()
	g.rows = 0
	return err
}

// spill is flush, and also gives up the table's memory.
func (g *aggregator) spill() error {
	if err := g.flush(); err != nil {
		return err
	}
	g.table.groups.Free()
	g.table = g.pass.newTable()
	g.worker.Arena.Trim(g.reserved.Size())
	return g.reserved.Resize(0)
}

// close leaves all that the aggregator was given in the pass's shuffles.
func (g *aggregator) close(w *exec.Worker) error {
	g.worker = w
	if err := g.spill(); err != nil {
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
