package join

import (
	"cmp"
	"sort"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/columnar/rowkey"
	"github.com/glintdf/glint/internal/config"
	"github.com/glintdf/glint/physical/exec"
	"github.com/glintdf/glint/shuffle"
)

// mergesPerWorker is enough partitions to even out the workers' loads. Their size
// does not matter, since they are read as streams.
const mergesPerWorker = 4

// sortMerge partitions both sides by hash, sorted by their keys, and has each
// worker merge one pair of partitions at a time.
func (j *joiner) sortMerge(buildInput, probeInput exec.Node, merge func(w *exec.Worker, build, probe *cursor) error) (err error) {
	j.offerFilters(nil)
	n := shuffle.DefaultPartitions(j.task.Settings)
	if config.ShufflePartitions.Get(j.task.Settings) == config.Automatic {
		n = mergesPerWorker * j.task.Threads
	}
	var sorted [2]*shuffle.Shuffle
	inputs := [2]exec.Node{buildInput, probeInput}
	for i, s := range []*side{&j.build, &j.probe} {
		order := j.mergeOrder(s)
		if j.AsOf != nil && s == &j.build {
			order = append(order, j.numberOrder())
		}
		sorted[i] = shuffle.New(j.task.Memory(), shuffle.Options{Types: s.Input.Types(), Partitions: n, Order: order})
		defer exec.CloseInto(&err, sorted[i])
		if err := j.task.Shuffle(inputs[i], sorted[i], exec.ByHash(s.Keys, n, 0)); err != nil {
			return err
		}
	}
	partitions := shuffle.OccupiedIn(sorted[:]...)
	return j.task.Parallel(len(partitions), func(w *exec.Worker, i int) error {
		build, probe := j.openCursor(&j.build, sorted[0].Partition(partitions[i])), j.openCursor(&j.probe, sorted[1].Partition(partitions[i]))
		defer build.close()
		defer probe.close()
		return merge(w, build, probe)
	})
}

// mergeOrder is that in which rows of the two sides are compared.
func (j *joiner) mergeOrder(s *side) []rowkey.Order {
	order := rowkey.Ascending(s.Keys...)
	if j.AsOf != nil {
		order = append(order, rowkey.Ascending(s.Bounds[0].Column)...)
	}
	return order
}

// A cursor is a position in the sorted rows of one side.
type cursor struct {
	*side
	section shuffle.Section
	reader  *shuffle.Reader
	order   []rowkey.Order
	// batch has the current row, at position. It is nil at the end.
	batch    *columnar.Batch
	keys     rowkey.Keys
	position int
}

func (j *joiner) openCursor(s *side, rows shuffle.Section) *cursor {
	return &cursor{side: s, section: rows, reader: rows.Open(), order: j.mergeOrder(s), batch: &columnar.Batch{}}
}

func (c *cursor) close() {
	c.reader.Close()
	c.section.Release()
}

// refill moves on to the next batch, if this one is used up.
func (c *cursor) refill() (err error) {
	if c.batch != nil && c.position == c.batch.Len {
		c.batch, err = c.reader.Next()
		if c.batch != nil {
			c.keys, c.position = rowkey.Of(nil, c.batch, c.order), 0
		}
	}
	return err
}

// take consumes the batch's rows that come before a key, and with through also those equal to it.
func (c *cursor) take(a *columnar.Arena, bound rowkey.Keys, through bool) *columnar.Batch {
	if c.batch == nil {
		return &columnar.Batch{}
	}
	from := c.position
	c.position += sort.Search(c.batch.Len-from, func(i int) bool { return c.keys.Compare(from+i, bound, 0) >= columnar.Bit(through) })
	return c.batch.Slice(a, from, c.position)
}

// lastKey returns a copy of the key that the batch ends with.
func (c *cursor) lastKey() rowkey.Keys {
	return rowkey.Of(nil, c.batch.Slice(nil, c.batch.Len-1, c.batch.Len).Clone(), c.order)
}

// merge joins a batch's worth at a time. Every key below the lesser of the two
// batches' last keys has all its rows at hand; that last key may go on for long.
func (j *joiner) merge(w *exec.Worker, build, probe *cursor) error {
	for mark := w.Arena.Mark(); ; w.Arena.Release(mark) {
		if err := cmp.Or(w.Err(), build.refill(), probe.refill()); err != nil {
			return err
		}
		lesser := probe
		if probe.batch == nil || build.batch != nil && build.keys.Compare(build.batch.Len-1, probe.keys, probe.batch.Len-1) < 0 {
			lesser = build
		}
		if lesser.batch == nil {
			return nil
		}
		bound := lesser.lastKey()
		if err := j.mergeBatches(w, build.take(w.Arena, bound, false), probe.take(w.Arena, bound, false)); err != nil {
			return err
		}
		if err := j.joinKey(w, build, probe, bound); err != nil {
			return err
		}
	}
}

