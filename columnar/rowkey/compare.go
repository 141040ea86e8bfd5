package rowkey

import (
	"math/bits"
	"slices"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/columnar/decimal"
)

// Compare orders row i against row j of other, which has the same ordering. It suits searches; bulk
// work goes through the other methods.
func (k Keys) Compare(i int, other Keys, j int) int {
	for t := range k.terms {
		left, right := &k.terms[t], &other.terms[t]
		if leftNull, rightNull := left.IsNull(i), right.IsNull(j); leftNull != rightNull {
			return 2*columnar.Bit(leftNull == (left.nullWord == 1)) - 1
		}
		if order := columnar.Compare(left.Vector, i, right.Vector, j); order != 0 {
			return order * int(int64(left.invert)|1)
		}
	}
	return 0
}

// Before returns the rows whose keys come before that of one row of bound, which has the same ordering.
// Rows with equal keys stay in order.
func (k Keys) Before(a *columnar.Arena, bound Keys, row int32) []int32 {
	tied := a.Sequence(0, k.terms[0].Len)
	words, before := columnar.Alloc[uint64](a, len(tied)), columnar.Alloc[int32](a, len(tied))[:0]
	for at, more := (Level{}), true; more && len(tied) > 0; {
		var limit [1]uint64
		bound.Words(limit[:], []int32{row}, at)
		if word, uniform := k.Uniform(at); !uniform || word != limit[0] {
			k.Words(words, tied, at)
			rows := tied
			tied = tied[:0]
			for i, word := range words[:len(rows)] {
				switch {
				case word > limit[0]:
				case word < limit[0]:
					before = append(before, rows[i])
				default:
					tied = append(tied, rows[i])
				}
			}
		}
		at, more = k.Next(at, limit[0])
	}
	return before
}

// AreSorted reports whether no row's key comes before that of the row before it.
func (k Keys) AreSorted(a *columnar.Arena) bool {
	defer a.Release(a.Mark())
	n := k.terms[0].Len
	tied := a.Sequence(min(1, n), n) // with the row before, in the terms so far
	for i := 0; i < len(k.terms) && len(tied) > 0; i++ {
		rest := Keys{k.terms[i:]}
		words, ties, descents := rest.Summaries(a), 0, 0
		for _, row := range tied {
			descents += columnar.Bit(words[row] < words[row-1])
			tied[ties] = row
			ties += columnar.Bit(words[row] == words[row-1])
		}
		tied = tied[:ties]
		if descents > 0 {
			return false
		}
		if !rest.HasExactSummaries() {
			return !slices.ContainsFunc(tied, func(row int32) bool { return rest.Compare(int(row), rest, int(row)-1) < 0 })
		}
	}
	return true
}

// HasExactSummaries reports whether rows with equal summaries are equal in the first term.
func (k Keys) HasExactSummaries() bool {
	t := &k.terms[0]
	return t.Valid == nil && t.Type.Width() <= 8
}

// Summaries returns a word for each row such that a lower word means an earlier key. Equal words say nothing.
func (k Keys) Summaries(a *columnar.Arena) []uint64 {
	t := &k.terms[0]
	words := columnar.Alloc[uint64](a, t.Len)
	if t.storage == columnar.StoreInt128 {
		for i, x := range columnar.Values[decimal.Int128](t.Vector) {
			words[i] = roughly(x) ^ t.invert
		}
	} else {
		k.Words(words, a.Sequence(0, t.Len), Level{depth: 1})
	}
	if t.Valid != nil {
		for _, row := range t.Valid.Indices(a, t.Len, false) {
			words[row] = -t.nullWord
		}
	}
	return words
}

// roughly keeps the sign, the length and the first 56 bits of a wide decimal, whose high word is usually empty.
func roughly(x decimal.Int128) uint64 {
	const kept = 56
	negative := uint64(x.Hi >> 63)
	high, low := uint64(x.Hi)^negative, x.Lo^negative
	length := bits.Len64(low)
	if high != 0 {
		length = 64 + bits.Len64(high)
	}
	dropped := uint(max(length-kept, 0))
	word := uint64(dropped)<<kept | low>>dropped | high<<(64-dropped) | high>>(dropped-64)
	return word ^ negative ^ signBit
}
