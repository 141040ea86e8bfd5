package sequence

import (
	"math"
	"slices"
	"testing"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/io"
)

func TestRows(t *testing.T) {
	for bounds, want := range map[[3]int64][]int64{
		{0, 3, 1}: {0, 1, 2}, {10, -5, -7}: {10, 3, -4}, {3, 3, 1}: nil, {3, 9, -1}: nil, {3, 3, -1}: nil,
		{math.MinInt64, math.MaxInt64, math.MaxInt64}: {math.MinInt64, -1, math.MaxInt64 - 1},
		{5, math.MinInt64, math.MinInt64}:             {5, math.MinInt64 + 5},
	} {
		table := New(bounds[0], bounds[1], bounds[2])
		request := io.RequestAll(table.Schema())
		request.BatchRows = 2
		scan, err := table.Scan(t.Context(), request)
		if err != nil {
			t.Fatal(err)
		}
		var got []int64
		err = io.ForEachBatch(scan, 1, func(_ *columnar.Arena, batch *columnar.Batch) error {
			got = append(got, columnar.Values[int64](batch.Columns[0])...)
			return nil
		})
		if err != nil || !slices.Equal(got, want) {
			t.Errorf("%v: got %v, %v; want %v", table, got, err, want)
		}
	}
}
