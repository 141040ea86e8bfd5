package difftest

import "slices"

func (g *generator) subquery(s scope, classes []class, single bool) *query {
	w := wish{classes: classes, depth: s.subqueries - 1, rows: g.mostRows() * 4 / max(s.rows, 4), single: single}
	if g.chance(65) {
		// The subquery's own tables would hide the bare name of a key of USING.
		w.outer = slices.DeleteFunc(s.fitting("atom"), func(n *node) bool { return domainNamed(n.text) != nil })
	}
	if len(w.outer) == 0 {
		w.outer = nil
	}
	return g.query(w)
}

func (g *generator) scalarSubquery(s scope, c class) *node {
	c = g.narrow(s, c)
	if c == "approx" {
		return nil
	}
	return &node{op: opScalar, class: c, query: g.subquery(s, []class{c}, true)}
}

// testSubquery makes an EXISTS or, if that is allowed, an IN.
func (g *generator) testSubquery(s scope, allowIn bool) *node {
	n := &node{op: opExists, class: "bool"}
	if g.chance(50) && allowIn {
		c := g.narrow(s, pick(g.chooser, "long", "long", "atom"))
		n.op, n.args = opInQuery, []*node{g.value(scope{columns: s.columns}, c, 0)}
		n.query = g.subquery(s, []class{c}, false)
	} else {
		n.query = g.subquery(s, []class{"long"}, false)
	}
	if g.chance(50) {
		return call("not", "bool", n)
	}
	return n
}
