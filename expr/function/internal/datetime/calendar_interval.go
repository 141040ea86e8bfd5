package datetime

import (
	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/columnar/temporal"
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/expr/function"
	"github.com/glintdf/glint/expr/function/internal/loop"
	"github.com/glintdf/glint/expr/kernel"
	"github.com/glintdf/glint/sqlerr"
)

var calendarIntervals = []*function.Func{
	{
		Name: "make_interval", Bind: bindMakeInterval,
		Params: []function.Param{
			function.Int("years").Optional(), function.Int("months").Optional(), function.Int("weeks").Optional(), function.Int("days").Optional(),
			function.Int("hours").Optional(), function.Int("minutes").Optional(), seconds.Optional(),
		},
		Doc:     "An interval that mixes months, days and time, to add to or subtract from a date or timestamp.",
		Example: function.Example{SQL: "TIMESTAMP '2024-01-31' + make_interval(0, 1, 0, 1, 12)", Want: "2024-03-01 12:00:00"},
	},
	{Name: "add_calendar_interval", Params: shifted, Bind: movesByCalendar("positive")},
	{Name: "subtract_calendar_interval", Params: shifted, Bind: movesByCalendar("negative")},
}

var shifted = []function.Param{function.Typed("datetime", columnar.Timestamp, columnar.TimestampNTZ, columnar.Date), function.Any("interval")}

func bindMakeInterval(s *function.Site) expr.Expr {
	part := func(t *columnar.Type, first int, weights ...int64) expr.Expr {
		amounts := s.Args[min(first, len(s.Args)):min(first+len(weights), len(s.Args))]
		call := s.Apply(t, weightedSum(weights...), amounts...)
		call.Variant = columnar.CalendarInterval.Fields[first/2].Name
		return call
	}
	assemble := &kernel.Scalar{Nulls: kernel.MaskNulls, Infallible: true, Run: func(c *kernel.Call) *columnar.Vector {
		return columnar.NewStruct(c.Arena, c.Type, c.Len, c.Args)
	}}
	return s.Apply(columnar.CalendarInterval, assemble,
		part(columnar.Int, 0, 12, 1), part(columnar.Int, 2, 7, 1), part(columnar.BigInt, 4, temporal.MicrosPerHour, temporal.MicrosPerMinute, 1))
}

// movesByCalendar adds the months, then the days, then the elapsed time, each with the sign that the named function gives it.
func movesByCalendar(sign string) func(*function.Site) expr.Expr {
	return func(s *function.Site) expr.Expr {
		part := func(i int) expr.Expr { return s.Call(sign, &expr.GetField{Input: s.Args[1], Index: i}) }
		x := s.Call("add_interval", s.Args[0], s.Cast(part(0), columnar.YearMonth))
		x = s.Call("add_interval", x, s.Cast(part(1), columnar.Interval(columnar.Day, columnar.Day)))
		if x.Type().Kind != columnar.KindDate {
			return s.Call("timestampadd", expr.StringLiteral("microsecond"), part(2), x)
		}
		wholeDays := func(date int32, micros int64) (int32, bool) { return date, micros == 0 }
		return s.Apply(columnar.Date, loop.Checked2(wholeDays, func(*kernel.Call, int) error {
			return sqlerr.New("INVALID_INTERVAL_WITH_MICROSECONDS_ADDITION", "An interval with hours, minutes or seconds cannot move a date. Cast the date to a timestamp.")
		}), x, part(2))
	}
}
