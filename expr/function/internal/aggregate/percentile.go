package aggregate

import (
	"math"
	"slices"
	"sort"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/expr/function"
	"github.com/glintdf/glint/expr/kernel"
)

var rankable = function.Matching("col", "a number or interval", func(t *columnar.Type) bool { return t.IsNumeric() || t.IsInterval() }, columnar.Double)

var percentile = &function.Func{
	Name:    "percentile",
	Params:  []function.Param{rankable, fractionParam, function.BigInt("frequency").Optional()},
	Doc:     "The exact value at a fraction, or an array of fractions, of the way through the sorted values, interpolated between neighbours.",
	Example: function.Example{SQL: "percentile(x, array(0.25, 1)) FROM VALUES 0, 10 AS t(x)", Want: "[2.5,10.0]"},
	Bind: func(s *function.Site) expr.Expr {
		return bindPercentile(s, ranking{fractions: fractionsOf(s, s.Args[1])}, s.Args[0], s.Args[2:]...)
	},
}

var median = &function.Func{
	Name:    "median",
	Params:  []function.Param{rankable},
	Doc:     "The middle value, or the mean of the two in the middle.",
	Example: function.Example{SQL: "median(x) FROM VALUES 1, 2, 4, 9 AS t(x)", Want: "3.0"},
	Bind:    func(s *function.Site) expr.Expr { return s.Call("percentile", s.Args[0], expr.DoubleLiteral(0.5)) },
}

var percentileCont = &function.Func{
	Name:    "percentile_cont",
	Params:  []function.Param{fractionParam},
	Doc:     "As percentile, of the values and in the order that WITHIN GROUP gives.",
	Example: function.Example{SQL: "percentile_cont(0.25) WITHIN GROUP (ORDER BY x) FROM VALUES 0, 10 AS t(x)", Want: "2.5"},
	Bind:    func(s *function.Site) expr.Expr { return bindOrderedPercentile(s, false) },
}

var percentileDisc = &function.Func{
	Name:    "percentile_disc",
	Params:  percentileCont.Params,
	Doc:     "The first value, in the order that WITHIN GROUP gives, that at least a fraction of the values come up to.",
	Example: function.Example{SQL: "percentile_disc(0.25) WITHIN GROUP (ORDER BY x) FROM VALUES 0, 10 AS t(x)", Want: "0.0"},
	Bind:    func(s *function.Site) expr.Expr { return bindOrderedPercentile(s, true) },
}

func bindOrderedPercentile(s *function.Site, discrete bool) expr.Expr {
	key := orderingKey(s, rankable)
	return bindPercentile(s, ranking{fractionsOf(s, s.Args[0]), discrete, key.Descending}, key.Input)
}

func bindPercentile(s *function.Site, r ranking, x expr.Expr, weight ...expr.Expr) expr.Expr {
	switch r.elem = columnar.Double; x.Type().Kind {
	case columnar.KindYearMonth:
		r.elem = columnar.YearMonth
	case columnar.KindDayTime:
		r.elem = columnar.DayTime
	default:
		x = s.Cast(x, columnar.Double)
	}
	k := &kernel.Aggregate{
		State:   []*columnar.Type{listOfDoubles},
		New:     func() kernel.Accumulator { return &ranker{ranking: r} },
		Growing: true,
		Slide:   r.slide,
	}
	if len(weight) > 0 {
		k = tallying(x.Type(), r.ofWeighted)
	}
	variant := r.String()
	if r.descending {
		variant += " DESC"
	}
	return s.Aggregate(r.resultType(), spillable(k, r.ofSpilled), variant, append([]expr.Expr{x}, weight...)...)
}

// A ranking is how an exact percentile is defined.
type ranking struct {
	fractions
	discrete, descending bool
}

// at returns a percentile of n values, given a way to find two neighbours by the
// rank of the lower. The higher is asked for only if it exists.
func (r *ranking) at(fraction float64, n int64, neighbours func(rank int64, both bool) (lower, higher float64)) float64 {
	position := float64(n-1) * fraction
	if r.discrete {
		position = max(math.Ceil(float64(n)*fraction)-1, 0)
	}
	below, above := math.Floor(position), math.Ceil(position)
	rank := int64(below)
	if r.descending {
		rank = n - 1 - int64(above)
	}
	lower, higher := neighbours(rank, above > below)
	if above == below || lower == higher {
		return lower
	}
	if r.descending {
		lower, higher = higher, lower
	}
	return (above-position)*lower + (position-below)*higher
}

func (r *ranking) ofWeighted(a *columnar.Arena, lists *columnar.Vector, counts []int64) *columnar.Vector {
	values, order := asDoubles(a, lists.Children[0]), a.Sequence(0, len(counts))
	running := columnar.Alloc[int64](a, len(counts))
	return r.results(a, lists.Len, func(out []float64, g int) bool {
		members, total := order[lists.Offsets[g]:lists.Offsets[g+1]], int64(0)
		slices.SortFunc(members, func(i, j int32) int { return columnar.CompareFloats(values[i], values[j]) })
		for i, e := range members {
			total += counts[e]
			running[i] = total
		}
		valueAt := func(rank int64) float64 {
			return values[members[sort.Search(len(members)-1, func(i int) bool { return running[i] > rank })]]
		}
		for i := 0; i < len(out) && total > 0; i++ {
			out[i] = r.at(r.values[i], total, func(rank int64, _ bool) (float64, float64) { return valueAt(rank), valueAt(rank + 1) })
		}
		return total > 0
	})
}

var listOfDoubles = columnar.Array(columnar.Double)

// A ranker keeps every value, and selects the ranks that it needs without sorting.
type ranker struct {
	ranking
	bag[float64]
}

func (r *ranker) Update(a *columnar.Arena, groups []int32, args []*columnar.Vector) error {
	r.add(groups, asDoubles(a, args[0]))
	return nil
}

func (r *ranker) Merge(a *columnar.Arena, groups []int32, state []*columnar.Vector) error {
	lists := state[0].Flatten(a)
	r.addLists(groups, lists.Offsets, asDoubles(a, lists.Elements(a)))
	return nil
}

func (r *ranker) State(a *columnar.Arena, from, to int) []*columnar.Vector {
	offsets, values := r.lists(a, from, to)
	return []*columnar.Vector{columnar.NewList(a, listOfDoubles, offsets, columnar.Of(a, columnar.Double, values))}
}

func (r *ranker) Result(a *columnar.Arena, from, to int) (*columnar.Vector, error) {
	longest := 0
	for g := from; g < to; g++ {
		longest = max(longest, r.count(g))
	}
	scratch := columnar.New(a, columnar.Double, longest)
	return r.results(a, to-from, func(out []float64, g int) bool {
		n := r.count(from + g)
		r.read(columnar.Values[float64](scratch)[:n], from+g)
		keys := selectionOf(columnar.Values[int64](scratch)[:n])
		for i := 0; i < len(out) && n > 0; i++ {
			out[i] = r.at(r.fractions.values[i], int64(n), keys.neighbours)
		}
		return n > 0
	}), nil
}
