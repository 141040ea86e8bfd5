package nested

import (
	"cmp"
	"math"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/columnar/decimal"
	"github.com/glintdf/glint/columnar/temporal"
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/expr/function"
	"github.com/glintdf/glint/expr/function/internal/loop"
	"github.com/glintdf/glint/expr/kernel"
	"github.com/glintdf/glint/sqlerr"
)

var sequence = &function.Func{
	Name:    "sequence",
	Params:  []function.Param{function.Any("start"), function.Any("stop"), function.Any("step").Optional()},
	Doc:     "The integers, dates or timestamps from start to stop, both included. The default step is 1 or one day, up or down.",
	Example: function.Example{SQL: "sequence(1, 7, 3)", Want: "[1,4,7]"},
	Bind: func(s *function.Site) expr.Expr {
		args := append(s.Unify(s.Args[:2]...), s.Args[2:]...)
		t := args[0].Type()
		if t.IsInteger() {
			args = s.Unify(args...)
		} else {
			args[0], args[1] = s.Cast(args[0], t.InMicros()), s.Cast(args[1], t.InMicros())
		}
		t = args[0].Type()
		stepsInTime := len(args) == 2 || args[2].Type().IsInterval() || args[2].Type().Kind == columnar.KindCalendarInterval
		if ofTimes := t.IsDatetime() && stepsInTime; !t.IsInteger() && !ofTimes {
			return s.Mismatch("it takes integers, or dates or timestamps with an interval as the step")
		}
		zone := temporal.UTC
		if t.Kind == columnar.KindTimestamp {
			zone = temporal.ZoneOf(s.Zone)
		}
		return s.Apply(columnar.Array(t), &kernel.Scalar{Run: func(c *kernel.Call) *columnar.Vector { return sequences(c, zone) }}, args...)
	},
}

// A progression is one row's sequence. Dates count in microseconds.
type progression struct {
	start, stop int64
	// step is exact for integers. For times it takes a month to have 28 days, and by has the exact step.
	step int64
	by   temporal.CalendarInterval
}

// setStep takes the step from a row of integers or intervals.
func (p *progression) setStep(v *columnar.Vector, row int) {
	switch v.Type.Kind {
	case columnar.KindCalendarInterval:
		p.setInterval(temporal.CalendarIntervalOf(columnar.At[decimal.Int128](v, row)))
	case columnar.KindYearMonth:
		p.setInterval(temporal.CalendarInterval{Months: int32(v.Int64(row))})
	default:
		p.setCount(v.Int64(row))
	}
}

func (p *progression) setCount(step int64) {
	p.step = step
	p.by = temporal.CalendarInterval{Days: int32(step / temporal.MicrosPerDay), Micros: step % temporal.MicrosPerDay}
}

func (p *progression) setInterval(by temporal.CalendarInterval) {
	step := decimal.Mul64(28*int64(by.Months)+int64(by.Days), temporal.MicrosPerDay).Add(decimal.FromInt64(by.Micros))
	if p.step, p.by = step.Int64(), by; !step.IsInt64() {
		p.step = int64(step.Sign()) * math.MaxInt64
	}
}

func sequences(c *kernel.Call, zone *temporal.Zone) *columnar.Vector {
	t, a := c.Type.Elem, c.Arena
	scale, unit := int64(1), int64(1)
	if t.IsDatetime() {
		unit = temporal.MicrosPerDay
	}
	if t.Kind == columnar.KindDate {
		scale = temporal.MicrosPerDay
	}
	rows, most := make([]progression, c.Len), uint64(0)
	for row := range rows {
		p := progression{start: c.Args[0].Int64(row) * scale, stop: c.Args[1].Int64(row) * scale}
		if len(c.Args) > 2 {
			p.setStep(c.Args[2], row)
		} else {
			p.setCount(cmp.Or(int64(cmp.Compare(p.stop, p.start)), 1) * unit)
		}
		leadsAway := p.start != p.stop && cmp.Compare(p.step, 0) != cmp.Compare(p.stop, p.start)
		if underOneDay := p.step != 0 && p.step/scale == 0; leadsAway || underOneDay {
			c.Err = sqlerr.New(sqlerr.InvalidParameter, "A sequence cannot go from %s to %s by %s.",
				loop.Text(c, 0, row), loop.Text(c, 1, row), loop.Text(c, 2, row))
			return nil
		}
		if rows[row], most = p, most+min(p.steps(), maxElements)+1; most > maxElements {
			c.Err = errTooManyElements
			return nil
		}
	}
	values, offsets := columnar.Alloc[int64](a, int(most))[:0], columnar.Zeros[int32](a, c.Len+1)
	for row, p := range rows {
		if t.IsInteger() {
			for i := range int64(p.steps()) + 1 {
				values = append(values, p.start+i*p.step)
			}
		} else {
			values = p.appendTimes(values, zone, scale)
		}
		offsets[row+1] = int32(len(values))
	}
	return columnar.NewList(a, c.Type, offsets, loop.IntegerResult(&kernel.Call{Arena: a, Type: t, Len: len(values)}, values, nil))
}

// steps returns how many steps fit: exactly for integers, and about for times.
func (p progression) steps() uint64 {
	distance, step := uint64(p.stop-p.start), uint64(p.step)
	if p.step < 0 {
		distance, step = -distance, -step
	}
	return distance / max(step, 1)
}

// appendTimes adds months and whole days on the zone's wall clock, and the rest of
// a step as elapsed time. Each is added to the start, so a short month leaves no trace.
func (p progression) appendTimes(values []int64, zone *temporal.Zone, scale int64) []int64 {
	local, direction := zone.Local(p.start), cmp.Compare(p.step, 0)
	at := p.start
	for i := int64(1); ; i++ {
		values = append(values, temporal.FloorDiv(at, scale))
		previous := at
		if p.by.Months == 0 && p.by.Days == 0 {
			at += p.by.Micros
		} else {
			months := max(min(i*int64(p.by.Months), math.MaxInt32), math.MinInt32)
			date, ok := temporal.AddMonths(temporal.DateOf(local), int32(months))
			day := int64(date) + i*int64(p.by.Days)
			moved, fits := temporal.LocalTime(int32(day), temporal.TimeOfDay(local))
			if !ok || !fits || int64(int32(day)) != day {
				return values
			}
			at = zone.Instant(moved) + i*p.by.Micros
		}
		if overflowed := cmp.Compare(at, previous) == -direction; overflowed || direction == 0 || cmp.Compare(at, p.stop) == direction {
			return values
		}
	}
}
