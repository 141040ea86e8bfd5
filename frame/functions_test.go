package frame_test

import (
	"errors"
	"io/fs"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/glintdf/glint/frame"
	"github.com/glintdf/glint/frame/backendtest"
	"github.com/glintdf/glint/sqlerr"
)

func TestScalarFunctions(t *testing.T) {
	s := newSession(t)
	type point struct{ X, Y int }
	must(t, errors.Join(
		s.RegisterFunc("times", strings.Repeat),
		s.RegisterFunc("fields", strings.Fields),
		s.RegisterFunc("flip", func(p point) point { return point{p.Y, p.X} }),
		s.RegisterFunc("either", func(x *int, y int) int {
			if x == nil {
				return y
			}
			return *x
		}),
		s.RegisterVectorFunc("half", func(out, x []float64) {
			for i := range out {
				out[i] = x[i] / 2
			}
		})))
	got := backendtest.Summary(t, s.SQL(`SELECT times(s, n) a, fields(s) b, flip(struct(n AS x, 9 AS y)).x c, either(n, 7) d, either(1, n) e, half(n) f, half('3') g
		FROM VALUES ('a b', 2), (NULL, 1) t(s, n) UNION ALL SELECT times('x', NULL), NULL, 0, either(NULL, 7), either(1, NULL), half(NULL), 0`))
	if want := "a,b,c,d,e,f,g [[a ba b [a b] 9 2 1 1 1.5] [- - 9 1 1 0.5 1.5] [- - 0 7 - - 0]]"; got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestFailuresOfFunctionsAreErrorsOfTheQuery(t *testing.T) {
	s := newSession(t)
	must(t, errors.Join(
		s.RegisterFunc("fails", func(int) (int, error) { return 0, fs.ErrNotExist }),
		s.RegisterFunc("inverse", func(n int) int { return 100 / n }),
		s.RegisterFunc("tiny", func(n int8) int8 { return n })))
	if err := s.Exec(t.Context(), "SELECT fails(id) FROM range(3)"); !errors.Is(err, sqlerr.FunctionFailed) || !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("got %v", err)
	}
	for call, cause := range map[string]string{"inverse(id)": "divide by zero", "tiny(id)": "128 does not fit"} {
		if err := s.Range(0, 200).Select(call).Run(t.Context()); !errors.Is(err, sqlerr.FunctionFailed) || !strings.Contains(err.Error(), cause) {
			t.Errorf("%s: got %v", call, err)
		}
	}
	must(t, s.Exec(t.Context(), "SELECT if(id = 0, 0, inverse(id)) FROM range(3)"))
}

