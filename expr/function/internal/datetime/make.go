package datetime

import (
	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/columnar/decimal"
	"github.com/glintdf/glint/columnar/temporal"
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/expr/function"
	"github.com/glintdf/glint/expr/function/internal/loop"
	"github.com/glintdf/glint/expr/kernel"
	"github.com/glintdf/glint/internal/coerce"
	"github.com/glintdf/glint/sqlerr"
)

// seconds converts to a decimal whose unscaled values are microseconds.
var seconds = function.Param{Name: "seconds", Expects: "a number", Coerce: func(from *columnar.Type) *columnar.Type {
	if to := columnar.Decimal(18, 6); coerce.Implicit(from, to) {
		return to
	}
	return nil
}}

// timestampFields are all the fields, or else a date, a time and a zone.
var timestampFields = []function.Param{
	fieldOr("year", columnar.Date), fieldOr("month", timeOfDay).Optional(), fieldOr("day", columnar.String).Optional(),
	function.Int("hour").Optional(), function.Int("minute").Optional(), seconds.Optional(), function.String("zone").Optional(),
}

// fieldOr accepts an int, and leaves as it is a null or a value of the other type's kind.
func fieldOr(name string, other *columnar.Type) function.Param {
	return function.Typed(name, columnar.Int, other, columnar.Void)
}

var (
	makeTimestamp    = makesInstant("make_timestamp")
	makeTimestampLTZ = makesInstant("make_timestamp_ltz")
	makeTimestampNTZ = &function.Func{
		Name: "make_timestamp_ntz", Params: timestampFields[:6],
		Doc:     "The timestamp_ntz with the six given fields, or of a date and a time, by default midnight.",
		Example: function.Example{SQL: "make_timestamp_ntz(2024, 2, 29, 13, 45, 7.5)", Want: "2024-02-29 13:45:07.5"},
		Bind:    func(s *function.Site) expr.Expr { return fromFields(s, columnar.TimestampNTZ, makeLocalTimes, s.Args) },
	}
)

func fromFields(s *function.Site, t *columnar.Type, run kernel.Func, args []expr.Expr) expr.Expr {
	const fields = 6
	if len(args) < fields {
		return fromDateAndTime(s, t)
	}
	if args[0].Type().Kind == columnar.KindDate || args[1].Type().Kind == columnar.KindTime {
		return s.Mismatch("the year and the month must be numbers")
	}
	for i := range 3 {
		args[i] = s.Cast(args[i], columnar.Int)
	}
	return s.Apply(t, &kernel.Scalar{Run: run}, args...)
}

func fromDateAndTime(s *function.Site, t *columnar.Type) expr.Expr {
	wanted := []*columnar.Type{columnar.Date, timeOfDay}
	if t.IsInstant() {
		wanted = append(wanted, columnar.String)
	}
	if len(s.Args) > len(wanted) {
		return s.Fail(sqlerr.WrongNumArgs, "%s takes a date and a time, or six fields, and not %d arguments.", s.Func.Name, len(s.Args))
	}
	args := []expr.Expr{nil, expr.IntLiteral(timeOfDay, 0), expr.StringLiteral(s.Zone.String())}[:len(wanted)]
	for i, arg := range s.Args {
		if kind := arg.Type().Kind; kind != wanted[i].Kind && kind != columnar.KindVoid {
			return s.Mismatch("it takes a date and a time, or the year, month, day, hour, minute and seconds")
		}
		args[i] = s.Cast(arg, wanted[i])
	}
	join := loop.Checked2(func(date int32, nanos int64) (int64, bool) {
		return temporal.LocalTime(date, nanos/temporal.NanosPerMicro)
	}, outOfRange)
	if !t.IsInstant() {
		return s.Apply(t, join, args...)
	}
	return s.Apply(t, &kernel.Scalar{Run: func(c *kernel.Call) *columnar.Vector { return placeInZones(c, join.Run(c), 2) }}, args...)
}

var makers = []*function.Func{
	{
		Name: "make_date", Params: []function.Param{function.Int("year"), function.Int("month"), function.Int("day")},
		Doc:     "The date with the given fields.",
		Example: function.Example{SQL: "make_date(2024, 2, 29)", Want: "2024-02-29"},
		Bind:    function.Returns(columnar.Date, &kernel.Scalar{Nulls: kernel.MaskNulls, Run: makeDates}),
	},
	makeTimestamp, makeTimestampLTZ, makeTimestampNTZ,
	try(makeTimestamp, "2023, 2, 29, 0, 0, 0"), try(makeTimestampLTZ, "2023, 2, 29, 0, 0, 0"), try(makeTimestampNTZ, "2023, 2, 29, 0, 0, 0"),
	{
		Name: "make_ym_interval", Params: []function.Param{function.Int("years").Optional(), function.Int("months").Optional()},
		Doc:     "The interval of so many years and months.",
		Example: function.Example{SQL: "make_ym_interval(1, 14)", Want: "2-2"},
		Bind:    function.Returns(columnar.YearMonth, weightedSum(12, 1)),
	},
	{
		Name: "make_dt_interval",
		Params: []function.Param{
			function.Int("days").Optional(), function.Int("hours").Optional(), function.Int("minutes").Optional(), seconds.Optional(),
		},
		Doc:     "The interval of so many days, hours, minutes and seconds.",
		Example: function.Example{SQL: "make_dt_interval(1, 2, 3, 4.5)", Want: "1 02:03:04.500000000"},
		Bind:    function.Returns(columnar.DayTime, weightedSum(temporal.MicrosPerDay, temporal.MicrosPerHour, temporal.MicrosPerMinute, 1)),
	},
}

