package datetime

import (
	"math"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/columnar/decimal"
	"github.com/glintdf/glint/columnar/temporal"
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/expr/function"
	"github.com/glintdf/glint/expr/function/internal/cast"
	"github.com/glintdf/glint/expr/function/internal/loop"
	"github.com/glintdf/glint/expr/kernel"
	"github.com/glintdf/glint/sqlerr"
)

var epochs = []*function.Func{
	{
		Name: "unix_date", Params: []function.Param{exactly("date", columnar.Date)},
		Doc:     "The days from 1970-01-01 to a date.",
		Example: function.Example{SQL: "unix_date(DATE '1970-02-01')", Want: "31"},
		Bind:    function.Returns(columnar.Int, loop.Relabel()),
	},
	{
		Name: "date_from_unix_date", Params: []function.Param{function.Int("days")},
		Doc:     "The date so many days after 1970-01-01.",
		Example: function.Example{SQL: "date_from_unix_date(31)", Want: "1970-02-01"},
		Bind:    function.Returns(columnar.Date, loop.Relabel()),
	},
	sinceEpoch("unix_seconds", "seconds", "61", loop.Map(func(x int64) int64 { return temporal.FloorDiv(x, temporal.MicrosPerSecond) })),
	sinceEpoch("unix_millis", "milliseconds", "61500", loop.Map(func(x int64) int64 { return temporal.FloorDiv(x, temporal.MicrosPerMilli) })),
	sinceEpoch("unix_micros", "microseconds", "61500000", loop.Relabel()),
	{
		Name: "timestamp_seconds", Params: []function.Param{function.Numeric("seconds")}, Bind: bindTimestampSeconds,
		Doc:     "The timestamp so many seconds after 1970 began in UTC.",
		Example: function.Example{SQL: "timestamp_seconds(61.5)", Want: "1970-01-01 00:01:01.5"},
	},
	afterEpoch("timestamp_millis", "milliseconds", "1970-01-01 00:00:01.5", temporal.MicrosPerMilli),
	afterEpoch("timestamp_micros", "microseconds", "1970-01-01 00:00:00.0015", 1),
}

func exactly(name string, t *columnar.Type) function.Param {
	return function.Only(name, t.String(), func(given *columnar.Type) bool { return given.Kind == t.Kind }, t)
}

func sinceEpoch(name, unit, want string, k *kernel.Scalar) *function.Func {
	return &function.Func{
		Name: name, Params: []function.Param{exactly("timestamp", columnar.Timestamp)},
		Doc:     "The whole " + unit + " from the start of 1970 in UTC to a timestamp.",
		Example: function.Example{SQL: name + "(TIMESTAMP '1970-01-01 00:01:01.5Z')", Want: want},
		Bind:    function.Returns(columnar.BigInt, k),
	}
}

func afterEpoch(name, unit, want string, micros int64) *function.Func {
	return &function.Func{
		Name: name, Params: []function.Param{function.Only(unit, "an integer", (*columnar.Type).IsInteger, columnar.BigInt)},
		Doc:     "The timestamp so many " + unit + " after 1970 began in UTC.",
		Example: function.Example{SQL: name + "(1500)", Want: want},
		Bind:    func(s *function.Site) expr.Expr { return countToTimestamp(s, micros) },
	}
}

func countToTimestamp(s *function.Site, micros int64) expr.Expr {
	return s.Apply(columnar.Timestamp, loop.Checked(func(count int64) (int64, bool) {
		instant := decimal.Mul64(count, micros)
		return instant.Int64(), instant.IsInt64()
	}, outOfRange), s.Cast(s.Args[0], columnar.BigInt))
}

func bindTimestampSeconds(s *function.Site) expr.Expr {
	t := s.Args[0].Type()
	switch {
	case t.IsInteger():
		return countToTimestamp(s, temporal.MicrosPerSecond)
	case t.IsFloating():
		return s.Apply(columnar.Timestamp, loop.Checked(func(seconds float64) (int64, bool) {
			micros, _ := cast.Truncate(seconds * temporal.MicrosPerSecond)
			return micros, !math.IsNaN(seconds) && !math.IsInf(seconds, 0)
		}, nil), s.Cast(s.Args[0], columnar.Double))
	}
	return s.Apply(columnar.Timestamp, loop.Exact(func(seconds decimal.Int128) (decimal.Int128, bool) {
		micros, ok := seconds.Rescale(t.Scale, secondsType.Scale)
		back, _ := micros.Rescale(secondsType.Scale, t.Scale)
		return micros, ok && back == seconds
	}, func(c *kernel.Call, row int) error {
		return sqlerr.New("DATETIME_OVERFLOW", "%s seconds is out of range, or finer than a microsecond.", loop.Text(c, 0, row))
	}), s.Args...)
}
