package physical

import (
	"maps"
	"slices"

	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/physical/internal/keyfilter"
	"github.com/glintdf/glint/physical/internal/scan"
)

// A wish is what the operators above a node want of it.
type wish struct {
	// columns are those that they read.
	columns expr.IDSet
	// sieves tell which rows they will discard.
	sieves []sieve
	// limit, if positive, is how many of the first rows they take.
	limit int64
}

// A sieve is a test of one column that becomes known while the query runs. Any
// node that passes the column on may drop the rows that fail it, and scans do.
type sieve struct {
	column expr.ID
	// Either the keys of a join,
	keys *keyfilter.Slot
	// or a bound of a top-k.
	cutoff scan.Cutoff
}

// reading returns the wish for the input of a node that passes its columns on,
// and itself reads the given expressions.
func (w wish) reading(list ...expr.Expr) wish {
	columns := expr.References(list...)
	maps.Copy(columns, w.columns)
	return wish{columns: columns, sieves: w.sieves}
}

// everyRow is for a node whose result depends on the rows that sieves would drop.
func (w wish) everyRow() wish { return wish{columns: w.columns} }

// through returns the sieves as they apply below a node whose output column i is
// computed by items[i]. Only those on a column that is merely renamed remain.
func (w wish) through(output []*expr.Attribute, items []expr.Expr) wish {
	var below wish
	for _, s := range w.sieves {
		if i := slices.IndexFunc(output, func(c *expr.Attribute) bool { return c.ID == s.column }); i >= 0 {
			if source, ok := expr.Unaliased(items[i]).(*expr.Attribute); ok {
				s.column = source.ID
				below.sieves = append(below.sieves, s)
			}
		}
	}
	return below
}

// kept returns the wished ones among columns, and their places there.
func (w wish) kept(columns []*expr.Attribute) (kept []*expr.Attribute, positions []int) {
	for i, c := range columns {
		if w.columns[c.ID] {
			kept, positions = append(kept, c), append(positions, i)
		}
	}
	return kept, positions
}
