package difftest

import (
	"slices"

	"github.com/glintdf/glint/expr/function/builtin"
)

// A scope is what an expression may contain.
type scope struct {
	columns []*node
	// key lists columns that no two rows share, if any are known.
	key []*node
	// aggregate and window make such a value, or return nil. They are nil where there can be none.
	aggregate, window func(c class) *node
	// subqueries is how deep they may nest, and rows how often each may be run.
	subqueries, rows int
	// volatile allows volatile calls, and positioned also those that follow from the rows' positions.
	volatile, positioned bool
	// leaf, unless nil, makes every argument.
	leaf func(c class) *node
}

func (s scope) with(columns ...*node) scope {
	s.columns = slices.Concat(s.columns, columns)
	return s
}

func (s scope) fitting(c class) []*node {
	return slices.DeleteFunc(slices.Clone(s.columns), func(n *node) bool { return !language.fits(n.class, c) })
}

// narrow chooses one class of a set: most often that of a column.
func (g *generator) narrow(s scope, c class) class {
	if columns := s.fitting(c); g.number(4) < 3 && len(columns) > 0 && c != "result" {
		return g.column(columns).class
	}
	return pick(g.chooser, slices.DeleteFunc(slices.Clone(language.expand(c)), g.avoids)...)
}

func (g *generator) avoids(c class) bool { return g.portable && isBeyondSparksTypes(c) }

// column favours the commonest types, and the columns that came into scope last.
func (g *generator) column(columns []*node) *node {
	first, second := pick(g.chooser, columns...), pick(g.chooser, columns...)
	if !language.fits(first.class, "long") && !language.fits(first.class, "str") && second.op == opColumn && g.chance(50) {
		return second
	}
	return first
}

// value makes an expression of a class, with at most depth rules above any leaf.
func (g *generator) value(s scope, c class, depth int) (n *node) {
	g.part("value", func() {
		form, columns := g.number(100), s.fitting(c)
		switch constants := language.constants[c]; {
		case constants != nil:
			n = literal(pick(g.chooser, constants...), c)
		case s.leaf != nil:
			n = s.leaf(c)
		case form >= 75 && s.window != nil:
			n = s.window(c)
		case form >= 55 && s.aggregate != nil:
			n = s.aggregate(c)
		case form >= 48 && form < 52 && s.subqueries > 0 && c != "approx":
			n = g.scalarSubquery(s, c)
		case form >= 42 && form < 48 && s.volatile && c != "approx":
			n = g.volatile(s, c)
		case c == "approx", depth > 0 && (form >= 35 || form > 0 && len(columns) == 0):
			n = g.applied(s, "scalar", c, depth-1, func(*rule) bool { return true })
		}
		switch {
		case n != nil:
		case len(columns) > 0 && form%8 != 7:
			n = g.column(columns)
		default:
			n = g.literal(c)
		}
	})
	return n
}

// volatile makes a call of a random function or one of its kin, or returns nil.
func (g *generator) volatile(s scope, c class) *node {
	return g.applied(scope{columns: s.columns}, "volatile", c, 0, func(r *rule) bool { return s.positioned || !r.ordered })
}

func (g *generator) domain(c class) *domain {
	var fitting []*domain
	for i := range domains {
		if language.fits(domains[i].class, c) && !g.avoids(domains[i].class) {
			fitting = append(fitting, &domains[i])
		}
	}
	return pick(g.chooser, fitting...)
}

func (g *generator) literal(c class) *node {
	d := g.domain(c)
	if g.chance(4) {
		return literal(d.null(), d.class)
	}
	return literal(pick(g.chooser, d.values(g.extreme)...), d.class)
}

// applied makes a value by one of the rules of a kind. It returns nil if none is allowed and gives that class.
func (g *generator) applied(s scope, kind string, c class, depth int, allowed func(*rule) bool) *node {
	narrowed := g.narrow(s, c)
	var rules []*rule
	for _, r := range language.giving(kind, c, narrowed) {
		if (g.risky || !r.fails) && !r.alone && (!r.departs || !g.portable) && allowed(r) {
			rules = append(rules, r)
		}
	}
	if len(rules) == 0 {
		return nil
	}
	r := pick(g.chooser, rules...)
	if r.result != "T" && r.each != "" {
		narrowed = g.narrow(s, r.each)
	}
	return g.apply(s, r, narrowed, depth)
}

// apply fills the holes of a rule, in which T is the class t.
func (g *generator) apply(s scope, r *rule, t class, depth int) *node {
	g.used[r]++
	n := g.fill(s, r.call, t, depth)
	if n.class = r.result; r.result == "T" {
		n.class = t
	}
	return n
}

