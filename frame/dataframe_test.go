package frame_test

import (
	"errors"
	"flag"
	"reflect"
	"regexp"
	"strings"
	"testing"

	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/frame"
	"github.com/glintdf/glint/internal/frametest"
	"github.com/glintdf/glint/sqlerr"
)

var col = expr.Col

var seeds = flag.Int("seeds", 25, "random cases for each property")

func TestShared(t *testing.T) { frametest.Suite{Open: frame.NewSession, Seeds: *seeds}.Run(t) }

func TestSampleRepeatsWithItsSeed(t *testing.T) {
	sample := func(threads int) string {
		return frametest.Summary(t, newSession(t, frame.Threads(threads)).Range(0, 400_000).Sample(0.25, 7).
			Agg(expr.Sum("id"), expr.Count("*").Between(98_000, 102_000)))
	}
	if one, many := sample(1), sample(4); one != many || !strings.HasSuffix(one, "true]]") {
		t.Errorf("one thread gave %s, and four %s", one, many)
	}
}

func TestAnInterpretedCallIsNotBlamedOnReflect(t *testing.T) {
	df := reflect.ValueOf(newSession(t).Range(0, 1).Limit).Call([]reflect.Value{reflect.ValueOf(-1)})[0].Interface().(*frame.DataFrame)
	if err := df.Run(t.Context()); err == nil || strings.Contains(err.Error(), "\n") {
		t.Errorf("got %q", err)
	}
}

func TestExplainShowsEveryStage(t *testing.T) {
	plans, err := newSession(t).Range(0, 9).Filter("id > 1 + 1").Explain(t.Context())
	must(t, err)
	if !regexp.MustCompile(`(?s)Unresolved plan.*Analyzed plan.*\(1 \+ 1\).*Optimized plan.*> 2L.*Physical plan`).MatchString(plans) {
		t.Errorf("got\n%s", plans)
	}
}

func TestNilArgumentsAreErrorsOfTheirCall(t *testing.T) {
	s, ctx := newSession(t), t.Context()
	for i, err := range []error{
		s.FromTable("t", nil).Limit(1).Run(ctx),
		s.FromPlan(nil).Select("a").Run(ctx),
		s.Read().Stream("csv", nil).Run(ctx),
		s.Range(0, 1).Write().Stream(ctx, "csv", nil),
		s.Range(0, 1).WriteSink(ctx, nil),
		s.Range(0, 1).Show(ctx, frame.ShowTo(nil)),
		s.Range(0, 1).Collect(ctx, nil),
	} {
		if !errors.Is(err, sqlerr.InvalidParameter) || !strings.Contains(err.Error(), "dataframe_test.go") {
			t.Errorf("call %d: got %v", i, err)
		}
	}
}
