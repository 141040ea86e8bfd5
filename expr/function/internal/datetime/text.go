package datetime

import (
	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/columnar/temporal"
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/expr/function"
	"github.com/glintdf/glint/expr/function/internal/loop"
	"github.com/glintdf/glint/expr/kernel"
	"github.com/glintdf/glint/sqlerr"
)

var (
	defaultPattern = expr.StringLiteral("yyyy-MM-dd HH:mm:ss")
	pattern        = function.String("pattern").Optional()
	// textOrDatetime takes a date or timestamp as it is, which makes any pattern moot.
	textOrDatetime = function.Typed("text", columnar.String, columnar.Date, columnar.Timestamp, columnar.TimestampNTZ)

	formatted = function.Param{Name: "timestamp", Expects: "timestamp", Coerce: func(from *columnar.Type) *columnar.Type {
		if from.IsNanoTimestamp() {
			return columnar.TimestampNanos
		}
		return timestamp("").Coerce(from)
	}}

	unixTime = function.Only("text", "a string, date or timestamp", func(t *columnar.Type) bool {
		return t.Kind == columnar.KindString || t.IsDatetime()
	}, columnar.String)

	toDate      = parses("to_date", columnar.Date, textOrDatetime, "2024-02-29")
	toTimestamp = parses("to_timestamp", columnar.Timestamp, function.Any("text"), "2024-02-29 13:45:00")
)

var texts = []*function.Func{
	{
		Name: "date_format", Params: []function.Param{formatted, function.String("pattern")}, Bind: bindFormat,
		Doc:     "A timestamp written in a pattern of the letters that Spark takes from java.time.",
		Example: function.Example{SQL: "date_format('2024-02-29 13:45:07', 'EEE d MMM yyyy, h:mm a')", Want: "Thu 29 Feb 2024, 1:45 PM"},
	},
	{
		Name: "from_unixtime", Params: []function.Param{function.BigInt("seconds"), pattern},
		Doc:     "The time so many seconds after 1970 began in UTC, written in a pattern (`yyyy-MM-dd HH:mm:ss` by default).",
		Example: function.Example{SQL: "from_unixtime(86400)", Want: "1970-01-02 00:00:00"},
		Bind: func(s *function.Site) expr.Expr {
			return s.Call("date_format", s.Call("timestamp_seconds", s.Args[0]), append(s.Args, defaultPattern)[1])
		},
	},
	toDate, try(toDate, "'2023-02-29'"), toTimestamp, try(toTimestamp, "'noon'"),
	parses("to_timestamp_ltz", columnar.Timestamp, function.Any("text"), "2024-02-29 13:45:00"),
	parses("to_timestamp_ntz", columnar.TimestampNTZ, textOrDatetime, "2024-02-29 13:45:00"),
	{
		Name: "to_unix_timestamp", Params: []function.Param{unixTime, pattern}, Bind: bindUnixTimestamp,
		Doc:     "The seconds from the start of 1970 in UTC to a timestamp, or to text in a pattern (`yyyy-MM-dd HH:mm:ss` by default).",
		Example: function.Example{SQL: "to_unix_timestamp('02.01.1970', 'dd.MM.yyyy')", Want: "86400"},
	},
	{
		Name: "unix_timestamp", Params: []function.Param{unixTime.Optional(), pattern}, Bind: bindUnixTimestamp,
		Doc:     "Like to_unix_timestamp; without arguments, for the instant at which the query began.",
		Example: function.Example{SQL: "unix_timestamp('1970-01-02 00:00:00')", Want: "86400"},
	},
}

func parses(name string, t *columnar.Type, text function.Param, want string) *function.Func {
	return &function.Func{
		Name: name, Params: []function.Param{text, pattern},
		Doc:     "Reads a " + t.String() + " in a pattern of date_format, or without a pattern as cast does.",
		Example: function.Example{SQL: name + "('29/02/2024 13:45', 'dd/MM/yyyy HH:mm')", Want: want},
		Bind:    func(s *function.Site) expr.Expr { return parse(s, t, s.Args) },
	}
}

func parse(s *function.Site, t *columnar.Type, args []expr.Expr) expr.Expr {
	if len(args) == 1 {
		return s.Cast(args[0], t)
	}
	if args[0].Type().IsDatetime() {
		return keepMicros(s, s.Cast(args[0], args[0].Type().InMicros()), t)
	}
	zone := zoneOf(s, t)
	k := &kernel.Scalar{Run: func(c *kernel.Call) *columnar.Vector {
		out, texts, patterns := columnar.Alloc[int64](c.Arena, c.Len), c.Texts(0), newOption(c, 1, temporal.CompilePattern)
		for row := range out {
			p, ok := patterns.at(row)
			if !ok {
				break
			}
			var parsed temporal.DateTime
			switch {
			case !p.ParseInto(&parsed, columnar.AsBytes(texts.At(row))):
				loop.Fail(c, row, unparsable)
			case t.Kind == columnar.KindTimestampNTZ:
				out[row] = parsed.Local
			case t.Kind == columnar.KindDate:
				out[row] = int64(temporal.DateOf(zone.Local(parsed.Instant(zone))))
			default:
				out[row] = parsed.Instant(zone)
			}
		}
		return loop.IntegerResult(c, out, nil)
	}}
	return s.Apply(t, k, s.Cast(args[0], columnar.String), args[1])
}

// keepMicros converts a date or timestamp that was given a pattern. Spark then takes a local time for an instant in
// UTC, and the reverse, whatever the session's zone.
func keepMicros(s *function.Site, e expr.Expr, t *columnar.Type) expr.Expr {
	relabel := func(to *columnar.Type) expr.Expr {
		call := s.Apply(to, loop.Relabel(), e)
		call.Name = "same_micros"
		return call
	}
	if e.Type().Kind == columnar.KindTimestampNTZ {
		e = relabel(columnar.Timestamp)
	}
	if e = s.Cast(e, columnar.Timestamp); t.Kind == columnar.KindTimestampNTZ {
		return relabel(t)
	}
	return s.Cast(e, t)
}

func unparsable(c *kernel.Call, row int) error {
	return sqlerr.New("CANNOT_PARSE_TIMESTAMP", "%s is not a valid time in the pattern %s. Use try_to_date or try_to_timestamp to get NULL instead.",
		loop.Text(c, 0, row), loop.Text(c, 1, row))
}

func bindUnixTimestamp(s *function.Site) expr.Expr {
	args := s.Args
	if len(args) == 0 {
		args = []expr.Expr{s.Call("current_timestamp")}
	}
	instant := parse(s, columnar.Timestamp, append(args, defaultPattern)[:2])
	return s.Apply(columnar.BigInt, loop.Map(func(micros int64) int64 { return micros / temporal.MicrosPerSecond }), instant)
}

func bindFormat(s *function.Site) expr.Expr {
	zone, inNanos := temporal.ZoneOf(s.Zone), s.Args[0].Type().IsNanoTimestamp()
	return s.Apply(columnar.String, &kernel.Scalar{Run: func(c *kernel.Call) *columnar.Vector {
		out, text, patterns := c.TextResult(), loop.Scratch(c), newOption(c, 1, temporal.CompilePattern)
		for row, instant := range kernel.Values[int64](c, 0) {
			p, ok := patterns.at(row)
			if !ok {
				break
			}
			var rest int64
			if inNanos {
				instant, rest = temporal.SplitNanos(instant)
			}
			text = p.AppendNanos(text[:0], instant, rest, zone)
			out.SetBytes(row, text)
		}
		return out.Vector()
	}}, s.Args...)
}
