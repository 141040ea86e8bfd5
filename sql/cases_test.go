package sql_test

import (
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/glintdf/glint/expr/function/builtin"
	"github.com/glintdf/glint/frame/engine"
	"github.com/glintdf/glint/frame/engine/script"
	"github.com/glintdf/glint/logical"
	"github.com/glintdf/glint/sqlerr"
)

// modes are settings that must not change any answer.
var modes = map[string][]string{
	"default":      nil,
	"unoptimized":  {"glint.optimizer.enabled", "false"},
	"tiny batches": {"glint.batch.rows", "2", "glint.threads", "3"},
	"spilling":     {"glint.spill.threshold", "1", "spark.sql.autoBroadcastJoinThreshold", "-1"},
}

func TestCases(t *testing.T) {
	paths, err := filepath.Glob("testdata/*.test")
	if err != nil || len(paths) == 0 {
		t.Fatalf("no test files: %v", err)
	}
	for _, path := range paths {
		cases := readCases(t, path)
		for mode, settings := range modes {
			t.Run(strings.TrimSuffix(filepath.Base(path), ".test")+"/"+mode, func(t *testing.T) {
				t.Parallel()
				s := newSession(t, settings...)
				for _, c := range cases {
					if fault := c.check(s); fault != "" {
						t.Errorf("%s:%d\n%s\n%s", path, c.line, c.sql, fault)
					}
				}
			})
		}
	}
}

func TestFunctionExamples(t *testing.T) {
	s := newSession(t)
	for _, family := range builtin.Families {
		for _, f := range family.Funcs {
			if f.Doc == "" {
				continue
			}
			got, err := s.rows("SELECT " + f.Example.SQL)
			if want := strings.Split(f.Example.Want, "\n"); err != nil || f.Example.Want != "" && !slices.Equal(got, want) {
				t.Errorf("SELECT %s: got %q, %v; want %q", f.Example.SQL, got, err, want)
			}
		}
	}
}

// A session has the views of tables.sql.
type session struct {
	*engine.Session
	t testing.TB
}

func newSession(t testing.TB, settings ...string) session {
	s := session{engine.New(), t}
	t.Cleanup(func() { _ = s.Close() })
	for pair := range slices.Chunk(append(settings, "glint.spill.dir", t.TempDir(), "spark.sql.warehouse.dir", t.TempDir()), 2) {
		if err := s.Set(pair[0], pair[1]); err != nil {
			t.Fatal(err)
		}
	}
	s.KeepSettings()
	if _, err := s.rows(readFile(t, "testdata/tables.sql")); err != nil {
		t.Fatal(err)
	}
	return s
}

// rows returns the lines that a script prints.
func (s session) rows(text string) ([]string, error) {
	var out strings.Builder
	err := (&script.Runner{Session: s.Session, Format: "hive", Out: &out}).Run(s.t.Context(), "", text)
	lines := strings.Split(out.String(), "\n")
	return lines[:len(lines)-1], err
}

// types spells the types of a query's columns. It is false for a statement.
func (s session) types(text string) (string, bool) {
	plan, err := s.ParseSQL(text, s.ParserOptions())
	if _, isStatement := plan.(*logical.Command); isStatement || err != nil {
		return "", false
	}
	q, err := s.Analyze(s.t.Context(), plan)
	if err != nil {
		return err.Error(), true
	}
	var types []string
	for _, field := range q.Schema() {
		types = append(types, field.Type.String())
	}
	return strings.Join(types, ", "), true
}

func readFile(t testing.TB, path string) string {
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// A testCase is one block of a test file; testdata/README.md describes them.
type testCase struct {
	line         int
	sql, heading string
	rows         []string
}

func readCases(t testing.TB, path string) (cases []*testCase) {
	var c *testCase
	for i, line := range strings.Split(readFile(t, path), "\n") {
		switch {
		case line == "":
			c = nil
		case line[0] == '#':
		case c == nil:
			c = &testCase{line: i + 1, sql: line}
			cases = append(cases, c)
		case c.heading != "":
			c.rows = append(c.rows, line[1:])
		case strings.HasPrefix(line, "----"):
			c.heading = line
		default:
			c.sql += "\n" + line
		}
	}
	return cases
}

// check runs the case, and says what is wrong if anything is.
func (c *testCase) check(s session) string {
	if c.heading == "" {
		return "no answer has been recorded"
	}
	heading, ordered := strings.CutSuffix(strings.TrimSuffix(c.heading, " [differs]"), " [ordered]")
	heading = strings.TrimSpace(strings.TrimPrefix(heading, "----"))
	got, err := s.rows(c.sql)
	if condition, fails := strings.CutPrefix(heading, "error"); fails {
		// Some of Spark's errors have no name.
		if condition == "" && err != nil && !errors.Is(err, sqlerr.Internal) || errors.Is(err, sqlerr.Condition(strings.TrimSpace(condition))) {
			return ""
		}
		return fmt.Sprintf("got %.80q, %v\nwant error%s", got, err, condition)
	}
	if err != nil {
		return err.Error()
	}
	if types, isQuery := s.types(c.sql); isQuery && types != heading {
		return fmt.Sprintf("got types %s\nwant      %s", types, heading)
	}
	if !ordered {
		slices.Sort(got)
	}
	if len(got) != len(c.rows) {
		return fmt.Sprintf("got  %q\nwant %q", got, c.rows)
	}
	for i, want := range c.rows {
		if got[i] != want && !nearlySame(got[i], want, heading) {
			return fmt.Sprintf("row %d: got  %q\n       want %q", i+1, got[i], want)
		}
	}
	return ""
}

var fraction = regexp.MustCompile(`-?\d+\.\d+(E-?\d+)?`)

// nearlySame allows for the rounding that depends on the order of float arithmetic.
func nearlySame(got, want, types string) bool {
	tolerance := 1e-9
	if strings.Contains(types, "float") {
		tolerance = 1e-6
	} else if !strings.Contains(types, "double") {
		return false
	}
	return fraction.ReplaceAllString(got, "#") == fraction.ReplaceAllString(want, "#") &&
		slices.EqualFunc(fraction.FindAllString(got, -1), fraction.FindAllString(want, -1), func(a, b string) bool {
			x, _ := strconv.ParseFloat(a, 64)
			y, _ := strconv.ParseFloat(b, 64)
			return math.Abs(x-y) <= max(tolerance*math.Abs(y), 1e-12)
		})
}
