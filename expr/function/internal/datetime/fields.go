package datetime

import (
	"slices"
	"strings"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/columnar/temporal"
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/expr/function"
	"github.com/glintdf/glint/expr/function/internal/loop"
	"github.com/glintdf/glint/expr/kernel"
	"github.com/glintdf/glint/internal/simd"
)

// secondsType holds a second and its fraction, so its unscaled values are microseconds.
var secondsType = columnar.Decimal(8, 6)

var fields = []*function.Func{
	dateField("year", "The year of a date.", "2024", kernel.Unary(func(out, dates []int32) {
		for row, date := range dates[:len(out)] {
			out[row] = temporal.YearOf(date)
		}
	})),
	dateField("quarter", "The quarter of a date, from 1 to 4.", "1", perDay(func(date int32) int32 {
		_, month, _ := temporal.Civil(date)
		return int32(month+2) / 3
	})),
	dateField("month", "The month of a date, from 1 to 12.", "2", perDay(func(date int32) int32 {
		_, month, _ := temporal.Civil(date)
		return int32(month)
	})),
	dateField("day", "The day of the month.", "29", perDay(func(date int32) int32 {
		_, _, day := temporal.Civil(date)
		return int32(day)
	}), "dayofmonth"),
	dateField("dayofyear", "The day of the year, from 1.", "60", perDay(func(date int32) int32 { return int32(temporal.DayOfYear(date)) })),
	dateField("dayofweek", "The day of the week, from 1 for Sunday to 7.", "5", perDay(func(date int32) int32 {
		return int32(temporal.Weekday(date)+1)%7 + 1
	})),
	dateField("weekday", "The day of the week, from 0 for Monday to 6.", "3", perDay(func(date int32) int32 { return int32(temporal.Weekday(date)) })),
	dateField("weekofyear", "The ISO 8601 week: weeks start on Monday, and week 1 has the year's first Thursday.", "9", perDay(func(date int32) int32 {
		_, week := temporal.ISOWeek(date)
		return int32(week)
	})),
	dateField("yearofweek", "", "", perDay(func(date int32) int32 {
		year, _ := temporal.ISOWeek(date)
		return int32(year)
	})),
	dateName("dayname", "EEE", "The day of the week, in three letters.", "Thu"),
	dateName("monthname", "MMM", "The month, in three letters.", "Feb"),
	timeField("hour", "13", func(seconds uint32) uint32 { return seconds / 3600 }),
	timeField("minute", "45", func(seconds uint32) uint32 { return seconds / 60 % 60 }),
	timeField("second", "7", func(seconds uint32) uint32 { return seconds % 60 }),
	{
		Name: "extract", Aliases: []string{"date_part", "datepart"}, Params: []function.Param{function.String("field"), function.Any("source")},
		Doc: "A field of a date, time, timestamp or interval, also written `extract(field FROM source)`: YEAR, YEAROFWEEK, QUARTER, MONTH, " +
			"WEEK, DAY, DOW, DOW_ISO, DOY, HOUR, MINUTE or SECOND, which has its fraction.",
		Example: function.Example{SQL: "extract(SECOND FROM TIMESTAMP '2024-02-29 13:45:07.5')", Want: "7.500000"},
		Bind:    bindExtract,
	},
}

// perDay makes a kernel of a field. A table's dates usually lie within a few decades, and it is then computed once for each day.
func perDay(field func(date int32) int32) *kernel.Scalar {
	return &kernel.Scalar{Nulls: kernel.MaskNulls, Infallible: true, New: func() kernel.Func {
		table := &dayTable{field: field}
		return kernel.Unary(table.lookUp).Run
	}}
}

// A dayTable has a field of the days from first on.
type dayTable struct {
	field  func(date int32) int32
	first  int
	values []int32
	// credit is how many days the rows so far have paid for computing.
	credit int
}

func (t *dayTable) lookUp(out, dates []int32) {
	least, greatest := simd.MinMax32(dates)
	t.credit += len(out) / 2
	if !t.cover(int(least), int(greatest)) {
		for row, date := range dates[:len(out)] {
			out[row] = t.field(date)
		}
		return
	}
	values, first := t.values, t.first
	for row, date := range dates[:len(out)] {
		out[row] = values[int(date)-first]
	}
}

// cover reports whether the table has some days, after adding them if that pays.
func (t *dayTable) cover(first, last int) bool {
	const mostDays = 1 << 15
	end := t.first + len(t.values)
	if t.first <= first && last < end {
		return true
	}
	if len(t.values) > 0 && max(last, end)-min(first, t.first) < mostDays {
		first, last = min(first, t.first), max(last, end-1)
	}
	days := last - first + 1
	if days <= 0 || days > min(mostDays, t.credit) {
		return false
	}
	t.credit -= days
	t.first, t.values = first, t.values[:0]
	for day := range days {
		t.values = append(t.values, t.field(int32(first+day)))
	}
	return true
}

