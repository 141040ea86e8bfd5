package aggregate_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/expr/function"
	"github.com/glintdf/glint/expr/function/builtin"
	"github.com/glintdf/glint/expr/kernel"
	"github.com/glintdf/glint/internal/tree"
	"github.com/glintdf/glint/physical/eval"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// inPieces computes an aggregate of each group of doubles as workers would: in
// random batches, over several accumulators whose states are then merged.
func inPieces(r *rand.Rand, groups [][]float64, name string, args func(x expr.Expr) []expr.Expr) *columnar.Vector {
	return inPiecesWith(nil, r, groups, name, args)
}

// inPiecesWith is inPieces with a store for large groups.
func inPiecesWith(store kernel.RunStore, r *rand.Rand, groups [][]float64, name string, args func(x expr.Expr) []expr.Expr) *columnar.Vector {
	x := expr.NewAttribute("x", columnar.Double)
	binder := function.Binder{Registry: builtin.Registry(), Evaluate: eval.Constant}
	var call *expr.Aggregate
	tree.Exists(must(binder.Call(name, args(x)...)), func(e expr.Expr) (found bool) {
		call, found = e.(*expr.Aggregate)
		return found
	})
	evaluator := must(eval.Compile(call.Args, []*expr.Attribute{x})).NewEvaluator()
	var owners []int32
	for g, group := range groups {
		owners = append(owners, slices.Repeat([]int32{int32(g)}, len(group))...)
	}
	r.Shuffle(len(owners), func(i, j int) { owners[i], owners[j] = owners[j], owners[i] })
	final, partial, taken := call.Kernel.NewSpilling(store), call.Kernel.NewSpilling(store), make([]int, len(groups))
	final.Resize(len(groups))
	for len(owners) > 0 {
		batch := owners[:1+r.IntN(min(len(owners), 3000))]
		values := make([]float64, len(batch))
		for i, g := range batch {
			values[i] = groups[g][taken[g]]
			taken[g]++
		}
		partial.Resize(len(groups))
		input := &columnar.Batch{Columns: []*columnar.Vector{columnar.Of(nil, columnar.Double, values)}, Len: len(batch)}
		must(0, call.Kernel.Feed(nil, partial, batch, must(evaluator.Eval(nil, input)), nil))
		if owners = owners[len(batch):]; len(owners) == 0 || r.IntN(3) == 0 {
			transfer(final, partial, len(groups))
		}
	}
	return must(final.Result(nil, 0, len(groups)))
}

func transfer(to, from kernel.Accumulator, groups int) {
	var heap *columnar.Arena
	for _, part := range [][2]int{{0, groups / 2}, {groups / 2, groups}} {
		must(0, to.Merge(heap, heap.Sequence(part[0], part[1]), from.State(heap, part[0], part[1])))
	}
	from.Resize(0)
}

func randomGroups(r *rand.Rand) [][]float64 {
	groups := make([][]float64, max(1, r.IntN(12)-3))
	for g := range groups {
		distinct := 5 << r.IntN(14)
		for range 20 + r.IntN(2<<r.IntN(13)) {
			groups[g] = append(groups[g], float64(r.IntN(distinct)-3)/4)
		}
	}
	return groups
}

func moment(values []float64, power float64) (sum float64) {
	var total float64
	for _, x := range values {
		total += x
	}
	for _, x := range values {
		sum += math.Pow(x-total/float64(len(values)), power)
	}
	return sum / float64(len(values))
}

func interpolated(sorted []float64) float64 {
	whole, fraction := math.Modf(0.3 * float64(len(sorted)-1))
	return sorted[int(whole)]*(1-fraction) + sorted[int(whole)+1]*fraction
}

func mostFrequent(sorted []float64) float64 {
	counts := map[float64]int{}
	for _, x := range sorted {
		counts[x]++
	}
	return slices.MaxFunc(sorted, func(x, y float64) int { return counts[x] - counts[y] })
}

func with(constants ...expr.Expr) func(expr.Expr) []expr.Expr {
	return func(x expr.Expr) []expr.Expr { return append([]expr.Expr{x}, constants...) }
}

func TestStatisticsAgreeWithDefinitions(t *testing.T) {
	twice := func(x expr.Expr) []expr.Expr { return []expr.Expr{x, x} }
	variance := func(sorted []float64) float64 { return moment(sorted, 2) }
	cases := []struct {
		name  string
		args  func(expr.Expr) []expr.Expr
		model func(sorted []float64) float64
	}{
		{"var_pop", with(), variance},
		{"covar_pop", twice, variance},
		{"regr_slope", twice, func([]float64) float64 { return 1 }},
		{"skewness", with(), func(s []float64) float64 { return moment(s, 3) / math.Pow(variance(s), 1.5) }},
		{"kurtosis", with(), func(s []float64) float64 { return moment(s, 4)/math.Pow(variance(s), 2) - 3 }},
		{"percentile", with(expr.DoubleLiteral(0.3)), interpolated},
		{"percentile", with(expr.DoubleLiteral(0.3), expr.IntLiteral(columnar.BigInt, 1)), interpolated},
		{"mode", with(), mostFrequent},
	}
	r := rand.New(rand.NewPCG(1, 2))
	for range 20 {
		groups := randomGroups(r)
		for _, c := range cases {
			for g, got := range columnar.Values[float64](inPieces(r, groups, c.name, c.args).Flatten(nil)) {
				if want := c.model(slices.Sorted(slices.Values(groups[g]))); !(math.Abs(got-want) <= 1e-9*max(math.Abs(want), 1)) {
					t.Fatalf("%s of %d values: got %v, want %v", c.name, len(groups[g]), got, want)
				}
			}
		}
	}
}

func TestCollectionsKeepEveryValue(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	for range 20 {
		groups := randomGroups(r)
		lists, sets := inPieces(r, groups, "collect_list", with()), inPieces(r, groups, "collect_set", with())
		for g, want := range groups {
			elements, from, to := lists.List(g)
			if !slices.Equal(columnar.Values[float64](elements)[from:to], want) {
				t.Fatalf("collect_list differs in group %d", g)
			}
			elements, from, to = sets.List(g)
			got := slices.Sorted(slices.Values(columnar.Values[float64](elements)[from:to]))
			if !slices.Equal(got, slices.Compact(slices.Sorted(slices.Values(want)))) {
				t.Fatalf("collect_set differs in group %d", g)
			}
		}
	}
}

func TestEstimatesKeepTheirBounds(t *testing.T) {
	r := rand.New(rand.NewPCG(5, 6))
	for range 30 {
		groups := randomGroups(r)
		percentiles := inPieces(r, groups, "approx_percentile", with(expr.DoubleLiteral(0.3), expr.IntLiteral(columnar.BigInt, 100)))
		counts := inPieces(r, groups, "approx_count_distinct", with())
		for g, group := range groups {
			sorted, n := slices.Sorted(slices.Values(group)), len(group)
			if got := columnar.At[float64](percentiles, g); got < sorted[n*29/100-1] || got > sorted[n*31/100+1] {
				t.Errorf("approx_percentile of %d values is %v, far from %v", n, got, sorted[n*3/10])
			}
			if got, want := float64(counts.Int64(g)), float64(len(slices.Compact(sorted))); math.Abs(got-want) > 0.2*want {
				t.Errorf("approx_count_distinct is %v, far from %v", got, want)
			}
		}
	}
}
