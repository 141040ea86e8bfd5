// Package aggregate declares the aggregate functions and their accumulators.
package aggregate

import (
	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/expr/function"
	"github.com/glintdf/glint/expr/kernel"
)

// Family lists the aggregate functions.
var Family = function.Family{Name: "agg", Funcs: function.Aggregates(
	count, countIf, countNulls, sum, trySum, avg, tryAvg, averageOf,
	minimum, maximum, boolAnd, boolOr, first, last, anyValue, maxBy, minBy, bitAnd, bitOr, bitXor,
	varSamp, varPop, stddevSamp, stddevPop, skewness, kurtosis, ewmMean,
	corr, covarSamp, covarPop, regrSlope, regrIntercept, regrR2, regrSxx, regrSyy, regrSxy, regrCount, regrAvgX, regrAvgY,
	median, percentile, percentileCont, percentileDisc, approxPercentile, approxCountDistinct,
	collectList, collectSet, listagg, mode, groupingFlag, groupingID,
)}

// presence tracks which groups have been given a value. Once they all have, it
// costs nothing.
type presence struct {
	seen   []bool
	unseen int
}

func (p *presence) resize(n int) {
	if p.unseen += n - len(p.seen); n == 0 {
		p.unseen = 0
	}
	p.seen = kernel.Resized(p.seen, n)
}

func (p *presence) mark(groups []int32) {
	if p.unseen == 0 {
		return
	}
	seen, unseen := p.seen, p.unseen
	for _, g := range groups {
		unseen -= columnar.Bit(!seen[g])
		seen[g] = true
	}
	p.unseen = unseen
}

// mask makes null the results, in v, of the groups from the given one on that
// have had no value.
func (p *presence) mask(a *columnar.Arena, v *columnar.Vector, from int) *columnar.Vector {
	if p.unseen > 0 {
		for i, seen := range p.seen[from : from+v.Len] {
			if !seen {
				v.SetNull(a, i)
			}
		}
	}
	return v
}

// mergeByUpdate is Merge for an accumulator whose state is its result, null for
// an empty group.
func mergeByUpdate(a *columnar.Arena, acc kernel.Accumulator, groups []int32, state *columnar.Vector) error {
	return new(kernel.Aggregate).Feed(a, acc, groups, []*columnar.Vector{state}, nil)
}
