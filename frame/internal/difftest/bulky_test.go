package difftest

import (
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/glintdf/glint/frame"
	"github.com/glintdf/glint/internal/limittest"
)

// A bulky query is a chain of stages over long, nested and wide values. Each stage reads the one before as t, and
// gives the same columns: a key id, a small number k, a string s, an array a, a struct r, and a struct w of many fields.
var bulkyStages = []string{
	// Functions whose results or intermediate values are far larger than their arguments.
	"SELECT id, k, repeat(left(s, 9), $long div 9) s, a, r, w FROM t",
	"SELECT id, k, left(replace(s, '1', repeat('1', 30)), $long) s, a, r, w FROM t",
	"SELECT id, k, s, slice(flatten(array_repeat(slice(a, 1, 500), 20)), 1, $many) a, r, w FROM t",
	"SELECT id, k, s, transform(slice(a, 1, 40), x -> x + size(array_remove(slice(a, 1, 2000), x))) a, r, w FROM t",
	"SELECT id, k, s, a, named_struct('words', split(left(s, 5000), '1'), 'm', map(k, a)) r, w FROM t",
	"SELECT id, k, if(k % 2 = 0, upper(s), NULL) s, coalesce(r.m[k], a) a, r, w FROM t",
	"SELECT * FROM t WHERE length(concat(s, s)) % 5 <> 1 OR array_contains(sort_array(a), id)",
	// Joins and generators, which repeat a long value for many rows.
	"SELECT t.id, t.k, d.s, t.a, d.r, t.w FROM t LEFT JOIN (SELECT * FROM bulky WHERE id < 5) d ON t.k = d.id",
	"SELECT /*+ BROADCAST(n) */ n.id, k, s, a, r, w FROM (SELECT * FROM t WHERE id < 4) t JOIN range($rows) n ON n.id % 4 = t.id",
	"SELECT /*+ MERGE(t) */ t.id, t.k, t.s, d.a, t.r, d.w FROM t JOIN bulky d ON t.id = d.id",
	"SELECT t.id, t.k, t.s, d.a, d.r, t.w FROM t ASOF LEFT JOIN bulky d ON t.k = d.k AND t.id > d.id",
	"SELECT id * ($rows div 3) + n AS id, k, s, a, r, w FROM (SELECT * FROM t WHERE id < 3) LATERAL VIEW explode(sequence(0, $rows div 3 - 1)) AS n",
	// Operators that hold rows.
	"SELECT id, k, lag(s) OVER o s, first(a) OVER o a, r, w FROM t WINDOW o AS (PARTITION BY k ORDER BY id)",
	"SELECT id, k, max(s) OVER (ORDER BY id) s, a, lead(r, 3) OVER (ORDER BY id) r, w FROM t",
	"SELECT id, int(rank() OVER (ORDER BY s, a) % 7) k, s, collect_list(id) OVER (PARTITION BY k ORDER BY id) a, r, w FROM t",
	"SELECT id, max(k) k, max(s) s, min(a) a, max_by(r, id) r, min(w) w FROM t GROUP BY id",
	"SELECT min(id) id, min(k) k, s, a, min_by(r, id) r, min_by(w, id) w FROM t GROUP BY s, a",
	"SELECT * FROM t ORDER BY s DESC, id LIMIT $rows div 2",
	"SELECT * FROM t ORDER BY a, id OFFSET 3",
	"SELECT /*+ REPARTITION(5, k) */ * FROM t",
}

const (
	bulkyRows   = 600
	bulkyFields = 150
)

var bulkySizes = strings.NewReplacer("$rows", fmt.Sprint(bulkyRows), "$long", "60000", "$many", "6000")

// bulkyTable returns the SQL of a table with about twice the limit's bytes, evenly spread or in some of its rows.
func bulkyTable(r *rand.Rand) string {
	fields := make([]string, bulkyFields)
	for i := range fields {
		fields[i] = fmt.Sprintf("id * %d AS f%d", i, i)
	}
	scale := []string{"1", "id % 3", "if(id % 200 > 170, 6, 0)", "if(id >= $rows * 0.8, 5, 0.01)"}[r.IntN(4)]
	return bulkySizes.Replace(fmt.Sprintf(`SELECT id, int(id %% 7) k, repeat(md5(string(id %% 300)), int($long / 32 * (%[1]s))) s,
		if(id %% 11 = 5, NULL, sequence(id, id + bigint($many * (%[1]s)))) a,
		named_struct('words', array(string(id), NULL), 'm', map(int(id %% 5), array(id))) r, struct(%[2]s) w FROM range($rows)`, scale, strings.Join(fields, ", ")))
}

