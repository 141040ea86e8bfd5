package frame_test

import (
	"bytes"
	"errors"
	"fmt"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/apache/arrow/go/v15/arrow"
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/frame"
	"github.com/glintdf/glint/sqlerr"
)

type visit struct {
	ID    int64 `json:"id"`
	Page  string
	Score float64
	Fresh bool
	Count int32
}

func visits(n int) []visit {
	pages := []string{"home", "search", "a page with a long name"}
	rows := make([]visit, n)
	for i := range rows {
		rows[i] = visit{int64(i), pages[i%3], float64(i) / 4, i%2 == 0, int32(i % 100)}
	}
	return rows
}

func TestStructsComeBackInOrderByEveryRoute(t *testing.T) {
	s, ctx, want := newSession(t, frame.Threads(3)), t.Context(), visits(70_000)
	df := s.FromStructs(want)
	routes := map[string]*frame.DataFrame{"direct": df}
	for _, format := range []string{"parquet", "json", "csv", "arrow"} {
		path := filepath.Join(t.TempDir(), "visits."+format)
		must(t, df.Write().Save(ctx, format, path))
		routes[format] = s.Read().Load(format, path)
	}
	var stream bytes.Buffer
	must(t, df.Write().Option("sep", ";").Stream(ctx, "csv", &stream))
	routes["fs"] = s.Read().FS(fstest.MapFS{"v.csv": {Data: stream.Bytes()}}).CSV("*.csv")
	routes["stream"] = s.Read().Option("header", true).Schema("id bigint, page string, score double, fresh boolean, count int").Stream("csv", &stream)

	reader, err := df.Records(ctx)
	must(t, err)
	var records []arrow.Record
	for reader.Next() {
		reader.Record().Retain()
		records = append(records, reader.Record())
	}
	must(t, reader.Err())
	reader.Release()
	routes["records"] = s.FromRecords(records...)

	for name, df := range routes {
		var got []visit
		if err := df.Collect(ctx, &got); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: %d rows, %v", name, len(got), err)
		}
	}
}

func TestWriteModesAndPartitions(t *testing.T) {
	s, ctx, dir := newSession(t), t.Context(), filepath.Join(t.TempDir(), "visits")
	write := s.FromStructs(visits(6)).Write().PartitionBy("Fresh")
	must(t, write.Parquet(ctx, dir))
	if err := write.Parquet(ctx, dir); !errors.Is(err, sqlerr.PathAlreadyExists) {
		t.Errorf("got %v", err)
	}
	must(t, errors.Join(write.Mode(frame.Append).Parquet(ctx, dir), write.Mode(frame.Ignore).Parquet(ctx, dir)))
	table := s.ReadParquet(dir)
	must(t, table.Filter("id < 2").Write().Mode(frame.Overwrite).Parquet(ctx, dir))
	if n, err := table.Count(ctx); n != 4 || err != nil {
		t.Errorf("got %d, %v", n, err)
	}
}

func TestCollectShapes(t *testing.T) {
	tokyo, err := time.LoadLocation("Asia/Tokyo")
	must(t, err)
	df := newSession(t, frame.TimeZone("Asia/Tokyo")).SQL("SELECT 7 AS user_id, TIMESTAMP '2026-01-02 03:00' AS at, array(1, NULL) AS list")
	type user struct {
		UserID uint8
		At     time.Time
	}
	at := time.Date(2026, 1, 2, 3, 0, 0, 0, tokyo)
	for _, c := range []struct {
		df         *frame.DataFrame
		into, want any
	}{
		{df, &[]user{{}, {}}, []user{{7, at}}},
		{df, new([]map[string]any), []map[string]any{{"user_id": 7, "at": at, "list": []any{1, nil}}}},
		{df.Select("at"), new([]time.Time), []time.Time{at}},
		{df.Select("user_id"), new([]any), []any{7}},
		{df.Select("struct(user_id, at)"), new([]user), []user{{7, at}}},
		{df.Limit(0), &[]user{{}}, []user{}},
	} {
		must(t, c.df.Collect(t.Context(), c.into))
		if got := reflect.ValueOf(c.into).Elem(); fmt.Sprint(got) != fmt.Sprint(c.want) {
			t.Errorf("got %v, want %v", got, c.want)
		}
	}
}

func TestAValueThatDoesNotFitNamesItsRow(t *testing.T) {
	df := newSession(t).Range(0, 200_000).Select("nullif(id, 150000) AS n")
	rows := []struct{ N int }{{1}}
	errs := []error{df.Collect(t.Context(), &rows), nil}
	for _, errs[1] = range frame.Rows[int](t.Context(), df) {
		continue
	}
	for _, err := range errs {
		if err == nil || !strings.Contains(err.Error(), "Row 150000, column `n`") || len(rows) != 1 {
			t.Errorf("got %v, and %d rows", err, len(rows))
		}
	}
}

func TestNotebookShowsRowsAndErrorsAsText(t *testing.T) {
	s := newSession(t)
	for df, want := range map[*frame.DataFrame]string{
		s.SQL("SELECT '<i>' AS a"): "&lt;i&gt;</td>",
		s.Range(0, endless):        "showing the first 20 rows",
		s.SQL("SELECT `<i>`"):      ">[UNRESOLVED_COLUMN",
	} {
		shown := df.SimpleRender()
		if page := shown["text/html"].(string); !strings.Contains(page, want) || strings.Contains(page, "<i>") || shown["text/plain"] == "" {
			t.Errorf("got %v", shown)
		}
	}
}

const manyRows = 10_000_000

func reportRows(b *testing.B) {
	b.ReportMetric(manyRows*float64(b.N)/b.Elapsed().Seconds()/1e6, "Mrows/s")
}

func BenchmarkFromStructs(b *testing.B) {
	s, rows := newSession(b), visits(manyRows)
	for b.Loop() {
		_, err := s.FromStructs(rows).Plan()
		must(b, err)
	}
	reportRows(b)
}

func BenchmarkCollect(b *testing.B) {
	df := newSession(b).FromStructs(visits(manyRows))
	for b.Loop() {
		must(b, df.Collect(b.Context(), new([]visit)))
	}
	reportRows(b)
}

func BenchmarkSmallQuery(b *testing.B) {
	s, rows := newSession(b), visits(100)
	b.ReportAllocs()
	for b.Loop() {
		var totals []struct {
			Page  string
			Total float64
		}
		must(b, s.FromStructs(rows).Filter(col("count").Gt(10)).GroupBy("page").Agg(expr.Sum("score").As("total")).Collect(b.Context(), &totals))
	}
}
