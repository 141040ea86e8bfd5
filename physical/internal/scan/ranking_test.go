package scan_test

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"testing"

	"github.com/glintdf/glint/frame"
)

func TestTheNewestRowsAreFoundFromTheEnd(t *testing.T) {
	const rows, files, rowsPerGroup = 900_000, 3, 100_000
	dir := t.TempDir()
	for i := range int64(files) {
		part := newSession(t).Range(i*rows/files, (i+1)*rows/files).Select("id", "string(id) AS text", "id div 450000 AS half")
		must(t, part.Write().Option("rowGroupRows", rowsPerGroup).Parquet(t.Context(), filepath.Join(dir, fmt.Sprint(i, ".parquet"))))
	}
	for _, threads := range []int{1, 4} {
		for _, cached := range []bool{false, true} {
			s := newSession(t, frame.Threads(threads))
			log := s.ReadParquet(dir)
			if cached {
				log = log.Cache()
			}
			must(t, log.CreateTempView(t.Context(), "log"))
			cases := map[string][]int64{
				"SELECT bigint(text) FROM log WHERE id % 50000 = 7 OR id = 899999 ORDER BY id DESC LIMIT 4": {899_999, 850_007, 800_007, 750_007},
				"SELECT bigint(text) FROM log WHERE id % 200000 = 7 ORDER BY id DESC LIMIT 9":               {800_007, 600_007, 400_007, 200_007, 7},
			}
			cases["SELECT id FROM log QUALIFY row_number() OVER (PARTITION BY id % 3 ORDER BY id DESC) = 2 ORDER BY id"] = []int64{899_994, 899_995, 899_996}
			// The cutoff passes a grouping, whose rows must still be read in the table's order.
			cases["SELECT first(id) FROM log GROUP BY half ORDER BY half DESC LIMIT 1"] = []int64{450_000}
			for query, want := range cases {
				var got []int64
				if must(t, s.SQL(query).Collect(t.Context(), &got)); !slices.Equal(got, want) {
					t.Errorf("%s, on %d threads: got %v, want %v", query, threads, got, want)
				}
			}
			plan, err := s.SQL("SELECT * FROM log ORDER BY id DESC LIMIT 3").ExplainAnalyze(t.Context())
			must(t, err)
			scanned, err := strconv.Atoi(regexp.MustCompile(`cutoff\(id\) +\(rows=(\d+)`).FindStringSubmatch(plan)[1])
			if must(t, err); threads == 1 && scanned > rows/4 {
				t.Errorf("the scan did not start at the end:\n%s", plan)
			}
		}
	}
}
