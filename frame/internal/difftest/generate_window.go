package difftest

import "github.com/glintdf/glint/expr"

// windowCall makes a window function over the rows of a scope, or returns nil. One that depends on the order of rows
// sorts by their key last.
func (g *generator) windowCall(s scope, c class) *node {
	s = scope{columns: s.columns, key: s.key}
	w, total := &window{}, false
	g.part("window", func() {
		g.upTo(2, 45, "partition", func() { w.partitionBy = append(w.partitionBy, g.keyValue(s)) })
		g.upTo(2, 55, "sort key", func() { w.orderBy = append(w.orderBy, g.direction(g.keyValue(s))) })
		if total = g.chance(60) && s.key != nil; total {
			for _, key := range s.key {
				w.orderBy = append(w.orderBy, g.direction(key))
			}
		}
	})
	switch form := g.number(10); {
	case form >= 6 && c == "approx" && s.isKeyedByID():
		return g.interpolation(s, w.partitionBy)
	case form >= 8 && c != "approx" && total:
		return g.filling(s, c, w)
	}
	if g.chance(45) && len(w.orderBy) > 0 {
		n := g.applied(s, "window", c, 0, func(r *rule) bool { return total || !r.ordered })
		if n != nil {
			framed := n.op == "nth_value"
			n.ignoreNulls = g.chance(30) && (framed || n.op == "lag" || n.op == "lead")
			if n.over = w; framed {
				g.frame(w, pick(g.chooser, "ROWS", ""), 3)
			}
			return n
		}
	}
	switch form, numbers := g.number(10), s.fitting("small"); {
	case form == 4 && len(s.fitting("ts")) > 0:
		g.trailing(w, s.fitting("ts"))
		total = false
	case form >= 5 && total:
		g.frame(w, "ROWS", 3)
	case form >= 8 && len(numbers) > 0:
		w.orderBy = []sortKey{g.direction(g.column(numbers))}
		g.frame(w, "RANGE", 2)
	case form >= 6 && len(w.orderBy) > 0:
		g.frame(w, "RANGE", 0)
	}
	n := g.aggregateCall(s, c, total, true)
	if n != nil && s.rows > 1000 && n != aggregateIn(n) { // A list for each row would take quadratic space.
		return nil
	}
	if n != nil {
		aggregateIn(n).over = w
	}
	return n
}

// qualification makes a condition on a window function, or returns nil.
func (g *generator) qualification(s scope) *node {
	n := s.window(pick(g.chooser, "int32", "int32", "long", "atom"))
	if n == nil {
		return nil
	}
	if g.chance(50) && n.class == "int32" { // As when a query keeps the first rows of each group.
		return call(pick(g.chooser, "=", "<=", "<"), "bool", n, g.value(s, "positive", 0))
	}
	return g.test(n)
}

// frame chooses ends that are unbounded, or at most reach from the current row.
func (g *generator) frame(w *window, kind string, reach int) {
	from, to := g.number(2*reach+1)-reach, g.number(2*reach+1)-reach
	w.frame, w.from, w.to = kind, min(from, to), max(from, to)
	if g.chance(30) {
		w.from = -expr.Unbounded
	}
	if g.chance(25) {
		w.to = expr.Unbounded
	}
}
