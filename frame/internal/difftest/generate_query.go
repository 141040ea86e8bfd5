package difftest

import (
	"cmp"
	"fmt"
	"slices"
)

// A generator makes one query over a dataset.
type generator struct {
	*chooser
	*dataset
	// portable leaves out the documented departures from Spark, and risky lets in the calls that often fail.
	portable, risky bool
	names           int
	// common holds the sources that WITH defines.
	common []*source
	// used counts the uses of each rule.
	used map[*rule]int
}

func (g *generator) name(prefix string) string {
	g.names++
	return fmt.Sprint(prefix, g.names)
}

// A wish is what a query's place asks of it.
type wish struct {
	// classes are those of the items, or nil for any.
	classes []class
	// depth is how deep queries may nest in it, and rows about how many rows it may handle.
	depth, rows int
	// outer holds the columns of enclosing queries.
	outer []*node
	// single asks for at most one row, and top for a query whose rows are shown.
	single, top bool
}

// statement makes a whole query.
func (g *generator) statement() *query {
	g.risky = g.chance(15)
	q := g.query(wish{depth: pick(g.chooser, 0, 1, 1, 1, 2, 2), rows: g.mostRows(), top: true})
	q.risky = g.risky
	return q
}

func (g *generator) mostRows() int {
	return max(400, 3*g.tables[0].size)
}

func (g *generator) query(w wish) (q *query) {
	g.part("query", func() {
		if g.chance(10) && w.depth > 0 && !w.single {
			q = g.setOperation(w)
		} else {
			q = g.selection(w)
		}
	})
	return q
}

func (g *generator) setOperation(w wish) *query {
	q := &query{limit: -1, setOperation: pick(g.chooser, "UNION ALL", "UNION ALL", "UNION ALL", "UNION", "UNION", "EXCEPT", "EXCEPT ALL", "INTERSECT", "INTERSECT ALL")}
	side := wish{classes: w.classes, depth: w.depth - 1, rows: w.rows}
	if !g.portable {
		side.outer = w.outer
	}
	if w.classes == nil {
		side.classes = []class{"long"}
		g.upTo(2, 40, "item", func() { side.classes = append(side.classes, pick(g.chooser, language.expand("sortable")...)) })
	}
	q.left, q.right = g.query(side), g.query(side)
	for i, c := range side.classes {
		q.items = append(q.items, item{column(q.left.items[i].name, c), q.left.items[i].name})
		if !sortable(c) {
			q.setOperation = "UNION ALL"
		}
	}
	q.rows = q.left.rows + q.right.rows
	g.order(q, w, scope{})
	return q
}

func (g *generator) selection(w wish) *query {
	q := &query{limit: -1}
	var rows scope
	g.part("from", func() { rows = g.from(q, w) })
	rows.subqueries, q.rows = w.depth, rows.rows
	// Spark refuses volatile calls in many places, and cuts tables into other partitions.
	volatile := g.chance(30) && !g.portable
	filtered := rows
	filtered.volatile, filtered.positioned = volatile, g.whole && !slices.ContainsFunc(q.from, (*source).hasLimit)
	g.where(q, w, filtered)

	// A single row comes of a limit, or else of aggregating without keys.
	limited := g.chance(25) && w.single && sortable(w.classes[0])
	output, keyless := rows, w.single && !limited
	g.part("grouping", func() {
		if g.chance(35) || keyless {
			output = g.group(q, rows, keyless)
		}
	})
	g.maybe(22, "windows", func() {
		if input := output; w.outer == nil || !g.portable {
			output.window = func(c class) *node { return g.windowCall(input, c) }
		}
	})
	g.maybe(30, "qualify", func() {
		if output.window != nil && !g.portable {
			q.qualify = g.qualification(output)
		}
	})
	grouped := output.aggregate != nil
	if g.chance(10) && !g.portable && !grouped {
		output = output.with(w.outer...)
	}
	// SQL numbers the rows that QUALIFY keeps, and its fluent twin those before it.
	output.volatile, output.positioned = volatile && q.qualify == nil, filtered.positioned
	g.items(q, w, output)
	if grouped && len(q.keys) == 0 && !q.selectsAggregate() {
		q.having = and(q.having, g.countIs(q, ">="))
	}
	if limited {
		q.limit = 1
	}
	g.order(q, w, rows)
	return q
}

