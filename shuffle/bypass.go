package shuffle

import (
	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/internal/simd"
)

// A bypassBuffer keeps one open block for each partition, and copies each value once: from the batch
// into the block in which it will be read.
type bypassBuffer struct {
	layout     *layout
	blockBytes int
	seal       func(partition int, b block)
	partitions []openPartition
	moves      []move
	bytes      int64
}

type openPartition struct {
	open       block
	rows, text int // so far, to size the next block by
}

func newBypassBuffer(s *Shuffle, partitions int, seal func(int, block)) *bypassBuffer {
	return &bypassBuffer{layout: s.layout, blockBytes: s.blockBytes, seal: seal, partitions: make([]openPartition, partitions)}
}

func (b *bypassBuffer) size() int64 { return b.bytes }

func (b *bypassBuffer) add(a *columnar.Arena, t *table, ids []int32, partition int) error {
	b.moves = b.moves[:0]
	if ids != nil {
		if least, greatest := simd.MinMax32(ids); least == greatest {
			ids, partition = nil, int(least)
		}
	}
	if ids == nil {
		b.plan(t, partition, a.Sequence(0, t.rows))
	} else {
		rows, ends := GroupRows(a, ids, len(b.partitions))
		var start int32
		for partition, end := range ends {
			if start < end {
				b.plan(t, partition, rows[start:end])
			}
			start = end
		}
	}
	b.layout.scatter(t, b.moves)
	return nil
}

// GroupRows is a counting sort: it returns the positions in ids ordered by id, and where each id's end.
func GroupRows(a *columnar.Arena, ids []int32, groups int) (rows, ends []int32) {
	rows, ends = columnar.Alloc[int32](a, len(ids)), columnar.Zeros[int32](a, groups)
	for _, id := range ids {
		ends[id]++
	}
	var sum int32
	for id, count := range ends {
		ends[id], sum = sum, sum+count
	}
	for row, id := range ids {
		rows[ends[id]] = int32(row)
		ends[id]++
	}
	return rows, ends
}

// plan finds room for a partition's share of a batch.
func (b *bypassBuffer) plan(t *table, partition int, rows []int32) {
	l, text := &b.partitions[partition], t.textOf(rows)
	l.rows, l.text = l.rows+len(rows), l.text+text
	if !l.open.fits(len(rows), text) {
		b.close(partition)
		if len(rows)*b.layout.rowWidth+text > b.blockBytes/4 {
			// Few shares of this size fit a block, which would leave much of it empty.
			b.layout.pack(t, rows, b.blockBytes, func(full block) { b.seal(partition, full) })
			return
		}
		// Blocks grow with the partition, so that small inputs stay small.
		textPerRow := (l.text + l.rows - 1) / l.rows
		capacity := max(len(rows), min(4*l.rows, b.blockBytes/max(1, b.layout.rowWidth+textPerRow)))
		l.open = b.layout.newBlock(capacity, max(text, capacity*textPerRow))
		b.bytes += l.open.size()
	}
	b.moves = append(b.moves, move{&l.open, rows})
}

func (b *bypassBuffer) close(partition int) {
	if open := &b.partitions[partition].open; open.rows > 0 {
		b.bytes -= open.size()
		b.seal(partition, *open)
		*open = block{}
	}
}

func (b *bypassBuffer) flush() error {
	for partition := range b.partitions {
		b.close(partition)
	}
	return nil
}

// pack copies rows, in order, into full blocks of at most about blockBytes.
func (l *layout) pack(t *table, rows []int32, blockBytes int, seal func(block)) {
	text := t.textOf(rows)
	if bytes := len(rows)*l.rowWidth + text; bytes > blockBytes && len(rows) > 1 {
		parts := bytes/blockBytes + 1
		for step := (len(rows) + parts - 1) / parts; len(rows) > 0; rows = rows[min(step, len(rows)):] {
			l.pack(t, rows[:min(step, len(rows))], blockBytes, seal)
		}
		return
	}
	b := l.newBlock(len(rows), text)
	l.scatter(t, []move{{&b, rows}})
	seal(b)
}
