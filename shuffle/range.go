package shuffle

import (
	"math"
	"math/bits"
	"slices"
	"sort"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/columnar/rowkey"
)

// A RangePartitioner sends rows to partitions that follow each other in order of key, and hold about
// equal shares of a sample. Equal keys share a partition. It is safe for concurrent use.
//
// It is a trie over the words of the keys. Most rows are placed by one binary search on their first word;
// only a word that is too common for one partition leads on to the next.
type RangePartitioner struct {
	order    []rowkey.Order
	root     *rangeNode
	constant []bool // by partition
}

type rangeNode struct {
	level rowkey.Level
	// A word's slot is the number of bounds that it reaches.
	bounds []uint64
	// slots holds a partition, or the complement of an index into children.
	slots    []int32
	children []*rangeNode
}

// A Sample collects the keys of some rows, to divide into ranges.
type Sample struct {
	order []rowkey.Order
	keys  *columnar.BatchBuilder
	skip  int // rows until the next stride starts
}

// NewSample returns an empty sample of rows with the given types.
func NewSample(types []*columnar.Type, order []rowkey.Order) *Sample {
	keyTypes := make([]*columnar.Type, len(order))
	for i, term := range order {
		keyTypes[i] = types[term.Column]
	}
	return &Sample{order: order, keys: columnar.NewBatchBuilder(keyTypes)}
}

// Add takes one row from every stride.
func (s *Sample) Add(batch *columnar.Batch, stride int) {
	rows := []int32{}
	for ; s.skip < batch.Len; s.skip += stride {
		// A varying offset keeps the stride from falling in step with a pattern in the data.
		offset := columnar.HashWord(uint64(s.keys.Len+len(rows))) % uint64(min(stride, batch.Len-s.skip))
		rows = append(rows, int32(s.skip+int(offset)))
	}
	s.skip -= batch.Len
	rows = batch.Select(nil, rows).Selection
	for i, term := range s.order {
		s.keys.Columns[i].AppendRows(batch.Columns[term.Column], rows)
	}
	s.keys.Len += len(rows)
}

// Len returns the rows taken.
func (s *Sample) Len() int { return s.keys.Len }

// Size returns the bytes held.
func (s *Sample) Size() int64 { return s.keys.Size() }

// Partitioner divides the sample, which has rows, into at most n ranges. With isolate, a key that
// alone overfills a range gets one to itself, which may double their number.
func (s *Sample) Partitioner(a *columnar.Arena, n int, isolate bool) *RangePartitioner {
	defer a.Release(a.Mark())
	order := slices.Clone(s.order)
	for i := range order {
		order[i].Column = i
	}
	keys := rowkey.Of(a, s.keys.Batch(a), order)
	b := rangeBuilder{arena: a, keys: keys, share: (s.Len() + n - 1) / n, isolate: isolate, left: s.Len(), constant: []bool{false}}
	root := b.build(keys.Sort(a), rowkey.Level{})
	return &RangePartitioner{order: s.order, root: root, constant: b.constant}
}

// Partitions returns the number of partitions.
func (p *RangePartitioner) Partitions() int { return len(p.constant) }

// IsConstant reports whether all keys of a partition are equal.
func (p *RangePartitioner) IsConstant(partition int) bool { return p.constant[partition] }

// A rangeBuilder walks a sorted sample, and starts a new partition each time that one has its share.
type rangeBuilder struct {
	arena        *columnar.Arena
	keys         rowkey.Keys
	share        int
	isolate      bool
	filled, left int // rows in the last partition, and after it
	constant     []bool
}

func (b *rangeBuilder) current() int32 { return int32(len(b.constant) - 1) }

func (b *rangeBuilder) cut(constant bool) {
	b.constant, b.filled = append(b.constant, constant), 0
}

