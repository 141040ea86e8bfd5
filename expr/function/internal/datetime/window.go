package datetime

import (
	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/columnar/temporal"
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/expr/function"
	"github.com/glintdf/glint/expr/kernel"
)

// maxOverlap bounds the windows that one row falls in, and so the memory of a batch.
const maxOverlap = 2000

var timeWindows = []*function.Func{{
	Name: "window", Bind: bindWindow,
	Params: []function.Param{clock("timestamp"), function.Any("length"), function.Any("slide").Optional(), function.Any("offset").Optional()},
	Doc: "Repeats the row for each time window that holds the timestamp, as a struct named `window` with `start` and `end`. " +
		"Windows begin every slide (by default their length), counted from the offset after 1970 began in UTC.",
	Example: function.Example{SQL: "window(TIMESTAMP '2024-02-29 13:45:00', '2 hours')", Want: `{"start":2024-02-29 12:00:00,"end":2024-02-29 14:00:00}`},
}}

// duration returns the microseconds of argument i, which is a constant such as '5 minutes' or a day-time interval.
func duration(s *function.Site, i int, absent int64) int64 {
	if i >= len(s.Args) {
		return absent
	}
	switch value := s.Constant(s.Args[i]); {
	case value.IsNull(0):
	case value.Type.Kind == columnar.KindDayTime:
		return value.Int64(0)
	case value.Type.Kind == columnar.KindString:
		period, parsed := temporal.ParsePeriod([]byte(value.Text(0)))
		if micros, fits := period.DayTime(); parsed && fits && period.Months == 0 {
			return micros
		}
	}
	s.Fail("CANNOT_PARSE_INTERVAL", "%s is not a length of time in weeks or less, such as '10 minutes'.", s.Args[i])
	return absent
}

func bindWindow(s *function.Site) expr.Expr {
	length := duration(s, 1, 0)
	slide, offset := duration(s, 2, length), duration(s, 3, 0)
	if slide <= 0 || slide > length || length/slide > maxOverlap || offset >= slide || offset <= -slide {
		return s.Mismatch("the slide must be positive, longer than the offset, and from 1/%d of the length to all of it", maxOverlap)
	}
	t := s.Args[0].Type()
	window := columnar.Struct(columnar.Field{Name: "start", Type: t}, columnar.Field{Name: "end", Type: t})
	k := &kernel.Scalar{Infallible: true, Run: func(c *kernel.Call) *columnar.Vector {
		most := c.Len * int((length-1)/slide+1)
		offsets, starts, ends := columnar.Zeros[int32](c.Arena, c.Len+1), columnar.Alloc[int64](c.Arena, most)[:0], columnar.Alloc[int64](c.Arena, most)[:0]
		for row, instant := range kernel.Values[int64](c, 0) {
			for age := temporal.FloorMod(instant-offset, slide); uint64(age) < uint64(length); age += slide {
				starts, ends = append(starts, instant-age), append(ends, instant-age+length)
			}
			offsets[row+1] = int32(len(starts))
		}
		bounds := []*columnar.Vector{columnar.Of(c.Arena, t, starts), columnar.Of(c.Arena, t, ends)}
		return columnar.NewList(c.Arena, c.Type, offsets, columnar.NewStruct(c.Arena, window, len(starts), bounds))
	}}
	return &expr.Generator{Input: s.Apply(columnar.Array(window), k, s.Args...), Columns: columnar.Schema{{Name: "window", Type: window}}}
}
