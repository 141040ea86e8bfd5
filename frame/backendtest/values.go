package backendtest

import (
	"bytes"
	"errors"
	"fmt"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/apache/arrow/go/v15/arrow"

	"github.com/glintdf/glint/frame"
	"github.com/glintdf/glint/internal/config"
	"github.com/glintdf/glint/io/formats"
	"github.com/glintdf/glint/sqlerr"
)

// A Visit is a row with a column of each common type.
type Visit struct {
	ID    int64 `json:"id"`
	Page  string
	Score float64
	Fresh bool
	Count int32
}

// Visits returns n different rows.
func Visits(n int) []Visit {
	pages := []string{"home", "search", "a page with a long name"}
	rows := make([]Visit, n)
	for i := range rows {
		rows[i] = Visit{int64(i), pages[i%3], float64(i) / 4, i%2 == 0, int32(i % 100)}
	}
	return rows
}

func (suite Suite) structsComeBackInOrderByEveryRoute(t *testing.T) {
	s, ctx, want := suite.session(t, frame.Threads(3)), t.Context(), Visits(either(suite, 70_000, 12_000))
	df := s.FromStructs(want)
	routes := map[string]*frame.DataFrame{"direct": df}
	for _, format := range either(suite, []string{"parquet", "json", "csv", "arrow"}, []string{"parquet", "json", "csv"}) {
		path := filepath.Join(t.TempDir(), "visits."+format) + either(suite, "", "/")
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
		if suite.Remote && formats.Default(config.Defaults()).Known(name) { // Spark reads a folder's larger files first.
			df = df.OrderBy("id")
		}
		var got []Visit
		if err := df.Collect(ctx, &got); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: %d rows, %v", name, len(got), err)
		}
	}
}

func (suite Suite) writeModesAndPartitions(t *testing.T) {
	s, ctx, dir := suite.session(t, frame.Config("glint.remote.accept", "overwrite")), t.Context(), filepath.Join(t.TempDir(), "visits")
	write := s.FromStructs(Visits(6)).Write().PartitionBy("Fresh")
	must(t, write.Parquet(ctx, dir))
	if err := write.Parquet(ctx, dir); !errors.Is(err, sqlerr.PathAlreadyExists) {
		t.Errorf("got %v", err)
	}
	must(t, errors.Join(write.Mode(frame.Append).Parquet(ctx, dir), write.Mode(frame.Ignore).Parquet(ctx, dir)))
	table := s.ReadParquet(dir)
	overwrite := func(df *frame.DataFrame) error {
		return df.Filter("id < 2").Write().Mode(frame.Overwrite).Parquet(ctx, dir)
	}
	if err := overwrite(table); !errors.Is(err, either[error](suite, nil, sqlerr.Unsupported)) {
		t.Fatalf("overwriting what is read: %v", err)
	}
	if suite.Remote {
		must(t, overwrite(s.FromStructs(slices.Repeat(Visits(6), 2))))
	}
	if n, err := table.Count(ctx); n != 4 || err != nil {
		t.Errorf("got %d, %v", n, err)
	}
}

func (suite Suite) collectShapes(t *testing.T) {
	tokyo, err := time.LoadLocation("Asia/Tokyo")
	must(t, err)
	df := suite.session(t, frame.TimeZone("Asia/Tokyo")).SQL("SELECT 7 AS user_id, TIMESTAMP '2026-01-02 03:00' AS at, array(1, NULL) AS list")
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

func (suite Suite) aValueThatDoesNotFitNamesItsRow(t *testing.T) {
	df := suite.session(t).Range(0, 200_000).Select("nullif(id, 150000) AS n")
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
