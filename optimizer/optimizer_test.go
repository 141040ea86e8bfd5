package optimizer_test

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/glintdf/glint/expr/function"
	"github.com/glintdf/glint/expr/function/builtin"
	"github.com/glintdf/glint/internal/config"
	"github.com/glintdf/glint/logical"
	"github.com/glintdf/glint/optimizer"
	"github.com/glintdf/glint/optimizer/internal/rewrite"
	"github.com/glintdf/glint/physical/eval"
	"github.com/glintdf/glint/sqlerr"
)

func newOptimizer(ctx context.Context, extra ...logical.Rule) *optimizer.Optimizer {
	return optimizer.New(ctx, &function.Binder{Registry: builtin.Registry(), Evaluate: eval.Constant}, config.Defaults(), extra...)
}

// resolved returns the analyzed plan of a query.
func (s *session) resolved(query string) logical.Plan {
	s.analyze(query)
	return s.optimized
}

func TestGuardsStayInFront(t *testing.T) {
	const digits = "text RLIKE '^[0-9]+$'"
	for query, want := range map[string]string{
		"SELECT id FROM (SELECT * FROM notes WHERE " + digits + ") WHERE int(text) > 5":                                          "1",
		"SELECT id FROM (SELECT id, int(text) n FROM notes WHERE " + digits + ") WHERE n > 5":                                    "1",
		"SELECT id FROM (SELECT * FROM notes ORDER BY id LIMIT 2) WHERE int(text) > 5":                                           "1",
		"SELECT id FROM notes JOIN VALUES (1), (3) ok(k) ON id = k WHERE int(text) > 5":                                          "1",
		"SELECT id FROM notes, VALUES (1), (3) ok(k), VALUES (1) o(j) WHERE id = k AND k = j AND int(text) > 5":                  "1",
		"SELECT id FROM notes WHERE id IN (SELECT * FROM VALUES 1, 3) AND int(text) > 5":                                         "1",
		"SELECT id FROM notes, VALUES (12) v(k) WHERE " + digits + " AND int(text) = k":                                          "1",
		"SELECT k FROM VALUES (1) v(k) WHERE EXISTS (SELECT 1 FROM notes WHERE id = k AND int(text) > 5)":                        "1",
		"SELECT (SELECT count(*) FROM notes WHERE id = k AND int(text) > 5) FROM VALUES (1) v(k)":                                "1",
		"SELECT text FROM notes GROUP BY text HAVING max(id) = 1 AND int(text) > 5":                                              "12",
		"SELECT id FROM notes WHERE id = 1 AND int(text) > 5 OR id = 3 AND int(text) > 5":                                        "1",
		"SELECT CASE WHEN id > 9 THEN 1 / 0 ELSE 2 END FROM notes WHERE id = 1":                                                  "2.0",
		"SELECT (SELECT sum(int(text)) FROM notes WHERE id = 1) + (SELECT count(*) FROM notes WHERE id = 2)":                     "13",
		"WITH n AS (SELECT * FROM notes WHERE id > 0) SELECT a.id FROM n a, n b WHERE a.id = 1 AND int(a.text) > 5 AND b.id = 2": "1",
	} {
		newShop(t, 1).expect(query, []string{want})
	}
}

func TestErrorsAreKept(t *testing.T) {
	s := newShop(t, 1)
	for query, want := range map[string]sqlerr.Condition{
		"SELECT 1 / 0": sqlerr.DivideByZero,
		"SELECT id FROM notes JOIN VALUES (2) ok(k) ON id = k WHERE int(text) > 5":                                sqlerr.CastInvalidInput,
		"SELECT (SELECT id FROM notes)":                                                                           "SCALAR_SUBQUERY_TOO_MANY_ROWS",
		"SELECT id FROM notes n WHERE 1 = (SELECT id FROM notes WHERE id > n.id)":                                 "SCALAR_SUBQUERY_TOO_MANY_ROWS",
		"SELECT * FROM notes a LEFT JOIN notes b ON EXISTS (SELECT 1 FROM items WHERE i = a.id AND brand = b.id)": "UNSUPPORTED_SUBQUERY_EXPRESSION_CATEGORY",
		"SELECT (SELECT max(i + size(m)) FROM items WHERE i < size(m)) FROM (SELECT map(1, id) m FROM notes)":     "UNSUPPORTED_SUBQUERY_EXPRESSION_CATEGORY",
	} {
		if _, err := s.try(query, true); !errors.Is(err, want) {
			t.Errorf("%s: got %v, want %s", query, err, want)
		}
	}
}

