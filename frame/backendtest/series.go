package backendtest

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/frame"
	"github.com/glintdf/glint/frame/frametest"
	"github.com/glintdf/glint/sqlerr"
)

type reading struct {
	Key   int64     `glint:"key"`
	Time  time.Time `glint:"time"`
	Value *float64  `glint:"value"`
}

// randomReadings are in order, at distinct times around a change of the clocks in Paris. A third have no value.
func randomReadings(seed int, apart time.Duration) (rows []reading) {
	random := rand.New(rand.NewPCG(uint64(seed), 19))
	changes := []time.Time{time.Date(2025, 3, 30, 1, 0, 0, 0, time.UTC), time.Date(2025, 10, 26, 1, 0, 0, 0, time.UTC)}
	for key := range int64(2) {
		at := changes[key].Add(-10 * apart)
		for range 12 {
			at = at.Add(time.Duration(1+random.IntN(16)) * apart / 4)
			row := reading{Key: key, Time: at}
			if random.IntN(3) > 0 {
				row.Value = new(float64(random.IntN(100)))
			}
			rows = append(rows, row)
		}
	}
	return rows
}

func (suite Suite) resampleFollowsTheClock(t *testing.T) {
	paris, err := time.LoadLocation("Europe/Paris")
	must(t, err)
	s := suite.session(t, frame.TimeZone(paris.String()))
	midnight := func(at time.Time, days int) time.Time {
		return time.Date(at.Year(), at.Month(), at.Day()+days, 0, 0, 0, 0, paris)
	}
	for period, model := range map[string]struct {
		apart time.Duration
		start func(time.Time) time.Time
	}{
		"30 minutes": {30 * time.Minute, func(at time.Time) time.Time { return at.Truncate(30 * time.Minute) }},
		"6 hours": {6 * time.Hour, func(at time.Time) time.Time {
			return time.Date(at.Year(), at.Month(), at.Day(), at.Hour()/6*6, 0, 0, 0, paris)
		}},
		"1 day":     {24 * time.Hour, func(at time.Time) time.Time { return midnight(at, 0) }},
		"1 week":    {96 * time.Hour, func(at time.Time) time.Time { return midnight(at, -(int(at.Weekday())+6)%7) }},
		"1 quarter": {1500 * time.Hour, func(at time.Time) time.Time { return time.Date(at.Year(), (at.Month()-1)/3*3+1, 1, 0, 0, 0, 0, paris) }},
	} {
		for seed := range min(suite.Seeds, 5) {
			rows := randomReadings(seed, model.apart)
			var want [][]any
			for own := range slices.Chunk(rows, len(rows)/2) {
				counts := map[int64]int{}
				for at := own[0].Time; !at.After(own[len(own)-1].Time); at = at.Add(model.apart / 4) {
					counts[model.start(at.In(paris)).Unix()] = 0
				}
				for _, row := range own {
					counts[model.start(row.Time.In(paris)).Unix()]++
				}
				for _, start := range slices.Sorted(maps.Keys(counts)) {
					want = append(want, []any{own[0].Key, time.Unix(start, 0), counts[start]})
				}
			}
			t.Run(fmt.Sprint(period, " ", seed), func(t *testing.T) {
				got := s.FromStructs(rows).Resample("time", period, "key").Count()
				frametest.Equal(t, got, s.FromRows("key bigint, time timestamp, count bigint", want))
			})
		}
	}
}

// seriesModel computes a row's fills and trailing mean from the rows of its key.
func seriesModel(own []reading, i int, span time.Duration) []any {
	var before, after *reading
	var sum, count float64
	for j := range own {
		switch row := &own[j]; {
		case row.Value == nil:
		case j <= i:
			before = row
			if own[i].Time.Sub(row.Time) < span {
				sum += *row.Value
				count++
			}
		case after == nil:
			after = row
		}
	}
	if own[i].Value != nil {
		after = before
	}
	var last, next, line, mean any
	if before != nil {
		last = *before.Value
	}
	if after != nil {
		next = *after.Value
	}
	if line = last; before == nil || after == nil {
		line = nil
	} else if before != after {
		along := own[i].Time.Sub(before.Time).Seconds() / after.Time.Sub(before.Time).Seconds()
		line = *before.Value + (*after.Value-*before.Value)*along
	}
	if count > 0 {
		mean = sum / count
	}
	return []any{own[i].Time, last, next, line, mean}
}

func (suite Suite) fillsAndTrailingWindows(t *testing.T) {
	s := suite.session(t, frame.TimeZone("Europe/Paris"))
	value, w := col("value"), expr.PartitionBy("key").OrderBy("time")
	for seed := range suite.Seeds {
		apart := []time.Duration{12 * time.Hour, time.Hour, 4 * time.Hour}[seed%3]
		rows, span := randomReadings(seed, apart), 6*apart+30*time.Minute*time.Duration(seed%2)
		var want [][]any
		for own := range slices.Chunk(rows, len(rows)/2) {
			for i := range own {
				want = append(want, seriesModel(own, i, span))
			}
		}
		got := s.FromStructs(rows).Select("time", value.ForwardFill(w).As("last"), value.BackwardFill(w).As("next"),
			value.Interpolate(w).As("line"), expr.Avg(value).Over(w.Trailing(span)).As("mean"))
		frametest.Equal(t, got, s.FromRows("time timestamp, last double, next double, line double, mean double", want),
			frametest.AnyOrder(), frametest.Tolerance(1e-12))
	}

	days := s.SQL("SELECT date_add(DATE '2025-03-28', int(id)) AS day FROM range(6)")
	lastDays := func(n int) expr.Column {
		return expr.Count("*").Over(expr.OrderBy("day").Trailing(time.Duration(n) * 24 * time.Hour))
	}
	frametest.Equal(t, days.Agg(expr.Count("*").As("n")), days.WithColumn("n", lastDays(1)).Agg(expr.Sum("n").As("n")))
	frametest.Equal(t, days.Agg(expr.Lit(int64(2)).As("n")), days.WithColumn("n", lastDays(2)).Agg(expr.Max("n").As("n")))
	checkFails(t, days.Select(expr.Count("*").Over(expr.OrderBy(col("day").Desc()).Trailing(time.Hour))), sqlerr.InvalidParameter)
}
