package frame_test

import (
	"errors"
	"math/rand/v2"
	"testing"

	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/frame"
	"github.com/glintdf/glint/frame/frametest"
	"github.com/glintdf/glint/sqlerr"
)

func TestTwoGoFunctionsWithoutNamesStayApart(t *testing.T) {
	s := newSession(t)
	plus := func(n int) expr.Column { return frame.Apply(func(x int) int { return x + n }, "id") }
	got := s.Range(5, 6).Select(plus(1).As("a"), plus(2).As("b"))
	frametest.Equal(t, got, s.FromRows("a bigint, b bigint", [][]any{{6, 7}}))
	if err := s.Range(0, 1).Select(frame.Apply(3, "id")).Run(t.Context()); !errors.Is(err, sqlerr.Condition("INVALID_UDF_IMPLEMENTATION")) {
		t.Errorf("got %v", err)
	}
}

type numbered struct {
	ID int64 `glint:"id"`
}

func TestMapBatchesSeesEveryRowOnce(t *testing.T) {
	s := newSession(t, frame.Config("glint.batch.rows", "64"))
	oddTwice := func(in []numbered) (out []numbered) {
		for _, row := range in {
			if row.ID%2 == 1 {
				out = append(out, row, row)
			}
		}
		return out
	}
	for _, df := range []*frame.DataFrame{s.Range(0, 1000), s.Range(0, 1000).Select("1L AS id"), s.Range(0, 0)} {
		odd := df.Filter("id % 2 = 1")
		frametest.Equal(t, df.MapBatches(oddTwice), odd.Union(odd), frametest.AnyOrder())
		frametest.Equal(t, df.GroupBy(col("id").Mod(7)).MapGroups(oddTwice), odd.Union(odd), frametest.AnyOrder())
	}
	own := errors.New("no")
	if err := s.Range(0, 9).MapBatches(func([]numbered) ([]numbered, error) { return nil, own }).Run(t.Context()); !errors.Is(err, own) {
		t.Errorf("got %v", err)
	}
}

func TestRandomSplitDealsEachRowOnce(t *testing.T) {
	df := newSession(t).Range(0, 20_000)
	parts := df.RandomSplit([]float64{3, 0, 1}, 5)
	frametest.Equal(t, parts[0].Union(parts[1]).Union(parts[2]), df, frametest.AnyOrder())
	if n, err := parts[2].Count(t.Context()); err != nil || n < 4_700 || n > 5_300 {
		t.Errorf("a quarter has %d rows, %v", n, err)
	}
}

func TestSampleByKeepsEachStratumsShare(t *testing.T) {
	var counts []int
	sample := newSession(t).Range(0, 30_000).WithColumn("k", col("id").Mod(3)).SampleBy("k", map[int]float64{0: 1, 1: 0.1}, 5)
	must(t, sample.GroupBy("k").Count().OrderBy("k").Select("count").Collect(t.Context(), &counts))
	if len(counts) != 2 || counts[0] != 10_000 || counts[1] < 850 || counts[1] > 1_150 {
		t.Errorf("the strata have %v rows", counts)
	}
}

func TestWeightedMeanEqualsItsRecurrence(t *testing.T) {
	s := newSession(t, frame.Config("glint.batch.rows", "100"))
	random := rand.New(rand.NewPCG(1, 2))
	var rows, want [][]any
	var sum, weight float64
	for i := range 1_000 {
		rows = append(rows, []any{i, nil})
		if i == 0 || random.IntN(4) > 0 {
			x := random.Float64()
			rows[i][1] = x
			sum, weight = sum*0.99+x, weight*0.99+1
		}
		want = append(want, []any{sum / weight})
	}
	got := s.FromRows("i int, x double", rows).Select(expr.EWMMean("x", 0.01).Over(expr.OrderBy("i")).As("mean")).OrderBy("i")
	frametest.Equal(t, got, s.FromRows("mean double", want), frametest.Tolerance(1e-12))
}
