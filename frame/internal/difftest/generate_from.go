package difftest

import (
	"slices"
	"strings"
)

// from chooses a query's sources, and returns the scope of their joined rows.
func (g *generator) from(q *query, w wish) scope {
	first := g.source(w, w.rows)
	q.from = []*source{first}
	s := scope{columns: first.columns, key: first.key, rows: first.rows}
	percent := 40
	if w.top {
		percent = 50
	}
	for range 3 {
		g.maybe(percent, "join", func() {
			if last := q.from[len(q.from)-1]; last.using == "" && last.generator == nil {
				s = g.join(q, s, w)
			}
		})
		percent /= 2
	}
	g.maybe(6, "generator", func() { s = g.explode(q, s) })
	return s
}

// source makes a table or a query of at most so many rows, if there is one.
func (g *generator) source(w wish, rows int) (s *source) {
	g.part("source", func() {
		s = &source{alias: g.name("t")}
		switch form := g.number(20); {
		case form >= 18 && len(g.common) > 0 && g.common[len(g.common)-1].rows <= rows:
			s.query, s.common = g.common[len(g.common)-1].query, g.common[len(g.common)-1].common
		case form >= 16 && w.depth > 0:
			s.query, s.common = g.query(wish{depth: w.depth - 1, rows: rows}), g.name("w")
			defer func() { g.common = append(g.common, s) }()
		case form >= 11 && w.depth > 0:
			inner := wish{depth: w.depth - 1, rows: rows}
			if g.chance(30) && !g.portable {
				inner.outer = w.outer
			}
			s.query = g.query(inner)
		case form == 10:
			s.query = g.alwaysMatched(g.table(rows))
		default:
			g.readTable(s, g.table(rows))
			return
		}
		s.readQuery()
	})
	return s
}

// alwaysMatched makes an outer join in which every row has its match, and above it a division that fails on a row
// without one. A plan that filters one side too early is found out by that error.
func (g *generator) alwaysMatched(t table) *query {
	kept, padded := &source{alias: g.name("t")}, &source{alias: g.name("t")}
	g.readTable(kept, t)
	g.readTable(padded, t)
	q := &query{from: []*source{kept, padded}, limit: -1, rows: t.size}
	kind := pick(g.chooser, "LEFT", "LEFT", "RIGHT", "FULL")
	if kind == "RIGHT" {
		slices.Reverse(q.from)
	}
	key := kept.key[0]
	q.from[1].join, q.from[1].on = kind, call("=", "bool", key, padded.key[0])
	matches := call("when", "small", call("isnull", "bool", padded.key[0]), literal("0", "small"), literal("1", "small"))
	if g.chance(50) {
		q.grouping = "GROUP BY"
		key = g.computed(&q.keys, key)
		matches = g.computed(&q.aggregates, call("count", "int64", padded.key[0]))
	}
	quotient := call("div", "int64", literal("7", "small"), matches)
	q.items = []item{{quotient, g.name("c")}, {key, g.name("c")}}
	q.key = q.items[1:]
	return q
}

func (g *generator) table(rows int) table {
	i := pick(g.chooser, 0, 0, 0, 0, 1, 1, 1, 2)
	for i < len(g.tables)-1 && g.tables[i].size > rows {
		i++
	}
	return g.tables[i]
}

func (g *generator) readTable(s *source, t table) {
	s.table, s.rows = t.name, t.size
	for _, d := range domains {
		if !g.avoids(d.class) {
			s.columns = append(s.columns, column(s.alias+"."+d.name, d.class))
		}
	}
	s.key = s.columns[:1]
}

func (s *source) readQuery() {
	s.rows = s.query.rows
	for _, i := range s.query.items {
		s.columns = append(s.columns, column(s.alias+"."+i.name, i.class))
	}
	if n := len(s.query.key); n > 0 {
		s.key = s.columns[len(s.columns)-n:]
	}
}

