package expr

import (
	"slices"
	"time"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/sqlerr"
)

// Trailing limits the window to the rows of the last d up to the current row's time, leaving out those that are exactly
// d older. The window must already be in ascending order of one date or timestamp. Its start is exact to the microsecond,
// also when the clocks change.
//
//	expr.Avg("celsius").Over(expr.PartitionBy("station").OrderBy("time").Trailing(3 * time.Hour))
func (w Window) Trailing(d time.Duration) Window {
	s := series{w.spec, sqlerr.Caller(1)}
	start := signedBound(time.Microsecond-d, s.origin)
	switch {
	case d < time.Microsecond:
		start = Bound{Kind: Preceding, Offset: s.refusal("A trailing window cannot last %v.", d).node}
	case len(w.spec.OrderBy) != 1 || w.spec.OrderBy[0].Descending:
		start.Offset = s.refusal("Trailing needs a window that is already in ascending order of one column.").node
	default:
		key := *w.spec.OrderBy[0]
		key.Input = s.steady(key.Input, d)
		w.spec.OrderBy = []*SortKey{&key}
	}
	w.spec.Frame = &WindowFrame{Range: true, Start: start, End: Bound{Kind: CurrentRow}}
	return w
}

// ForwardFill replaces each null with the last value before it in the window's order, if there is one.
func (c Column) ForwardFill(w Window) Column {
	s := series{w.spec, sqlerr.Caller(1)}
	return s.nearest("lag", Unaliased(c.Expr()))
}

// BackwardFill replaces each null with the next value after it in the window's order, if there is one.
func (c Column) BackwardFill(w Window) Column {
	s := series{w.spec, sqlerr.Caller(1)}
	return s.nearest("lead", Unaliased(c.Expr()))
}

// Interpolate replaces each null with a double on the straight line between the values before and after it. The window
// must be ordered by one number, date or timestamp, which tells how far along the line a row is. Nulls before the first
// value and after the last remain.
func (c Column) Interpolate(w Window) Column {
	s := series{w.spec, sqlerr.Caller(1)}
	if len(w.spec.OrderBy) != 1 {
		return s.refusal("Interpolate needs a window that is ordered by one column.")
	}
	args := slices.Concat([]Expr{Unaliased(c.Expr()), w.spec.OrderBy[0].Input}, w.spec.PartitionBy)
	return Column{&Macro{Name: "interpolate", Args: args, Origin: s.origin, Expand: func(args []Expr, types []*columnar.Type) (Expr, error) {
		over := series{WindowSpec{PartitionBy: args[2:], OrderBy: []*SortKey{Ascending(args[1])}}, s.origin}
		return over.interpolate(args[0], over.position(args[1], types[1])), nil
	}}}
}

// A series builds expressions over the ordered rows of a window.
type series struct {
	window WindowSpec
	origin *sqlerr.Origin
}

func (s series) call(name string, args ...Expr) Expr {
	return &Invoke{Name: name, Args: args, Origin: s.origin}
}

func (s series) cast(e Expr, to *columnar.Type) Expr {
	return &Cast{Input: e, To: to, Origin: s.origin}
}

func (s series) refusal(format string, args ...any) Column {
	return Column{invalid(s.origin, sqlerr.New(sqlerr.InvalidParameter, format, args...))}
}

// clockEpoch is the start of 1970 on a clock that has no time zone.
func (s series) clockEpoch() Expr { return s.cast(StringLiteral("1970-01-01"), columnar.TimestampNTZ) }

// steady puts times on a clock that never changes, if going back by d on the session's would not take d. There an
// interval's whole days have 23 to 25 hours. Other keys stay as they are, and so share a sort with other windows.
func (s series) steady(key Expr, d time.Duration) Expr {
	return &Macro{Name: "time", Args: []Expr{key}, Origin: s.origin, Expand: func(args []Expr, types []*columnar.Type) (Expr, error) {
		switch key, t := args[0], types[0]; {
		case t.Kind == columnar.KindDate:
			return s.cast(key, columnar.TimestampNTZ), nil
		case t.IsInstant() && d > 24*time.Hour:
			return s.call("+", s.clockEpoch(), s.call("*", ToValue(time.Microsecond, s.origin), s.position(key, t))), nil
		default:
			return key, nil
		}
	}}
}

// nearest is a row's own value or, failing that, the closest in the direction of lag or lead.
func (s series) nearest(direction string, value Expr) Column {
	if s.window.Frame != nil || len(s.window.OrderBy) == 0 {
		return s.refusal("Filling takes a window with OrderBy, and without Rows or Range.")
	}
	return Column{s.call("coalesce", value, s.neighbor(direction, value))}
}

// neighbor is the closest value of another row in the direction of lag or lead.
func (s series) neighbor(direction string, value Expr) Expr {
	return &Invoke{Name: direction, Args: []Expr{value}, IgnoreNulls: true, Over: &s.window, Origin: s.origin}
}

// position turns a sort key into a number. Times become integers, so that their differences are exact.
func (s series) position(key Expr, t *columnar.Type) Expr {
	switch {
	case t.IsInstant():
		return s.call("unix_micros", key)
	case t.IsDatetime():
		sinceEpoch := s.call("-", s.cast(key, columnar.TimestampNTZ), s.clockEpoch())
		return s.call("div", sinceEpoch, ToValue(time.Microsecond, s.origin))
	default:
		return key
	}
}

func (s series) interpolate(value, x Expr) Expr {
	y := s.cast(value, columnar.Double)
	knownX := s.call("when", s.call("isnotnull", y), x)
	knownY := s.call("when", s.call("isnotnull", x), y)
	x0, y0 := s.neighbor("lag", knownX), s.neighbor("lag", knownY)
	x1, y1 := s.neighbor("lead", knownX), s.neighbor("lead", knownY)
	between := s.call("+", y0, s.call("*", s.call("-", y1, y0), s.call("/", s.call("-", x, x0), s.call("-", x1, x0))))
	return s.call("when", s.call("isnotnull", y), y, s.call("=", x0, x1), y0, between)
}
