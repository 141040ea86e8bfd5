package aggregate_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/internal/config"
	"github.com/glintdf/glint/internal/memory"
	"github.com/glintdf/glint/internal/vectortest"
	"github.com/glintdf/glint/shuffle"
)

// The accumulators in memory are the model here; other tests hold them to the definitions.
func TestSpilledGroupsGiveTheSameResults(t *testing.T) {
	fractions := columnar.NewList(nil, columnar.Array(columnar.Double), []int32{0, 6}, columnar.Of(nil, columnar.Double, []float64{0.5, 0, 1, 0.001, 0.5001, 0.97}))
	cases := []struct {
		name string
		args func(expr.Expr) []expr.Expr
	}{
		{"median", with()},
		{"percentile", with(&expr.Literal{Value: fractions})},
		{"percentile", with(expr.DoubleLiteral(0.3), expr.IntLiteral(columnar.BigInt, 3))},
		{"percentile", with(expr.DoubleLiteral(0.3), expr.IntLiteral(columnar.BigInt, 0))},
		{"mode", with()},
	}
	special := []float64{math.NaN(), math.Inf(1), math.Inf(-1), math.MaxFloat64, -math.SmallestNonzeroFloat64}
	for seed := range uint64(6) {
		r := rand.New(rand.NewPCG(seed, 7))
		groups := append(randomGroups(r), nil, make([]float64, 30_000))
		large := groups[len(groups)-1]
		for i := range large {
			large[i] = []float64{r.NormFloat64(), 1 + float64(r.IntN(20_000))/(1<<52), float64(r.IntN(7))}[seed%3]
		}
		copy(large, special)
		r.Shuffle(len(groups), func(i, j int) { groups[i], groups[j] = groups[j], groups[i] })

		for _, c := range cases {
			settings := config.Defaults().MustWith("glint.spill.threshold", "200k", "glint.spill.dir", t.TempDir())
			scope := new(memory.Pool).NewScope(t.Context(), settings)
			account := scope.Account("test")
			got := inPiecesWith(shuffle.NewRuns(account, 1), r, groups, c.name, c.args)
			if got, want := vectortest.Texts(got), vectortest.Texts(inPieces(r, groups, c.name, c.args)); !slices.Equal(got, want) {
				t.Errorf("seed %d: %s is %q, want %q", seed, c.name, got, want)
			}
			if seed%3 == 0 && account.Spilled() == 0 {
				t.Errorf("seed %d: %s did not spill", seed, c.name)
			}
			must(0, scope.Close())
		}
	}
}
