package frame_test

import (
	"database/sql"
	"encoding/json"
	"errors"
	"math"
	"strings"
	"testing"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/frame"
	"github.com/glintdf/glint/frame/frametest"
	"github.com/glintdf/glint/sqlerr"
)

func TestFromMapsTakesDecodedJSON(t *testing.T) {
	s := newSession(t)
	decoder := json.NewDecoder(strings.NewReader(`[{"id": 9007199254740993, "x": 1, "user": {"tags": ["a"]}}, {"x": 2.5, "none": null}]`))
	decoder.UseNumber()
	var rows []map[string]any
	must(t, decoder.Decode(&rows))
	frametest.Equal(t, s.FromMaps(rows),
		s.SQL("VALUES (9007199254740993, NULL, named_struct('tags', array('a')), 1D), (NULL, NULL, NULL, 2.5D) t(id, none, user, x)"))
}

func TestFromRowsMatchesFieldsByName(t *testing.T) {
	s := newSession(t)
	got := s.FromRows("n int, p struct<y: int, x: string>, day date", [][]any{{3.0, map[string]any{"x": "a", "y": 1}, "2024-02-29"}})
	frametest.Equal(t, got, s.SQL("SELECT 3 AS n, named_struct('y', 1, 'x', 'a') AS p, DATE'2024-02-29' AS day"))
}

func TestValuesThatDoNotFitAreRefused(t *testing.T) {
	s := newSession(t)
	column := func(a, b any) *frame.DataFrame { return s.FromMaps([]map[string]any{{"x": a}, {"x": b}}) }
	for i, df := range []*frame.DataFrame{
		column(1, "1"), column(0.5, 1<<53+1), column(-1, uint64(math.MaxUint64)), column([]any{1}, 1), column(map[string]any{"a": 1}, 1),
		s.FromRows("n int", [][]any{{1}, {2.75}}), s.FromRows("n int", [][]any{{1}, {1, 2}}),
		s.FromRows("p struct<x: int>", [][]any{{nil}, {map[string]any{"y": 1}}}),
	} {
		if err := df.Run(t.Context()); !errors.Is(err, sqlerr.DatatypeMismatch) || !strings.Contains(err.Error(), "Row 1") {
			t.Errorf("case %d gave %v", i, err)
		}
	}
}

func TestASchemaStandsForItsText(t *testing.T) {
	s := newSession(t)
	schema := columnar.Schema{{Name: "a b", Type: columnar.Int}}
	got := s.Range(0, 1).Select(expr.FromJSON(expr.Lit(`{"a b": 1}`), schema).As("j"), expr.Struct(expr.Lit("2")).Cast(schema).As("c"))
	frametest.Equal(t, got, s.SQL("SELECT named_struct('a b', 1) AS j, named_struct('a b', 2) AS c"))
}

func TestFirstAndValue(t *testing.T) {
	s, ctx := newSession(t), t.Context()
	var row, field numbered
	must(t, s.Range(7, 9).First(ctx, &row))
	must(t, s.Range(4, 5).Select(expr.Struct("id")).Value(ctx, &field))
	if row.ID != 7 || field.ID != 4 {
		t.Errorf("got %v and %v", row, field)
	}
	var n int
	if err := s.Range(0, 0).First(ctx, &n); !errors.Is(err, sql.ErrNoRows) {
		t.Errorf("an empty frame gave %v", err)
	}
	if s.Range(0, 2).Value(ctx, &n) == nil || s.Range(0, 1).Select("id", "id").Value(ctx, &n) == nil {
		t.Error("Value took one of several")
	}
}

func TestAFrameAsASubqueryHasOnlyItsOwnColumns(t *testing.T) {
	s := newSession(t)
	ids, others := s.Range(0, 5), s.Range(3, 9).ToDF("other")
	frametest.Equal(t, ids.Filter(col("id").In(others)), s.Range(3, 5), frametest.AnyOrder())
	frametest.Equal(t, ids.Filter(col("id").Gt(ids.Agg(expr.Avg("id")).Scalar())), s.Range(3, 5), frametest.AnyOrder())
	if err := ids.Filter(col("id").In(others.Select("id"))).Run(t.Context()); !errors.Is(err, sqlerr.UnresolvedColumn) {
		t.Errorf("a missing column gave %v", err)
	}
	if err := ids.Filter(col("id").In(newSession(t).Range(0, 1))).Run(t.Context()); !errors.Is(err, sqlerr.InvalidParameter) {
		t.Errorf("another session's frame gave %v", err)
	}
}

func TestParquetTagsNameColumns(t *testing.T) {
	type row struct {
		ID     int    `parquet:"user_id,delta"`
		Name   string `parquet:"other" json:"name"`
		Hidden int    `parquet:"-"`
	}
	s := newSession(t)
	frametest.Equal(t, s.FromStructs([]row{{1, "a", 2}}), s.FromRows("user_id bigint, name string", [][]any{{1, "a"}}))
}
