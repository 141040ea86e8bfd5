package frame_test

import (
	"errors"
	"flag"
	"path/filepath"
	"reflect"
	"regexp"
	"strings"
	"testing"

	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/frame"
	"github.com/glintdf/glint/frame/backendtest"
	"github.com/glintdf/glint/io/sequence"
	"github.com/glintdf/glint/sqlerr"
)

var col = expr.Col

var seeds = flag.Int("seeds", 25, "random cases for each property")

func TestShared(t *testing.T) { backendtest.Suite{Open: frame.NewSession, Seeds: *seeds}.Run(t) }

func TestSampleRepeatsWithItsSeed(t *testing.T) {
	sample := func(threads int) string {
		return backendtest.Summary(t, newSession(t, frame.Threads(threads)).Range(0, 400_000).Sample(0.25, 7).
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

func TestAMissingColumnOfSeveralWordsIsNotReadAsSQL(t *testing.T) {
	df := newSession(t).FromColumns("Zip", []string{"01001"}, "Zip codes", []int{1}, "Date of order", []int{2}, "paid", []bool{false})
	for name, near := range map[string]string{"Zip code": "`Zip codes`", "Date of ordr": "`Date of order`"} {
		if err := df.Select(name).Run(t.Context()); !errors.Is(err, sqlerr.UnresolvedColumn) || !strings.Contains(err.Error(), near) {
			t.Errorf("%s: got %v", name, err)
		}
	}
	if got := backendtest.Summary(t, df.Filter("NOT paid").Filter("Zip IS NOT NULL").Select("Zip AS code", "Zip codes")); got != "code,Zip codes [[01001 1]]" {
		t.Errorf("got %s", got)
	}
}

func TestARuneOptionIsItsCharacter(t *testing.T) {
	var out strings.Builder
	must(t, newSession(t).SQL("SELECT 1 a, 2 b").Write().Option("sep", '\t').Stream(t.Context(), "csv", &out))
	if out.String() != "a\tb\n1\t2\n" {
		t.Errorf("got %q", out.String())
	}
}

func TestPackageFunctionsStartFramesInTheDefaultSession(t *testing.T) {
	ctx, folder := t.Context(), t.TempDir()
	csv, arrow := filepath.Join(folder, "a.csv"), filepath.Join(folder, "a.arrow")
	numbers := frame.Range(1, 3)
	must(t, errors.Join(numbers.Write().CSV(ctx, csv), numbers.Write().Arrow(ctx, arrow), numbers.CreateOrReplaceTempView(ctx, "one_and_two")))
	plan, err := numbers.Plan()
	must(t, err)
	records, err := numbers.Records(ctx)
	must(t, err)
	defer records.Release()
	records.Next()
	for i, df := range []*frame.DataFrame{
		frame.ReadCSV(csv), frame.ReadArrow(arrow), frame.Table("one_and_two"), frame.FromPlan(plan), frame.FromRecords(records.Record()),
		frame.FromTable("numbers", sequence.New(1, 3, 1)),
	} {
		if got := backendtest.Summary(t, df); got != "id [[1] [2]]" || df.Session() != frame.Default() {
			t.Errorf("frame %d: got %s", i, got)
		}
	}
}
