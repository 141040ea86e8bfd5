package frame_test

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/frame"
)

// cacheFixture is a session and a folder with the numbers 1 and 2 in a file.
type cacheFixture struct {
	*frame.Session
	t      *testing.T
	ctx    context.Context
	folder string
}

func newCacheFixture(t *testing.T, options ...frame.Option) cacheFixture {
	t.Helper()
	s, err := frame.NewSession(options...)
	f := cacheFixture{s, t, t.Context(), t.TempDir()}
	f.must(err)
	t.Cleanup(func() { f.must(s.Close()) })
	f.rewrite(`{"n":1,"m":20}` + "\n" + `{"n":2,"m":10}`)
	return f
}

func (f cacheFixture) must(err error) {
	f.t.Helper()
	if err != nil {
		f.t.Fatal(err)
	}
}

// rewrite changes the file behind the session's back, which shows whether it is read again.
func (f cacheFixture) rewrite(text string) {
	f.must(os.WriteFile(filepath.Join(f.folder, "a.json"), []byte(text), 0o600))
}

// settle makes the file old enough for its time to tell of a change.
func (f cacheFixture) settle() {
	f.must(os.Chtimes(filepath.Join(f.folder, "a.json"), time.Time{}, time.Now().Add(-time.Minute)))
}

func (f cacheFixture) expectCached(df *frame.DataFrame, want bool) {
	f.t.Helper()
	plan, err := df.Explain(f.ctx)
	if f.must(err); strings.Contains(plan, "Scan cached") != want {
		f.t.Fatalf("want the cache read: %t, got\n%s", want, plan)
	}
}

func (f cacheFixture) expect(df *frame.DataFrame, want ...int64) {
	f.t.Helper()
	var got []int64
	if f.must(df.Collect(f.ctx, &got)); !slices.Equal(got, want) {
		f.t.Fatalf("got %v, want %v", got, want)
	}
}

func TestCachedRowsServeLaterPlansUntilUnpersisted(t *testing.T) {
	f := newCacheFixture(t)
	read := func() *frame.DataFrame { return f.ReadJSON(f.folder).Filter(expr.Col("n").Gt(0)) }
	cached := read().Cache()
	f.expect(cached.Select("n"), 1, 2)
	f.rewrite(`{"n":7}`)
	f.expect(cached.As("l").Join(cached.As("r"), "n").Agg(expr.Sum("r.m")), 30)
	f.expect(read().Select("n"), 7)
	f.expect(f.ReadJSON(f.folder).Select("n"), 7)
	f.must(cached.Unpersist())
	f.expect(cached.Select("n"), 7)
}

func TestOnlyAWriteToItsFilesInvalidatesACache(t *testing.T) {
	f := newCacheFixture(t)
	cached := f.ReadJSON(f.folder).Select("n").Cache()
	doubled := cached.Select(expr.Col("n").Mul(2)).Cache()
	f.expect(doubled, 2, 4)
	f.rewrite(`{"n":7}`)
	f.must(cached.Write().JSON(f.ctx, filepath.Join(t.TempDir(), "elsewhere.json")))
	f.expect(doubled, 2, 4)
	f.must(cached.Write().JSON(f.ctx, filepath.Join(f.folder, "b.json")))
	f.expect(doubled, 14, 2, 4)
}

func TestCachingChangesNoMeaning(t *testing.T) {
	f := newCacheFixture(t)
	f.expect(f.ReadJSON(f.folder).Select("n").Cache().OrderBy("m"), 2, 1)

	f.must(f.Exec(f.ctx, "CREATE TEMP VIEW v AS SELECT 1L AS n"))
	plus := f.Table("v").Select(expr.Col("n").Add(1)).Cache()
	f.expect(plus, 2)
	f.must(f.Exec(f.ctx, "CREATE OR REPLACE TEMP VIEW v AS SELECT 5L AS n"))
	f.expect(plus, 6)

	hour := f.SQL("SELECT bigint(hour(timestamp_seconds(0)))").Cache()
	f.expect(hour, 0)
	f.must(f.Exec(f.ctx, "SET TIME ZONE '+03:00'"))
	f.expect(hour, 3)
}

func TestCacheTable(t *testing.T) {
	f := newCacheFixture(t)
	f.must(f.ReadJSON(f.folder).CreateTempView(f.ctx, "eager"))
	f.must(f.Exec(f.ctx, "CACHE TABLE eager"))
	f.must(f.Exec(f.ctx, "CACHE LAZY TABLE later AS SELECT n FROM json.`"+f.folder+"`"))
	f.rewrite(`{"n":7}`)
	both := f.SQL("WITH e AS (SELECT n FROM eager) SELECT * FROM e UNION ALL SELECT * FROM later")
	f.expect(both, 1, 2, 7)
	f.rewrite(`{"n":8}`)
	f.must(f.Exec(f.ctx, "UNCACHE TABLE eager"))
	f.expect(both, 8, 7)
	f.must(f.Exec(f.ctx, "CLEAR CACHE"))
	f.expect(both, 8, 8)
}

func TestACacheLargerThanMemoryMovesToDisk(t *testing.T) {
	f := newCacheFixture(t, frame.MemoryLimit(16<<20), frame.Threads(2), frame.SpillDir(t.TempDir()))
	const rows = 500_000 // of 64 bytes that do not compress
	f.must(f.Exec(f.ctx, "CACHE TABLE big AS SELECT id, sha2(string(id), 256) AS s FROM range(?)", rows))
	f.expect(f.SQL("SELECT count(*) FROM big WHERE s = sha2(string(id), 256)"), rows)
	plan, err := f.SQL("SELECT s FROM big WHERE id = 123456").ExplainAnalyze(f.ctx)
	if f.must(err); !strings.Contains(plan, "Scan cached big") || !strings.Contains(plan, "rows=1 ") {
		t.Errorf("the cache was not read:\n%s", plan)
	}
}

