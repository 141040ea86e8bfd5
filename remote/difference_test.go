package remote_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/glintdf/glint/frame"
	"github.com/glintdf/glint/frame/backendtest"
	"github.com/glintdf/glint/remote"
	"github.com/glintdf/glint/sqlerr"
)

func expectRows(t *testing.T, df *frame.DataFrame, want string) {
	t.Helper()
	if got := backendtest.Summary(t, df); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

// Each refusal must be needed: once its difference is accepted, Spark does give another answer.
func (url spark) differencesAreRefused(t *testing.T) {
	paris := frame.TimeZone("Europe/Paris")
	local, err := frame.NewSession(paris)
	must(t, err)
	t.Cleanup(func() { must(t, local.Close()) })
	for name, query := range map[string]string{
		"rollup":                "SELECT count(*) n FROM range(0) GROUP BY ROLLUP(id)",
		"sample":                "SELECT sum(id) n FROM (SELECT * FROM range(0, 999, 1, 7)) TABLESAMPLE (50 PERCENT) REPEATABLE (1)",
		"in-subquery":           "SELECT id IN (SELECT * FROM VALUES 1, NULL) n FROM range(1)",
		"natural-join":          "SELECT count(*) n FROM (SELECT 1 a) NATURAL JOIN (SELECT 2 A)",
		"abs":                   "SELECT abs(-1234567890123456789012345678901234567BD) n",
		"negative":              "SELECT -d n FROM VALUES (1234567890123456789012345678901234567BD) t(d)",
		"asinh":                 "SELECT asinh(-1e9) n",
		"uuid":                  "SELECT uuid(1) n",
		"array_distinct":        "WITH t AS (SELECT array(0.0D, -0.0D) a) SELECT array_distinct(a) n FROM t",
		"array_union":           "SELECT array_union(array(0.0D), array(-0.0D)) n",
		"array_intersect":       "SELECT array_intersect(array(0.0D), array(-0.0D)) n",
		"array_except":          "SELECT array_except(array(0.0D), array(-0.0D)) n",
		"arrays_overlap":        "SELECT arrays_overlap(array(0.0D), array(-0.0D)) n",
		"regexp_count":          "SELECT regexp_count('😀', 'x*') n",
		"regexp_instr":          "SELECT regexp_instr('😀a', 'a') n",
		"mask":                  "SELECT mask('😀', 'X', 'x', 'n', '*') n",
		"luhn_check":            "SELECT luhn_check('١٨') n",
		"levenshtein":           "SELECT levenshtein('a', 'b', k) n FROM VALUES (int(NULL)), (1) t(k)",
		"slice":                 "SELECT slice(array(1, 2, 3), 2, 2147483647) n",
		"pmod":                  "SELECT pmod(-2147483647, -2147483648) n",
		"parse_url":             "SELECT parse_url('http://a/?xy=1', 'QUERY', 'x.') n",
		"format_string":         "SELECT printf('%s', DATE '2024-01-01') n",
		"to_json":               "SELECT to_json(map(DATE '2024-01-01', 1)) n",
		"from_xml":              "SELECT from_xml('<r><a>x</a><b>1</b></r>', 'a INT, b INT').b n",
		"xpath_int":             "SELECT xpath_int('<a>1e3</a>', 'a') n",
		"date_format":           "SELECT date_format(TIMESTAMP '2024-01-01', 'zzzz') n",
		"approx_count_distinct": "SELECT approx_count_distinct(id) n FROM range(1900)",
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := url.session(t, paris)
			expectError(t, s.SQL(query).Run(t.Context()), remote.Refused, "add "+name+" to")
			expectError(t, s.Exec(t.Context(), "CREATE TEMP VIEW v AS "+query), remote.Refused, "add "+name+" to")
			must(t, s.Set("glint.remote.accept", "folder, "+name))
			if theirs := shown(t, s.SQL(query)); theirs == shown(t, local.SQL(query)) {
				t.Errorf("both give\n%s", theirs)
			}
		})
	}
	expectError(t, url.session(t).SQL("SELECT array_distinct(absent)").Run(t.Context()), sqlerr.UnresolvedColumn, "`absent`")
}

