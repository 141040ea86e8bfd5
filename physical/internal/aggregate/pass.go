package aggregate

import (
	"errors"
	"maps"
	"slices"
	"sync"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/columnar/rowkey"
	"github.com/glintdf/glint/physical/exec"
	"github.com/glintdf/glint/shuffle"
)

// splitFanOut is the partitions that an oversized partition is split into.
const splitFanOut = 16

// A pass is one attempt to aggregate some rows in tables, with the shuffles that
// take whatever the tables cannot hold. Each partition of those is the input of
// a pass at the next level. The last level sorts, which always fits.
type pass struct {
	*layout
	task       *exec.Task
	level      int
	partitions int
	sorts      bool
	shared     *sharedTables // only the first pass may have any

	mu       sync.Mutex
	shuffles map[int]*shuffle.Shuffle // by feed
}

func (p *pass) next() *pass {
	next := &pass{layout: p.layout, task: p.task, level: p.level + 1, partitions: splitFanOut}
	// A state that grows can overflow a table with few groups, which more
	// partitions would not help.
	next.sorts = p.grows() || next.level > 1
	if next.sorts {
		next.partitions = 1
	}
	return next
}

func (p *pass) overflowed() bool { return len(p.shuffles) > 0 }

func (p *pass) options(feed int) shuffle.Options {
	if feed != partialResults {
		return shuffle.Options{Types: p.feeds[feed].types, Partitions: p.partitions}
	}
	options := shuffle.Options{Types: p.stateTypes(), Partitions: p.partitions}
	if p.sorts {
		for i := range p.keys {
			options.Order = append(options.Order, rowkey.Ascending(i)...)
		}
		if !p.grows() { // combining lists would make them no smaller
			options.Combine = p.combine
		}
	}
	return options
}

func (p *pass) newWriter(feed int) *shuffle.Writer {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.shuffles == nil {
		p.shuffles = map[int]*shuffle.Shuffle{}
	}
	if p.shuffles[feed] == nil {
		p.shuffles[feed] = shuffle.New(p.task.Memory(), p.options(feed))
		if p.sorts && p.level > 0 {
			p.task.Note("fell back to sorting")
		}
	}
	return p.shuffles[feed].NewWriter()
}

// combine is the shuffle.Combiner of partial results.
func (l *layout) combine(a *columnar.Arena, sorted *columnar.Batch, _ []int32) (*columnar.Batch, error) {
	t := l.newTable()
	t.sorted = true
	if _, err := t.add(a, partialResults, sorted.Dense(a)); err != nil {
		return nil, err
	}
	return t.states(a, 0, t.len()), nil
}

// occupied returns the partitions that have rows in any of the shuffles.
func (p *pass) occupied() []int {
	return shuffle.OccupiedIn(slices.Collect(maps.Values(p.shuffles))...)
}

// finish emits the results of one partition. It leaves the aggregator empty.
func (p *pass) finish(w *exec.Worker, g *aggregator, partition int, sink exec.Sink) error {
	if p.sorts {
		return p.finishSorted(w, p.shuffles[partialResults].Partition(partition), sink)
	}
	next := p.next()
	g.begin(next)
	for feed := partialResults; feed < len(p.feeds); feed++ {
		if p.shuffles[feed] == nil {
			continue
		}
		rows := p.shuffles[feed].Partition(partition)
		if err := p.task.EmitSection(w, rows, func(w *exec.Worker, batch *columnar.Batch) error {
			return g.add(w, feed, batch)
		}); err != nil {
			return err
		}
		rows.Release()
	}
	if !next.overflowed() {
		defer g.table.reset()
		return g.table.emit(p.task, w, g.table.len(), sink)
	}
	if err := g.close(w); err != nil {
		return err
	}
	for _, partition := range next.occupied() {
		if err := next.finish(w, g, partition, sink); err != nil {
			return err
		}
	}
	return next.close()
}

func (p *pass) finishSorted(w *exec.Worker, rows shuffle.Section, sink exec.Sink) error {
	defer rows.Release()
	s := p.newStream(p.task, sink)
	defer s.reserved.Release()
	if err := p.task.EmitSection(w, rows, func(w *exec.Worker, batch *columnar.Batch) error {
		return s.add(w, partialResults, batch)
	}); err != nil {
		return err
	}
	return s.finish(w)
}

func (p *pass) close() (err error) {
	for _, s := range p.shuffles {
		err = errors.Join(err, s.Close())
	}
	return err
}

// emit pushes the results of the first n groups.
func (t *table) emit(task *exec.Task, w *exec.Worker, n int, sink exec.Sink) error {
	return task.Emit(w, n, sink, func(from, to int) (*columnar.Batch, error) { return t.results(w.Arena, from, to) })
}
