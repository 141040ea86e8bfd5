package datetime

import (
	"cmp"
	"strings"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/columnar/temporal"
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/expr/function"
	"github.com/glintdf/glint/expr/kernel"
)

var truncations = []*function.Func{
	{
		Name: "trunc", Params: []function.Param{date("date"), function.String("unit")},
		Doc:     "The first day of a date's YEAR, QUARTER, MONTH or WEEK; null for any other unit.",
		Example: function.Example{SQL: "trunc('2024-05-17', 'QUARTER')", Want: "2024-04-01"},
		Bind: func(s *function.Site) expr.Expr {
			k := withOption(truncationUnit, truncateDate)
			k.Infallible = true
			return s.Apply(columnar.Date, k, s.Args...)
		},
	},
	{
		Name: "date_trunc", Params: []function.Param{function.String("unit"), timestamp("timestamp")},
		Doc:     "The start of a timestamp's " + unitList + "; null for any other unit.",
		Example: function.Example{SQL: "date_trunc('HOUR', '2024-05-17 13:45:07')", Want: "2024-05-17 13:00:00"},
		Bind: func(s *function.Site) expr.Expr {
			zone := temporal.ZoneOf(s.Zone)
			return s.Apply(columnar.Timestamp, timestampTruncation(zone), s.Args[1], s.Args[0])
		},
	},
}

var truncationAliases = map[string]string{"yyyy": "year", "yy": "year", "mon": "month", "mm": "month", "dd": "day", "dayofyear": "none"}

// truncationUnit returns the zero unit for an unknown name.
func truncationUnit(name string) (unit, error) {
	name = strings.ToLower(name)
	return units[cmp.Or(truncationAliases[name], name)], nil
}

func truncateDate(date int32, u unit) (int32, bool) {
	if u.months == 0 {
		return date - int32(temporal.Weekday(date)), u.micros > temporal.MicrosPerDay
	}
	year, month, day := temporal.Civil(date)
	if u.months == 1 {
		return date - int32(day-1), true
	}
	return int32(temporal.Days(year, month-(month-1)%int(u.months), 1)), true
}

// timestampTruncation takes the timestamp and then the unit. With one unit and one offset, it only rounds down or looks days up.
func timestampTruncation(zone *temporal.Zone) *kernel.Scalar {
	byRow := withOption(truncationUnit, func(instant int64, u unit) (int64, bool) { return truncateTimestamp(instant, u, zone) })
	return &kernel.Scalar{Infallible: true, New: func() kernel.Func {
		firstDays := map[unit]*dayTable{}
		return func(c *kernel.Call) *columnar.Vector {
			var u unit
			if zone.IsFixed() && c.IsConstant(1) {
				u, _ = truncationUnit(c.Args[1].Text(0))
			}
			if u == (unit{}) {
				return byRow.Run(c)
			}
			result, out := kernel.Result[int64](c)
			instants := kernel.Values[int64](c, 0)[:len(out)]
			if u.isWithinDay() {
				for row, instant := range instants {
					out[row] = instant - temporal.FloorMod(zone.Local(instant), u.micros)
				}
				return result
			}
			if firstDays[u] == nil {
				firstDays[u] = &dayTable{field: u.firstDay}
			}
			days := columnar.Alloc[int32](c.Arena, len(out))
			for row, instant := range instants {
				days[row] = temporal.DateOf(zone.Local(instant))
			}
			firstDays[u].lookUp(days, days)
			for row, day := range days {
				out[row] = zone.Instant(int64(day) * temporal.MicrosPerDay)
			}
			return result
		}
	}}
}

// firstDay returns that of a date's week or months.
func (u unit) firstDay(date int32) int32 {
	first, _ := truncateDate(date, u)
	return first
}

func (u unit) isWithinDay() bool { return 0 < u.micros && u.micros <= temporal.MicrosPerDay }

func truncateTimestamp(instant int64, u unit, zone *temporal.Zone) (int64, bool) {
	local := zone.Local(instant)
	if u.isWithinDay() {
		return zone.InstantAtOffset(local-temporal.FloorMod(local, u.micros), local-instant), true
	}
	date, ok := truncateDate(temporal.DateOf(local), u)
	return zone.Instant(int64(date) * temporal.MicrosPerDay), ok
}
