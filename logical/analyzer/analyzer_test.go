package analyzer_test

import (
	"errors"
	"fmt"
	"testing"

	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/frame"
	"github.com/glintdf/glint/sqlerr"
)

// The rules that SQL can reach are tested in sql/testdata. These are the ones that
// only data frames can.
func TestDataFrames(t *testing.T) {
	staff := frame.SQL("SELECT * FROM VALUES (1, NULL, 'a'), (2, 1, 'b'), (3, 1, 'b') t(id, boss, team)")
	reports := staff.Filter("boss IS NOT NULL")
	doubled := staff
	for range 40 {
		doubled = doubled.Union(doubled)
	}
	const ambiguous sqlerr.Condition = "AMBIGUOUS_COLUMN_REFERENCE"
	for name, c := range map[string]struct {
		df   *frame.DataFrame
		want string
		err  error
	}{
		"a frame joined to a filter of itself": {
			df:   staff.Join(reports, staff.Col("id").Eq(reports.Col("boss"))).Select(staff.Col("id"), reports.Col("id")).OrderBy(reports.Col("id")),
			want: "[[1 2] [1 3]]",
		},
		"a frame joined to itself":  {df: staff.Join(staff, staff.Col("id").Eq(staff.Col("id"))), err: ambiguous},
		"one side named twice":      {df: staff.Join(reports, staff.Col("id").Eq(staff.Col("boss"))), err: ambiguous},
		"a column of another frame": {df: staff.Select(reports.Col("id")), err: sqlerr.Condition("CANNOT_RESOLVE_DATAFRAME_COLUMN")},
		"dropped columns": {
			df:   staff.Select("team", "boss").WithColumn("n", expr.Lit(0)).Filter("id > 1").Drop("boss").OrderBy(expr.Col("id").Desc()).Limit(1),
			want: "[[b 0]]",
		},
		"an aggregate after Agg": {
			df:   staff.GroupBy("team").Agg(expr.Count("*").As("n")).WithColumn("m", expr.Col("n").Add(1)).Filter(expr.Sum("id").Gt(1)),
			want: "[[b 2 3]]",
		},
		"a column after DISTINCT": {df: staff.Select("team").Distinct().OrderBy("id"), err: sqlerr.UnresolvedColumn},
		"a replaced column": {
			df:   staff.WithColumn("ID", expr.Col("id").Mul(-1)).WithColumnRenamed("team", "t").OrderBy("id").Limit(1),
			want: "[[-3 1 b]]",
		},
		"fields by name": {
			df: frame.SQL("SELECT array(named_struct('a', 1, 'b', 'x')) s").
				UnionByNameAllowMissing(frame.SQL("SELECT 5 n, array(named_struct('c', true, 'A', 2L), NULL) S")).Select("string(s)", "n"),
			want: "[[[{1, x, null}] <nil>] [[{2, null, true}, null] 5]]",
		},
		"a plan that doubles forty times": {df: doubled, err: sqlerr.Condition("QUERY_TOO_COMPLEX")},
	} {
		var rows [][]any
		if err := c.df.Collect(t.Context(), &rows); !errors.Is(err, c.err) || err == nil && fmt.Sprint(rows) != c.want {
			t.Errorf("%s: got %v, %v; want %s, %v", name, rows, err, c.want, c.err)
		}
	}
}
