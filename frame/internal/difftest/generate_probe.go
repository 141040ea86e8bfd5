package difftest

import "slices"

// A prober fills the holes of one rule with literals and with the columns of a few rows.
type prober struct {
	*generator
	from *source
	// present says which of the rows that could be drawn are kept.
	present  [6]bool
	mistyped bool
}

// probe makes a query of one rule over extreme values, where nothing is left to the order of evaluation. Some have
// arguments of a class that the rule does not name, to try the conversions.
func (g *generator) probe() *query {
	alone := g.chance(25) // Only probes try these rules, some of which have many forms.
	r := pick(g.chooser, slices.DeleteFunc(slices.Clone(language.rules), func(r *rule) bool {
		return r.kind == "window" || r.kind == "volatile" || r.departs && g.portable || r.needsKey() || alone && !r.alone
	})...)
	p := &prober{generator: g, from: &source{alias: "t"}, mistyped: g.chance(25) && !r.call.contains(isParticular)}
	percent := pick(g.chooser, 80, 50, 0)
	for i := range p.present {
		g.maybe(percent, "row", func() { p.present[i] = true })
	}
	p.present[0] = p.present[0] || !slices.Contains(p.present[:], true)
	s := scope{leaf: p.leaf}
	n := g.apply(s, r, g.narrow(s, r.each), 0)
	if p.from.columns == nil {
		p.column(g.domain("small"))
	}
	return &query{items: []item{{printable(n), "c"}}, from: []*source{p.from}, limit: -1, mistyped: p.mistyped}
}

// isParticular reports whether a call needs the classes that its rule names: its result grows with an argument, or
// Glint departs from Spark on others.
func isParticular(n *node) bool {
	return slices.Contains([]string{"repeat", "space", "lpad", "rpad", "array_repeat", "sequence", "slice", "format_string", "timestamp_micros", "asinh"}, n.op)
}

func (p *prober) leaf(c class) *node {
	form := p.number(10)
	if p.chance(50) && p.mistyped {
		if c = "any"; form == 9 {
			return literal("NULL", c)
		}
	}
	d := p.domain(c)
	if form >= 7 {
		return literal(pick(p.chooser, d.values(true)...), d.class)
	}
	return p.column(d)
}

func (p *prober) column(d *domain) *node {
	row := 0
	for _, present := range p.present {
		if cell := pick(p.chooser, append(d.values(true), "NULL")...); present {
			if row == len(p.from.values) {
				p.from.values = append(p.from.values, nil)
			}
			p.from.values[row] = append(p.from.values[row], "cast("+cell+" AS "+d.sqlType+")")
			row++
		}
	}
	p.from.columns = append(p.from.columns, column(p.name("a"), d.class))
	return p.from.columns[len(p.from.columns)-1]
}