// Coarse grouping sets merge the states of finer ones, which every function must allow.
func TestEveryAggregateRollsUp(t *testing.T) {
	s, tried := newSession(t, 1), 0
	digits := regexp.MustCompile(`(\.\d{9})\d+`)
	for _, name := range builtin.Registry().Names() {
		example := builtin.Registry().Lookup(name).Example.SQL
		if !strings.Contains(example, " FROM VALUES") || strings.Contains(example, " BY ") || !rewrite.Has[*logical.Aggregate](s.resolved("SELECT "+example)) {
			continue
		}
		tried++
		query := "SELECT " + example + ", VALUES (1, 1) AS keys(k1, k2) GROUP BY ROLLUP (k1, k2)"
		got, want := fmt.Sprint(s.rows(query, true)), fmt.Sprint(s.rows(query, false))
		if digits.ReplaceAllString(got, "$1") != digits.ReplaceAllString(want, "$1") {
			t.Errorf("%s: got %s, want %s", query, got, want)
		}
	}
	if tried < 20 {
		t.Errorf("only %d functions were tried", tried)
	}
}

func TestStatisticsAreFetchedOnlyForChoices(t *testing.T) {
	s := newShop(t, 1)
	for query, wanted := range map[string]bool{
		"SELECT item, sum(amount) FROM sales WHERE day > 2 GROUP BY item ORDER BY 2 LIMIT 3": false,
		"SELECT * FROM sales JOIN items ON item = i":                                         false,
		"SELECT * FROM sales JOIN items ON item = i JOIN days ON day = d":                    true,
	} {
		s.tables["sales"].asked = 0
		_, err := newOptimizer(t.Context()).Optimize(s.resolved(query))
		if s.check(err); s.tables["sales"].asked > 0 != wanted {
			t.Errorf("%s: asked for statistics %d times", query, s.tables["sales"].asked)
		}
	}
}

func TestEstimates(t *testing.T) {
	s := newShop(t, 1)
	// What evenly spread values with the tables' statistics would give.
	for query, want := range map[string]float64{
		"SELECT * FROM sales WHERE day BETWEEN 101 AND 200":                                        1_000_000,
		"SELECT * FROM items WHERE brand IN (1, 2) OR price = 5":                                   100,
		"SELECT * FROM sales JOIN items ON item = i WHERE brand = 7":                               20_000,
		"SELECT * FROM sales JOIN days ON day = d WHERE year = 3":                                  3_500_000,
		"SELECT * FROM sales WHERE customer IN (SELECT c FROM customers WHERE city = 1)":           200_000,
		"SELECT DISTINCT c, name, city FROM sales JOIN customers ON customer = c":                  100_000,
		"SELECT DISTINCT brand, city FROM sales, items, customers WHERE item = i AND customer = c": 25_000,
	} {
		o := newOptimizer(t.Context())
		plan, err := o.Optimize(s.resolved(query))
		s.check(err)
		if got := o.Estimator().Rows(plan); got < want*0.9 || got > want*1.1 {
			t.Errorf("%s: estimated %.0f rows, want about %.0f", query, got, want)
		}
	}
}

func TestEstimatesAllowForSkew(t *testing.T) {
	s := newShop(t, 1)
	s.define("visits", "SELECT c AS visitor, concat('p', page) AS page FROM ("+s.numbers(6, "c", "page")+")", 1_000_000, 100_000, 10_000)
	estimate := func(query string) (rows, rowsToHold float64) {
		o := newOptimizer(t.Context())
		plan, err := o.Optimize(s.resolved(query))
		s.check(err)
		return o.Estimator().Rows(plan), o.Estimator().RowsToHold(plan)
	}
	const rowsPerPage = 100
	if rows, _ := estimate("SELECT * FROM visits WHERE page = 'p1'"); rows < 10*rowsPerPage {
		t.Errorf("a page that is asked for by name is taken for an average one, of %.0f rows", rows)
	}
	if rows, held := estimate("SELECT * FROM sales JOIN visits ON customer = visitor WHERE ticket = 7 AND page = 'p1'"); held < 100*rows {
		t.Errorf("a join of repeated keys is trusted to hold %.0f rows, of an expected %.0f", held, rows)
	}
	if rows, held := estimate("SELECT * FROM sales JOIN customers ON customer = c WHERE ticket = 7"); held != rows {
		t.Errorf("a join on a table's key is doubted: %.0f rows to hold, of an expected %.0f", held, rows)
	}
}