// join adds a source, and returns the new scope.
func (g *generator) join(q *query, left scope, w wish) scope {
	right, byKey := g.rightSide(q, left, w)
	if g.chance(50) && right.query != nil && (right.join == "INNER" || right.join == "SEMI") { // Computed values seldom match.
		right.join = "LEFT"
	}
	q.from = append(q.from, right)
	joined := left.with(right.columns...)
	if right.on != nil {
		g.maybe(12, "term", func() {
			right.on = call(pick(g.chooser, "and", "and", "or"), "bool", right.on, g.relation(left, scope{columns: right.columns}, 50))
			if byKey {
				right.on.op = "and"
			}
		})
		g.maybe(14, "term", func() { right.on = and(right.on, g.condition(scope{columns: joined.columns}, 1)) })
	}
	if right.join == "SEMI" || right.join == "ANTI" {
		return left
	}
	if right.using != "" {
		joined = joined.with(column(right.using, domainNamed(right.using).class))
	}
	// A query's key may be null, which a full join could not tell from its padding.
	if joined.key = nil; left.key != nil && right.key != nil && (right.join != "FULL" || right.table != "") {
		joined.key = slices.Concat(left.key, right.key)
	}
	if joined.rows = max(left.rows, 1) * max(right.rows, 1); byKey {
		joined.rows = left.rows + right.rows
	}
	return joined
}

// rightSide makes a source to join. Only one that is joined by its table's key may have many rows.
func (g *generator) rightSide(q *query, left scope, w wish) (right *source, byKey bool) {
	kind := pick(g.chooser, "INNER", "INNER", "INNER", "INNER", "LEFT", "LEFT", "LEFT", "RIGHT", "FULL", "SEMI", "ANTI", "CROSS")
	form, rows, references := g.number(20), w.rows/max(left.rows, 1), left.fitting("long")
	switch {
	case form < 7 && kind != "CROSS" && len(references) > 0:
		right = &source{alias: g.name("t"), join: kind}
		g.readTable(right, g.table(w.rows))
		right.on = call("=", "bool", references[g.number(min(len(references), keyDomains))], right.key[0])
		return right, true
	case form == 19 && w.depth > 0 && len(left.fitting("atom")) > 0:
		right = &source{join: pick(g.chooser, "INNER", "LEFT"), alias: g.name("t"), lateral: true}
		right.query = g.query(wish{depth: w.depth - 1, rows: rows, outer: left.fitting("atom")})
		right.readQuery()
		return right, false
	}
	right = g.source(w, rows)
	switch right.join = kind; {
	case kind == "CROSS":
	case form == 18 && len(q.from) == 1 && q.from[0].table != "" && right.table != "":
		right.using = pick(g.chooser, "k", "n", "s", "e", "r")
	default:
		right.on = g.relation(left, scope{columns: right.columns}, 78)
	}
	return right, false
}

// relation compares a value of one scope with a value of another, so many times in a hundred for equality.
func (g *generator) relation(left, right scope, equalities int) (n *node) {
	g.part("relation", func() {
		c := pick(g.chooser, "long", "long", "int", "small", "small", "str", "num", g.narrow(right, "sortable"))
		if len(left.fitting(c)) == 0 || len(right.fitting(c)) == 0 {
			c = "long"
		}
		operand := func(s scope) *node {
			if columns := s.fitting(c); !g.chance(10) && len(columns) > 0 {
				return pick(g.chooser, columns...)
			}
			return g.value(scope{columns: s.columns}, c, 1)
		}
		x, y := operand(left), operand(right)
		_, name, _ := strings.Cut(x.text, ".")
		if i := slices.IndexFunc(right.columns, func(n *node) bool { return strings.HasSuffix(n.text, "."+name) }); g.chance(75) && i >= 0 && x.op == opColumn {
			y = right.columns[i] // Columns of one domain have more values in common.
		}
		operator := pick(g.chooser, "=", "=", "=", "=", "<=>")
		if other := pick(g.chooser, "<", ">", ">=", ">=", "<>"); g.chance(100 - equalities) {
			operator = other
		}
		if n = call(operator, "bool", x, y); g.chance(40) && operator == ">=" {
			n = call("between", "bool", x, y, operand(right))
		}
	})
	return n
}

// explode adds a LATERAL VIEW, and returns the new scope.
func (g *generator) explode(q *query, s scope) scope {
	form := pick(g.chooser, []class{"explode", "ints", "int32"}, []class{"explode", "strs", "text"}, []class{"explode", "map", "text", "int32"},
		[]class{"posexplode", "strs", "int32", "text"}, []class{"inline", "recs", "int32", "text"})
	view := &source{alias: g.name("t"), generator: call(form[0]+pick(g.chooser, "", "_outer"), "", g.value(scope{columns: s.columns}, form[1], g.number(2)))}
	for _, c := range form[2:] {
		view.columns = append(view.columns, column(g.name("c"), c))
	}
	q.from = append(q.from, view)
	return scope{columns: slices.Concat(s.columns, slices.Repeat(view.columns, 4)), rows: 3 * s.rows}
}
