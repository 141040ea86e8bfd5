package optimizer_test

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/glintdf/glint/internal/tree"
	"github.com/glintdf/glint/logical"
)

var update = flag.Bool("update", false, "write the plans in testdata, for review")

// newShop defines a star: sales and returns, around items, customers and days.
func newShop(t testing.TB, seed int) *session {
	s := newSession(t, seed)
	s.define("sales", s.numbers(14, "ticket", "item", "customer", "day", "amount"), 10_000_000, 1_000_000, 20_000, 100_000, 1000, 5000)
	s.define("returns", s.numbers(6, "ticket", "item", "refund"), 500_000, 400_000, 20_000, 5000)
	s.define("items", s.numbers(6, "i", "brand", "price"), 20_000, 20_000, 500, 1000)
	s.define("customers", "SELECT c, concat('n', name) AS name, city FROM ("+s.numbers(6, "c", "name", "city")+")", 100_000, 100_000, 90_000, 50)
	s.define("days", s.numbers(5, "d", "year", "weekday"), 70_000, 70_000, 200, 7)
	s.define("notes", "SELECT * FROM VALUES (1, '12'), (2, 'x'), (3, '0'), (0, NULL) AS t(id, text)", 1000, 1000, 1000)
	s.define("events", `SELECT 1 AS id, named_struct('name', 'a', 'home', named_struct('city', 'x', 'zip', 7), 'age', 3) AS who,
		array(named_struct('sku', 'k', 'n', 2), NULL) AS cart`, 1000, 1000, 1000, 1000)
	return s
}

// TestPlans checks the files in testdata. Blank lines separate their cases, each a
// query, a line of dashes, and the optimized plan.
func TestPlans(t *testing.T) {
	const divider = "\n----\n"
	paths, _ := filepath.Glob("testdata/*.txt")
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			s := newShop(t, 1)
			text, err := os.ReadFile(path)
			s.check(err)
			cases := strings.Split(strings.TrimSpace(string(text)), "\n\n")
			for i, c := range cases {
				query, want, _ := strings.Cut(c, divider)
				s.expect(query, s.rows(query, false))
				got := readable(s.optimized)
				again, err := newOptimizer(t.Context()).Optimize(s.optimized)
				if s.check(err); !slices.Equal(operators(again), operators(s.optimized)) {
					t.Errorf("%s\nis optimized to\n%s\nand that to\n%s", query, got, readable(again))
				}
				if cases[i] = query + divider + got; got != want && !*update {
					t.Errorf("%s\ngot\n%s\nwant\n%s", query, got, want)
				}
			}
			if *update {
				s.check(os.WriteFile(path, []byte(strings.Join(cases, "\n\n")+"\n"), 0o644))
			}
		})
	}
}

// operators lists what a plan does, whatever the order. Optimizing again must add
// and remove nothing, though it may settle a near tie between join orders differently.
func operators(root logical.Plan) (list []string) {
	for p := range tree.All(root) {
		if _, ok := p.(*logical.Project); !ok {
			list = append(list, columnID.ReplaceAllString(p.String(), "$1"))
		}
	}
	slices.Sort(list)
	return list
}

var columnID = regexp.MustCompile(`(\w*)#\d+`)

// readable draws a plan without IDs. Columns that share a name are numbered.
func readable(p logical.Plan) string {
	text := logical.Format(p)
	for _, scan := range tree.Collect[*logical.Scan](p) {
		for _, column := range scan.Columns {
			if column.DataType.IsNested() {
				text += fmt.Sprintf("where %s is %s\n", column, column.DataType)
			}
		}
	}
	seen := map[string][]string{}
	return columnID.ReplaceAllStringFunc(strings.TrimSpace(text), func(column string) string {
		name, _, _ := strings.Cut(column, "#")
		if !slices.Contains(seen[name], column) {
			seen[name] = append(seen[name], column)
		}
		if i := slices.Index(seen[name], column); i > 0 && name != "" {
			return fmt.Sprintf("%s#%d", name, i+1)
		}
		return name
	})
}
