package datetime

import (
	"math"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/columnar/temporal"
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/expr/function"
	"github.com/glintdf/glint/expr/function/internal/loop"
	"github.com/glintdf/glint/expr/kernel"
)

var differences = []*function.Func{
	{
		Name: "datediff", Aliases: []string{"date_diff"}, Params: []function.Param{date("end"), date("start")},
		Doc:     "The days from start to end. In SQL, with a unit first, it is timestampdiff.",
		Example: function.Example{SQL: "datediff('2024-03-01', '2024-02-01')", Want: "29"},
		Bind: func(s *function.Site) expr.Expr {
			return s.Call("-", s.Call("unix_date", s.Args[0]), s.Call("unix_date", s.Args[1]))
		},
	},
	{Name: "time_between", Params: []function.Param{function.Any("start"), function.Any("end")}, Bind: bindTimeBetween},
	{
		Name: "timestampdiff", Params: []function.Param{function.String("unit"), timestamp("start"), timestamp("end")},
		Doc:     "How many whole units lie between two timestamps on the session's clock: " + unitList + ".",
		Example: function.Example{SQL: "timestampdiff(MONTH, '2024-01-31', '2024-03-30')", Want: "1"},
		Bind:    bindTimestampDiff,
	},
	{
		Name: "months_between", Params: []function.Param{timestamp("end"), timestamp("start"), function.Boolean("round").Optional()},
		Doc: "The months from start to end: a whole number if both are the same day of their months or both the last, " +
			"and otherwise with a fraction of 31 days, rounded to 8 digits unless round is false.",
		Example: function.Example{SQL: "months_between('2024-03-15', '2024-01-01')", Want: "2.4516129"},
		Bind:    bindMonthsBetween,
	},
}

func elapsed(start, end int64) (int64, bool) {
	difference := end - start
	return difference, (end^start)&(end^difference) >= 0
}

// bindTimeBetween computes the - of two dates, times or timestamps, on the wall clock.
func bindTimeBetween(s *function.Site) expr.Expr {
	start, end := s.Args[0], s.Args[1]
	if start.Type().Kind == columnar.KindTime {
		between := loop.Map2(func(start, end int64) int64 { return (end - start) / temporal.NanosPerMicro })
		return s.Apply(columnar.Interval(columnar.Hour, columnar.Second), between, start, end)
	}
	if start.Type().Kind == columnar.KindDate {
		return s.Cast(s.Call("datediff", end, start), columnar.Interval(columnar.Day, columnar.Day))
	}
	return s.Apply(columnar.DayTime, loop.Checked2(elapsed, outOfRange), s.Cast(start, columnar.TimestampNTZ), s.Cast(end, columnar.TimestampNTZ))
}

func bindTimestampDiff(s *function.Site) expr.Expr {
	u := constantUnit(s)
	return s.Apply(columnar.BigInt, loop.Checked2(func(start, end int64) (int64, bool) {
		if u.months > 0 {
			return wholeMonths(start, end) / u.months, true
		}
		micros, ok := elapsed(start, end)
		return micros / u.micros, ok
	}, outOfRange), s.Cast(s.Args[1], columnar.TimestampNTZ), s.Cast(s.Args[2], columnar.TimestampNTZ), s.Args[0])
}

// wholeMonths counts the complete months between two local times, as java.time does.
func wholeMonths(start, end int64) int64 {
	from, to := temporal.DateOf(start), temporal.DateOf(end)
	if later := temporal.TimeOfDay(end) - temporal.TimeOfDay(start); to > from && later < 0 {
		to--
	} else if to < from && later > 0 {
		to++
	}
	ordinal := func(date int32) int64 {
		year, month, day := temporal.Civil(date)
		return (int64(year)*12+int64(month))*32 + int64(day)
	}
	return (ordinal(to) - ordinal(from)) / 32
}

func bindMonthsBetween(s *function.Site) expr.Expr {
	zone := temporal.ZoneOf(s.Zone)
	return s.Apply(columnar.Double, &kernel.Scalar{Nulls: kernel.MaskNulls, Infallible: true, Run: func(c *kernel.Call) *columnar.Vector {
		result, out := kernel.Result[float64](c)
		ends, starts, rounded := loop.Arg[int64](c, 0), loop.Arg[int64](c, 1), loop.Arg[bool](c, 2)
		for row := range out {
			if out[row] = monthsBetween(starts.At(row), ends.At(row), zone); rounded.At(row) {
				out[row] = math.Floor(float64(out[row]*1e8)+0.5) / 1e8
			}
		}
		return result
	}}, append(s.Args, expr.BoolLiteral(true))[:3]...)
}

func monthsBetween(start, end int64, zone *temporal.Zone) float64 {
	const secondsPerDay = temporal.MicrosPerDay / temporal.MicrosPerSecond
	split := func(instant int64) (months, day int, isLast bool, seconds int64) {
		date := temporal.DateOf(zone.Local(instant))
		year, month, day := temporal.Civil(date)
		sinceMidnight := instant - zone.Instant(int64(date)*temporal.MicrosPerDay)
		return year*12 + month, day, day == temporal.DaysInMonth(year, month), int64(day)*secondsPerDay + sinceMidnight/temporal.MicrosPerSecond
	}
	fromMonth, fromDay, fromLast, fromSeconds := split(start)
	toMonth, toDay, toLast, toSeconds := split(end)
	if fromDay == toDay || fromLast && toLast {
		return float64(toMonth - fromMonth)
	}
	return float64(toMonth-fromMonth) + float64(toSeconds-fromSeconds)/(31*secondsPerDay)
}
