package datetime

import (
	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/columnar/temporal"
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/expr/function"
	"github.com/glintdf/glint/sqlerr"
)

var (
	toLocal   = withOption(loadZone, func(instant int64, zone *temporal.Zone) (int64, bool) { return zone.Local(instant), true })
	toInstant = withOption(loadZone, func(local int64, zone *temporal.Zone) (int64, bool) { return zone.Instant(local), true })
)

var zones = []*function.Func{
	keepingNanos(0, &function.Func{
		Name: "from_utc_timestamp", Params: []function.Param{timestamp("timestamp"), function.String("zone")},
		Doc:     "A timestamp moved ahead by a time zone's offset, so that in UTC it reads as that zone's clocks do.",
		Example: function.Example{SQL: "from_utc_timestamp('2024-07-01 12:00:00', 'Europe/Oslo')", Want: "2024-07-01 14:00:00"},
		Bind:    function.Returns(columnar.Timestamp, toLocal),
	}),
	keepingNanos(0, &function.Func{
		Name: "to_utc_timestamp", Params: []function.Param{timestamp("timestamp"), function.String("zone")},
		Doc:     "The inverse of from_utc_timestamp.",
		Example: function.Example{SQL: "to_utc_timestamp('2024-07-01 14:00:00', 'Europe/Oslo')", Want: "2024-07-01 12:00:00"},
		Bind:    function.Returns(columnar.Timestamp, toInstant),
	}),
	{
		Name: "convert_timezone", Params: []function.Param{function.String("from"), function.Any("to"), function.Any("timestamp").Optional()},
		Doc:     "A local time in one time zone as the local time in another. With two arguments, the first zone is the session's.",
		Example: function.Example{SQL: "convert_timezone('Europe/Oslo', 'Asia/Tokyo', '2024-07-01 12:00:00')", Want: "2024-07-01 19:00:00"},
		Bind: func(s *function.Site) expr.Expr {
			if len(s.Args) == 2 {
				return s.Call("between_zones", expr.StringLiteral(s.Zone.String()), s.Args[0], s.Args[1])
			}
			return s.Call("between_zones", s.Args...)
		},
	},
	keepingNanos(2, &function.Func{
		Name:   "between_zones",
		Params: []function.Param{function.String("from"), function.String("to"), function.Typed("timestamp", columnar.TimestampNTZ)},
		Bind: func(s *function.Site) expr.Expr {
			return s.Apply(columnar.TimestampNTZ, toLocal, s.Apply(columnar.Timestamp, toInstant, s.Args[2], s.Args[0]), s.Args[1])
		},
	}),
}

func loadZone(name string) (*temporal.Zone, error) {
	if zone, ok := temporal.LoadZone(name); ok {
		return zone, nil
	}
	return nil, sqlerr.New("INVALID_TIMEZONE", "'%s' is neither a region such as Europe/Oslo nor an offset such as +01:00.", name)
}