func makesInstant(name string) *function.Func {
	return &function.Func{
		Name: name, Params: timestampFields,
		Doc:     "The timestamp with the six given fields, in the given time zone or else the session's. It also takes a date, a time and a zone.",
		Example: function.Example{SQL: name + "(2024, 2, 29, 13, 45, 7.5, '+01:00')", Want: "2024-02-29 12:45:07.5"},
		Bind: func(s *function.Site) expr.Expr {
			args := s.Args
			if len(args) == 6 {
				args = append(args, expr.StringLiteral(s.Zone.String()))
			}
			return fromFields(s, columnar.Timestamp, makeInstants, args)
		},
	}
}

func invalidFields(c *kernel.Call, row int) error {
	return sqlerr.New("DATETIME_FIELD_OUT_OF_BOUNDS", "There is no %s with the fields %s.", c.Type, arguments(c, row))
}

func invalidLeapSecond(c *kernel.Call, row int) error {
	return sqlerr.New("INVALID_FRACTION_OF_SECOND", "Seconds must be from 0 to 60, not %s.", loop.Text(c, 5, row))
}

func datesFromFields(c *kernel.Call) []int32 {
	dates := columnar.Alloc[int32](c.Arena, c.Len)
	years, months, days := loop.Arg[int32](c, 0), loop.Arg[int32](c, 1), loop.Arg[int32](c, 2)
	for row := range dates {
		var ok bool
		if dates[row], ok = temporal.Date(int(years.At(row)), int(months.At(row)), int(days.At(row))); !ok {
			loop.Fail(c, row, invalidFields)
		}
	}
	return dates
}

func makeDates(c *kernel.Call) *columnar.Vector {
	return columnar.Of(c.Arena, c.Type, datesFromFields(c))
}

func makeLocalTimes(c *kernel.Call) *columnar.Vector {
	result, out := kernel.Result[int64](c)
	hours, minutes, seconds := loop.Arg[int32](c, 3), loop.Arg[int32](c, 4), loop.Arg[int64](c, 5)
	for row, date := range datesFromFields(c) {
		timeOfDay, valid := temporal.Clock(int64(hours.At(row)), int64(minutes.At(row)), 0)
		micros := seconds.At(row)
		local, inRange := temporal.LocalTime(date, timeOfDay+micros)
		switch out[row] = local; {
		case micros > temporal.MicrosPerMinute && micros < temporal.MicrosPerMinute+temporal.MicrosPerSecond:
			loop.Fail(c, row, invalidLeapSecond)
		case !valid || !inRange || micros < 0 || micros > temporal.MicrosPerMinute:
			loop.Fail(c, row, invalidFields)
		}
	}
	return result
}

func makeInstants(c *kernel.Call) *columnar.Vector { return placeInZones(c, makeLocalTimes(c), 6) }

// placeInZones turns a new vector of local times into instants, in the zones that argument i names.
func placeInZones(c *kernel.Call, result *columnar.Vector, i int) *columnar.Vector {
	out, zones := columnar.Values[int64](result), newOption(c, i, loadZone)
	for row, local := range out {
		zone, ok := zones.at(row)
		if !ok {
			break
		}
		out[row] = zone.Instant(local)
	}
	return result
}

// weightedSum makes an interval of as many amounts as the call has.
func weightedSum(weights ...int64) *kernel.Scalar {
	return &kernel.Scalar{Nulls: kernel.MaskNulls, Run: func(c *kernel.Call) *columnar.Vector {
		totals := columnar.Zeros[decimal.Int128](c.Arena, c.Len)
		for i, amounts := range c.Args {
			for row, amount := range amounts.Int64s(c.Arena) {
				totals[row] = totals[row].Add(decimal.Mul64(amount, weights[i]))
			}
		}
		return loop.WideResult(c, totals, func(c *kernel.Call, row int) error {
			return sqlerr.New("INTERVAL_ARITHMETIC_OVERFLOW", "The interval made of %s is out of range.", arguments(c, row))
		})
	}}
}
