// Package limittest has the work that is hardest to keep within a memory limit, for the
// tests, which run it small, and for bench/limits, which runs it at full size.
package limittest

import (
	"fmt"
	"strconv"
	"strings"
)

// A Case is SQL that fails if its answer is wrong. In it $n is its size, and $dir an empty folder.
type Case struct {
	Name string
	// Setup writes the input files, if there are any. Its memory is not measured.
	Setup string
	// Work is statements with semicolons between.
	Work string
	// LimitMiB and Size are those of the benchmark. TestSize, unless 0, is several times too large for TestLimitMiB.
	LimitMiB, Size, TestSize int
}

// TestLimitMiB is the limit under which the tests run.
const TestLimitMiB = 32

// Statements returns a case's Setup or Work, ready to run.
func Statements(script string, size int, dir string) []string {
	script = strings.NewReplacer("$n", strconv.Itoa(size), "$dir", dir).Replace(script)
	return strings.FieldsFunc(script, func(c rune) bool { return c == ';' })
}

func write(folder, query string) string {
	return "INSERT OVERWRITE DIRECTORY '$dir/" + folder + "' USING parquet " + query
}

func writePartitions(folder string) string {
	return "CREATE TABLE " + folder + " USING parquet PARTITIONED BY (p) LOCATION '$dir/" + folder + "' AS SELECT id, id % $n AS p FROM range(20 * $n)"
}

func wideColumns(n int) string {
	columns := make([]string, n)
	for i := range columns {
		columns[i] = fmt.Sprintf("id * %d AS c%d", 2*i+1, i)
	}
	return strings.Join(columns, ", ")
}

const (
	input = " parquet.`$dir/in` "
	// longArray is one row whose array the optimizer cannot take for a constant.
	longArray = " (SELECT id AS k, sequence(id + 1, id + 20000) AS a FROM range(1)) "
)

