package scan_test

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/glintdf/glint/frame"
)

// Each score is shared by about a hundred rows, which lie in all the files.
func TestATopKFetchesItsOtherColumnsLate(t *testing.T) {
	const rows, files, scores = 1_200_000, 3, 12_007
	score := func(id int64) int64 { return id * 7919 % scores }
	s, dir := newSession(t, frame.Threads(3), frame.Config("spark.sql.warehouse.dir", t.TempDir())), t.TempDir()
	file := func(i int64) string { return filepath.Join(dir, fmt.Sprint(i, ".parquet")) }
	for i := range int64(files) {
		part := s.Range(i*rows/files, (i+1)*rows/files).Select("id", fmt.Sprint("id * 7919 % ", scores, " AS score"), "array(string(id)) AS texts")
		must(t, part.Write().Option("rowGroupRows", 150_000).Parquet(t.Context(), file(i)))
	}
	must(t, s.ReadParquet(dir).CreateTempView(t.Context(), "folder"))
	must(t, s.Read().Load("parquet", file(0), file(1), file(0)).CreateTempView(t.Context(), "twice"))
	must(t, s.Exec(t.Context(), "CREATE TABLE stored AS SELECT * FROM folder"))

	all := make([]int64, rows)
	for id := range all {
		all[id] = int64(id)
	}
	for table, ids := range map[string][]int64{"folder": all, "stored": all, "twice": slices.Concat(all[:2*rows/files], all[:rows/files])} {
		want := slices.DeleteFunc(slices.Clone(ids), func(id int64) bool { return id%3 == 0 || score(id) < scores-3 })
		slices.SortStableFunc(want, func(x, y int64) int { return cmp.Compare(score(y), score(x)) })
		for _, order := range []string{"score DESC", "1 - score"} {
			df := s.SQL("SELECT bigint(texts[0]) FROM " + table + " WHERE id % 3 > 0 ORDER BY " + order + " LIMIT 100 OFFSET 5")
			var got []int64
			if must(t, df.Collect(t.Context(), &got)); !slices.Equal(got, want[5:105]) {
				t.Errorf("%s by %s: got %v, want %v", table, order, got, want[5:105])
			}
			if plan, err := df.ExplainAnalyze(t.Context()); err != nil || !strings.Contains(plan, "keys(row_key)  (rows=105 ") {
				t.Errorf("%s by %s did not fetch late: %v\n%s", table, order, err, plan)
			}
		}
	}
}
