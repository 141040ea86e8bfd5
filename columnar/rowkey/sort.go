package rowkey

import (
	"math/bits"
	"slices"

	"github.com/glintdf/glint/columnar"
)

const (
	// fewRows is the most rows that are ranked by comparing all pairs rather than by radix.
	fewRows = 24
	// maxDigitBits keeps a pass's counters and the lines that it writes in the first-level cache.
	maxDigitBits = 11
	// spareBits is how many more bits than log2(rows) a round sorts on, so that few rows tie by chance.
	spareBits = 5
	rowBits   = 32
)

// SortBytesPerRow is the memory that Sort needs for each row, its result included.
const SortBytesPerRow = 20

// Sort returns the row numbers in order of key. Equal rows keep their order.
func (k Keys) Sort(a *columnar.Arena) []int32 { return k.sort(a, nil) }

// SortWithTies is Sort, and also tells for each position how many leading terms of its key equal
// those at the position before. That is 0 for the first.
func (k Keys) SortWithTies(a *columnar.Arena) (rows, ties []int32) {
	ties = columnar.Zeros[int32](a, k.terms[0].Len)
	return k.sort(a, ties), ties
}

// Groups returns the positions at which one of the leading terms changes, given ties from SortWithTies.
// The first is 0, and the length follows the last.
func Groups(a *columnar.Arena, ties []int32, terms int) []int32 {
	starts, count := columnar.Alloc[int32](a, len(ties)+1), 0
	for i, equal := range ties {
		starts[count] = int32(i)
		count += columnar.Bit(int(equal) < terms || i == 0)
	}
	starts[count] = int32(len(ties))
	return starts[:count+1]
}

func (k Keys) sort(a *columnar.Arena, ties []int32) []int32 {
	n := k.terms[0].Len
	rows := a.Sequence(0, n)
	if n > 1 {
		defer a.Release(a.Mark())
		s := sorter{keys: k, rows: rows, ties: ties, words: columnar.Alloc[uint64](a, n), items: columnar.Alloc[uint64](a, n)}
		s.sort(0, n, Level{})
	}
	return rows
}

// A sorter refines ranges of rows that tie so far. All its slices are indexed by position, and a
// range touches only its own part of them.
type sorter struct {
	keys         Keys
	rows, ties   []int32
	words, items []uint64
	counts       digitCounts
}

// sort orders positions from to to-1, at least two, whose keys are equal before a level.
func (s *sorter) sort(from, to int, at Level) {
	rows, words := s.rows[from:to], s.words[from:to]
	for {
		word, uniform := s.keys.Uniform(at)
		if !uniform {
			s.keys.Words(words, rows, at)
			if word = words[0]; !allEqual(words) {
				break
			}
		}
		var more bool
		if at, more = s.keys.Next(at, word); !more {
			s.markTies(from, to, at)
			return
		}
	}
	s.markTies(from, to, at)
	switch {
	case len(rows) <= fewRows:
		rankSort(words, rows)
	case !slices.IsSorted(words):
		s.radixSort(from, to, at)
		return
	}
	for start, end := nextTie(words, 0, 0); start < end; start, end = nextTie(words, end, 0) {
		s.descend(from+start, from+end, at, words[start])
	}
}

// descend orders positions that share a word.
func (s *sorter) descend(from, to int, at Level, word uint64) {
	if next, more := s.keys.Next(at, word); more {
		s.sort(from, to, next)
	} else {
		s.markTies(from, to, next)
	}
}

func (s *sorter) markTies(from, to int, at Level) {
	if s.ties != nil {
		ties := s.ties[from+1 : to]
		for i := range ties {
			ties[i] = at.term
		}
	}
}

func allEqual(words []uint64) bool {
	for _, word := range words[1:] {
		if word != words[0] {
			return false
		}
	}
	return true
}

// nextTie returns the first run, from a position on, of two or more values that are equal above
// their low bits. The run is empty if there is none.
func nextTie(values []uint64, from int, lowBits uint) (start, end int) {
	differs := uint64(1) << (lowBits & 63)
	for end = from + 1; end < len(values); end++ {
		if values[end]^values[end-1] < differs {
			for start = end - 1; end < len(values) && values[end]^values[start] < differs; {
				end++
			}
			return start, end
		}
	}
	return 0, 0
}

