package optimizer_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

var seeds = flag.Int("seeds", 12, "sets of tables that each random test tries")

// A writer makes random queries. Every relation has the integer columns a, b and c,
// so that any can stand in any other.
type writer struct {
	*rand.Rand
	aliases int
	tables  []string
}

// newTables defines small tables that claim random sizes, so that every rule that
// depends on estimates has its turn.
func newTables(t *testing.T, seed int) (*session, *writer) {
	s := newSession(t, seed)
	w := &writer{Rand: s.random, tables: []string{"r", "s", "t"}}
	for _, name := range w.tables {
		rows := int64(10) << w.IntN(20)
		distinct := func() int64 { return max(rows>>w.IntN(16), 1) }
		s.define(name, s.numbers(w.IntN(8), "a", "b", "c"), rows, distinct(), distinct(), distinct())
	}
	return s, w
}

func (w *writer) pick(choices ...string) string { return choices[w.IntN(len(choices))] }

func (w *writer) alias() string {
	w.aliases++
	return fmt.Sprint("x", w.aliases)
}

func (w *writer) column(from ...string) string { return w.pick(from...) + "." + w.pick("a", "b", "c") }

func (w *writer) value(from ...string) string {
	switch w.IntN(12) {
	case 0:
		return w.pick("0", "1", "2L", "int(NULL)")
	case 1:
		return fmt.Sprintf("(%s + %s)", w.column(from...), w.value(from...))
	case 2:
		return fmt.Sprintf("coalesce(%s, %s)", w.column(from...), w.value(from...))
	case 3:
		return fmt.Sprintf("CASE WHEN %s THEN %s END", w.test(from...), w.column(from...))
	default:
		return w.column(from...)
	}
}

func (w *writer) test(from ...string) string {
	switch w.IntN(12) {
	case 0, 1:
		return fmt.Sprintf("(%s AND %s)", w.test(from...), w.test(from...))
	case 2:
		return fmt.Sprintf("(%s OR %s)", w.test(from...), w.test(from...))
	case 3:
		return fmt.Sprintf("(%[1]s AND %[2]s OR NOT %[3]s AND %[1]s)", w.test(from...), w.test(from...), w.test(from...))
	case 4:
		return fmt.Sprintf("(%s %s)", w.value(from...), w.pick("IS NULL", "IS NOT NULL", "IN (0, 2L)", "NOT IN (1, 3)", "IN (1, NULL)"))
	case 8:
		return fmt.Sprintf("(%[1]s BETWEEN %[2]d AND %[3]d OR %[1]s BETWEEN %[4]d AND %[5]d)", w.column(from...), w.IntN(3), w.IntN(4), w.IntN(4), w.IntN(4))
	case 5, 6, 7:
		return fmt.Sprintf("(%s %s %s)", w.column(from...), w.pick("=", "<", ">=", "<>"), w.pick("1", "2", "2L", "1.5"))
	default:
		return fmt.Sprintf("(%s %s %s)", w.value(from...), w.pick("=", "<=>", "<", ">=", "<>"), w.value(from...))
	}
}

// link returns a condition between two groups of relations, mostly with an equality.
func (w *writer) link(left []string, right ...string) string {
	equality := fmt.Sprintf("%s %s %s", w.column(left...), w.pick("=", "=", "=", "=", "<=>"), w.column(right...))
	other := w.test(append(slices.Clip(right), left...)...)
	inequality := fmt.Sprintf("%s %s %s", w.column(left...), w.pick("<", ">=", "<>"), w.column(right...))
	return w.pick(equality, equality, equality, equality+" AND "+other, equality+" AND "+inequality, other, inequality)
}

func (w *writer) items(from ...string) string {
	return fmt.Sprintf("int(%s) a, int(%s) b, int(%s) c", w.value(from...), w.value(from...), w.value(from...))
}

func (w *writer) aggregate(from ...string) string {
	return "int(" + strings.ReplaceAll(w.pick("count(*)", "sum(@) FILTER (WHERE "+w.test(from...)+")", "count(@)", "sum(@)", "min(@)", "max(@)", "count(DISTINCT @)", "avg(@) * 60"), "@", w.value(from...)) + ")"
}

// from returns joined relations and their names. Conditions may read the outer ones.
func (w *writer) from(depth int, outer []string) (text string, names []string) {
	names = []string{w.alias()}
	text = w.relation(depth, outer) + " " + names[0]
	for range w.IntN(4) * w.IntN(2) {
		next, kind := w.alias(), w.pick("INNER", "INNER", "INNER", "LEFT", "LEFT", "RIGHT", "FULL", "SEMI", "ANTI")
		condition := w.link(names, next)
		if len(outer) > 0 && w.IntN(4) == 0 {
			condition += " AND " + w.link(outer, next)
		}
		if text += fmt.Sprintf(" %s JOIN %s %s ON %s", kind, w.relation(depth-1, outer), next, condition); kind != "SEMI" && kind != "ANTI" {
			names = append(names, next)
		}
	}
	switch {
	case len(outer) > 0 && w.IntN(4) > 0:
		text += " WHERE " + w.link(outer, names...)
	case w.IntN(2) == 0:
		text += " WHERE " + w.test(names...)
	case depth > 0 && len(outer) == 0 && w.IntN(2) == 0:
		text += " WHERE " + w.subqueryTest(depth-1, names)
	}
	return text, names
}

