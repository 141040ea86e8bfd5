package arithmetic

import (
	"math"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/columnar/decimal"
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/expr/function"
	"github.com/glintdf/glint/expr/function/internal/cast"
	"github.com/glintdf/glint/expr/function/internal/loop"
	"github.com/glintdf/glint/expr/kernel"
	"github.com/glintdf/glint/internal/coerce"
)

func isVoid(e expr.Expr) bool   { return e.Type().Kind == columnar.KindVoid }
func isString(e expr.Expr) bool { return e.Type().Kind == columnar.KindString }
func isDate(e expr.Expr) bool   { return e.Type().Kind == columnar.KindDate }
func isTime(e expr.Expr) bool   { return e.Type().Kind == columnar.KindTime }

// intervals returns both arguments as one type of interval, if they have one.
func intervals(s *function.Site) (x, y expr.Expr, ok bool) {
	x, y = s.Args[0], s.Args[1]
	if common := coerce.Common(x.Type(), y.Type()); common != nil && common.IsInterval() {
		return s.Cast(x, common), s.Cast(y, common), true
	}
	return x, y, false
}

func addTemporal(s *function.Site) expr.Expr {
	x, y, ok := intervals(s)
	if ok {
		return sum(s, x, y, false)
	}
	if y.Type().IsDatetime() || isTime(y) || x.Type().IsInterval() || isCalendar(x) && !isCalendar(y) {
		x, y = y, x
	}
	switch {
	case isCalendar(x) && isCalendar(y):
		return calendarSum(s, x, y, 1)
	case isVoid(y) && (x.Type().IsDatetime() || isTime(x)):
		return move(s, x, s.Cast(y, columnar.DayTime))
	case isDate(x) && y.Type().IsInteger():
		return s.Call("date_add", x, y)
	}
	return move(s, x, y)
}

func subtractTemporal(s *function.Site) expr.Expr {
	x, y, ok := intervals(s)
	switch common := coerce.Common(x.Type(), y.Type()); {
	case ok:
		return sum(s, x, y, true)
	case common != nil && (common.IsDatetime() || common.Kind == columnar.KindTime):
		return s.Call("time_between", s.Cast(y, common.InMicros()), s.Cast(x, common.InMicros()))
	case isDate(x) && y.Type().IsInteger():
		return s.Call("date_sub", x, y)
	case isCalendar(x) && isCalendar(y):
		return calendarSum(s, x, y, -1)
	case y.Type().IsInterval() || isCalendar(y):
		return move(s, x, s.Call("negative", y))
	}
	return mismatch(s)
}

// move adds an interval to a date, a time, a timestamp or the text of one.
func move(s *function.Site, x, interval expr.Expr) expr.Expr {
	switch t := interval.Type(); {
	case isString(x) && (t.Kind == columnar.KindDayTime || isCalendar(interval)):
		return s.Cast(move(s, s.Cast(x, columnar.Timestamp), interval), columnar.String)
	case isCalendar(interval):
		return s.Call("add_calendar_interval", x, interval)
	case x.Type().IsDatetime() && t.IsInterval(), isTime(x) && t.Kind == columnar.KindDayTime:
		return s.Call("add_interval", x, interval)
	}
	return mismatch(s)
}

// scaleInterval multiplies or divides an interval by a number, rounding half up.
func scaleInterval(s *function.Site, interval, factor expr.Expr, divide bool) expr.Expr {
	t := columnar.DayTime
	if interval.Type().Kind == columnar.KindYearMonth {
		t = columnar.YearMonth
	}
	explain := overflow(t, "*")
	if divide {
		explain = unlessZero(intervalByZero, overflow(t, "/"))
	}
	switch by := factor.Type(); {
	case by.IsFloating() || isString(factor) || isVoid(factor):
		k := scaleByDouble[int64](divide, explain)
		if t.Kind == columnar.KindYearMonth {
			k = scaleByDouble[int32](divide, explain)
		}
		return s.Apply(t, k, interval, s.Cast(factor, columnar.Double))
	case !by.IsNumeric():
		return mismatch(s)
	case divide:
		return s.Apply(t, quotient(by.Scale, decimal.HalfUp, explain), interval, factor)
	default:
		product := func(x, y decimal.Int128) (decimal.Int128, bool) { return decimal.Product(x, y, -by.Scale) }
		return s.Apply(t, loop.Exact2(product, explain), interval, factor)
	}
}

func scaleByDouble[T columnar.Integer](divide bool, explain loop.Explainer) *kernel.Scalar {
	return loop.Checked2(func(interval T, factor float64) (T, bool) {
		scaled := float64(interval) * factor
		if divide {
			scaled = float64(interval) / factor
		}
		whole, ok := cast.Truncate(math.Round(scaled))
		return T(whole), ok && int64(T(whole)) == whole && scaled < 0x1p63 // which a cast would saturate
	}, explain)
}