func bulkyQuery(r *rand.Rand) string {
	steps, last := []string{"t0 AS (SELECT * FROM bulky)"}, 1+r.IntN(3)
	for i := 1; i <= last; i++ {
		stage := bulkySizes.Replace(bulkyStages[r.IntN(len(bulkyStages))])
		steps = append(steps, fmt.Sprintf("t%d AS (WITH t AS (SELECT * FROM t%d) %s)", i, i-1, stage))
	}
	return fmt.Sprintf("WITH %s\nSELECT id, xxhash64(k, s, a, r.words, map_entries(r.m), w) FROM t%d", strings.Join(steps, ",\n"), last)
}

// Under a small limit, bulky queries must give the answers that they give with ample memory, and keep to the limit.
func TestBulkyValuesKeepToTheLimit(t *testing.T) {
	const queriesPerTable = 4
	queries := *count
	if queries == 0 {
		queries = 2
	}
	model := newRunner(t, plain, frame.Config("glint.optimizer.enabled", "false"), frame.Threads(1))
	limited := newRunner(t, mode{name: "limited"}, frame.MemoryLimit(limittest.TestLimitMiB<<20))
	for seed := *first; seed < *first+queries; seed++ {
		if seed%queriesPerTable == 0 || seed == *first {
			r := rand.New(rand.NewPCG(uint64(seed/queriesPerTable), 2))
			table, path := bulkyTable(r), filepath.Join(limited.folder, "bulky")
			model.must(model.session.SQL(table).CreateOrReplaceTempView(t.Context(), "bulky"))
			stored := limited.session.SQL(table)
			if r.IntN(3) > 0 {
				checkLiveHeap(t, "writing "+table, func() { limited.must(stored.Write().Mode(frame.Overwrite).Parquet(t.Context(), path)) })
				stored = limited.session.ReadParquet(path)
			}
			limited.must(stored.CreateOrReplaceTempView(t.Context(), "bulky"))
		}
		r := rand.New(rand.NewPCG(uint64(seed), 3))
		query, threads := bulkyQuery(r), []string{"1", "2", "32"}[r.IntN(3)]
		what := fmt.Sprintf("seed %d, on %s threads:\n%s", seed, threads, query)
		limited.must(limited.session.Set("glint.threads", threads))
		want, got := model.run(model.session.SQL(query)), answer{}
		checkLiveHeap(t, what, func() { got = limited.run(limited.session.SQL(query)) })
		slices.Sort(got.Rows)
		slices.Sort(want.Rows)
		if got.failed() || want.failed() || !slices.Equal(got.Rows, want.Rows) {
			t.Errorf("%s\n got %.300v\nwant %.300v", what, got, want)
		}
	}
}

// checkLiveHeap allows what the manual does, the limit and 48 MiB, less half of that for the program's code and its garbage.
func checkLiveHeap(t *testing.T, what string, work func()) {
	t.Helper()
	if peak := limittest.PeakLiveHeap(work) >> 20; peak > limittest.TestLimitMiB+24 {
		t.Errorf("the live heap grew by %d MiB under a limit of %d, for %s", peak, limittest.TestLimitMiB, what)
	}
}

func TestHardCasesKeepToTheLimit(t *testing.T) {
	for i, c := range limittest.Cases {
		if c.TestSize == 0 {
			continue
		}
		t.Run(c.Name, func(t *testing.T) {
			r := newRunner(t, mode{name: c.Name}, frame.MemoryLimit(limittest.TestLimitMiB<<20), frame.Threads([]int{2, 32}[(i+*first)%2]))
			execute := func(script string) {
				for _, statement := range limittest.Statements(script, c.TestSize, r.folder) {
					r.must(r.session.Exec(t.Context(), statement))
				}
			}
			execute(c.Setup)
			checkLiveHeap(t, c.Name, func() { execute(c.Work) })
		})
	}
}
