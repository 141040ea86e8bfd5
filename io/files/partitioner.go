package files

import (
	"cmp"
	"path/filepath"
	"slices"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/columnar/temporal"
	"github.com/glintdf/glint/io"
)

// A partitioner is the encoder that sorts a run's rows into partitions. It keeps
// the rows together until the run is sealed, so its memory does not grow with the
// number of partitions.
type partitioner struct {
	write *folderWrite
	rows  *columnar.BatchBuilder // without the partition columns
	// keys has one row for each of groups.
	keys   *columnar.BatchBuilder
	groups []group
	// byHash has the last group, counted from 1, with each hash.
	byHash map[uint64]int
	bytes  int64 // of rows
}

// A group is the rows of a run that belong in one partition.
type group struct {
	rows     []int32
	sameHash int // the previous such group, counted from 1
	part     *partFile
	encoder  io.Encoder
}

func newPartitioner(w *folderWrite) *partitioner {
	return &partitioner{
		write:  w,
		rows:   columnar.NewBatchBuilder(w.content.Types()),
		keys:   columnar.NewBatchBuilder(pick(w.schema.Types(), w.keys)),
		byHash: map[uint64]int{},
	}
}

func pick[T any](all []T, positions []int) []T {
	picked := make([]T, len(positions))
	for i, position := range positions {
		picked[i] = all[position]
	}
	return picked
}

func (p *partitioner) Append(a *columnar.Arena, batch *columnar.Batch) error {
	keys := a.Vectors(len(p.write.keys))
	for i, position := range p.write.keys {
		keys[i] = batch.Column(a, position)
	}
	known := p.keys.Batch(a).Columns
	for row, hash := range columnar.Hash(a, keys, batch.Len) {
		g := p.byHash[hash]
		for g > 0 && !sameKey(keys, row, known, g-1) {
			g = p.groups[g-1].sameHash
		}
		if g == 0 {
			p.groups = append(p.groups, group{sameHash: p.byHash[hash]})
			g, p.byHash[hash] = len(p.groups), len(p.groups)
			p.keys.Append(&columnar.Batch{Columns: keys, Len: 1, Selection: []int32{int32(row)}})
			known = p.keys.Batch(a).Columns
		}
		p.groups[g-1].rows = append(p.groups[g-1].rows, int32(p.rows.Len+row))
	}
	p.rows.Append(&columnar.Batch{Columns: pick(batch.Columns, p.write.values), Len: batch.Len, Selection: batch.Selection})
	p.bytes = p.rows.Batch(a).Size()
	return nil
}

func sameKey(x []*columnar.Vector, i int, y []*columnar.Vector, j int) bool {
	for c := range x {
		if columnar.Compare(x[c], i, y[c], j) != 0 {
			return false
		}
	}
	return true
}

func (p *partitioner) Seal(a *columnar.Arena) error {
	keys, rows := p.keys.Batch(a), p.rows.Batch(a)
	for i := range p.groups {
		folder := ""
		for k, position := range p.write.keys {
			folder = filepath.Join(folder, FolderName(p.write.schema[position].Name, keys.Columns[k], i, cmp.Or(p.write.Zone, temporal.UTC)))
		}
		if err := p.encode(a, &p.groups[i], folder, rows); err != nil {
			return p.write.failed(err)
		}
	}
	return nil
}

func (p *partitioner) encode(a *columnar.Arena, g *group, folder string, rows *columnar.Batch) (err error) {
	const batchRows = 4096
	if g.part, err = p.write.part(folder); err != nil {
		return err
	}
	g.encoder = g.part.writer.NewEncoder()
	mark := a.Mark()
	defer a.Release(mark)
	for selection := range slices.Chunk(g.rows, batchRows) {
		if err := g.encoder.Append(a, rows.Select(a, selection)); err != nil {
			return err
		}
		a.Release(mark)
	}
	return cmp.Or(p.write.ctx.Err(), g.encoder.Seal(a))
}

func (p *partitioner) Flush() error {
	for _, g := range p.groups {
		if err := cmp.Or(g.encoder.Flush(), p.write.flushed(g.part)); err != nil {
			return p.write.failed(err)
		}
	}
	p.groups = nil
	clear(p.byHash)
	p.rows.Reset()
	p.bytes = 0
	p.keys.Reset()
	return nil
}

// Size counts the rows twice, since sealing encodes them beside themselves.
func (p *partitioner) Size() int64 {
	const groupBytes = 2 << 10
	return 2*p.bytes + 4*int64(p.rows.Len) + groupBytes*int64(len(p.groups))
}