func (g *generator) fill(s scope, pattern *node, t class, depth int) *node {
	switch {
	case pattern.op == opLiteral:
		return pattern
	case pattern.text == "T":
		return g.value(s, t, depth)
	case pattern.text == "unique":
		return call("array", "", call("struct", "", s.key...))
	case pattern.op == opColumn:
		return g.value(s, pattern.class, depth)
	case pattern.op == opLambda:
		return g.lambda(s, pattern, t, depth)
	}
	n := call(pattern.op, "")
	for _, arg := range pattern.args {
		if arg.op == "within" {
			n.withinGroup = []sortKey{g.direction(g.fill(s, arg.args[0], t, depth))}
		} else {
			n.args = append(n.args, g.fill(s, arg, t, depth))
		}
	}
	return n
}

func (g *generator) lambda(s scope, pattern *node, t class, depth int) *node {
	n, last := call(opLambda, ""), len(pattern.args)-1
	for _, param := range pattern.args[:last] {
		n.args = append(n.args, column(g.name("v"), param.class))
	}
	inner := scope{columns: slices.Repeat(n.args, 4)}
	if s.aggregate == nil { // Spark finds no grouping key inside a lambda.
		inner = inner.with(s.columns[:min(len(s.columns), 6)]...)
	}
	n.args = append(n.args, g.fill(inner, pattern.args[last], t, max(depth, 1)))
	return n
}

// condition makes a predicate, most often of a shape that optimizers look for.
func (g *generator) condition(s scope, depth int) (n *node) {
	g.part("condition", func() {
		form, columns := g.number(20), s.fitting("atom")
		switch {
		case form < 9 && len(columns) > 0:
			c := g.column(columns)
			g.part("test", func() { n = g.test(c) })
		case form == 9 && len(s.fitting("exact")) > 0:
			n = g.guarded(s)
		case form < 13 && depth > 0:
			n = call(pick(g.chooser, "or", "or", "and"), "bool", g.condition(s, depth-1), g.condition(s, depth-1))
		case form < 14 && depth > 0:
			n = call("not", "bool", g.condition(s, depth-1))
		case form == 19 && s.volatile:
			n = g.volatile(s, "bool")
		case form < 16 && s.subqueries > 0:
			n = g.testSubquery(s, !g.portable)
		default:
			n = g.value(s, "bool", depth+1)
		}
	})
	return n
}

// guarded makes a condition that divides, but never by zero.
func (g *generator) guarded(s scope) *node {
	divisor, zero := g.column(s.fitting("exact")), literal("0", "small")
	test := call(pick(g.chooser, "<", "="), "bool", call("%", "exact", literal("7", "small"), divisor), g.value(s, "exact", 0))
	return pick(g.chooser,
		and(call("<>", "bool", divisor, zero), test),
		call("or", "bool", call("=", "bool", divisor, zero), test),
		call("when", "bool", call("=", "bool", divisor, zero), literal("true", "bool"), test))
}

// test compares a column with constants.
func (g *generator) test(c *node) *node {
	n := call(pick(g.chooser, "<>", "<>", ">=", ">=", "<=", "<=", ">", "<", "=", "in", "between", "isnull", "isnotnull"), "bool", c)
	constants, special := map[string]int{"in": 3, "between": 2, "isnull": 0, "isnotnull": 0}[n.op]
	if !special {
		constants = 1
	}
	for range constants {
		g.part("constant", func() { n.args = append(n.args, g.literal(c.class)) })
	}
	return n
}

// aggregateCall makes an aggregate of the rows of a scope, or returns nil.
func (g *generator) aggregateCall(s scope, c class, ordered, windowed bool) *node {
	s = scope{columns: s.columns, key: s.key}
	n := g.applied(s, "aggregate", c, g.number(2), func(r *rule) bool {
		needsGroup := r.call.contains(func(n *node) bool {
			return n.op == "within" || g.portable && (n.op == "median" || n.op == "percentile") // Spark gives these no frame.
		})
		return (ordered || !r.ordered) && (s.key != nil || !r.needsKey()) && (!windowed || !needsGroup)
	})
	if n == nil {
		return nil
	}
	inner := aggregateIn(n)
	if !windowed && slices.Contains([]string{"count", "sum", "avg", "max", "collect_list"}, inner.op) && inner.args[0].text != "*" {
		inner.distinct = g.chance(20)
	}
	if inner.op == "first" || inner.op == "last" {
		inner.ignoreNulls = g.chance(50)
	}
	if !windowed || !g.portable {
		g.maybe(12, "filter", func() { inner.filter = g.condition(s, 0) })
	}
	return n
}

// aggregateIn returns the aggregate that a rule's call starts from.
func aggregateIn(n *node) *node {
	for !builtin.Registry().Lookup(n.op).IsAggregate {
		n = n.args[0]
	}
	return n
}

func (g *generator) direction(n *node) sortKey {
	key := sortKey{node: n, descending: g.chance(40)}
	key.nullsFirst = key.descending == g.chance(25)
	return key
}

// keyValue makes an expression to group or sort by. A bare number there would be a column's position.
func (g *generator) keyValue(s scope) *node {
	columns := s.fitting("sortable")
	if n := g.value(scope{columns: s.columns}, "sortable", g.number(3)/2); n.hasColumn() {
		return n
	}
	if len(columns) == 0 {
		return literal("'key'", "text")
	}
	return g.column(columns)
}
