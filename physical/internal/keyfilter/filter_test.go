package keyfilter_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/internal/vectortest"
	"github.com/glintdf/glint/io"
	"github.com/glintdf/glint/physical/internal/keyfilter"
)

func TestEveryKeyPasses(t *testing.T) {
	for seed := range uint64(300) {
		r, a := rand.New(rand.NewPCG(seed, 0)), new(columnar.Arena)
		keys := vectortest.Vector(r, vectortest.Type(r, 1), 1+r.IntN(80)).Clone()
		filter := keyfilter.New(a, keys, keyfilter.NewDense(a, keys, 1000))
		passed := filter.Select(a, keys)
		for row := range keys.Len {
			if keys.IsNull(row) {
				continue
			}
			zone := io.Zone{Min: keys.Scalar(row), Max: keys.Scalar(row)}
			skips := func(p io.Predicate) bool { return !p.MayMatch(zone) }
			if !slices.Contains(passed, int32(row)) || slices.ContainsFunc(filter.Predicates(0), skips) {
				t.Fatalf("seed %d: key %d of type %s is rejected", seed, row, keys.Type)
			}
		}
	}
}

func TestADenseSetIsExactAndRanksItsMembers(t *testing.T) {
	for _, lo := range []int64{math.MinInt64, -70, math.MaxInt64 - 200} {
		of := func(values ...int64) *columnar.Vector { return columnar.Of(nil, columnar.BigInt, values) }
		a := new(columnar.Arena)
		set := keyfilter.NewDense(a, of(lo+200, lo, lo+64, lo+64, lo+63), 0)
		if got := set.Select(a, of(lo+1, lo+63, lo-1, lo+200, lo+201, 1<<40, lo)); !slices.Equal(got, []int32{1, 3, 6}) {
			t.Errorf("from %d: selected %v", lo, got)
		}
		if got := set.Ranks(a, of(lo+200, lo, lo+64, lo+63)); !slices.Equal(got, []int32{3, 0, 2, 1}) {
			t.Errorf("from %d: ranks %v", lo, got)
		}
	}
}