// rankSort sorts a few rows by counting, for each, those that go before it. Unlike insertion, that has
// no branch to mispredict.
func rankSort(words []uint64, rows []int32) {
	var oldWords [fewRows]uint64
	var oldRows [fewRows]int32
	old := oldWords[:copy(oldWords[:], words)]
	copy(oldRows[:], rows)
	for i, word := range old {
		rank := uint64(i)
		for _, earlier := range old[:i] {
			_, after := bits.Sub64(word, earlier, 0)
			rank -= after
		}
		for _, later := range old[i+1:] {
			_, before := bits.Sub64(later, word, 0)
			rank += before
		}
		words[rank], rows[rank] = word, oldRows[i]
	}
}

// radixSort sorts on the highest bits in which the words differ, packed above the row numbers so that
// a pass moves one word a row, and then refines the rows that still tie.
func (s *sorter) radixSort(from, to int, at Level) {
	rows, words, items := s.rows[from:to], s.words[from:to], s.items[from:to]
	logRows := bits.Len(uint(len(rows)))
	base, varying := varyingBits(words)
	digitBits := min(maxDigitBits, logRows)
	passes := (min(logRows+spareBits, bits.OnesCount64(varying), 64-rowBits) + digitBits - 1) / digitBits
	width := min(passes*digitBits, bits.OnesCount64(varying), 64-rowBits)
	exact := width == bits.OnesCount64(varying)

	pack(items, words, rows, base, varying, width)
	sorted := s.counts.sort(items, words, rowBits, width, passes)
	for i, item := range sorted[:len(rows)] {
		rows[i] = int32(item)
	}
	for start, end := nextTie(sorted, 0, rowBits); start < end; start, end = nextTie(sorted, end, rowBits) {
		if exact {
			word := s.words[from+start:][:1]
			s.keys.Words(word, rows[start:start+1], at)
			s.descend(from+start, from+end, at, word[0])
		} else {
			s.sort(from+start, from+end, at)
		}
	}
}

// varyingBits returns a mask of the bits that can differ among the words once base is subtracted.
// Subtracting the least word suits numbers; leaving gaps in the mask suits text.
func varyingBits(words []uint64) (base, varying uint64) {
	first := words[0]
	least, greatest := first, first
	for _, word := range words {
		least, greatest = min(least, word), max(greatest, word)
		varying |= word ^ first
	}
	span := ^uint64(0) >> bits.LeadingZeros64(greatest-least) &^ (varying&-varying - 1)
	if bits.OnesCount64(span) < bits.OnesCount64(varying) {
		return least, span
	}
	return 0, varying
}

// pack sets each item to its row, below the highest width bits of its word that are in the mask.
func pack(items, words []uint64, rows []int32, base, mask uint64, width int) {
	items, rows = items[:len(words)], rows[:len(words)]
	for first := true; width > 0; first = false {
		gap := bits.LeadingZeros64(mask)
		length := min(bits.LeadingZeros64(^(mask << gap)), width)
		low := 64 - gap - length
		field := (uint64(1)<<length - 1) << low
		mask, width = mask&^field, width-length
		rotation := rowBits + width - low
		if first {
			for i, word := range words {
				items[i] = bits.RotateLeft64((word-base)&field, rotation) | uint64(rows[i])
			}
			continue
		}
		for i, word := range words {
			items[i] |= bits.RotateLeft64((word-base)&field, rotation)
		}
	}
}

// RadixSort sorts items, stably, on the number in their bits from lowBit up, which is at most greatest.
// The result is in items or in spare, which is as long.
func RadixSort(items, spare []uint64, lowBit int, greatest uint64) []uint64 {
	var counts digitCounts
	width := bits.Len64(greatest)
	return counts.sort(items, spare, lowBit, width, (width+maxDigitBits-1)/maxDigitBits)
}

type digitCounts [1 << maxDigitBits]uint32

// sort orders items on width bits from lowBit up, in passes that start at the least significant.
func (counts *digitCounts) sort(items, spare []uint64, lowBit, width, passes int) []uint64 {
	for pass := range passes {
		digitBits := (width + passes - 1) / passes
		mask, shift := (uint64(1)<<digitBits-1)%uint64(len(counts)), uint(lowBit+pass*digitBits)&63
		clear(counts[:mask+1])
		for _, item := range items {
			counts[item>>shift&mask]++
		}
		var sum uint32
		for digit, count := range counts[:mask+1] {
			counts[digit], sum = sum, sum+count
		}
		for _, item := range items {
			next := &counts[item>>shift&mask]
			spare[*next] = item
			*next++
		}
		items, spare = spare, items
	}
	return items
}