func (url spark) overwritesLoseNothing(t *testing.T) {
	s, ctx, dir := url.session(t), t.Context(), filepath.Join(t.TempDir(), "rows [1]")
	rows, failing := s.SQL("VALUES (1, 'x'), (2, 'y')").ToDF("n", "k"), s.Range(0, 1).Select("int(1 DIV id) AS n", "'x' AS k")
	overwrite := func(df *frame.DataFrame) frame.Writer { return df.Write().Mode(frame.Overwrite).PartitionBy("k") }
	kept := frame.ReadParquet(dir)
	must(t, overwrite(rows).Parquet(ctx, dir))
	expectError(t, overwrite(failing).Parquet(ctx, dir), remote.Refused, "add overwrite to")
	expectError(t, s.Exec(ctx, "INSERT OVERWRITE DIRECTORY '"+dir+"' USING parquet SELECT 1"), remote.Refused, "add overwrite to")
	expectError(t, overwrite(failing).Option("partitionOverwriteMode", "dynamic").Parquet(ctx, dir), sqlerr.DivideByZero, "")
	expectError(t, rows.WithColumn("K", "").Write().Mode(frame.Append).PartitionBy("k").Parquet(ctx, dir), remote.Refused, "add empty-values to")
	expectRows(t, kept, "n,k [[1 x] [2 y]]")
	must(t, s.Set("spark.sql.sources.partitionOverwriteMode", "dynamic"))
	must(t, overwrite(s.SQL("SELECT 3 n, 'y' k")).Parquet(ctx, dir))
	expectRows(t, kept, "n,k [[1 x] [3 y]]")

	must(t, overwrite(rows).SaveAsTable(ctx, "glint_kept"))
	expectError(t, overwrite(failing).SaveAsTable(ctx, "glint_kept"), remote.Refused, "`glint_kept`")
	expectError(t, failing.Write().Mode(frame.Overwrite).InsertInto(ctx, "glint_kept"), remote.Refused, "`glint_kept`")
	expectError(t, s.Exec(ctx, "INSERT OVERWRITE glint_kept PARTITION (k = 'x') SELECT 5"), remote.Refused, "`glint_kept`")
	must(t, s.Exec(ctx, "INSERT OVERWRITE glint_kept PARTITION (k) SELECT 5, 'x'"))
	expectRows(t, s.Table("glint_kept").OrderBy("n"), "n,k [[2 y] [5 x]]")
	must(t, s.Exec(ctx, "DROP TABLE glint_kept"))

	expectError(t, rows.Write().CSV(ctx, filepath.Join(t.TempDir(), "out.csv")), remote.Refused, "add folder to")
	nulls, column := s.SQL("VALUES (1), (NULL)"), filepath.Join(t.TempDir(), "out")
	expectError(t, nulls.Write().CSV(ctx, column), remote.Refused, "add empty-values to")
	must(t, s.Set("glint.remote.accept", "all"))
	must(t, nulls.Write().Mode(frame.Overwrite).CSV(ctx, column))
	expectRows(t, frame.ReadCSV(column), "col1 [[1]]")
}

func (url spark) viewsSeeNewFiles(t *testing.T) {
	s, ctx, path := url.session(t), t.Context(), file(t, "a.csv", "n\n1\n")
	dir := filepath.Dir(path)
	must(t, s.Exec(ctx, "CREATE TEMP VIEW a USING csv OPTIONS (path '"+dir+"')"))
	must(t, s.Exec(ctx, "CREATE TEMP VIEW b AS SELECT * FROM a"))
	must(t, s.Table("b").CreateTempView(ctx, "c"))
	must(t, s.ReadCSV(dir).CreateTempView(ctx, "d"))
	must(t, s.Table("d").Filter("n > 1").CreateOrReplaceTempView(ctx, "d"))
	must(t, os.WriteFile(path, []byte("n\n1\n20\n"), 0o600))
	must(t, os.WriteFile(filepath.Join(dir, "b.csv"), []byte("n\n300\n"), 0o600))
	for view, want := range map[string]string{"a": "321", "B": "321", "c": "321", "d": "320"} {
		expectRows(t, s.SQL("SELECT sum(n) s FROM "+view), "s [["+want+"]]")
	}
	must(t, s.Exec(ctx, "CACHE TABLE a"))
	if plan, err := s.Table("a").Explain(ctx); err != nil || !strings.Contains(plan, "InMemoryRelation") {
		t.Errorf("got %s, %v", plan, err)
	}
	for _, statement := range []string{"CREATE DATABASE glint_other", "CREATE TABLE glint_t AS SELECT 1 m", "CREATE TABLE glint_other.glint_t AS SELECT 2 m"} {
		must(t, s.Exec(ctx, statement))
	}
	must(t, s.Table("glint_t").CrossJoin(s.ReadCSV(path)).CreateTempView(ctx, "e"))
	must(t, s.Exec(ctx, "USE glint_other"))
	expectRows(t, s.SQL("SELECT max(m) m FROM e"), "m [[1]]")
	for _, statement := range []string{"USE default", "DROP DATABASE glint_other CASCADE", "DROP TABLE glint_t", "DROP VIEW a"} {
		must(t, s.Exec(ctx, statement))
	}
	expectError(t, s.Table("a").Run(ctx), sqlerr.TableNotFound, "`a`")
}
