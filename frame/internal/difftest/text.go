package difftest

import (
	"fmt"
	"slices"
	"strings"

	"github.com/glintdf/glint/expr"
)

// A printer writes queries as SQL.
type printer struct {
	// hint, unless empty, is given for every joined source.
	hint string
	// inline writes a common table out wherever it is used.
	inline bool
	// defined holds the names of the common tables so far, and definitions their SQL.
	defined, definitions []string
}

// statement returns a whole query, with its WITH clause.
func (p printer) statement(q *query) string {
	text := p.query(q)
	if len(p.definitions) > 0 {
		return "WITH " + strings.Join(p.definitions, ",\n") + "\n" + text
	}
	return text
}

func joined[T any](list []T, spell func(T) string) string {
	texts := make([]string, len(list))
	for i, element := range list {
		texts[i] = spell(element)
	}
	return strings.Join(texts, ", ")
}

// clause returns nothing if it has no content.
func clause(keyword, content string) string {
	if content == "" {
		return ""
	}
	return " " + keyword + " " + content
}

func (p *printer) query(q *query) string {
	var text string
	if q.setOperation != "" {
		text = "(" + p.query(q.left) + ") " + q.setOperation + " (" + p.query(q.right) + ")"
	} else {
		text = p.selection(q)
	}
	text += clause("ORDER BY", joined(q.orderBy, p.sortKey))
	if q.limit >= 0 {
		text += fmt.Sprint(" LIMIT ", q.limit)
	}
	if q.offset > 0 {
		text += fmt.Sprint(" OFFSET ", q.offset)
	}
	return text
}

func (p *printer) selection(q *query) string {
	text := "SELECT "
	if p.hint != "" && len(q.from) > 1 {
		text += "/*+ " + p.hint + "(" + joined(q.from[1:], func(s *source) string { return s.alias }) + ") */ "
	}
	if q.distinct {
		text += "DISTINCT "
	}
	text += joined(q.items, func(i item) string { return p.value(i.node) + " AS " + i.name }) + " FROM " + p.sources(q.from)
	text += clause("WHERE", p.value(q.where))
	switch keys := joined(q.keys, p.value); q.grouping {
	case "ROLLUP", "CUBE":
		text += " GROUP BY " + q.grouping + "(" + keys + ")"
	case "GROUPING SETS":
		text += " GROUP BY GROUPING SETS(" + joined(q.sets, func(set int) string { return "(" + joined(chosen(q.keys, set), p.value) + ")" }) + ")"
	default:
		text += clause("GROUP BY", keys)
	}
	return text + clause("HAVING", p.value(q.having)) + clause("QUALIFY", p.value(q.qualify))
}

func chosen(keys []*node, set int) (members []*node) {
	for i, key := range keys {
		if set>>i&1 == 1 {
			members = append(members, key)
		}
	}
	return members
}

func (p *printer) sources(from []*source) (text string) {
	for _, s := range from {
		if s.join != "" {
			text += " " + s.join + " JOIN "
		}
		text += p.source(s) + clause("ON", p.value(s.on))
		if s.using != "" {
			text += " USING (" + s.using + ")"
		}
	}
	return text
}

func (p *printer) source(s *source) string {
	switch {
	case s.generator != nil:
		return " LATERAL VIEW " + p.value(s.generator) + " " + s.alias + " AS " + joined(s.columns, p.value)
	case s.values != nil:
		rows := joined(s.values, func(row []string) string { return "(" + strings.Join(row, ", ") + ")" })
		return "VALUES " + rows + " AS " + s.alias + "(" + joined(s.columns, p.value) + ")"
	case s.table != "":
		return s.table + " " + s.alias
	case s.lateral:
		return "LATERAL (" + p.query(s.query) + ") " + s.alias
	case s.common == "" || p.inline:
		return "(" + p.query(s.query) + ") " + s.alias
	case !slices.Contains(p.defined, s.common):
		definition := s.common + " AS (" + p.query(s.query) + ")"
		p.defined, p.definitions = append(p.defined, s.common), append(p.definitions, definition)
	}
	return s.common + " " + s.alias
}

func (p *printer) sortKey(k sortKey) string {
	text := p.value(k.node)
	if k.descending {
		text += " DESC"
	}
	switch {
	case k.nullsFirst && k.descending:
		text += " NULLS FIRST"
	case !k.nullsFirst && !k.descending:
		text += " NULLS LAST"
	}
	return text
}

func (p *printer) value(n *node) string {
	if n == nil {
		return ""
	}
	args := make([]string, len(n.args))
	for i, arg := range n.args {
		args[i] = p.value(arg)
	}
	if _, isInfix := operators[n.op]; isInfix || n.op == "div" {
		return "(" + args[0] + " " + strings.ToUpper(n.op) + " " + args[1] + ")"
	}
	last := len(args) - 1
	switch n.op {
	case opLiteral, opColumn:
		return n.text
	case opComputed:
		return args[0]
	case opLambda:
		if last == 1 {
			return args[0] + " -> " + args[1]
		}
		return "(" + strings.Join(args[:last], ", ") + ") -> " + args[last]
	case opScalar:
		return "(" + p.query(n.query) + ")"
	case opExists:
		return "EXISTS (" + p.query(n.query) + ")"
	case opInQuery:
		return "(" + args[0] + " IN (" + p.query(n.query) + "))"
	case "in":
		return "(" + args[0] + " IN (" + strings.Join(args[1:], ", ") + "))"
	case "between":
		return "(" + args[0] + " BETWEEN " + args[1] + " AND " + args[2] + ")"
	case "not", "~":
		return "(" + strings.ToUpper(n.op) + " " + args[0] + ")"
	case "isnull":
		return "(" + args[0] + " IS NULL)"
	case "item":
		return "(" + args[0] + ")[" + args[1] + "]"
	case "cast", "try_cast":
		return n.op + "(" + args[0] + " AS " + args[1] + ")"
	case "when":
		text := "CASE"
		for pair := range slices.Chunk(args, 2) {
			if len(pair) == 1 {
				return text + " ELSE " + pair[0] + " END"
			}
			text += " WHEN " + pair[0] + " THEN " + pair[1]
		}
		return text + " END"
	case "timestampadd", "timestampdiff":
		args[0] = strings.Trim(args[0], "'")
	}
	return p.call(n, strings.Join(args, ", "))
}

func (p *printer) call(n *node, args string) string {
	if n.distinct {
		args = "DISTINCT " + args
	}
	text := n.op + "(" + args + ")"
	if n.withinGroup != nil {
		text += " WITHIN GROUP (ORDER BY " + joined(n.withinGroup, p.sortKey) + ")"
	}
	if n.filter != nil {
		text += " FILTER (WHERE " + p.value(n.filter) + ")"
	}
	if n.ignoreNulls {
		text += " IGNORE NULLS"
	}
	if n.over != nil {
		w := n.over.defined()
		spec := clause("PARTITION BY", joined(w.partitionBy, p.value)) + clause("ORDER BY", joined(w.orderBy, p.sortKey))
		if w.frame != "" {
			spec += " " + w.frame + " BETWEEN " + frameEnd(w.from) + " AND " + frameEnd(w.to)
		}
		text += " OVER (" + strings.TrimSpace(spec) + ")"
	}
	return text
}

func frameEnd(distance int) string {
	size := fmt.Sprint(max(distance, -distance))
	if max(distance, -distance) == expr.Unbounded {
		size = "UNBOUNDED"
	}
	switch {
	case distance < 0:
		return size + " PRECEDING"
	case distance > 0:
		return size + " FOLLOWING"
	}
	return "CURRENT ROW"
}
