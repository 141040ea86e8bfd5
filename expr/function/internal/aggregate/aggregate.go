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
	seen []bool
	// firstUnseen may lag: all the groups before it have been seen.
	firstUnseen int
}

func (p *presence) resize(n int) {
	p.seen = kernel.Resized(p.seen, n)
	p.firstUnseen = min(p.firstUnseen, n)
}

func (p *presence) mark(groups []int32) {
	seen, first := p.seen, p.firstUnseen
	if first == len(seen) {
		return
	}
	for _, g := range groups {
		seen[g] = true
	}
	for first < len(seen) && seen[first] {
		first++
	}
	p.firstUnseen = first
}

// mask makes null the results, in v, of the groups from the given one on that
// have had no value.
func (p *presence) mask(a *columnar.Arena, v *columnar.Vector, from int) *columnar.Vector {
	if p.firstUnseen < from+v.Len {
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
