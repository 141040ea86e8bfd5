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
// only a word that is too common for one partition leads on to the next. Keys that share a very long
// prefix end in a node that compares them whole.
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
	// splitters, unless nil, are keys that take the place of bounds. Splitter i has slot 2i+1 to itself.
	splitters *rowkey.Keys
}

// mostTrieDepth bounds the nodes for one key, which could otherwise number a seventh of its bytes.
const mostTrieDepth = 64

// Partitioner divides the sample, which has rows, into at most n ranges. With isolate, a key that
// alone overfills a range gets one to itself, which may double their number.
func (s *Sample) Partitioner(a *columnar.Arena, n int, isolate bool) *RangePartitioner {
	defer a.Release(a.Mark())
	order := slices.Clone(s.order)
	for i := range order {
		order[i].Column = i
	}
	sample := s.keys.Batch(a)
	keys := rowkey.Of(a, sample, order)
	b := rangeBuilder{
		arena: a, sample: sample, order: order, keys: keys,
		share: (s.Len() + n - 1) / n, isolate: isolate, left: s.Len(), constant: []bool{false},
	}
	root := b.build(keys.Sort(a), rowkey.Level{}, 0)
	return &RangePartitioner{order: s.order, root: root, constant: b.constant}
}

// Partitions returns the number of partitions.
func (p *RangePartitioner) Partitions() int { return len(p.constant) }

// IsConstant reports whether all keys of a partition are equal.
func (p *RangePartitioner) IsConstant(partition int) bool { return p.constant[partition] }

// A rangeBuilder walks a sorted sample, and starts a new partition each time that one has its share.
type rangeBuilder struct {
	arena        *columnar.Arena
	sample       *columnar.Batch
	order        []rowkey.Order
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

// isCommon reports whether so many equal rows, among those of a node, are too many to share a partition.
func (b *rangeBuilder) isCommon(equal, among int) bool {
	return equal > b.share+b.share/2 || equal == among && equal >= b.share
}

// place assigns rows with one key or word. It returns their partition, and whether that ends with them.
func (b *rangeBuilder) place(rows int, common bool) (partition int32, ends bool) {
	b.left -= rows
	if common && b.isolate {
		b.cut(true)
	} else {
		b.filled += rows
		if b.filled < b.share || b.left == 0 {
			return b.current(), false
		}
	}
	partition = b.current()
	b.cut(false)
	return partition, true
}

// buildSplitters is build for a node that compares whole keys.
func (b *rangeBuilder) buildSplitters(rows []int32) *rangeNode {
	node, splitters := &rangeNode{slots: []int32{b.current()}}, []int32{}
	for from, to := 0, 0; from < len(rows); from = to {
		for to < len(rows) && b.keys.Compare(int(rows[to]), b.keys, int(rows[from])) == 0 {
			to++
		}
		if partition, ends := b.place(to-from, b.isCommon(to-from, len(rows))); ends {
			splitters = append(splitters, rows[from])
			node.slots = append(node.slots, partition, b.current())
		}
	}
	keys := rowkey.Of(nil, b.sample.Select(nil, splitters).Clone(), b.order)
	node.splitters = &keys
	return node
}

func (b *rangeBuilder) build(rows []int32, level rowkey.Level, depth int) *rangeNode {
	if depth == mostTrieDepth {
		return b.buildSplitters(rows)
	}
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
		common := b.isCommon(to-from, len(rows))
		if common && more {
			node.add(word, ^int32(len(node.children)))
			node.children = append(node.children, b.build(rows[from:to], next, depth+1))
		} else {
			partition, ends := b.place(to-from, common)
			if !ends {
				continue
			}
			if b.constant[partition] {
				node.add(word, partition)
			}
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
	if n.splitters != nil {
		for i, row := range rows {
			at, equal := sort.Find(len(n.slots)/2, func(j int) int { return keys.Compare(int(row), *n.splitters, j) })
			ids[i] = n.slots[2*at+columnar.Bit(equal)]
		}
		return
	}
	if word, ok := keys.Uniform(n.level); ok {
		n.search([]uint64{word}, ids)
		if ids[0] < 0 {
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
