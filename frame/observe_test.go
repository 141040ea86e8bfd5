package frame_test

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/frame"
	"github.com/glintdf/glint/frame/backendtest"
	"github.com/glintdf/glint/sqlerr"
)

type report struct {
	frame.QueryInfo
	frame.QueryStats
}

// reporting returns a session, and the way to take the report of its one query since the last.
func reporting(t *testing.T, options ...frame.Option) (*frame.Session, func() report) {
	reports := make(chan report, 100)
	s := newSession(t, append(options, frame.OnQuery(func(_ context.Context, q frame.QueryInfo) func(frame.QueryStats) {
		return func(stats frame.QueryStats) { reports <- report{q, stats} }
	}))...)
	return s, func() report {
		t.Helper()
		if len(reports) != 1 {
			t.Fatalf("there are %d reports", len(reports))
		}
		return <-reports
	}
}

func TestEachActionIsReportedOnce(t *testing.T) {
	s, last := reporting(t, frame.Warehouse(t.TempDir()))
	ctx, df := t.Context(), s.SQL("SELECT id FROM range(5)")
	_, file, line, _ := runtime.Caller(0)
	for i, c := range []struct {
		rows int64
		act  func() error
	}{
		{5, func() error { return df.Collect(ctx, new([]int64)) }},
		{1, func() error { return errorOf(df.Count(ctx)) }},
		{0, func() error { return errorOf(df.Schema(ctx)) }},
		{5, func() error { return errorOf(df.ExplainAnalyze(ctx)) }},
		{5, func() error { return df.Write().CSV(ctx, filepath.Join(t.TempDir(), "a.csv")) }},
		{5, func() error { return df.Write().SaveAsTable(ctx, "t") }},
	} {
		must(t, c.act())
		if r := last(); r.Rows != c.rows || r.Err != nil || r.SQL != "SELECT id FROM range(5)" || r.Caller != fmt.Sprint(file, ":", line+5+i) {
			t.Errorf("action %d: got %+v", i, r)
		}
	}
	must(t, s.Exec(ctx, "INSERT INTO t VALUES (1), (2)"))
	if r := last(); r.Rows != 2 {
		t.Errorf("got %+v", r)
	}
	for _, failing := range []func() error{
		func() error { return df.Select("missing").Run(ctx) },
		func() error { return df.Select("1 div id").Run(ctx) },
		func() error { return df.Collect(ctx, new([]struct{ Missing int })) },
		func() error { return s.Exec(ctx, "SELEC 1") },
	} {
		if err := failing(); err == nil || !errors.Is(last().Err, err) {
			t.Errorf("the report lacks %v", err)
		}
	}
}

func errorOf[T any](_ T, err error) error { return err }

func TestAReportHasTheCost(t *testing.T) {
	s, last := reporting(t, frame.Config("glint.spill.threshold", "64k"), frame.SpillDir(t.TempDir()))
	path := filepath.Join(t.TempDir(), "a.csv")
	must(t, os.WriteFile(path, []byte("n\n"+strings.Repeat("1\n2\n", 50_000)), 0o600))
	must(t, s.Read().Schema("n int").Option("header", true).CSV(path).OrderBy("n").Run(t.Context()))
	r := last()
	if r.Rows != 100_000 || r.BytesRead < 200_002 || r.SpilledBytes == 0 || r.PeakMemory == 0 || r.Running <= 0 || r.Elapsed <= 0 || r.WaitingForClient != 0 {
		t.Errorf("got %+v", r)
	}
}

func TestWaitingForAReaderIsNotRunning(t *testing.T) {
	const pause = 300 * time.Millisecond
	s, last := reporting(t)
	for _, err := range frame.Rows[int64](t.Context(), s.Range(0, 1<<40)) {
		must(t, err)
		time.Sleep(pause)
		break
	}
	if r := last(); r.Err != nil || r.WaitingForClient < r.Running {
		t.Errorf("got %+v", r)
	}
}

func TestTimeout(t *testing.T) {
	s, last := reporting(t, frame.Timeout(20*time.Millisecond))
	endless := s.Range(0, 1<<60).Select("hash(id)")
	for _, act := range []func() error{
		func() error { return endless.Run(t.Context()) },
		func() (err error) {
			for _, err = range frame.Rows[int32](t.Context(), endless) {
				continue
			}
			return err
		},
	} {
		err := act()
		if !errors.Is(err, sqlerr.Condition("QUERY_TIMED_OUT")) || !errors.Is(err, context.DeadlineExceeded) || !errors.Is(last().Err, err) {
			t.Errorf("got %v", err)
		}
	}
}

