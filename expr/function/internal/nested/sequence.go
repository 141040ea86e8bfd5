package nested

import (
	"cmp"
	"math"

	"github.com/glintdf/glint/columnar"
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
			t = args[0].Type()
		}
		if ofTimes := t.IsDatetime() && (len(args) == 2 || args[2].Type().IsInterval()); !t.IsInteger() && !ofTimes {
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
	start, stop, step int64
	months            bool // is the unit of the step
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
		if p.step = cmp.Or(int64(cmp.Compare(p.stop, p.start)), 1) * unit; len(c.Args) > 2 {
			p.step, p.months = c.Args[2].Int64(row), c.Args[2].Type.Kind == columnar.KindYearMonth
		}
		leadsAway := p.start != p.stop && cmp.Compare(p.step, 0) != cmp.Compare(p.stop, p.start)
		if underOneDay := !p.months && p.step != 0 && p.step/scale == 0; leadsAway || underOneDay {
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
	if p.months {
		distance /= 28 * temporal.MicrosPerDay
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
		previous, elapsed := at, p.step%temporal.MicrosPerDay
		switch {
		case p.months:
			date, ok := temporal.AddMonths(temporal.DateOf(local), int32(max(min(i*p.step, math.MaxInt32), math.MinInt32)))
			moved, fits := temporal.LocalTime(date, temporal.TimeOfDay(local))
			if at = zone.Instant(moved); !ok || !fits {
				return values
			}
		case elapsed == p.step:
			at += elapsed
		default:
			at = zone.Instant(local+i*(p.step-elapsed)) + i*elapsed
		}
		if overflowed := cmp.Compare(at, previous) == -direction; overflowed || cmp.Compare(at, p.stop) == direction {
			return values
		}
	}
}
