package expr

import (
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/glintdf/glint/sqlerr"
)

// Cut names the bin that a number falls in. The rising edges part the bins, and each belongs to the bin below it. There is
// one label more than there are edges; without labels, a bin is named by its range, as in "(10, 20]". Null and NaN are in no bin.
//
//	expr.Col("age").Cut([]float64{17, 64}, "child", "adult", "senior")
func (c Column) Cut(edges []float64, labels ...string) Column {
	origin := sqlerr.Caller(1)
	bounds := make([]Expr, len(edges))
	for i, edge := range edges {
		bounds[i] = ToValue(edge, origin)
	}
	if len(labels) == 0 {
		labels = rangeLabels(edges, "-inf", "inf")
	}
	return c.bins(edges, bounds, labels, origin)
}

// CutQuantiles is Cut at quantiles of the column over all rows, each between 0 and 1. Without labels, a bin is named by
// its range of quantiles, as in "(0.25, 0.5]".
func (c Column) CutQuantiles(quantiles []float64, labels ...string) Column {
	origin := sqlerr.Caller(1)
	value := Column{Unaliased(c.Expr())}
	number := invoke("nanvl", origin, byValue, value.Cast("double"), nil)
	all := invoke("percentile", origin, byValue, number, quantiles).Over(Window{})
	bounds := make([]Expr, len(quantiles))
	for i := range bounds {
		bounds[i] = all.Get(int32(i)).node
	}
	if len(labels) == 0 {
		labels = rangeLabels(quantiles, "0", "1")
	}
	return c.bins(quantiles, bounds, labels, origin)
}

func rangeLabels(edges []float64, lowest, highest string) (labels []string) {
	from := lowest
	for _, edge := range edges {
		to := strconv.FormatFloat(edge, 'f', -1, 64)
		labels = append(labels, fmt.Sprintf("(%s, %s]", from, to))
		from = to
	}
	return append(labels, fmt.Sprintf("(%s, %s]", from, highest))
}

// bins tests a value against the bounds that stand for the edges.
func (c Column) bins(edges []float64, bounds []Expr, labels []string, origin *sqlerr.Origin) Column {
	isRising := slices.IsSorted(edges) && len(slices.Compact(slices.Clone(edges))) == len(edges) && !slices.ContainsFunc(edges, math.IsNaN)
	if len(edges) == 0 || !isRising || len(labels) != len(edges)+1 {
		return Column{invalid(origin, sqlerr.New(sqlerr.InvalidParameter, "Bins need rising edges and one label more, not %v and %q.", edges, labels))}
	}
	var branches []any
	for i, bound := range slices.Concat(bounds, []Expr{ToValue(math.Inf(1), origin)}) { // NaN lies above infinity
		branches = append(branches, invoke("<=", origin, byValue, c, Column{bound}), labels[i])
	}
	return invoke("when", origin, byValue, branches...)
}