func (w *writer) subqueryTest(depth int, outer []string) string {
	inner := w.relation(depth+1, outer[:len(outer)*w.IntN(2)])
	return w.pick("", "NOT ", w.test(outer...)+" OR ", w.test(outer...)+" AND NOT ") + w.pick(
		"EXISTS (SELECT * FROM "+inner+")",
		fmt.Sprintf("(%s IN (SELECT a FROM %s))", w.value(outer...), inner),
		fmt.Sprintf("((%s, %s) IN (SELECT a, b FROM %s))", w.value(outer...), w.value(outer...), inner),
		fmt.Sprintf("(%s >= (SELECT %s FROM %s y))", w.value(outer...), w.aggregate("y"), inner),
	)
}

func (w *writer) relation(depth int, outer []string) string {
	if depth <= 0 || len(outer) == 0 && w.IntN(3) == 0 {
		return w.pick(w.tables...)
	}
	return "(" + w.query(depth-1, outer) + ")"
}

func (w *writer) query(depth int, outer []string) string {
	from, names := w.from(depth, outer)
	switch w.IntN(12) {
	case 0:
		return fmt.Sprintf("SELECT %s a, %s b, %s c FROM %s", w.aggregate(names...), w.aggregate(names...), w.aggregate(names...), from)
	case 1, 2:
		return fmt.Sprintf("SELECT %[1]s a, %[2]s b, %[3]s c FROM %[4]s GROUP BY %[1]s", w.column(names...), w.aggregate(names...), w.aggregate(names[0]), from)
	case 3:
		return fmt.Sprintf("SELECT %[1]s.a, %[2]s.b, %[3]s c FROM %[4]s GROUP BY %[5]s(%[1]s.a, %[2]s.b)",
			w.pick(names...), w.pick(names...), w.aggregate(names...), from, w.pick("ROLLUP", "CUBE"))
	case 4:
		return fmt.Sprintf("SELECT DISTINCT %s FROM %s", w.items(w.pick(names...)), from)
	case 5:
		return fmt.Sprintf("SELECT %s FROM %s %s SELECT * FROM %s", w.items(names...), from,
			w.pick("UNION ALL", "UNION ALL", "UNION", "INTERSECT", "EXCEPT"), w.relation(depth, outer))
	case 6:
		return fmt.Sprintf("SELECT %s FROM %s ORDER BY 1, 2 DESC, 3 LIMIT %d OFFSET %d", w.items(names...), from, w.IntN(5), w.IntN(2))
	case 7:
		return fmt.Sprintf("SELECT %[1]s a, %[2]s b, int(%[3]s OVER (PARTITION BY %[1]s ORDER BY %[2]s)) c FROM %[4]s",
			w.column(names...), w.column(names...), w.pick("rank()", "dense_rank()", "count(*)"), from)
	default:
		return fmt.Sprintf("SELECT %s FROM %s", w.items(append(names, outer...)...), from)
	}
}

func TestRandomQueriesKeepTheirRows(t *testing.T) {
	for seed := range *seeds {
		s, w := newTables(t, seed)
		for range 10 {
			w.tables = w.tables[:3]
			with := "WITH w AS (" + w.query(1, nil) + ") "
			w.tables = append(w.tables, "w")
			repeated := w.query(0, nil)
			query := with + w.pick(w.query(2, nil), w.query(1, nil), fmt.Sprintf("SELECT * FROM (%[1]s) p, (%[1]s) q WHERE %[2]s", repeated, w.test("p", "q")))
			s.expect(query, s.rows(query, false))
		}
	}
}

// The model of a correlated subquery is to run it once for each outer row, with that
// row's values written in.
func TestSubqueriesEqualOneRunForEachRow(t *testing.T) {
	for seed := range *seeds {
		s, w := newTables(t, seed)
		for range 4 {
			inner := w.query(w.IntN(2), []string{"o"})
			var lateral, values []string
			for _, row := range s.rows("SELECT * FROM r", false) {
				cells := strings.Split(row, "|")
				own := strings.NewReplacer("o.a", "int("+cells[0]+")", "o.b", "int("+cells[1]+")", "o.c", "int("+cells[2]+")").Replace(inner)
				results := s.rows(own, false)
				for _, result := range results {
					lateral = append(lateral, row+"|"+result)
				}
				values = append(values, fmt.Sprintf("%s|%t|%d|%s|%s", row, len(results) > 0, len(results), in(cells[:1], results), in(cells[:2], results)))
			}
			s.expect("SELECT * FROM r o, LATERAL ("+inner+")", lateral)
			s.expect(strings.ReplaceAll(`SELECT *, EXISTS (@), (SELECT count(*) FROM (@)), o.a IN (SELECT a FROM (@)),
				(o.a, o.b) IN (SELECT a, b FROM (@)) FROM r o`, "@", inner), values)
		}
	}
}

// in is the three-valued IN of some cells among the first cells of rows.
func in(cells, rows []string) string {
	result := "false"
	for _, row := range rows {
		match := "true"
		for i, other := range strings.Split(row, "|")[:len(cells)] {
			if cells[i] == "NULL" || other == "NULL" {
				match = "NULL"
			} else if cells[i] != other {
				match = "false"
				break
			}
		}
		if match == "true" {
			return match
		}
		if match == "NULL" {
			result = match
		}
	}
	return result
}