func TestExtraRulesSeeThePlan(t *testing.T) {
	s := newShop(t, 1)
	s.Runtime.OptimizerRules = []logical.Rule{logical.NewRule("halve limits", func(root logical.Plan) logical.Plan {
		return logical.TransformUp(root, func(p logical.Plan) logical.Plan {
			if limit, ok := p.(*logical.Limit); ok && limit.N > 1 {
				return &logical.Limit{N: limit.N / 2, Input: limit.Input}
			}
			return p
		})
	})}
	for _, optimize := range []bool{true, false} {
		if rows := s.rows("SELECT * FROM sales LIMIT 8", optimize); len(rows) != 1 {
			t.Errorf("with the optimizer %t: got %d rows, want 1", optimize, len(rows))
		}
	}
}

func TestCancellation(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := newOptimizer(ctx).Optimize(logical.OneRow()); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

// repeated joins n copies of a pattern, in which @ is the copy's number and ^ the one before.
func repeated(n int, pattern, separator string) string {
	parts := make([]string, n)
	for i := range parts {
		parts[i] = strings.NewReplacer("@", fmt.Sprint(i+1), "^", fmt.Sprint(i)).Replace(pattern)
	}
	return strings.Join(parts, separator)
}

// chain defines n common tables, each by a pattern over the one before.
func chain(n int, pattern string) string {
	return fmt.Sprintf("WITH t0 AS (SELECT i c0, i x FROM items), %s SELECT * FROM t%d WHERE x > 0", repeated(n, "t@ AS ("+pattern+")", ", "), n)
}

// largeQueries are those that a careless rule would blow up.
func largeQueries(n int) map[string]string {
	return map[string]string{
		"long list":       "SELECT * FROM items WHERE i IN (" + repeated(10*n, "@L", ", ") + ")",
		"many ORs":        "SELECT * FROM items WHERE " + repeated(n, "i = @", " OR "),
		"many columns":    "SELECT " + repeated(2*n, "sum(price + @)", ", ") + " FROM items",
		"added columns":   chain(n, "SELECT *, c^ + 1 c@ FROM t^"),
		"doubled column":  chain(n, "SELECT x + x x FROM t^"),
		"doubled table":   chain(n/10, "SELECT a.x FROM t^ a JOIN t^ b ON a.x = b.x WHERE b.x > @"),
		"star of joins":   "SELECT 1 FROM sales " + repeated(n/25, "JOIN items i@ ON item + @ = i@.i", " "),
		"clique of joins": "SELECT 1 FROM items i0 " + repeated(n/10, "JOIN items i@ ON i^.i = i@.i", " "),
		"many subqueries": "SELECT " + repeated(n/10, "(SELECT max(amount + price) FROM sales WHERE day < i + @)", ", ") + " FROM items",
	}
}

func TestPlansGrowInProportion(t *testing.T) {
	s := newShop(t, 1)
	for name, query := range largeQueries(300) {
		before := s.resolved(query)
		after, err := newOptimizer(t.Context()).Optimize(before)
		s.check(err)
		if size(after) > 5*size(before)+len(query) {
			t.Errorf("%s: %d nodes became %d", name, size(before), size(after))
		}
	}
}

func BenchmarkOptimize(b *testing.B) {
	s := newShop(b, 1)
	queries := largeQueries(1000)
	queries["simple"] = "SELECT item, sum(amount) FROM sales WHERE day > 2 GROUP BY item ORDER BY 2 LIMIT 3"
	for name, query := range queries {
		plan := s.resolved(query)
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				_, err := newOptimizer(b.Context()).Optimize(plan)
				s.check(err)
			}
		})
	}
}