// joinKey joins the rows that have one key, through buffers that can spill.
func (j *joiner) joinKey(w *exec.Worker, build, probe *cursor, key rowkey.Keys) (err error) {
	builds, probes := j.newShuffle(&j.build, 1), j.newShuffle(&j.probe, 1)
	defer exec.CloseInto(&err, builds)
	defer exec.CloseInto(&err, probes)
	if err := build.copyKey(w.Arena, key, builds.NewWriter()); err != nil {
		return err
	}
	if err := probe.copyKey(w.Arena, key, probes.NewWriter()); err != nil {
		return err
	}
	return j.joinPartition(w, builds.All(), probes.All(), 0, false)
}

func (c *cursor) copyKey(a *columnar.Arena, key rowkey.Keys, to *shuffle.Writer) error {
	for mark := a.Mark(); ; a.Release(mark) {
		rows := c.take(a, key, true)
		if rows.Len == 0 {
			return to.Close()
		}
		if err := cmp.Or(to.WriteTo(a, rows, 0), c.refill()); err != nil {
			return err
		}
	}
}

// mergeBatches joins two sorted batches that hold every row of their keys.
func (j *joiner) mergeBatches(w *exec.Worker, build, probe *columnar.Batch) error {
	a := w.Arena
	p := lookup{joiner: j, w: w, batch: probe, table: &table{rows: &store{Batch: build}}, matched: columnar.Zeros[bool](a, probe.Len)}
	if j.build.emits.tracksMatches() {
		p.table.matched = make(marks, columnar.BitmapWords(build.Len))
	}
	if build.Len > 0 && probe.Len > 0 {
		if err := p.considerEqualKeys(); err != nil {
			return err
		}
	}
	if probe.Len > 0 && j.probe.emits.tracksMatches() {
		if err := j.emitUnpaired(w, &j.probe, probe, p.matched); err != nil {
			return err
		}
	}
	return j.emitBuildRows(w.Executor(), p.table)
}

// considerEqualKeys merges the keys of the table and the batch, and considers the
// pairs within each run of equal ones.
func (p *lookup) considerEqualKeys() error {
	a, builds := p.w.Arena, int32(p.table.rows.Len)
	keys := a.Batch(len(p.build.Keys), int(builds)+p.batch.Len)
	order := make([]rowkey.Order, len(keys.Columns))
	var matchable columnar.Bitmap
	for i := range keys.Columns {
		parts := []*columnar.Vector{p.table.rows.Columns[p.build.Keys[i]], p.batch.Columns[p.probe.Keys[i]]}
		keys.Columns[i], order[i] = columnar.Concat(a, parts[0].Type, parts), rowkey.Order{Column: i, NullsFirst: true}
		if !p.NullSafe[i] {
			matchable = matchable.And(a, keys.Columns[i].Valid, keys.Len)
		}
	}
	// The sort is stable, so a run has its build rows first.
	rows, ties := rowkey.Of(a, keys, order).SortWithTies(a)
	starts := rowkey.Groups(a, ties, len(order))

	probeRows, buildRows, count := columnar.Alloc[int32](a, p.task.BatchRows), columnar.Alloc[int32](a, p.task.BatchRows), 0
	for g, mark := 1, a.Mark(); g < len(starts); g++ {
		run, split := rows[starts[g-1]:starts[g]], 0
		if matchable != nil && !matchable.Get(int(run[0])) {
			continue
		}
		for split < len(run) && run[split] < builds {
			split++
		}
		partners := run[:split]
		if !p.emitsPairs && p.Residual == nil {
			partners = partners[:min(1, split)]
		}
		for _, probeRow := range run[split:] {
			for _, buildRow := range partners {
				probeRows[count], buildRows[count] = probeRow-builds, buildRow
				count++
				if count == len(probeRows) {
					if err := p.consider(probeRows, buildRows); err != nil {
						return err
					}
					count = 0
					a.Release(mark)
				}
			}
		}
	}
	return p.consider(probeRows[:count], buildRows[:count])
}
