package datetime

import (
	"strings"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/columnar/temporal"
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/expr/function"
	"github.com/glintdf/glint/expr/function/internal/loop"
	"github.com/glintdf/glint/expr/kernel"
	"github.com/glintdf/glint/sqlerr"
)

// timeOfDay is the type of a time with no stated precision.
var timeOfDay = columnar.Time(columnar.MicroPrecision)

const timeUnitList = "HOUR, MINUTE, SECOND, MILLISECOND or MICROSECOND"

func aTime(name string) function.Param { return function.Typed(name, timeOfDay) }

var toTime = &function.Func{
	Name: "to_time", Params: []function.Param{exactly("text", columnar.String), pattern}, Bind: bindToTime,
	Doc:     "Reads a time in a pattern of date_format, or without a pattern as cast does.",
	Example: function.Example{SQL: "to_time('1.45 PM', 'h.mm a')", Want: "13:45:00"},
}

var times = []*function.Func{
	{
		Name: "current_time", Params: []function.Param{function.Int("precision").Optional()}, Bind: bindCurrentTime,
		Doc:     "The time of day at which the query began, with 0 to 6 digits after the second.",
		Example: function.Example{SQL: "current_time()"},
	},
	{
		Name: "make_time", Params: []function.Param{function.Int("hour"), function.Int("minute"), seconds},
		Doc:     "The time with the given fields.",
		Example: function.Example{SQL: "make_time(13, 45, 7.5)", Want: "13:45:07.5"},
		Bind:    function.Returns(timeOfDay, &kernel.Scalar{Nulls: kernel.MaskNulls, Run: makeTimes}),
	},
	toTime, try(toTime, "'noon'"),
	{
		Name: "time_trunc", Params: []function.Param{function.String("unit"), aTime("time")},
		Doc:     "The start of a time's " + timeUnitList + ".",
		Example: function.Example{SQL: "time_trunc('HOUR', TIME '13:45:07')", Want: "13:00:00"},
		Bind: func(s *function.Site) expr.Expr {
			truncate := withOption(timeUnit, func(nanos, unit int64) (int64, bool) { return nanos - nanos%unit, true })
			return s.Apply(s.Args[1].Type(), truncate, s.Args[1], s.Args[0])
		},
	},
	{
		Name: "time_diff", Params: []function.Param{function.String("unit"), aTime("start"), aTime("end")},
		Doc:     "How many whole units lie between two times: " + timeUnitList + ".",
		Example: function.Example{SQL: "time_diff('MINUTE', TIME '09:00', TIME '13:45:07')", Want: "285"},
		Bind: func(s *function.Site) expr.Expr {
			nanos := s.Apply(columnar.BigInt, loop.Map2(func(start, end int64) int64 { return end - start }), s.Args[1:]...)
			nanos.Variant = "nanoseconds"
			return s.Apply(columnar.BigInt, withOption(timeUnit, func(nanos, unit int64) (int64, bool) { return nanos / unit, true }), nanos, s.Args[0])
		},
	},
	{
		Name: "time_as_local", Params: []function.Param{aTime("time")},
		Bind: function.Returns(columnar.TimestampNTZ, loop.Map(func(nanos int64) int64 { return nanos / temporal.NanosPerMicro })),
	},
}

// timeAsLocal puts a time on 1970-01-01, as a timestamp_ntz. It returns any other value as it is.
func timeAsLocal(s *function.Site, e expr.Expr) expr.Expr {
	if e.Type().Kind != columnar.KindTime {
		return e
	}
	return s.Call("time_as_local", e)
}

// timeUnit returns the nanoseconds of a unit that is shorter than a day.
func timeUnit(name string) (int64, error) {
	if u := units[strings.ToLower(name)]; 0 < u.micros && u.micros < temporal.MicrosPerDay {
		return u.micros * temporal.NanosPerMicro, nil
	}
	return 0, sqlerr.New(sqlerr.InvalidParameter, "The unit of a time must be %s, not '%s'.", timeUnitList, name)
}

func bindCurrentTime(s *function.Site) expr.Expr {
	precision := columnar.MicroPrecision
	if len(s.Args) > 0 {
		value := s.Constant(s.Args[0])
		if precision = int(value.Int64(0)); value.IsNull(0) || precision < 0 || precision > columnar.MicroPrecision {
			return s.Mismatch("the precision must be from 0 to %d", columnar.MicroPrecision)
		}
	}
	nanos := temporal.TimeOfDay(localNow(s)) * temporal.NanosPerMicro
	return expr.IntLiteral(columnar.Time(precision), temporal.TruncateTime(nanos, precision))
}

func makeTimes(c *kernel.Call) *columnar.Vector {
	result, out := kernel.Result[int64](c)
	hours, minutes, seconds := loop.Arg[int32](c, 0), loop.Arg[int32](c, 1), loop.Arg[int64](c, 2)
	for row := range out {
		clock, valid := temporal.Clock(int64(hours.At(row)), int64(minutes.At(row)), 0)
		micros := seconds.At(row)
		if !valid || micros < 0 || micros >= temporal.MicrosPerMinute {
			clock, micros = 0, 0
			loop.Fail(c, row, invalidFields)
		}
		out[row] = (clock + micros) * temporal.NanosPerMicro
	}
	return result
}

func bindToTime(s *function.Site) expr.Expr {
	if len(s.Args) == 1 {
		return s.Apply(timeOfDay, loop.Parse(func(text []byte) (int64, bool) {
			nanos, ok := temporal.ParseTime(text)
			return temporal.TruncateTime(nanos, timeOfDay.Precision), ok
		}, notATime), s.Args...)
	}
	return s.Apply(timeOfDay, &kernel.Scalar{Run: func(c *kernel.Call) *columnar.Vector {
		result, out := kernel.Result[int64](c)
		texts, patterns := c.Texts(0), newOption(c, 1, temporal.CompilePattern)
		for row := range out {
			p, ok := patterns.at(row)
			if !ok {
				break
			}
			parsed, ok := p.Parse(columnar.AsBytes(texts.At(row)))
			if out[row] = temporal.TruncateTime(parsed.Time(), timeOfDay.Precision); !ok {
				loop.Fail(c, row, notATime)
			}
		}
		return result
	}}, s.Args...)
}

func notATime(c *kernel.Call, row int) error {
	return sqlerr.New("CANNOT_PARSE_TIME", "to_time%s finds no valid time. Use try_to_time to get NULL instead.", arguments(c, row))
}

// moveTime computes the + of a time and a day-time interval. The result must lie in the same day.
func moveTime(s *function.Site, time, interval expr.Expr) expr.Expr {
	t := time.Type()
	if interval.Type().To == columnar.Second {
		t = columnar.Time(max(t.Precision, columnar.MicroPrecision))
	}
	return s.Apply(t, loop.Checked2(func(nanos, micros int64) (int64, bool) {
		if micros <= -temporal.MicrosPerDay || micros >= temporal.MicrosPerDay {
			return 0, false
		}
		moved := nanos + micros*temporal.NanosPerMicro
		return temporal.FloorMod(moved, temporal.NanosPerDay), 0 <= moved && moved < temporal.NanosPerDay
	}, outOfRange), time, interval)
}