func (g *generator) where(q *query, w wish, rows scope) {
	g.maybe(38, "where", func() {
		if q.where = g.condition(rows, 2); g.chance(30) { // Or too few queries would have rows.
			q.where = call("or", "bool", q.where, g.condition(rows, 0))
		}
	})
	g.maybe(13, "subquery", func() {
		if w.depth > 0 {
			q.where = and(q.where, g.testSubquery(rows, true))
		}
	})
	g.upTo(2, 45, "correlation", func() {
		if w.outer != nil {
			q.where = and(q.where, g.relation(scope{columns: w.outer}, rows, 75))
		}
	})
}

// selectsAggregate reports whether the query is seen to aggregate without a GROUP BY.
func (q *query) selectsAggregate() bool {
	return slices.ContainsFunc(q.items, func(i item) bool { return i.contains(func(n *node) bool { return n.op == opComputed }) })
}

func (g *generator) items(q *query, w wish, s scope) {
	add := func(n *node) {
		if w.top {
			n = printable(n)
		}
		q.items = append(q.items, item{n, g.name("c")})
	}
	for _, c := range w.classes {
		add(g.value(s, c, g.number(3)))
	}
	if w.classes == nil {
		first, others := "long", "any"
		if w.top {
			first, others = "result", "result"
		}
		add(g.value(s, g.narrow(s, first), g.number(3)))
		g.upTo(4, 50, "item", func() { add(g.value(s, g.narrow(s, pick(g.chooser, "any", others)), g.number(3))) })
		g.maybe(30, "statistic", func() {
			if s.window != nil && w.top {
				add(cmp.Or(s.window("approx"), literal("0", "small")))
			}
		})
		g.maybe(50, "key", func() {
			for _, key := range s.key {
				add(key)
			}
			q.key = q.items[len(q.items)-len(s.key):]
		})
	}
	q.distinct = g.chance(10) && q.isSortable()
}

// printable writes binary in hexadecimal, since Spark prints it as if it were UTF-8.
func printable(n *node) *node {
	if n.class == "bin" {
		return call("hex", "text", n)
	}
	return n
}

func (q *query) isSortable() bool {
	return !slices.ContainsFunc(q.items, func(i item) bool { return !sortable(i.class) })
}

// order sorts so that only equal rows tie. The first key may be one of the input's that is not selected.
func (g *generator) order(q *query, w wish, input scope) {
	g.part("order", func() {
		sorted, limited := g.chance(25), g.chance(50)
		if !sorted && q.limit < 0 || !q.isSortable() && len(q.key) == 0 || q.limit < 0 && g.portable && w.outer != nil {
			return
		}
		g.maybe(25, "hidden", func() {
			if input.columns != nil && !q.distinct && !q.hasGroups() {
				q.orderBy = append(q.orderBy, g.direction(g.keyValue(input)))
			}
		})
		keys, first := q.items, g.number(len(q.items))
		if len(q.key) > 0 {
			keys = q.key
		}
		for _, i := range slices.Concat(q.items[first:first+1], keys) {
			if sortable(i.class) && !slices.ContainsFunc(q.orderBy, func(k sortKey) bool { return k.text == i.name }) {
				q.orderBy = append(q.orderBy, g.direction(column(i.name, i.class)))
			}
		}
		if limit, offset := pick(g.chooser, 3, 1, 2, 3, 4, 5, 7, 10, 100, 5000, 0), pick(g.chooser, 0, 0, 0, 1, 2); limited && q.limit < 0 {
			q.limit, q.offset, q.rows = limit, offset, min(q.rows, limit)
		}
	})
}
