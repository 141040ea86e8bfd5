package difftest

import "slices"

// group makes the query aggregate, and returns the scope of its groups.
func (g *generator) group(q *query, rows scope, keyless bool) scope {
	q.grouping = pick(g.chooser, "GROUP BY", "GROUP BY", "GROUP BY", "GROUP BY", "GROUP BY", "ROLLUP", "CUBE", "GROUPING SETS")
	addKey := func() {
		key := g.keyValue(rows)
		if q.grouping != "GROUP BY" && len(rows.fitting("sortable")) > 0 { // SQL would find one key inside another.
			key = g.column(rows.fitting("sortable"))
		}
		if !keyless && key.hasColumn() && !slices.ContainsFunc(q.keys, func(k *node) bool { return k.args[0] == key }) {
			g.computed(&q.keys, key)
		}
	}
	g.maybe(80, "key", addKey)
	g.upTo(2, 30, "key", addKey)
	groups := scope{columns: q.keys, key: q.keys, rows: rows.rows}
	switch {
	case len(q.keys) == 0:
		q.grouping, q.rows = "", 1
	case q.grouping != "GROUP BY":
		q.sets = []int{1<<len(q.keys) - 1}
		g.upTo(3, 60, "set", func() { q.sets = append(q.sets, g.number(1<<len(q.keys))) })
		groups.key, q.rows = nil, q.rows<<len(q.keys)
		if g.portable { // Spark has no grand total of no rows.
			q.having = g.countIs(q, ">")
		}
	}
	groups.aggregate = func(c class) *node {
		n := g.aggregateCall(rows, c, false, false)
		if g.chance(20) && q.sets != nil && language.fits("small", c) {
			n = call("grouping", "small", pick(g.chooser, q.keys...).args[0])
		}
		if n == nil {
			return nil
		}
		return g.computed(&q.aggregates, n)
	}
	g.upTo(2, 70, "aggregate", func() {
		if n := groups.aggregate(pick(g.chooser, "int64", "exact", "num", "sortable")); n != nil {
			groups = groups.with(n)
		}
	})
	g.maybe(15, "having", func() {
		visible := groups
		if g.portable && q.sets != nil { // There Spark finds only the keys that are selected.
			visible.columns = visible.columns[len(q.keys):]
		}
		q.having = and(q.having, g.condition(visible, 1))
	})
	return groups
}

// countIs compares the number of a group's rows with zero.
func (g *generator) countIs(q *query, operator string) *node {
	return call(operator, "bool", g.computed(&q.aggregates, call("count", "int64", literal("*", ""))), literal("0", "small"))
}

// computed adds a key or an aggregate to its list, and returns a reference to it.
func (g *generator) computed(list *[]*node, n *node) *node {
	reference := &node{op: opComputed, text: g.name("g"), class: n.class, args: []*node{n}}
	*list = append(*list, reference)
	return reference
}
