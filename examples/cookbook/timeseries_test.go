package cookbook_test

import (
	"time"

	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/frame"
)

func Example_partsOfDates() {
	show(trees.Filter(col("planted").Ge(time.Date(2005, 1, 1, 0, 0, 0, 0, time.UTC))).Select(
		expr.DateFormat("planted", "EEE d MMM").As("day"),
		expr.Quarter("planted").As("quarter"),
		expr.DateDiff(expr.ToDate(expr.Lit("01.01.2020"), "dd.MM.yyyy"), "planted").As("days"),
	))
	// Output:
	// day,quarter,days
	// Sat 3 Oct,4,3742
	// Thu 19 Nov,4,1504
}

func Example_resampling() {
	show(river.Resample("time", "1 day", "gauge").Agg(expr.Count("level").As("readings"), expr.Max("level").As("peak")))
	// Output:
	// gauge,time,readings,peak
	// mill,2025-03-28 00:00,1,0.5
	// mill,2025-03-29 00:00,1,1.25
	// weir,2025-03-28 00:00,2,1.75
	// weir,2025-03-29 00:00,0,
	// weir,2025-03-30 00:00,1,2.5
}

func Example_upsampling() {
	steps := river.Filter("gauge = 'mill'").Resample("time", 12*time.Hour).Agg(expr.Avg("level").As("level"))
	show(steps.WithColumn("level", col("level").ForwardFill(expr.OrderBy("time"))).OrderBy("time"))
	// Output:
	// time,level
	// 2025-03-28 00:00,0.5
	// 2025-03-28 12:00,0.5
	// 2025-03-29 00:00,0.5
	// 2025-03-29 12:00,1.25
}

func Example_fillingGaps() {
	gauge, level := expr.PartitionBy("gauge").OrderBy("time"), col("level")
	show(river.WithColumns(
		level.ForwardFill(gauge).As("last"),
		level.BackwardFill(gauge).As("next"),
		level.Interpolate(gauge).As("line"),
	).OrderBy("gauge", "time"))
	// Output:
	// gauge,time,level,last,next,line
	// mill,2025-03-28 08:00,0.5,0.5,0.5,0.5
	// mill,2025-03-29 08:00,,0.5,1.25,1.0
	// mill,2025-03-29 20:00,1.25,1.25,1.25,1.25
	// weir,2025-03-28 06:00,1.25,1.25,1.25,1.25
	// weir,2025-03-28 09:00,,1.25,1.75,1.375
	// weir,2025-03-28 18:00,1.75,1.75,1.75,1.75
	// weir,2025-03-30 07:00,2.5,2.5,2.5,2.5
	// weir,2025-03-30 12:00,,2.5,,
}

func Example_rollingWindows() {
	gauge := expr.PartitionBy("gauge").OrderBy("time")
	show(river.DropNull().WithColumns(
		expr.Avg("level").Over(gauge.Trailing(36*time.Hour)).As("recent"),
		expr.Sum("level").Over(gauge.Rows(-1, 0)).As("last_two"),
		expr.Round(expr.EWMMean("level", 0.5).Over(gauge), 3).As("smooth"),
		col("level").Sub(expr.Lag("level").Over(gauge)).As("rise"),
	).OrderBy("gauge", "time"))
	// Output:
	// gauge,time,level,recent,last_two,smooth,rise
	// mill,2025-03-28 08:00,0.5,0.5,0.5,0.5,
	// mill,2025-03-29 20:00,1.25,1.25,1.75,1.0,0.75
	// weir,2025-03-28 06:00,1.25,1.25,1.25,1.25,
	// weir,2025-03-28 18:00,1.75,1.5,3.0,1.583,0.5
	// weir,2025-03-30 07:00,2.5,2.5,4.25,2.107,0.75
}

func Example_timeZones() {
	show(river.Filter("gauge = 'weir'").Select("time", expr.ConvertTimezone(expr.Lit("UTC"), expr.Lit("Europe/Paris"), "time").As("paris")))
	// Output:
	// time,paris
	// 2025-03-28 06:00,2025-03-28 07:00
	// 2025-03-28 09:00,2025-03-28 10:00
	// 2025-03-28 18:00,2025-03-28 19:00
	// 2025-03-30 07:00,2025-03-30 09:00
	// 2025-03-30 12:00,2025-03-30 14:00
}

func Example_latestReading() {
	visits := frame.FromRows("gauge string, time timestamp_ntz", [][]any{{"mill", "2025-03-28 07:00"}, {"weir", "2025-03-29 10:00"}})
	show(visits.AsOfJoin(river.DropNull(), frame.AsOf{On: "time", By: []string{"gauge"}}).Select("gauge", "level").OrderBy("gauge"))
	// Output:
	// gauge,level
	// mill,
	// weir,1.75
}
