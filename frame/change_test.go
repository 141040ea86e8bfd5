package frame_test

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/frame"
	"github.com/glintdf/glint/sqlerr"
)

// holds checks the rows of the table t, as JSON.
func holds(t *testing.T, s *frame.Session, want ...string) {
	t.Helper()
	var got []string
	must(t, s.SQL("SELECT to_json(struct(*)) FROM t ORDER BY id").Collect(t.Context(), &got))
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestChangingATable(t *testing.T) {
	s, ctx := newSession(t, frame.Warehouse(t.TempDir())), t.Context()
	counted := func(want frame.Changes) func(frame.Changes, error) {
		return func(got frame.Changes, err error) {
			t.Helper()
			if err != nil || got != want {
				t.Fatalf("got %+v, %v, want %+v", got, err, want)
			}
		}
	}
	must(t, s.SQL("SELECT id, id n FROM range(4)").Write().SaveAsTable(ctx, "t"))
	counted(frame.Changes{Deleted: 1})(s.ForName("t").Delete(ctx, expr.Col("id").Eq(0)))
	counted(frame.Changes{Updated: 2})(s.ForName("t").Update(ctx, "id > 1", map[string]any{"n": expr.Col("n").Mul(10)}))
	counted(frame.Changes{Updated: 1, Inserted: 1})(s.SQL("SELECT 7 n, id FROM range(3, 5)").Write().Upsert(ctx, "t", "id"))
	holds(t, s, `{"id":1,"n":1}`, `{"id":2,"n":20}`, `{"id":3,"n":7}`, `{"id":4,"n":7}`)

	source := s.SQL("SELECT id, 'x' tag FROM range(3, 6)")
	start := source.MergeInto("t", expr.Col("t.id").Eq(source.Col("id"))).WhenMatched("t.id = 3").Delete()
	counted(frame.Changes{Updated: 2, Deleted: 2, Inserted: 1})(start.WithSchemaEvolution().
		WhenMatched().UpdateAll().
		WhenNotMatched().Insert(map[string]any{"id": source.Col("id")}).
		WhenNotMatchedBySource("n > 5", "n < 50").Update(map[string]any{"n": 0}).
		WhenNotMatchedBySource().Delete().
		Merge(ctx))
	must(t, s.ForName("t").Optimize(ctx))
	holds(t, s, `{"id":2,"n":0}`, `{"id":4,"n":7,"tag":"x"}`, `{"id":5}`)

	_, noKeys := source.Write().Upsert(ctx, "t")
	_, noClauses := source.MergeInto("t", "true").Merge(ctx)
	_, noColumns := s.ForName("t").Update(ctx, "true", nil)
	for _, err := range []error{noKeys, noClauses, noColumns} {
		if !errors.Is(err, sqlerr.InvalidParameter) {
			t.Errorf("got %v", err)
		}
	}
}

func TestAFramesWriteCutsNoDigits(t *testing.T) {
	s := newSession(t, frame.Warehouse(t.TempDir()))
	for _, test := range []struct{ column, fits, isCut string }{
		{"BIGINT", "2.0D", "2.75D"},
		{"DECIMAL(9, 1)", "2.70", "2.75"},
		{"DOUBLE", "9007199254740992L", "9007199254740993L"},
		{"FLOAT", "0.1D", "0.123456789D"},
		{"DATE", "TIMESTAMP'2024-01-01 00:00:00'", "TIMESTAMP'2024-01-01 12:00:00'"},
		{"MAP<STRING, ARRAY<STRUCT<a: INT>>>", "map('k', array(named_struct('a', 2.0D)))", "map('k', array(named_struct('a', 2.5D)))"},
		{"INT", "cast(NULL AS STRING)", "'2'"},
	} {
		must(t, s.Exec(t.Context(), "CREATE OR REPLACE TABLE t (v "+test.column+")"))
		must(t, s.SQL("SELECT "+test.fits+" v").Write().Mode(frame.Append).SaveAsTable(t.Context(), "t"))
		cut := s.SQL("SELECT " + test.isCut + " v").Write().Mode(frame.Append)
		for _, err := range []error{cut.SaveAsTable(t.Context(), "t"), cut.InsertInto(t.Context(), "t")} {
			if !errors.Is(err, sqlerr.Condition("INCOMPATIBLE_DATA_FOR_TABLE")) {
				t.Errorf("%s into %s gave %v", test.isCut, test.column, err)
			}
		}
	}
}

func TestAppendingJSONThatDrifts(t *testing.T) {
	s := newSession(t, frame.Warehouse(t.TempDir()))
	for _, day := range []string{
		`{"id":1,"score":null,"user":{"age":null},"tags":[]}`,
		`{"id":2,"score":5,"user":{"city":"Oslo","age":40},"tags":[{"k":1}]}`,
		`{"id":3,"score":null,"user":{"age":null},"tags":[],"new":true}`,
	} {
		must(t, s.Read().Stream("json", strings.NewReader(day)).Write().Mode(frame.Append).Option("mergeSchema", true).SaveAsTable(t.Context(), "t"))
	}
	holds(t, s, `{"id":1,"user":{},"tags":[]}`, `{"id":2,"score":5,"user":{"age":40,"city":"Oslo"},"tags":[{"k":1}]}`, `{"id":3,"user":{},"tags":[],"new":true}`)
}

func TestOverwritingPartOfATable(t *testing.T) {
	s, ctx := newSession(t, frame.Warehouse(t.TempDir())), t.Context()
	overwrite := func(query, option, value string) frame.Writer {
		return s.SQL(query).Write().Mode(frame.Overwrite).Option(option, value)
	}
	must(t, overwrite("SELECT id, id p FROM range(3)", "partitionOverwriteMode", "dynamic").PartitionBy("p").SaveAsTable(ctx, "t"))
	must(t, overwrite("SELECT 0 p, 10 id", "partitionOverwriteMode", "dynamic").SaveAsTable(ctx, "t"))
	must(t, overwrite("SELECT 11, 1", "partitionOverwriteMode", "dynamic").InsertInto(ctx, "t"))
	must(t, overwrite("SELECT 5 id, 5 p", "replaceWhere", "id < 10").SaveAsTable(ctx, "t"))
	holds(t, s, `{"id":5,"p":5}`, `{"id":10,"p":0}`, `{"id":11,"p":1}`)
}