func TestAPlanWrittenAlikeReadsTheCacheWhileItsFilesAreUnchanged(t *testing.T) {
	f := newCacheFixture(t)
	f.settle()
	read := func() *frame.DataFrame { return f.ReadJSON(f.folder).Select("n") }
	cached := read().Cache()
	f.expect(read(), 1, 2)
	f.expectCached(read(), true)

	f.rewrite(`{"n":3,"m":20}` + "\n" + `{"n":4,"m":10}`) // of the same size
	f.settle()
	f.expect(read(), 3, 4)
	f.expect(cached, 1, 2)
	// These rows are computed after the change, but from those before it.
	f.expect(cached.Select(expr.Col("n").Mul(2)).Cache(), 2, 4)
	f.expect(read().Select(expr.Col("n").Mul(2)), 6, 8)
}

func TestAServiceReloadsAFile(t *testing.T) {
	f := newCacheFixture(t)
	load := func() *frame.DataFrame { return f.ReadJSON(f.folder).Select("n").Cache() }
	f.settle()
	old, twin := load(), load()
	f.expect(old, 1, 2)
	f.expect(twin, 1, 2)
	f.rewrite(`{"n":7}`)
	reloaded := load()
	f.expect(reloaded, 7)
	f.must(old.Unpersist())
	f.must(old.Unpersist())
	f.rewrite(`{"n":8}`)
	f.expect(old, 8)
	f.expect(twin, 1, 2)
	f.expect(reloaded, 7)
}

func TestOnlyTheCachedPlanReadsRowsOfChanceOrTime(t *testing.T) {
	f := newCacheFixture(t)
	for _, query := range []string{
		"SELECT id, uuid() u FROM range(1000)", "SELECT id, current_timestamp() u FROM range(1000)",
		"SELECT id, id u FROM (FROM range(1000) SELECT id) TABLESAMPLE (50 PERCENT)", "SELECT id, (SELECT max(rand()) FROM range(3)) u FROM range(1000)",
	} {
		f.must(f.Exec(f.ctx, "CACHE TABLE a AS "+query))
		f.expectCached(f.SQL(query), false)
		f.expect(f.SQL("SELECT count(*) FROM (TABLE a EXCEPT TABLE a)"), 0)
		f.must(f.Exec(f.ctx, "DROP VIEW a"))
	}
}

func TestACacheFollowsTheCurrentDatabase(t *testing.T) {
	f := newCacheFixture(t, frame.Warehouse(t.TempDir()))
	letters := f.SQL("SELECT bigint(length(current_database()))").Cache()
	f.expect(letters, 7)
	f.must(f.Exec(f.ctx, "CREATE DATABASE shop"))
	f.must(f.Exec(f.ctx, "USE shop"))
	f.expect(letters, 4)
}

func TestCachedRowsAnswerAsTheirSourceDoes(t *testing.T) {
	f := newCacheFixture(t)
	const rows = `SELECT id, smallint(nullif(id % 19, 7) - 3) small, DATE '2026-01-01' + int(id % 400) day, if(id = 299999, NULL, id) late,
		concat('https://example.com/größe/', nullif(id div 2 * 7919 % 140001, 5)) page, concat('the quick brown fox ', id, ' jumps over the dog') note
		FROM range(300000)`
	f.must(f.Exec(f.ctx, "CACHE TABLE cached AS "+rows+" WHERE id >= 0"))
	f.must(f.Exec(f.ctx, "CREATE TEMP VIEW source AS "+rows))
	for _, query := range []string{
		"SELECT explode(array(count(*), count(small), min(small), max(late), sum(small))) FROM ?",
		"SELECT sum(id) FROM ? WHERE small <> 0",
		"SELECT sum(id) FROM ? WHERE NOT (small < 5) AND small < 9",
		"SELECT sum(length(note)) FROM ? WHERE day BETWEEN DATE '2026-02-01' AND DATE '2026-02-03'",
		"SELECT sum(length(page)) FROM ? WHERE page LIKE '%12%' AND note LIKE '%3 j%'",
		"SELECT count(DISTINCT substr(page, 25)) FROM ?",
		"SELECT explode(array(count(DISTINCT page), count(page), count(DISTINCT page, small))) FROM ?",
		"SELECT explode(array(count(DISTINCT page), hash(max(page)))) FROM ? WHERE small > 2",
		"SELECT sum(hash(*)) FROM (SELECT page, small > 3, count(*), max(page), sum(id) FROM ? GROUP BY 1, 2)",
		"SELECT id FROM ? ORDER BY late LIMIT 3",
		"SELECT id FROM ? ORDER BY id LIMIT 3",
	} {
		var want []int64
		f.expectCached(f.SQL(strings.Replace(query, "?", "source", 1)), false)
		f.must(f.SQL(strings.Replace(query, "?", "source", 1)).Collect(f.ctx, &want))
		f.expect(f.SQL(strings.Replace(query, "?", "cached", 1)), want...)
	}
	plan, err := f.SQL("SELECT DISTINCT page FROM cached").Explain(f.ctx)
	if f.must(err); !strings.Contains(plan, "Encode page") {
		t.Errorf("the strings are not grouped by their codes:\n%s", plan)
	}
}