func dateField(name, doc, want string, k *kernel.Scalar, aliases ...string) *function.Func {
	return &function.Func{
		Name: name, Aliases: aliases, Params: []function.Param{date("date")}, Doc: doc,
		Example: function.Example{SQL: name + "('2024-02-29')", Want: want},
		Bind:    function.Returns(columnar.Int, k),
	}
}

func dateName(name, pattern, doc, want string) *function.Func {
	f := dateField(name, doc, want, nil)
	f.Bind = func(s *function.Site) expr.Expr {
		compiled, err := temporal.CompilePattern(pattern)
		if err != nil {
			return s.Refuse(err)
		}
		return s.Apply(columnar.String, loop.Print(compiled.AppendDate), s.Args...)
	}
	return f
}

func timeField(name, want string, of func(secondsOfDay uint32) uint32) *function.Func {
	return &function.Func{
		Name: name, Params: []function.Param{function.Typed("timestamp", columnar.Timestamp, columnar.TimestampNTZ, timeOfDay)},
		Doc:     "The " + name + " of a time, or of a timestamp in the session's time zone.",
		Example: function.Example{SQL: name + "('2024-02-29 13:45:07.5')", Want: want},
		Bind: func(s *function.Site) expr.Expr {
			source := timeAsLocal(s, s.Args[0])
			zone := zoneOf(s, source.Type())
			return s.Apply(columnar.Int, kernel.Unary(func(out []int32, instants []int64) {
				for row, instant := range instants[:len(out)] {
					out[row] = int32(of(uint32(temporal.TimeOfDay(zone.Local(instant)) / temporal.MicrosPerSecond)))
				}
			}), source)
		},
	}
}

// fieldNames lists, for the function that computes each field, the field's other names.
var fieldNames = map[string][]string{
	"year": {"y", "years", "yr", "yrs"}, "yearofweek": {}, "quarter": {"qtr"}, "month": {"mon", "mons", "months"},
	"weekofyear": {"week", "w", "weeks"}, "day": {"d", "days"}, "dayofweek": {"dow"}, "weekday": {"dayofweek_iso", "dow_iso"},
	"dayofyear": {"doy"}, "hour": {"h", "hours", "hr", "hrs"}, "minute": {"m", "min", "mins", "minutes"},
	"second": {"s", "sec", "seconds", "secs"},
}

func bindExtract(s *function.Site) expr.Expr {
	field, source := s.Constant(s.Args[0]), s.Args[1]
	if field.IsNull(0) {
		return expr.Null(columnar.Double)
	}
	written, name := strings.ToLower(field.Text(0)), ""
	for canonical, others := range fieldNames {
		if written == canonical && written != "weekday" || slices.Contains(others, written) {
			name = canonical
		}
	}
	switch t := source.Type(); {
	case t.IsInterval():
		for unit := t.From; unit <= t.To; unit++ {
			if unit.String() == name {
				return intervalField(s, unit, source)
			}
		}
	case t.Kind == columnar.KindCalendarInterval:
		for unit := temporal.Year; unit <= temporal.Second; unit++ {
			if unit.String() == name {
				return calendarField(s, unit, source)
			}
		}
	case t.Kind == columnar.KindTime && name != "hour" && name != "minute" && name != "second":
	case name == "weekday":
		return s.Call("+", s.Call(name, source), expr.IntLiteral(columnar.Int, 1))
	case name == "second":
		if source = timeAsLocal(s, source); source.Type().InMicros().Kind != columnar.KindTimestampNTZ {
			source = s.Cast(source, columnar.Timestamp)
		}
		source = s.Cast(source, columnar.TimestampNTZ)
		seconds := loop.Map(func(local int64) int64 { return temporal.FloorMod(local, temporal.MicrosPerMinute) })
		return s.Apply(secondsType, seconds, source, expr.StringLiteral(name))
	case name != "":
		return s.Call(name, source)
	}
	return s.Fail("INVALID_EXTRACT_FIELD", "Cannot extract `%s` from %s, which is %s.", written, source, source.Type())
}

func intervalField(s *function.Site, unit temporal.Unit, source expr.Expr) expr.Expr {
	t, divisor, modulus := columnar.Int, unit.Size(), int64(0)
	switch unit {
	case temporal.Year, temporal.Day:
	case temporal.Second:
		t, divisor, modulus = secondsType, 1, temporal.MicrosPerMinute
	default:
		t, modulus = columnar.TinyInt, (unit - 1).Size()
	}
	return s.Apply(t, &kernel.Scalar{Nulls: kernel.MaskNulls, Infallible: true, Run: func(c *kernel.Call) *columnar.Vector {
		out := columnar.Alloc[int64](c.Arena, c.Len)
		for row, x := range c.Args[0].Int64s(c.Arena) {
			if modulus != 0 {
				x %= modulus
			}
			out[row] = x / divisor
		}
		return loop.IntegerResult(c, out, nil)
	}}, source, expr.StringLiteral(unit.String()))
}
