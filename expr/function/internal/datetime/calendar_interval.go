package datetime

import (
	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/columnar/decimal"
	"github.com/glintdf/glint/columnar/temporal"
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/expr/function"
	"github.com/glintdf/glint/expr/function/internal/loop"
	"github.com/glintdf/glint/expr/kernel"
	"github.com/glintdf/glint/sqlerr"
)

var makeInterval = &function.Func{
	Name: "make_interval",
	Params: []function.Param{
		function.Int("years").Optional(), function.Int("months").Optional(), function.Int("weeks").Optional(), function.Int("days").Optional(),
		function.Int("hours").Optional(), function.Int("minutes").Optional(), seconds.Optional(),
	},
	Doc:     "An interval that mixes months, days and time.",
	Example: function.Example{SQL: "TIMESTAMP '2024-01-31' + make_interval(0, 1, 0, 1, 12)", Want: "2024-03-01 12:00:00"},
	Bind:    function.Returns(columnar.CalendarInterval, &kernel.Scalar{Nulls: kernel.MaskNulls, Run: makeIntervals}),
}

var calendarIntervals = []*function.Func{
	makeInterval, try(makeInterval, "2000000000"),
	keepingNanos(0, &function.Func{
		Name: "add_calendar_interval", Bind: bindAddCalendarInterval,
		Params: []function.Param{function.Typed("datetime", columnar.Timestamp, columnar.TimestampNTZ, columnar.Date), function.Any("interval")},
	}),
}

// The parts of a calendar interval.
const (
	monthsPart = iota
	daysPart
	microsPart
)

// intervalAmounts says what each argument of make_interval adds to.
var intervalAmounts = [...]struct {
	part   int
	weight int64
}{
	{monthsPart, 12}, {monthsPart, 1}, {daysPart, 7}, {daysPart, 1},
	{microsPart, temporal.MicrosPerHour}, {microsPart, temporal.MicrosPerMinute}, {microsPart, 1},
}

func makeIntervals(c *kernel.Call) *columnar.Vector {
	result, out := kernel.Result[decimal.Int128](c)
	for row := range out {
		var totals [3]decimal.Int128
		for i, arg := range c.Args {
			amount := intervalAmounts[i]
			totals[amount.part] = totals[amount.part].Add(decimal.Mul64(arg.Int64(row), amount.weight))
		}
		months, days, micros := totals[monthsPart].Int64(), totals[daysPart].Int64(), totals[microsPart]
		out[row] = temporal.CalendarInterval{Months: int32(months), Days: int32(days), Micros: micros.Int64()}.Bits()
		if int64(int32(months)) != months || int64(int32(days)) != days || !micros.IsInt64() {
			loop.Fail(c, row, intervalOutOfRange)
		}
	}
	return result
}

func intervalOutOfRange(c *kernel.Call, row int) error {
	return sqlerr.New(sqlerr.ArithmeticOverflow, "The interval made of %s is out of range.", arguments(c, row))
}

// calendarPart returns the months or the days of a calendar interval as an int, or its microseconds as a bigint.
func calendarPart(s *function.Site, part int, interval expr.Expr) expr.Expr {
	var call *expr.Call
	switch part {
	case monthsPart:
		call = s.Apply(columnar.Int, loop.Map(func(x decimal.Int128) int32 { return temporal.CalendarIntervalOf(x).Months }), interval)
		call.Name = "interval_months"
	case daysPart:
		call = s.Apply(columnar.Int, loop.Map(func(x decimal.Int128) int32 { return temporal.CalendarIntervalOf(x).Days }), interval)
		call.Name = "interval_days"
	default:
		call = s.Apply(columnar.BigInt, loop.Map(func(x decimal.Int128) int64 { return temporal.CalendarIntervalOf(x).Micros }), interval)
		call.Name = "interval_microseconds"
	}
	return call
}

// calendarField computes extract. The whole days of the elapsed time count as days.
func calendarField(s *function.Site, unit temporal.Unit, interval expr.Expr) expr.Expr {
	if unit <= temporal.Month {
		return intervalField(s, unit, calendarPart(s, monthsPart, interval))
	}
	field := intervalField(s, unit, calendarPart(s, microsPart, interval))
	if unit == temporal.Day {
		return s.Call("+", calendarPart(s, daysPart, interval), field)
	}
	return field
}

// bindAddCalendarInterval adds the months, then the days, then the elapsed time.
func bindAddCalendarInterval(s *function.Site) expr.Expr {
	x, interval := s.Args[0], s.Args[1]
	x = s.Call("add_interval", x, s.Cast(calendarPart(s, monthsPart, interval), columnar.YearMonth))
	x = s.Call("add_interval", x, s.Cast(calendarPart(s, daysPart, interval), columnar.Interval(columnar.Day, columnar.Day)))
	micros := calendarPart(s, microsPart, interval)
	if x.Type().Kind != columnar.KindDate {
		return s.Call("timestampadd", expr.StringLiteral("microsecond"), micros, x)
	}
	wholeDays := func(date int32, micros int64) (int32, bool) { return date, micros == 0 }
	return s.Apply(columnar.Date, loop.Checked2(wholeDays, func(*kernel.Call, int) error {
		return sqlerr.New("INVALID_INTERVAL_WITH_MICROSECONDS_ADDITION", "An interval with hours, minutes or seconds cannot move a date. Cast the date to a timestamp.")
	}), x, micros)
}
