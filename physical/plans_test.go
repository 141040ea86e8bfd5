package physical_test

import (
	"flag"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/glintdf/glint/frame/engine"
	"github.com/glintdf/glint/frame/engine/script"
)

var update = flag.Bool("update", false, "write the plans in testdata, for review")

// The tables' sizes make the planner's choices plain.
const tables = `
	SET spark.sql.autoBroadcastJoinThreshold = 1m;
	CREATE TEMP VIEW big AS SELECT id AS b FROM range(5000);
	CREATE TEMP VIEW medium AS SELECT id AS m FROM range(100);
	CREATE TEMP VIEW small AS SELECT id AS s FROM range(3);`

type session struct {
	*testing.T
	engine *engine.Session
}

func newSession(t *testing.T, setup string) session {
	s := session{t, engine.New()}
	t.Cleanup(func() { _ = s.engine.Close() })
	s.run(tables + setup)
	return s
}

// run returns what a script prints.
func (s session) run(text string) string {
	s.Helper()
	var out strings.Builder
	if err := (&script.Runner{Session: s.engine, Format: "hive", Out: &out}).Run(s.Context(), "", text); err != nil {
		s.Fatalf("%s\n%v", text, err)
	}
	return out.String()
}

func (s session) sortedRows(query string) []string {
	s.Helper()
	return slices.Sorted(strings.Lines(s.run(query)))
}

var columnID = regexp.MustCompile(`([\w)])#\d+`)

func (s session) plan(query string) string {
	s.Helper()
	text := strings.TrimPrefix(s.run("EXPLAIN "+query), "== Physical plan ==\n")
	return columnID.ReplaceAllString(strings.TrimSpace(text), "$1")
}

// TestPlans checks the files in testdata. Blank lines separate their cases, each a query, a line of dashes, and the
// physical plan. Every query must also give the rows that it gives with no optimization.
func TestPlans(t *testing.T) {
	const divider = "\n----\n"
	paths, err := filepath.Glob("testdata/*.txt")
	if err != nil || len(paths) == 0 {
		t.Fatalf("no test files: %v", err)
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			s := newSession(t, "")
			plain := newSession(t, "SET glint.optimizer.enabled = false; SET glint.optimizer.runtimeFilters = false")
			text, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			cases := strings.Split(strings.TrimSpace(string(text)), "\n\n")
			for i, c := range cases {
				query, want, _ := strings.Cut(c, divider)
				if got, want := s.sortedRows(query), plain.sortedRows(query); !slices.Equal(got, want) {
					t.Errorf("%s\ngot rows %q\nwant     %q", query, got, want)
				}
				got := s.plan(query)
				if got != want && !*update {
					t.Errorf("%s\ngot\n%s\nwant\n%s", query, got, want)
				}
				cases[i] = query + divider + got
			}
			if *update {
				if err := os.WriteFile(path, []byte(strings.Join(cases, "\n\n")+"\n"), 0o644); err != nil {
					t.Fatal(err)
				}
			}
		})
	}
}

func TestRuntimeFiltersCanBeTurnedOff(t *testing.T) {
	on, off := newSession(t, ""), newSession(t, "SET glint.optimizer.runtimeFilters = false")
	for filter, query := range map[string]string{
		"keys(id)":   "SELECT b FROM big JOIN small ON b = s",
		"cutoff(id)": "SELECT b FROM big ORDER BY b LIMIT 3",
	} {
		if plan := on.plan(query); !strings.Contains(plan, filter) {
			t.Errorf("%s is missing from\n%s", filter, plan)
		}
		if plan := off.plan(query); strings.Contains(plan, filter) {
			t.Errorf("%s is still in\n%s", filter, plan)
		}
	}
}
