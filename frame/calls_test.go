package frame_test

import (
	"path/filepath"
	"testing"
	"time"

	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/frame"
)

// BenchmarkCalls times the calls for time series and statistics on two million readings of a thousand stations, in Parquet.
func BenchmarkCalls(b *testing.B) {
	s, path := newSession(b), filepath.Join(b.TempDir(), "readings.parquet")
	must(b, s.SQL(`
		SELECT id % 1000 AS station, timestamp_seconds(1700000000 + id) AS time, if(rand(1) < 0.2, NULL, randn(2)) AS value, randn(3) AS other
		FROM range(2000000)`).Write().Parquet(b.Context(), path))
	df, value, station := s.ReadParquet(path), col("value"), expr.PartitionBy("station").OrderBy("time")
	for name, df := range map[string]*frame.DataFrame{
		"Resample":     df.Resample("time", "1 day", "station").Agg(expr.Avg(value)),
		"ForwardFill":  df.Select(value.ForwardFill(station)),
		"Interpolate":  df.Select(value.Interpolate(station)),
		"Trailing":     df.Select(expr.Avg(value).Over(station.Trailing(3 * time.Hour))),
		"EWMMean":      df.Select(expr.EWMMean(value, 0.1).Over(station)),
		"Summary":      df.Summary(),
		"CorrMatrix":   df.CorrMatrix("value", "other"),
		"CutQuantiles": df.Select(value.CutQuantiles([]float64{0.25, 0.5, 0.75})),
		"ValueCounts":  df.ValueCounts("station"),
		"InOrder":      df.GroupBy("station").InOrder().Agg(expr.Sum(value)),
		"Head":         df.GroupBy("station").Head(3),
		"Replace":      df.Replace(map[int]int{1: 2, 3: 4}, "station"),
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				must(b, df.Run(b.Context()))
			}
		})
	}
}
