package files

import (
	"cmp"
	"slices"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/io"
	"github.com/glintdf/glint/shuffle"
)

// A partitioner is the encoder that sorts a run's rows into partitions. It keeps the rows of mixed batches
// together until the run is sealed, so that each partition's encoder gets them in long stretches.
type partitioner struct {
	writer    *DataWriter
	groups    groupTable
	rowGroups []*group // reused for each batch

	// The run consists of the groups that are active, the mixed rows that belong to some of those, and the rows set aside.
	active []*group
	mixed  *columnar.BatchBuilder
	aside  *asideRows
	// mixedBytes is the size of mixed, and encoderBytes that of the groups' encoders.
	mixedBytes, encoderBytes int64

	// flushed means that the run has had its turn, and is yet to be written.
	flushed bool
	spill   *shuffle.Writer // or nil
}

// A group is what one partitioner has for one partition.
type group struct {
	file     *partitionFile
	sameHash *group
	// rows counts those of the run. They are in the encoder, or among the mixed ones.
	rows    int
	encoder io.Encoder
	mixed   []int32
}

// A groupTable finds the group of each row's partition columns.
type groupTable struct {
	byHash map[uint64]*group
}

func newPartitioner(w *DataWriter) *partitioner {
	return &partitioner{writer: w, groups: groupTable{map[uint64]*group{}}, mixed: columnar.NewBatchBuilder(w.content.Types())}
}

func (t groupTable) find(w *DataWriter, keys []*columnar.Vector, row int, hash uint64) *group {
	isRow := func(key, value *columnar.Vector) bool { return columnar.Compare(key, row, value, 0) == 0 }
	for g := t.byHash[hash]; g != nil; g = g.sameHash {
		if slices.EqualFunc(keys, g.file.values, isRow) {
			return g
		}
	}
	values := make([]*columnar.Vector, len(keys))
	for i, key := range keys {
		values[i] = key.Scalar(row)
	}
	g := &group{file: w.partitionOf(values), sameHash: t.byHash[hash]}
	t.byHash[hash] = g
	return g
}

// groupsOf returns the group of each row, or only one if all rows share it.
func (p *partitioner) groupsOf(a *columnar.Arena, batch *columnar.Batch) []*group {
	keys, rows := a.Vectors(len(p.writer.keys)), 1
	for i, position := range p.writer.keys {
		if keys[i] = batch.Column(a, position); keys[i].Form != columnar.Constant {
			rows = batch.Len
		}
	}
	if len(keys) == 0 {
		return []*group{p.groups.find(p.writer, nil, 0, 0)}
	}
	for i := range keys {
		keys[i] = keys[i].Slice(a, 0, rows)
	}
	p.rowGroups = p.rowGroups[:0]
	for row, hash := range columnar.Hash(a, keys, rows) {
		p.rowGroups = append(p.rowGroups, p.groups.find(p.writer, keys, row, hash))
	}
	if !slices.ContainsFunc(p.rowGroups, func(g *group) bool { return g != p.rowGroups[0] }) {
		return p.rowGroups[:1]
	}
	return p.rowGroups
}

func (p *partitioner) Append(a *columnar.Arena, batch *columnar.Batch) error {
	if err := p.writeFlushed(a); err != nil || batch.Len == 0 {
		return err
	}
	groups, content := p.groupsOf(a, batch), batch.Pick(a, p.writer.values)
	if only := groups[0]; len(groups) == 1 && !only.file.setAside && len(only.mixed) == 0 {
		p.count(only, batch.Len)
		return p.encode(a, only, content)
	}
	kept, aside := columnar.Alloc[int32](a, batch.Len)[:0], columnar.Alloc[int32](a, batch.Len)[:0]
	ids := columnar.Alloc[int32](a, batch.Len)[:0]
	for row := range batch.Len {
		g := groups[min(row, len(groups)-1)]
		if g.file.setAside {
			aside, ids = append(aside, int32(row)), append(ids, int32(g.file.id))
			continue
		}
		p.count(g, 1)
		g.mixed = append(g.mixed, int32(p.mixed.Len+len(kept)))
		kept = append(kept, int32(row))
	}
	if len(kept) > 0 {
		p.mixed.Append(content.Select(a, kept))
		p.mixedBytes = p.mixed.Batch(a).Size()
	}
	if len(aside) > 0 {
		if p.aside == nil {
			p.aside = newAsideRows(p.writer.content)
		}
		p.aside.add(a, content.Select(a, aside), ids)
	}
	return nil
}

func (p *partitioner) count(g *group, rows int) {
	if g.rows == 0 {
		p.active = append(p.active, g)
	}
	g.rows += rows
}

func (p *partitioner) encode(a *columnar.Arena, g *group, rows *columnar.Batch) error {
	if g.encoder == nil {
		writer, err := p.writer.start(g.file)
		if err != nil {
			return err
		}
		g.encoder = writer.NewEncoder()
	}
	p.encoderBytes -= g.encoder.Size()
	err := g.encoder.Append(a, rows)
	p.encoderBytes += g.encoder.Size()
	return err
}

func (p *partitioner) Seal(a *columnar.Arena) error {
	const batchRows = 4096
	if err := p.writeFlushed(a); err != nil {
		return err
	}
	mixed := p.mixed.Batch(a)
	mark := a.Mark()
	defer a.Release(mark)
	for _, g := range p.active {
		for selection := range slices.Chunk(g.mixed, batchRows) {
			if err := p.encode(a, g, mixed.Select(a, selection)); err != nil {
				return err
			}
			a.Release(mark)
		}
		if err := cmp.Or(p.writer.ctx.Err(), g.encoder.Seal(a)); err != nil {
			return err
		}
	}
	return nil
}

// Flush only fixes the run's place in the order, so that its turn is short.
func (p *partitioner) Flush() error {
	if p.flushed {
		return nil
	}
	for _, g := range p.active {
		g.file.enqueue(g.encoder, g.rows)
	}
	if p.aside != nil {
		p.writer.overflowOf().number(p.aside)
	}
	p.flushed = true
	return nil
}

// writeFlushed writes the last run, if it has had its turn, and starts an empty one.
func (p *partitioner) writeFlushed(a *columnar.Arena) error {
	if !p.flushed {
		return nil
	}
	p.flushed = false
	for _, g := range p.active {
		if err := p.writer.write(g.file, false); err != nil {
			return err
		}
		g.rows, g.mixed = 0, nil
		if len(p.writer.keys) > 0 { // An encoder keeps its buffers, which only one file's may.
			g.encoder = nil
		}
	}
	p.active, p.mixedBytes, p.encoderBytes = p.active[:0], 0, 0
	p.mixed.Reset()
	if p.aside != nil {
		if p.spill == nil {
			p.spill = p.writer.overflowOf().rows.NewWriter()
		}
		if err := p.aside.moveTo(a, p.spill); err != nil {
			return err
		}
	}
	return p.writer.boundHeld()
}

// close writes what is left.
func (p *partitioner) close() error {
	a := columnar.BorrowArena()
	defer a.Return()
	if err := p.writeFlushed(a); err != nil {
		return err
	}
	spill := p.spill
	if *p = (partitioner{}); spill == nil {
		return nil
	}
	return spill.Close()
}

// Size counts the mixed rows twice, since sealing encodes them beside themselves.
func (p *partitioner) Size() int64 {
	const groupBytes = 2 << 10
	size := p.encoderBytes + 2*p.mixedBytes + 4*int64(p.mixed.Len) + groupBytes*int64(len(p.active))
	if p.aside != nil {
		size += p.aside.bytes
	}
	return size
}
