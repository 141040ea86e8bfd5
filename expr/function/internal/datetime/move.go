package datetime

import (
	"strings"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/columnar/decimal"
	"github.com/glintdf/glint/columnar/temporal"
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/expr/function"
	"github.com/glintdf/glint/expr/function/internal/loop"
	"github.com/glintdf/glint/internal/simd"
	"github.com/glintdf/glint/sqlerr"
)

var moves = []*function.Func{
	{
		Name: "date_add", Aliases: []string{"dateadd"}, Params: dateAndDays, Bind: movesDays(1),
		Doc:     "The date so many days later. In SQL, with a unit first, it is timestampadd.",
		Example: function.Example{SQL: "date_add('2024-02-28', 2)", Want: "2024-03-01"},
	},
	{
		Name: "date_sub", Params: dateAndDays, Bind: movesDays(-1),
		Doc:     "The date so many days earlier.",
		Example: function.Example{SQL: "date_sub('2024-03-01', 2)", Want: "2024-02-28"},
	},
	{
		Name: "add_months", Params: []function.Param{date("date"), function.Int("months")},
		Doc:     "The date so many months later, or that month's last day if it is too short.",
		Example: function.Example{SQL: "add_months('2024-01-31', 1)", Want: "2024-02-29"},
		Bind:    function.Returns(columnar.Date, loop.Checked2(temporal.AddMonths, outOfRange)),
	},
	keepingNanos(0, &function.Func{
		Name: "add_interval", Params: []function.Param{function.Any("datetime"), function.Any("interval")}, Bind: bindAddInterval,
	}),
	keepingNanos(2, &function.Func{
		Name: "timestampadd", Params: []function.Param{function.String("unit"), function.BigInt("count"), clock("timestamp")},
		Doc:     "The timestamp so many units later: " + unitList + ".",
		Example: function.Example{SQL: "timestampadd(HOUR, 25, '2024-02-28')", Want: "2024-02-29 01:00:00"},
		Bind:    bindTimestampAdd,
	}),
	{
		Name: "last_day", Params: []function.Param{date("date")},
		Doc:     "The last day of a date's month.",
		Example: function.Example{SQL: "last_day('2024-02-10')", Want: "2024-02-29"},
		Bind: function.Returns(columnar.Date, loop.Map(func(date int32) int32 {
			year, month, day := temporal.Civil(date)
			return date + int32(temporal.DaysInMonth(year, month)-day)
		})),
	},
	{
		Name: "next_day", Params: []function.Param{date("date"), function.String("weekday")},
		Doc:     "The first later date that falls on a day of the week, named in full or by two or three letters.",
		Example: function.Example{SQL: "next_day('2024-02-29', 'Thu')", Want: "2024-03-07"},
		Bind: function.Returns(columnar.Date, withOption(parseWeekday, func(date int32, weekday int) (int32, bool) {
			return date + 1 + int32(weekday+6-temporal.Weekday(date))%7, true
		})),
	},
}

var dateAndDays = []function.Param{date("date"), {Name: "days", Expects: "an int", Coerce: func(t *columnar.Type) *columnar.Type {
	if t.IsInteger() && t.Kind != columnar.KindBigInt || t.Kind == columnar.KindVoid || t.Kind == columnar.KindString {
		return columnar.Int
	}
	return nil
}}}

func movesDays(direction int64) func(*function.Site) expr.Expr {
	return function.Returns(columnar.Date, loop.Blocks(func(out, dates, days []int32) bool {
		dates, days = dates[:len(out)], days[:len(out)]
		var excess int64
		for i := range out {
			moved := int64(dates[i]) + direction*int64(days[i])
			out[i] = int32(moved)
			excess |= moved ^ int64(int32(moved))
		}
		return excess != 0
	}, outOfRange))
}

func parseWeekday(text string) (int, error) {
	for weekday, name := range [...]string{"monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"} {
		if strings.EqualFold(text, name) || strings.EqualFold(text, name[:3]) || strings.EqualFold(text, name[:2]) {
			return weekday, nil
		}
	}
	return 0, sqlerr.New("ILLEGAL_DAY_OF_WEEK", "'%s' is not a day of the week.", text)
}

// bindAddInterval computes the + of a date or timestamp and an interval. A date stays one unless the interval has hours.
func bindAddInterval(s *function.Site) expr.Expr {
	x, interval := s.Args[0], s.Args[1]
	by := interval.Type()
	if x.Type().Kind == columnar.KindTime {
		return moveTime(s, x, interval)
	}
	if x.Type().Kind == columnar.KindDate {
		switch by.To {
		case columnar.Year, columnar.Month:
			return s.Apply(columnar.Date, loop.Checked2(temporal.AddMonths, outOfRange), x, interval)
		case columnar.Day:
			return s.Call("date_add", x, s.Cast(interval, columnar.Int))
		default:
			x = s.Cast(x, columnar.Timestamp)
		}
	}
	zone := zoneOf(s, x.Type())
	if by.Kind == columnar.KindYearMonth {
		return s.Apply(x.Type(), loop.Checked2(zone.AddMonths, outOfRange), x, interval)
	}
	if zone.IsFixed() {
		return s.Apply(x.Type(), loop.Blocks(simd.Add[int64], outOfRange), x, interval)
	}
	return s.Apply(x.Type(), loop.Checked2(zone.AddDayTime, outOfRange), x, interval)
}

const unitList = "YEAR, QUARTER, MONTH, WEEK, DAY, HOUR, MINUTE, SECOND, MILLISECOND or MICROSECOND"

// A unit is a whole number of months, or else of microseconds.
type unit struct{ months, micros int64 }

var units = map[string]unit{
	"year": {months: 12}, "quarter": {months: 3}, "month": {months: 1},
	"week": {micros: 7 * temporal.MicrosPerDay}, "day": {micros: temporal.MicrosPerDay}, "dayofyear": {micros: temporal.MicrosPerDay},
	"hour": {micros: temporal.MicrosPerHour}, "minute": {micros: temporal.MicrosPerMinute}, "second": {micros: temporal.MicrosPerSecond},
	"millisecond": {micros: temporal.MicrosPerMilli}, "microsecond": {micros: 1},
}

// constantUnit returns the unit that the first argument names.
func constantUnit(s *function.Site) unit {
	if name := s.Constant(s.Args[0]); !name.IsNull(0) {
		if u, ok := units[strings.ToLower(name.Text(0))]; ok {
			return u
		}
	}
	s.Fail("INVALID_PARAMETER_VALUE", "The unit of %s must be %s, not %s.", s.Func.Name, unitList, s.Args[0])
	return unit{}
}

func bindTimestampAdd(s *function.Site) expr.Expr {
	u, count, x := constantUnit(s), s.Args[1], s.Args[2]
	zone := zoneOf(s, x.Type())
	return s.Apply(x.Type(), loop.Checked2(func(instant, count int64) (int64, bool) {
		amount := decimal.Mul64(count, u.months+u.micros)
		var ok bool
		switch {
		case u.months > 0:
			instant, ok = zone.AddMonths(instant, int32(amount.Lo))
			return instant, ok && amount == decimal.FromInt64(int64(int32(amount.Lo)))
		case u.micros >= temporal.MicrosPerDay:
			instant, ok = zone.AddDayTime(instant, amount.Int64())
			return instant, ok && amount.IsInt64()
		}
		moved := amount.Add(decimal.FromInt64(instant))
		return moved.Int64(), moved.IsInt64()
	}, outOfRange), x, count, s.Args[0])
}
