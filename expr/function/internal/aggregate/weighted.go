package aggregate

import (
	"fmt"
	"math"
	"slices"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/expr/function"
	"github.com/glintdf/glint/expr/kernel"
	"github.com/glintdf/glint/sqlerr"
)

var ewmMean = &function.Func{
	Name:   "ewm_mean",
	Params: []function.Param{function.Double("x"), function.Double("alpha")},
	Doc: "The exponentially weighted mean over an ordered window: each value weighs 1 - `alpha` times as much as the next that is not null. " +
		"Spark has no such function.",
	Example: function.Example{SQL: "ewm_mean(x, 0.75) OVER (ORDER BY x) FROM VALUES (5), (10) t(x)", Want: "5.0\n9.0"},
	Bind: func(s *function.Site) expr.Expr {
		if over := s.Invocation.Over; over == nil || len(over.OrderBy) == 0 {
			return s.Fail("WINDOW_FUNCTION_WITHOUT_OVER_CLAUSE", "ewm_mean needs a window with an order.")
		}
		constant := s.Constant(s.Args[1])
		if s.Failed() || constant.IsNull(0) {
			return s.Mismatch("`alpha` must not be null")
		}
		alpha := columnar.Values[float64](constant.Flatten(nil))[0]
		if !(alpha > 0 && alpha <= 1) {
			return s.Fail(sqlerr.DatatypeMismatch+".VALUE_OUT_OF_RANGE", "The alpha of ewm_mean must be above 0 and at most 1, not %v.", alpha)
		}
		kind := decaying(1 - alpha)
		finish := func(cells []float64) (float64, outcome) { return cells[weightedSum] / cells[totalWeight], defined }
		return s.Aggregate(columnar.Double, &kernel.Aggregate{
			State:   slices.Repeat([]*columnar.Type{columnar.Double}, kind.width),
			New:     func() kernel.Accumulator { return &summarizer{summary: kind, finish: finish, name: s.Func.Name} },
			Ordered: true,
		}, fmt.Sprint(alpha), s.Args[0])
	},
}

// The cells of a decaying summary. Its total weight is 0 only without rows, and so serves as their count.
const (
	totalWeight = iota
	weightedSum
	decayed // what is left of an earlier row's weight after all of the summary's rows
)

const leastNormalDouble = 0x1p-1022

// decaying returns the summary in which each row scales the weight of those before it by a factor.
func decaying(factor float64) *summary {
	merge := func(into, from []float64) {
		into[totalWeight] = into[totalWeight]*from[decayed] + from[totalWeight]
		// No decay makes an infinity finite, though the share that is left may have been rounded to 0.
		if !math.IsInf(into[weightedSum], 0) || factor == 0 {
			into[weightedSum] *= from[decayed]
		}
		into[weightedSum] += from[weightedSum]
		into[decayed] *= from[decayed]
		if into[decayed] < leastNormalDouble {
			into[decayed] = 0 // or it would stay subnormal, which is slow to multiply
		}
	}
	return &summary{width: 3, merge: merge, update: func(cells []float64, groups []int32, x, _ []float64) {
		for i, value := range x[:len(groups)] {
			into := cells[3*int(groups[i]):][:3]
			if into[totalWeight] == 0 {
				into[totalWeight], into[weightedSum], into[decayed] = 1, value, factor
				continue
			}
			merge(into, []float64{totalWeight: 1, weightedSum: value, decayed: factor})
		}
	}}
}
