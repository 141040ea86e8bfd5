package keyfilter_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/internal/config"
	"github.com/glintdf/glint/internal/memory"
	"github.com/glintdf/glint/internal/vectortest"
	"github.com/glintdf/glint/io"
	"github.com/glintdf/glint/physical/exec"
	"github.com/glintdf/glint/physical/internal/keyfilter"
)

func build(t *testing.T, threads int, keys *columnar.Vector) (dense *keyfilter.Dense, filter *keyfilter.Filter) {
	t.Helper()
	settings := config.Defaults().MustWith(config.Threads.Key(), strconv.Itoa(threads))
	err := exec.NewQuery(t.Context(), settings, new(memory.Pool)).Run(func(task *exec.Task) (err error) {
		if dense, err = keyfilter.NewDense(task.Executor(), keys, 1000); err != nil {
			return err
		}
		filter, err = keyfilter.New(task.Executor(), keys, dense)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return dense, filter
}

func TestManyWorkersLoseNoKey(t *testing.T) {
	for _, spread := range []int64{100, 1 << 40} {
		r, a := rand.New(rand.NewPCG(1, 0)), new(columnar.Arena)
		values := make([]int64, 100_000)
		for i := range values {
			values[i] = r.Int64N(spread * int64(len(values)))
		}
		keys := columnar.Of(nil, columnar.BigInt, values)
		dense, filter := build(t, 8, keys)
		if passed := len(filter.Select(a, keys)); passed != len(values) || (dense != nil) != (spread == 100) {
			t.Fatalf("spread %d: %d keys pass; dense: %t", spread, passed, dense != nil)
		}
		if dense == nil {
			continue
		}
		members := slices.Compact(slices.Sorted(slices.Values(values)))
		if ranks := dense.Ranks(a, columnar.Of(nil, columnar.BigInt, members)); !slices.Equal(ranks, a.Sequence(0, dense.Len())) {
			t.Error("the members in order do not have the ranks in order")
		}
	}
}

func TestEveryKeyPasses(t *testing.T) {
	for seed := range uint64(300) {
		r, a := rand.New(rand.NewPCG(seed, 0)), new(columnar.Arena)
		keys := vectortest.Vector(r, vectortest.Type(r, 1), 1+r.IntN(80)).Clone()
		_, filter := build(t, 1, keys)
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
		set, _ := build(t, 1, of(lo+200, lo, lo+64, lo+64, lo+63))
		if got := set.Select(a, of(lo+1, lo+63, lo-1, lo+200, lo+201, 1<<40, lo)); !slices.Equal(got, []int32{1, 3, 6}) {
			t.Errorf("from %d: selected %v", lo, got)
		}
		if got := set.Ranks(a, of(lo+200, lo, lo+64, lo+63)); !slices.Equal(got, []int32{3, 0, 2, 1}) {
			t.Errorf("from %d: ranks %v", lo, got)
		}
	}
}
