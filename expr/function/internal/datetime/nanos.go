package datetime

import (
	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/columnar/decimal"
	"github.com/glintdf/glint/columnar/temporal"
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/expr/function"
	"github.com/glintdf/glint/expr/function/internal/loop"
	"github.com/glintdf/glint/expr/kernel"
)

var nanoseconds = []*function.Func{
	{
		Name: "unix_nanos", Params: []function.Param{function.Typed("timestamp", columnar.TimestampNanos)},
		Doc:     "The nanoseconds from the start of 1970 in UTC to a timestamp.",
		Example: function.Example{SQL: "unix_nanos('1970-01-01 00:00:01.000000005Z')", Want: "1000000005"},
		Bind:    function.Returns(columnar.BigInt, loop.Relabel()),
	},
	{
		Name: "timestamp_nanos", Params: []function.Param{function.Only("nanoseconds", "an integer", (*columnar.Type).IsInteger, columnar.BigInt)},
		Doc:     "The `timestamp(9)` so many nanoseconds after 1970 began in UTC.",
		Example: function.Example{SQL: "timestamp_nanos(1500)", Want: "1970-01-01 00:00:00.0000015"},
		Bind: func(s *function.Site) expr.Expr {
			return s.Apply(columnar.TimestampNanos, loop.Relabel(), s.Cast(s.Args[0], columnar.BigInt))
		},
	},
	{Name: "wide_nanoseconds", Params: []function.Param{function.Any("timestamp")}, Bind: bindWideNanoseconds},
	{Name: "with_nanoseconds_of", Params: []function.Param{function.Any("timestamp"), function.Any("source")}, Bind: bindWithNanoseconds},
}

// bindWideNanoseconds counts the nanoseconds of a timestamp in either unit, in a type that holds them all.
func bindWideNanoseconds(s *function.Site) expr.Expr {
	factor := int64(temporal.NanosPerMicro)
	if s.Args[0].Type().IsNanoTimestamp() {
		factor = 1
	}
	return s.Apply(columnar.Decimal(columnar.MaxPrecision, 0), kernel.Unary(func(out []decimal.Int128, counts []int64) {
		for row, count := range counts[:len(out)] {
			out[row] = decimal.Mul64(count, factor)
		}
	}), s.Args...)
}

func bindWithNanoseconds(s *function.Site) expr.Expr {
	t := columnar.TimestampOf(s.Args[0].Type().IsInstant(), true)
	return s.Apply(t, loop.Checked2(func(micros, source int64) (int64, bool) {
		return temporal.JoinNanos(micros, temporal.FloorMod(source, temporal.NanosPerMicro))
	}, outOfRange), s.Args...)
}

// keepingNanos lets a function that moves its i-th argument by whole microseconds take a timestamp of nanoseconds,
// whose last three digits then carry over to the result.
func keepingNanos(i int, f *function.Func) *function.Func {
	wrapped := *f
	wrapped.Params = append([]function.Param(nil), f.Params...)
	if coerce := f.Params[i].Coerce; coerce != nil {
		wrapped.Params[i].Coerce = func(from *columnar.Type) *columnar.Type {
			to := coerce(from)
			if to != nil && from.IsNanoTimestamp() {
				return columnar.TimestampOf(to.IsInstant(), true)
			}
			return to
		}
	}
	wrapped.Bind = func(s *function.Site) expr.Expr {
		source := s.Args[i]
		if !source.Type().IsNanoTimestamp() {
			return f.Bind(s)
		}
		s.Args[i] = s.Cast(source, source.Type().InMicros())
		return s.Call("with_nanoseconds_of", f.Bind(s), source)
	}
	return &wrapped
}
