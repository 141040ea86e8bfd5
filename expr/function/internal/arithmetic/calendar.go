package arithmetic

import (
	"math"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/columnar/decimal"
	"github.com/glintdf/glint/columnar/temporal"
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/expr/function"
	"github.com/glintdf/glint/expr/function/internal/cast"
	"github.com/glintdf/glint/expr/function/internal/loop"
)

func isCalendar(e expr.Expr) bool { return e.Type().Kind == columnar.KindCalendarInterval }

// calendarInterval joins three parts, and reports whether they are in range.
func calendarInterval(months, days int64, micros decimal.Int128) (decimal.Int128, bool) {
	interval := temporal.CalendarInterval{Months: int32(months), Days: int32(days), Micros: micros.Int64()}
	return interval.Bits(), int64(interval.Months) == months && int64(interval.Days) == days && micros.IsInt64()
}

// addCalendars returns x + sign * y, part by part.
func addCalendars(xBits, yBits decimal.Int128, sign int64) (decimal.Int128, bool) {
	x, y := temporal.CalendarIntervalOf(xBits), temporal.CalendarIntervalOf(yBits)
	micros := decimal.FromInt64(x.Micros).Add(decimal.Mul64(sign, y.Micros))
	return calendarInterval(int64(x.Months)+sign*int64(y.Months), int64(x.Days)+sign*int64(y.Days), micros)
}

func calendarSum(s *function.Site, x, y expr.Expr, sign int64) expr.Expr {
	add := func(x, y decimal.Int128) (decimal.Int128, bool) { return addCalendars(x, y, sign) }
	return s.Apply(columnar.CalendarInterval, loop.Checked2(add, overflow(columnar.CalendarInterval, s.Func.Name)), x, y)
}

// scaleCalendar multiplies or divides each part by a number. A fraction of a month is dropped, and one of a day becomes time.
func scaleCalendar(s *function.Site, interval, factor expr.Expr, divide bool) expr.Expr {
	if !factor.Type().IsNumeric() && !isString(factor) && !isVoid(factor) {
		return mismatch(s)
	}
	explain := overflow(columnar.CalendarInterval, s.Func.Name)
	if divide {
		explain = unlessZero(intervalByZero, explain)
	}
	return s.Apply(columnar.CalendarInterval, loop.Checked2(func(bits decimal.Int128, by float64) (decimal.Int128, bool) {
		scale := func(part float64) float64 {
			if divide {
				return part / by
			}
			return part * by
		}
		x := temporal.CalendarIntervalOf(bits)
		months, monthsFit := cast.Truncate(scale(float64(x.Months)))
		wholeDays, partOfDay := math.Modf(scale(float64(x.Days)))
		days, daysFit := cast.Truncate(wholeDays)
		micros, microsFit := cast.Truncate(math.Floor(scale(float64(x.Micros)) + float64(partOfDay*temporal.MicrosPerDay) + 0.5))
		result, fits := calendarInterval(months, days, decimal.FromInt64(micros))
		return result, fits && monthsFit && daysFit && microsFit
	}, explain), interval, s.Cast(factor, columnar.Double))
}