func (b *rangeBuilder) build(rows []int32, level rowkey.Level) *rangeNode {
	defer b.arena.Release(b.arena.Mark())
	words := columnar.Alloc[uint64](b.arena, len(rows))
	b.keys.Words(words, rows, level)
	node := &rangeNode{level: level, slots: []int32{b.current()}}
	for from, to := 0, 0; from < len(rows); from = to {
		word := words[from]
		for to < len(rows) && words[to] == word {
			to++
		}
		next, more := b.keys.Next(level, word)
		switch common := to-from > b.share+b.share/2 || to-from == len(rows) && to-from >= b.share; {
		case common && more:
			node.add(word, ^int32(len(node.children)))
			node.children = append(node.children, b.build(rows[from:to], next))
		case common && b.isolate:
			b.left -= to - from
			b.cut(true)
			node.add(word, b.current())
			b.cut(false)
		default:
			b.filled, b.left = b.filled+to-from, b.left-(to-from)
			if b.filled < b.share || b.left == 0 {
				continue
			}
			b.cut(false)
		}
		if word < math.MaxUint64 {
			node.add(word+1, b.current())
		}
	}
	// The search halves a power of two of slots.
	for len(node.slots)&len(node.bounds) != 0 {
		node.add(math.MaxUint64, node.slots[len(node.bounds)])
	}
	return node
}

// add sends the words from bound up to a slot.
func (n *rangeNode) add(bound uint64, slot int32) {
	n.bounds, n.slots = append(n.bounds, bound), append(n.slots, slot)
}

// Partition returns the partition of each row.
func (p *RangePartitioner) Partition(a *columnar.Arena, batch *columnar.Batch) []int32 {
	ids := columnar.Alloc[int32](a, batch.Len)
	defer a.Release(a.Mark())
	p.root.route(a, rowkey.Of(a, batch, p.order), a.Sequence(0, batch.Len), ids)
	return ids
}

// route sets ids[i] to the partition of rows[i].
func (n *rangeNode) route(a *columnar.Arena, keys rowkey.Keys, rows, ids []int32) {
	if word, ok := keys.Uniform(n.level); ok {
		if n.search([]uint64{word}, ids); ids[0] < 0 {
			n.children[^ids[0]].route(a, keys, rows, ids)
			return
		}
	}
	mark := a.Mark()
	words := columnar.Alloc[uint64](a, len(rows))
	keys.Words(words, rows, n.level)
	// Rows that arrive in order mostly fall between the same two bounds.
	if at := n.segment(words[0]); at == n.segment(words[len(words)-1]) && at == n.segment(slices.Min(words)) && at == n.segment(slices.Max(words)) {
		columnar.Fill(ids[:len(rows)], n.slots[at])
	} else {
		n.search(words, ids)
	}
	a.Release(mark)
	if len(n.children) == 0 {
		return
	}

	defer a.Release(mark)
	groups := columnar.Alloc[int32](a, len(rows)) // 0 for the rows that are placed, else 1 + their child
	for i, id := range ids[:len(groups)] {
		groups[i] = max(0, -id)
	}
	positions, ends := GroupRows(a, groups, len(n.children)+1)
	for i, child := range n.children {
		if positions := positions[ends[i]:ends[i+1]]; len(positions) > 0 {
			found := groups[:len(positions)]
			child.route(a, keys, columnar.Gather(a, rows, positions), found)
			for j, position := range positions {
				ids[position] = found[j]
			}
		}
	}
}

// segment counts the bounds that a word has reached.
func (n *rangeNode) segment(word uint64) int {
	return sort.Search(len(n.bounds), func(i int) bool { return n.bounds[i] > word })
}

// search sets ids[i] to the slot of words[i]. It takes one step for all words at a time, without a
// branch, so that no step waits for the one before.
func (n *rangeNode) search(words []uint64, ids []int32) {
	ids, bounds := ids[:len(words)], n.bounds
	clear(ids)
	for step := int32(len(n.slots) / 2); step > 0; step /= 2 {
		middles := bounds[step-1:]
		for i, word := range words {
			_, below := bits.Sub64(word, middles[ids[i]], 0)
			ids[i] += step & (int32(below) - 1)
		}
	}
	for i, slot := range ids {
		ids[i] = n.slots[slot]
	}
}
