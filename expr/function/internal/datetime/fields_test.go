package datetime

import (
	"math"
	"math/rand/v2"
	"testing"
)

// The batches' dates drift, jump far, and sometimes span every date there is.
func TestADayTableGivesEachDateItsField(t *testing.T) {
	r, calls := rand.New(rand.NewPCG(1, 2)), 0
	table := dayTable{field: func(date int32) int32 { calls++; return ^date }}
	rows, first := 0, int32(0)
	for range 400 {
		first += []int32{0, 0, 0, 40, -90, 50_000}[r.IntN(6)]
		dates, out := make([]int32, 1+r.IntN(3000)), make([]int32, 3000)
		for i := range dates {
			dates[i] = first + r.Int32N(300)
		}
		if r.IntN(50) == 0 {
			dates[0], dates[len(dates)-1] = math.MinInt32, math.MaxInt32
		}
		table.lookUp(out[:len(dates)], dates)
		for i, date := range dates {
			if out[i] != ^date {
				t.Fatalf("day %d has the field of day %d", date, ^out[i])
			}
		}
		rows += len(dates)
	}
	if calls > rows/2 {
		t.Errorf("%d days were computed for %d rows", calls, rows)
	}
}
