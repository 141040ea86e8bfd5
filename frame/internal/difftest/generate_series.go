package difftest

import (
	"strings"
	"time"

	"github.com/glintdf/glint/expr"
)

// The fluent API's calls for time series have no equal in SQL. Each is generated with its definition in plain window
// functions, which every mode but the fluent one runs, and so does Spark.

// filling makes ForwardFill or BackwardFill over a window whose order has no ties.
func (g *generator) filling(s scope, c class, w *window) *node {
	value, method, side := g.value(s, c, 1), expr.Column.ForwardFill, "last"
	if g.chance(50) {
		method, side = expr.Column.BackwardFill, "first"
	}
	n := nearestKnown(side, value, *w)
	n.shorthand = func(b *builder) expr.Column { return method(b.value(value), b.window(w)) }
	return n
}

// nearestKnown is the last value up to the current row that is not null, or the first from it on.
func nearestKnown(side string, value *node, w window) *node {
	w.frame, w.from, w.to = "ROWS", -expr.Unbounded, 0
	if side == "first" {
		w.from, w.to = 0, expr.Unbounded
	}
	return &node{op: side, class: value.class, args: []*node{value}, ignoreNulls: true, over: &w}
}

// isKeyedByID reports whether the scope's key is one table's own, which is a number and never null.
func (s scope) isKeyedByID() bool { return len(s.key) == 1 && strings.HasSuffix(s.key[0].text, ".id") }

// interpolation makes Interpolate along such a key.
func (g *generator) interpolation(s scope, partitionBy []*node) *node {
	x, value := s.key[0], g.value(s, "small", 1)
	w := window{partitionBy: partitionBy, orderBy: []sortKey{{node: x, nullsFirst: true}}}
	number := func(op string, args ...*node) *node { return call(op, "approx", args...) }
	y := number("double", value)
	knownX := call("when", x.class, call("isnotnull", "bool", y), x)
	x0, x1, y0, y1 := nearestKnown("last", knownX, w), nearestKnown("first", knownX, w), nearestKnown("last", y, w), nearestKnown("first", y, w)
	along := number("try_divide", number("-", x, x0), number("-", x1, x0))
	n := number("coalesce", y, number("+", y0, number("*", number("-", y1, y0), along)))
	n.shorthand = func(b *builder) expr.Column { return b.value(value).Interpolate(b.window(&w)) }
	return n
}

// trailing limits a window to some time up to the current row's.
func (g *generator) trailing(w *window, times []*node) {
	w.orderBy = []sortKey{{node: g.column(times), nullsFirst: true}}
	w.trailing = pick(g.chooser, time.Hour, time.Microsecond, time.Second, 24*time.Hour, 1000*24*time.Hour)
}

// defined returns a trailing window as a range of microseconds, and any other as it is.
func (w window) defined() window {
	if w.trailing > 0 {
		w.orderBy = []sortKey{{node: call("unix_micros", "int64", w.orderBy[0].node), nullsFirst: true}}
		w.frame, w.from, w.to = "RANGE", int(1-w.trailing.Microseconds()), 0
	}
	return w
}