func TestMisshapenFunctionsAreRefused(t *testing.T) {
	s := newSession(t)
	type hidden struct{ total int }
	for name, err := range map[string]error{
		"not a function": s.RegisterFunc("f", 3),
		"no result":      s.RegisterFunc("f", func(int) {}),
		"no slices":      s.RegisterVectorFunc("f", func(int) {}),
		"no merge":       s.RegisterAggregate("f", frame.Aggregate{Add: func(*int, int) {}, Result: func(n int) int { return n }}),
		"state that would be lost": s.RegisterAggregate("f", frame.Aggregate{
			Add: func(*hidden, int) {}, Merge: func(*hidden, hidden) {}, Result: func(h hidden) int { return h.total },
		}),
	} {
		if !errors.Is(err, sqlerr.Condition("INVALID_UDF_IMPLEMENTATION")) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestAggregatesMergeAndSpill(t *testing.T) {
	s := newSession(t, frame.Threads(3), frame.SpillDir(t.TempDir()), frame.Config("glint.spill.threshold", "64k"))
	type counts = map[int64]int
	add := func(c *counts, value int64, n int) {
		if *c == nil {
			*c = counts{}
		}
		(*c)[value] += n
	}
	must(t, s.RegisterAggregate("kinds", frame.Aggregate{
		Add: func(c *counts, value int64) { add(c, value, 1) },
		Merge: func(c *counts, other counts) {
			for value, n := range other {
				add(c, value, n)
			}
		},
		Result: func(c counts) int { return len(c) },
	}))
	df := s.SQL("SELECT id % 500 AS g, kinds(nullif(id % 7, 0)) AS n FROM range(70000) GROUP BY 1")
	if got := backendtest.Summary(t, df.GroupBy("n").Count()); got != "n,count [[6 500]]" {
		t.Errorf("got %s", got)
	}
	if plan, err := df.ExplainAnalyze(t.Context()); !regexp.MustCompile(`ObjectHashAggregate.*spilled=[1-9]`).MatchString(plan) {
		t.Errorf("nothing spilled: %v\n%s", err, plan)
	}
	if got := backendtest.Summary(t, s.SQL("SELECT kinds(id DIV 2) OVER (ORDER BY id) AS n FROM range(4) ORDER BY id")); got != "n [[1] [1] [2] [2]]" {
		t.Errorf("got %s", got)
	}
}

// Named types are called by reflection, and so serve as the model for direct calls.
func TestDirectCallsAgreeWithReflectiveOnes(t *testing.T) {
	type number int64
	type sum struct {
		Rows  int8
		Total int64
	}
	merge, result := func(s *sum, other sum) { s.Total += other.Total }, func(s sum) int64 { return s.Total }
	s := newSession(t)
	must(t, errors.Join(
		s.RegisterFunc("odd", func(n int64) bool { return n%2 == 1 }),
		s.RegisterFunc("slow_odd", func(n number) bool { return n%2 == 1 }),
		s.RegisterFunc("spell", func(n int64, base int) (string, error) { return strconv.FormatInt(n, base), nil }),
		s.RegisterFunc("slow_spell", func(n number, base int) (string, error) { return strconv.FormatInt(int64(n), base), nil }),
		s.RegisterAggregate("total", frame.Aggregate{Add: func(s *sum, n int64) { s.Total += n }, Merge: merge, Result: result}),
		s.RegisterAggregate("slow_total", frame.Aggregate{Add: func(s *sum, n number) { s.Total += int64(n) }, Merge: merge, Result: result})))
	df := s.SQL(`SELECT bool_and(odd(n) <=> slow_odd(n) AND spell(n, 2 + id % 9) <=> slow_spell(n, 2 + id % 9)) AND total(n) = slow_total(n) AND total(n) = sum(n) AS same
		FROM (SELECT id, if(id % 5 = 0, NULL, id) n FROM range(9000)) GROUP BY id % 7`)
	if got := backendtest.Summary(t, df.GroupBy("same").Count()); got != "same,count [[true 7]]" {
		t.Errorf("got %s", got)
	}
	must(t, s.RegisterAggregate("broken", frame.Aggregate{Add: func(s *sum, n int64) { s.Total /= n }, Merge: merge, Result: result}))
	for _, query := range []string{"SELECT spell(id, 99) FROM range(3)", "SELECT broken(id) FROM range(3)"} {
		if err := s.Exec(t.Context(), query); !errors.Is(err, sqlerr.FunctionFailed) || !strings.Contains(err.Error(), "panicked") {
			t.Errorf("%s: got %v", query, err)
		}
	}
}

func BenchmarkGoFunctions(b *testing.B) {
	type named float64
	s := newSession(b, frame.Threads(1))
	merge, result := func(s *float64, other float64) { *s += other }, func(s float64) float64 { return s }
	must(b, errors.Join(
		s.RegisterFunc("direct", func(x float64) float64 { return x / 2 }),
		s.RegisterFunc("reflective", func(x named) named { return x / 2 }),
		s.RegisterAggregate("direct_sum", frame.Aggregate{Add: merge, Merge: merge, Result: result}),
		s.RegisterAggregate("reflective_sum", frame.Aggregate{Add: func(s *float64, x named) { *s += float64(x) }, Merge: merge, Result: result})))
	for _, name := range []string{"direct", "reflective", "direct_sum", "reflective_sum"} {
		b.Run(name, func(b *testing.B) {
			df := s.Range(0, manyRows).Select(name + "(double(id))")
			for b.Loop() {
				must(b, df.Run(b.Context()))
			}
			reportRows(b)
		})
	}
}