func TestAHookThatPanicsFailsNoQuery(t *testing.T) {
	s := newSession(t,
		frame.OnQuery(func(context.Context, frame.QueryInfo) func(frame.QueryStats) { panic("start") }),
		frame.OnQuery(func(context.Context, frame.QueryInfo) func(frame.QueryStats) {
			return func(frame.QueryStats) { panic("end") }
		}))
	must(t, s.Exec(t.Context(), "SELECT 1"))
}

func TestLogQueries(t *testing.T) {
	var log strings.Builder
	s := newSession(t, frame.LogQueries(slog.New(slog.NewTextHandler(&log, nil))))
	must(t, s.Exec(t.Context(), "SELECT * FROM range(3)"))
	if err := s.Exec(t.Context(), "SET fs.s3a.secret.key hunter2"); err == nil {
		t.Fatal("the statement did not fail")
	}
	want := regexp.MustCompile(`^.* level=INFO msg="query finished" id=\d+ sql="SELECT \* FROM range\(3\)" caller=\S+ rows=3 .*
.* level=ERROR msg="query failed" .*INVALID_SET_SYNTAX.*
$`)
	if !want.MatchString(log.String()) || strings.Contains(log.String(), "hunter2") {
		t.Errorf("got\n%s", &log)
	}
}

func TestASessionReportsItsMemory(t *testing.T) {
	s := newSession(t, frame.MemoryLimit(64<<20))
	cached := s.Range(0, 100_000).Select("xxhash64(id)").Cache() // 8 bytes a row, which do not compress
	must(t, cached.Run(t.Context()))
	if m := s.Memory(); m.Limit != 64<<20 || m.Cached < 800_000 || m.Reserved != m.Cached || m.CachedOnDisk != 0 {
		t.Errorf("got %+v", m)
	}
	must(t, cached.Unpersist())
	if m := s.Memory(); m != (frame.MemoryUsage{Limit: 64 << 20}) {
		t.Errorf("got %+v", m)
	}
}

// BenchmarkHook runs the query of BenchmarkSmallQuery with and without a hook in turn, and compares the median times.
func BenchmarkHook(b *testing.B) {
	hook := frame.OnQuery(func(context.Context, frame.QueryInfo) func(frame.QueryStats) { return func(frame.QueryStats) {} })
	plain, plainErr := frame.NewSession()
	hooked, hookedErr := frame.NewSession(hook)
	if err := errors.Join(plainErr, hookedErr); err != nil {
		b.Fatal(err)
	}
	sessions := []*frame.Session{plain, hooked}
	times := map[*frame.Session][]time.Duration{}
	rows := backendtest.Visits(100)
	var totals []struct {
		Page  string
		Total float64
	}
	for b.Loop() {
		slices.Reverse(sessions)
		for _, s := range sessions {
			start := time.Now()
			df := s.FromStructs(rows).Filter(col("count").Gt(10)).GroupBy("page").Agg(expr.Sum("score").As("total"))
			if err := df.Collect(b.Context(), &totals); err != nil {
				b.Fatal(err)
			}
			times[s] = append(times[s], time.Since(start))
		}
	}
	median := func(s *frame.Session) float64 { return float64(slices.Sorted(slices.Values(times[s]))[b.N/2]) }
	b.ReportMetric(median(plain), "ns/plain")
	b.ReportMetric(100*(median(hooked)/median(plain)-1), "%hook")
}

func TestErrorsAndPlansHaveNoSecrets(t *testing.T) {
	s := newSession(t)
	for condition, err := range map[sqlerr.Condition]error{
		"INVALID_SET_SYNTAX": s.Exec(t.Context(), "SET fs.s3a.secret.key hunter2"),
		sqlerr.ParseSyntax:   s.Exec(t.Context(), "CREATE TABLE t USING csv OPTIONS (password 'hunter2' 'hunter2', oops"),
		"":                   s.ReadCSV("unknown://me:hunter2@shop/a.csv").Run(t.Context()),
	} {
		if err == nil || condition != "" && !errors.Is(err, condition) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("got %v", err)
		}
	}
	plan, err := s.SQL("SELECT 'https://me:hunter2@example.com/' url").Explain(t.Context())
	if must(t, err); strings.Contains(plan, "hunter2") || !strings.Contains(plan, "Physical plan") {
		t.Errorf("got\n%s", plan)
	}
}
