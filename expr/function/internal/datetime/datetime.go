// Package datetime declares the functions of dates, timestamps and intervals.
package datetime

import (
	"slices"
	"strings"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/columnar/temporal"
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/expr/function"
	"github.com/glintdf/glint/expr/function/internal/loop"
	"github.com/glintdf/glint/expr/kernel"
	"github.com/glintdf/glint/sqlerr"
)

// Family holds the datetime functions.
var Family = function.Family{Name: "datetime", Funcs: slices.Concat(
	current, fields, moves, differences, truncations, makers, calendarIntervals, epochs, nanoseconds, zones, texts, times, timeWindows,
)}

func date(name string) function.Param      { return function.Typed(name, columnar.Date) }
func timestamp(name string) function.Param { return function.Typed(name, columnar.Timestamp) }

// clock accepts either kind of timestamp; zoneOf gives the zone to read it in.
func clock(name string) function.Param {
	return function.Typed(name, columnar.Timestamp, columnar.TimestampNTZ)
}

// zoneOf returns the session's zone for an instant, and UTC for a type that is already a local time.
func zoneOf(s *function.Site, t *columnar.Type) *temporal.Zone {
	if t.IsTimestamp() && !t.IsInstant() {
		return temporal.UTC
	}
	return temporal.ZoneOf(s.Zone)
}

func outOfRange(c *kernel.Call, row int) error {
	return sqlerr.New("DATETIME_OVERFLOW", "The %s computed from %s is out of range.", c.Type, arguments(c, row))
}

func arguments(c *kernel.Call, row int) string {
	values := make([]string, len(c.Args))
	for i := range values {
		values[i] = loop.Text(c, i, row)
	}
	return "(" + strings.Join(values, ", ") + ")"
}

// try declares the form of a function that gives null in place of an error.
func try(strict *function.Func, failingArguments string) *function.Func {
	name := "try_" + strict.Name
	return &function.Func{
		Name: name, Params: strict.Params,
		Doc:     "Like " + strict.Name + ", but null for a value that is not valid.",
		Example: function.Example{SQL: name + "(" + failingArguments + ")", Want: "NULL"},
		Bind: func(s *function.Site) expr.Expr {
			bound := strict.Bind(s)
			switch call, ok := bound.(*expr.Call); {
			case !ok || slices.Contains(s.Args, bound):
				return bound
			case call.Name == "cast":
				return loop.Try("try_cast", call)
			default: // not loop.Try, which would promise that a bad pattern or zone cannot fail the query
				k, run := *call.Kernel, call.Kernel.Run
				k.Run = func(c *kernel.Call) *columnar.Vector {
					c.Try = true
					return run(c)
				}
				return s.Apply(call.DataType, &k, call.Args...)
			}
		},
	}
}

// An option reads a string argument, such as a pattern or a zone, and compiles each distinct value once in a batch.
type option[T any] struct {
	call    *kernel.Call
	texts   kernel.Texts
	compile func(string) (T, error)
	first   T
	varies  bool
	seen    map[string]T
}

// newOption reads argument i. A bad value fails the query even in a try_ function, and stands for the zero T.
func newOption[T any](c *kernel.Call, i int, compile func(string) (T, error)) *option[T] {
	o := &option[T]{call: c, texts: c.Texts(i), compile: compile, varies: !c.IsConstant(i), seen: map[string]T{}}
	o.first = o.lookUp(0)
	return o
}

// at returns a row's value, and whether the query can go on.
func (o *option[T]) at(row int) (T, bool) {
	if o.varies {
		value := o.lookUp(row)
		return value, o.call.Err == nil
	}
	return o.first, o.call.Err == nil
}

func (o *option[T]) lookUp(row int) T {
	text := o.texts.At(row)
	value, ok := o.seen[text]
	if !ok {
		var err error
		if value, err = o.compile(strings.Clone(text)); err != nil && o.call.Err == nil {
			o.call.Err = err
		}
		o.seen[text] = value
	}
	return value
}

// withOption makes a kernel of a function of a value and an option, which gives null where it reports no result.
func withOption[X, Out columnar.Fixed, T any](compile func(string) (T, error), f func(X, T) (Out, bool)) *kernel.Scalar {
	return &kernel.Scalar{Run: func(c *kernel.Call) *columnar.Vector {
		result, out := kernel.Result[Out](c)
		options := newOption(c, 1, compile)
		for row, x := range kernel.Values[X](c, 0) {
			option, ok := options.at(row)
			if !ok {
				break
			}
			if out[row], ok = f(x, option); !ok {
				c.SetNull(row)
			}
		}
		return result
	}}
}

var current = []*function.Func{
	{
		Name: "current_timestamp", Aliases: []string{"now"},
		Doc:     "The instant at which the query began.",
		Example: function.Example{SQL: "current_timestamp()"},
		Bind: func(s *function.Site) expr.Expr {
			return expr.IntLiteral(columnar.Timestamp, s.CurrentTime().UnixMicro())
		},
	},
	{
		Name:    "localtimestamp",
		Doc:     "The local time at which the query began, as a timestamp_ntz.",
		Example: function.Example{SQL: "localtimestamp()"},
		Bind:    func(s *function.Site) expr.Expr { return expr.IntLiteral(columnar.TimestampNTZ, localNow(s)) },
	},
	{
		Name: "current_date", Aliases: []string{"curdate"},
		Doc:     "The date on which the query began.",
		Example: function.Example{SQL: "current_date()"},
		Bind: func(s *function.Site) expr.Expr {
			return expr.IntLiteral(columnar.Date, int64(temporal.DateOf(localNow(s))))
		},
	},
	{
		Name:    "current_timezone",
		Doc:     "The session's time zone.",
		Example: function.Example{SQL: "current_timezone()", Want: "UTC"},
		Bind:    func(s *function.Site) expr.Expr { return expr.StringLiteral(s.Zone.String()) },
	},
}

func localNow(s *function.Site) int64 {
	return temporal.ZoneOf(s.Zone).Local(s.CurrentTime().UnixMicro())
}
