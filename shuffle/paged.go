package shuffle

import (
	"slices"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/columnar/rowkey"
	"github.com/glintdf/glint/internal/memory"
)

// A pagedBuffer keeps rows in pages, in order of arrival, and groups them by partition only when it is
// flushed. Its memory does not depend on the number of partitions.
type pagedBuffer struct {
	task   *task
	group  grouper
	input  *bypassBuffer // of one partition; fills the pages
	pages  []block
	ids    []int32
	bytes  int64 // of the pages
	budget int64
}

// A grouper turns the buffer's rows, given as one table, into blocks for its task.
type grouper func(a *columnar.Arena, b *pagedBuffer, t *table) error

// maxRunBytes keeps the random reads of a flush within the last-level cache.
const maxRunBytes = 32 << 20

func newPagedBuffer(t *task, group grouper) *pagedBuffer {
	s := t.shuffle
	b := &pagedBuffer{task: t, group: group, budget: min(maxRunBytes, s.account.Scope().WorkerBudget())}
	b.input = newBypassBuffer(s, 1, func(_ int, page block) {
		b.pages, b.bytes = append(b.pages, page), b.bytes+page.size()
	})
	return b
}

// size includes what a flush needs: the values laid end to end, room to sort them, and the new blocks.
func (b *pagedBuffer) size() int64 {
	return 2*b.bytes + b.input.size() + memory.SizeOf(b.ids) + int64(len(b.ids)*(b.input.layout.rowWidth+rowkey.SortBytesPerRow))
}

func (b *pagedBuffer) add(a *columnar.Arena, t *table, ids []int32, partition int) error {
	b.ids = memory.Extend(b.ids, t.rows)
	b.ids = append(b.ids, ids...)
	for range t.rows - len(ids) {
		b.ids = append(b.ids, int32(partition))
	}
	if err := b.input.add(a, t, nil, 0); err != nil || b.size() < b.budget {
		return err
	}
	return b.flush()
}

func (b *pagedBuffer) flush() error {
	if err := b.input.flush(); err != nil || len(b.pages) == 0 {
		return err
	}
	a := columnar.BorrowArena()
	defer a.Return()
	defer b.task.shuffle.trim(a)
	defer a.Release(a.Mark())
	leaves, rows := b.input.layout.concat(a, b.pages...)
	t := newTable(a, leaves, rows)
	err := b.group(a, b, &t)
	for i := range b.pages {
		b.pages[i].free()
	}
	memory.Free(b.ids)
	b.pages, b.ids, b.bytes = b.pages[:0], nil, 0
	return err
}

// A packed pointer is a row's partition above its position in the pages.
const (
	partitionBits = 24
	positionBits  = 64 - partitionBits
)

// groupByPointers is the serialized strategy. It never looks at a value but to copy it.
func groupByPointers(a *columnar.Arena, b *pagedBuffer, t *table) error {
	pointers := columnar.Alloc[uint64](a, t.rows)
	for position, id := range b.ids {
		pointers[position] = uint64(id)<<positionBits | uint64(position)
	}
	pointers = rowkey.RadixSort(pointers, columnar.Alloc[uint64](a, t.rows), positionBits, uint64(slices.Max(b.ids)))
	rows := columnar.Alloc[int32](a, t.rows)
	for i, pointer := range pointers {
		rows[i] = int32(pointer)
	}
	return eachPartition(b.ids, rows, func(partition, from, to int) error {
		b.task.pack(t, rows[from:to], partition, 0)
		return nil
	})
}

// groupBySorting is the sort strategy. Each flush leaves one sorted run in each partition.
func groupBySorting(a *columnar.Arena, b *pagedBuffer, t *table) error {
	s := b.task.shuffle
	batch := s.layout.assemble(a, t.leaves, t.rows)
	keyed := &columnar.Batch{Columns: append(slices.Clip(batch.Columns), columnar.Of(a, columnar.Int, b.ids)), Len: t.rows}
	order := append(rowkey.Ascending(len(batch.Columns)), s.options.Order...)
	rows, ties := rowkey.Of(a, keyed, order).SortWithTies(a)
	run := s.runs.Add(1)
	return eachPartition(b.ids, rows, func(partition, from, to int) error {
		if s.options.Combine == nil {
			b.task.pack(t, rows[from:to], partition, run)
			return nil
		}
		defer a.Release(a.Mark())
		combined, err := s.options.Combine(a, batch.Select(a, rows[from:to]), rowkey.Groups(a, ties[from:to], len(order)))
		if err == nil {
			b.task.packBatch(a, combined, partition, run)
		}
		return err
	})
}

// eachPartition visits the ranges of rows, ordered by id, that share an id.
func eachPartition(ids, rows []int32, visit func(partition, from, to int) error) error {
	for from := 0; from < len(rows); {
		id := ids[rows[from]]
		count, _ := slices.BinarySearchFunc(rows[from:], id, func(row, id int32) int { return 2*columnar.Bit(ids[row] > id) - 1 })
		if err := visit(int(id), from, from+count); err != nil {
			return err
		}
		from += count
	}
	return nil
}
