package eval

import (
	"cmp"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/expr/kernel"
	"github.com/glintdf/glint/internal/tree"
)

// A domainCache holds an expression's results for a narrow range of integers, such as a table's dates or
// status codes. The range serves as a dictionary that the column never had.
type domainCache struct {
	seen, covered span
	rows          int // since the results were computed
	// results has those for the covered values, and then the one for null. It is nil as in a dictionaryCache.
	results *columnar.Vector
	gaveUp  bool
}

// A span is the integers from lo to hi. The zero span is empty.
type span struct {
	lo, hi int64
	isSet  bool
}

func (s span) including(other span) span {
	if !s.isSet || !other.isSet {
		return cmp.Or(s, other)
	}
	return span{min(s.lo, other.lo), max(s.hi, other.hi), true}
}

// suitsDomain reports whether e, which one column determines, costs more than looking its result up, and
// may be computed for values that no row has.
func suitsDomain(e expr.Expr, column *columnar.Type) bool {
	isCostly := func(e expr.Expr) bool {
		switch e := e.(type) {
		case *expr.Call:
			return e.Kernel.Nulls == kernel.SkipNulls || e.DataType.Storage() == columnar.StoreView
		case *expr.Case:
			return true
		default:
			return false
		}
	}
	return column.Storage().IsInteger() && tree.Exists(e, isCostly) && !expr.NeedsGuard(e)
}

// lookup returns the results for a flat column as a dictionary, or nil if its rows are to be evaluated.
func (d *domainCache) lookup(a *columnar.Arena, column *columnar.Vector, evalEntries func(*columnar.Vector) *columnar.Vector) *columnar.Vector {
	// Results are computed once so many rows have passed that they add little to the work, even if they are never used.
	const widest, rowsPerValue, leastRows = 1 << 14, 4, 1024
	if column.Form != columnar.Flat {
		return nil
	}
	lo, hi := column.IntegerRange(a)
	var batch span
	if lo <= hi {
		batch = span{lo, hi, true}
	}
	d.seen = d.seen.including(batch)
	d.rows += column.Len
	if d.gaveUp = uint64(d.seen.hi-d.seen.lo) >= widest; d.gaveUp || !batch.isSet {
		return nil
	}
	if d.covered.including(batch) != d.covered {
		if d.rows < max(leastRows, rowsPerValue*d.seen.size()) {
			return nil
		}
		d.covered, d.rows = d.seen, 0
		d.results = evalEntries(d.covered.entries(a, column.Type))
	}
	if d.gaveUp = d.results == nil; d.gaveUp {
		return nil
	}
	return columnar.NewDictionary(a, d.results, d.covered.codes(a, column))
}

func (s span) size() int { return int(s.hi-s.lo) + 1 }

// entries returns the span's values, and then a null.
func (s span) entries(a *columnar.Arena, t *columnar.Type) *columnar.Vector {
	values := columnar.Zeros[int64](a, s.size()+1)
	for i := range s.size() {
		values[i] = s.lo + int64(i)
	}
	entries := columnar.OfInt64s(a, t, values)
	entries.SetNull(a, s.size())
	return entries
}

// codes returns each row's place among the entries.
func (s span) codes(a *columnar.Arena, column *columnar.Vector) []int32 {
	codes := columnar.Alloc[int32](a, column.Len)
	for row, x := range column.Int64s(a)[:len(codes)] {
		codes[row] = int32(x - s.lo)
	}
	if column.Valid != nil {
		for _, row := range column.Valid.Indices(a, column.Len, false) {
			codes[row] = int32(s.size())
		}
	}
	return codes
}