// Cases lists the work.
var Cases = []Case{
	{Name: "window_set", LimitMiB: 128, Size: 20_000, TestSize: 4000, Work: `
		SELECT assert_true(sum(size(others)) = $n * ($n / 2 - 1))
		FROM (SELECT array_remove(collect_set(id) OVER (PARTITION BY id % 2), id) AS others FROM range($n))`},
	{Name: "joined_array", LimitMiB: 128, Size: 10_000, TestSize: 500, Work: `
		SELECT assert_true(sum(size(array_append(a, id))) = $n * 20001L) FROM range($n) JOIN` + longArray + `ON id % 1 = k`},
	{Name: "probing_array", LimitMiB: 128, Size: 10_000, TestSize: 500, Work: write("out", `
		SELECT /*+ BROADCAST(r) */ id, a FROM range($n) r JOIN`+longArray+`ON id % 1 = k`)},
	{Name: "embeddings", LimitMiB: 128, Size: 40_000, TestSize: 4000,
		Setup: write("in", "SELECT id, transform(sequence(1, 1536), i -> float(sin(id * i))) AS embedding FROM range($n)"),
		Work: write("out", "SELECT * FROM"+input) + `;
			SELECT assert_true(sum(size(embedding)) = $n * 1536) FROM parquet.` + "`$dir/out`"},
	{Name: "split_text", LimitMiB: 128, Size: 2000, TestSize: 100,
		Setup: write("in", "SELECT id, repeat(concat('w', id % 7, ' '), 30000) || id AS text FROM range($n)"),
		Work:  "SELECT assert_true(count(*) = $n * 30001L AND max(word) = 'w6') FROM (SELECT explode(split(text, ' ')) AS word FROM" + input + ")"},
	{Name: "skewed_text", LimitMiB: 128, Size: 4000, TestSize: 500,
		Setup: write("in", "SELECT id, repeat(md5(string(id)), if(id < $n, 4000, 0)) AS text FROM range(100 * $n)"),
		Work:  "SELECT assert_true(sum(length(upper(text))) = $n * 128000L) FROM" + input},
	{Name: "window_by_text", LimitMiB: 128, Size: 600, TestSize: 70, Work: `
		SELECT assert_true(count_if(place = $n - id) = $n)
		FROM (SELECT id, row_number() OVER (ORDER BY repeat(string(9999 - id), 250000)) AS place FROM range($n))`},
	{Name: "window_of_text", LimitMiB: 128, Size: 6000, TestSize: 700, Work: `
		SELECT assert_true(count_if(before < text AND text = greatest) = $n - 1)
		FROM (SELECT text, lag(text) OVER w AS before, max(text) OVER w AS greatest
			FROM (SELECT id, repeat(string(10000 + id), 20000) AS text FROM range($n)) WINDOW w AS (ORDER BY id))`},
	{Name: "sorted_arrays", LimitMiB: 128, Size: 4000, TestSize: 400, Work: write("out", `
		SELECT id, a FROM range($n) JOIN`+longArray+`ON id % 1 = k ORDER BY hash(id)`)},
	{Name: "grouped_text", LimitMiB: 128, Size: 6000, TestSize: 700, Work: `
		SELECT assert_true(count_if(rows = 2) = $n / 2)
		FROM (SELECT count(*) AS rows FROM range($n) GROUP BY repeat(string(10000 + id div 2), 20000))`},
	{Name: "cached_text", LimitMiB: 128, Size: 6000, TestSize: 700, Work: `
		CACHE TABLE texts AS SELECT id, repeat(string(10000 + id), 20000) AS text FROM range($n);
		SELECT assert_true(sum(length(text)) = $n * 100000L) FROM texts`},
	{Name: "json_arrays", LimitMiB: 128, Size: 3000, TestSize: 300, Work: `
		INSERT OVERWRITE DIRECTORY '$dir/out' USING json SELECT id, a FROM range($n) JOIN` + longArray + `ON id % 1 = k;
		SELECT assert_true(sum(size(a)) = $n * 20000L) FROM json.` + "`$dir/out`"},
	{Name: "nested_lambdas", LimitMiB: 128, Size: 8000, TestSize: 3000, Work: `
		SELECT assert_true(size(filter(a, x -> size(array_remove(a, x)) = $n - 1)) = $n)
		FROM (SELECT sequence(id + 1, id + $n) AS a FROM range(1))`},
	{Name: "small_files", LimitMiB: 128, Size: 50_000,
		Setup: writePartitions("small"),
		Work: "SELECT assert_true(count(*) = 200) FROM parquet.`$dir/small` WHERE p < 10;" +
			"SELECT assert_true(sum(id) = 10L * $n * (20 * $n - 1)) FROM parquet.`$dir/small`"},
	{Name: "median", LimitMiB: 128, Size: 50_000_000, TestSize: 8_000_000, Work: `
		SELECT assert_true(median(id % 100) = 49.5) FROM range($n)`},
	{Name: "median_512", LimitMiB: 512, Size: 50_000_000, Work: `
		SELECT assert_true(median(id % 100) = 49.5) FROM range($n)`},
	{Name: "hot_percentile", LimitMiB: 128, Size: 30_000_000, TestSize: 6_000_000, Work: `
		SELECT assert_true(count_if(k < 0 AND middle = ($n + 99999) / 2) = 1)
		FROM (SELECT if(id < 100000, id, -1) AS k, percentile(id, 0.5) AS middle FROM range($n) GROUP BY k)`},
	{Name: "window_median", LimitMiB: 128, Size: 30_000_000, TestSize: 4_000_000, Work: `
		SELECT assert_true(count_if(id < middle) = $n / 2)
		FROM (SELECT id, median(id) OVER (PARTITION BY id < 0) AS middle FROM range($n))`},
	{Name: "mode", LimitMiB: 128, Size: 20_000_000, TestSize: 1_000_000, Work: `
		SELECT assert_true(mode(if(id = 7, 12345, id)) = 12345) FROM range($n)`},
	{Name: "wide_rows", LimitMiB: 512, Size: 500_000, TestSize: 20_000,
		Setup: write("in", "SELECT "+wideColumns(400)+" FROM range($n)"),
		Work:  "SELECT assert_true(max(hash(*)) > 2e9) FROM" + input},
	{Name: "many_partitions", LimitMiB: 128, Size: 10_000, Work: writePartitions("many")},
}
