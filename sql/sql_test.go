package sql_test

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/expr/function"
	"github.com/glintdf/glint/internal/lex"
	"github.com/glintdf/glint/io"
	"github.com/glintdf/glint/logical"
	"github.com/glintdf/glint/logical/analyzer"
	"github.com/glintdf/glint/physical/eval"
	"github.com/glintdf/glint/sql"
	"github.com/glintdf/glint/sqlerr"
)

func ExampleParse() {
	plan, err := sql.Parse("SELECT name FROM users WHERE age > ?", sql.Options{Positional: []expr.Expr{expr.IntLiteral(columnar.Int, 30)}})
	if err != nil {
		fmt.Println(err)
		return
	}
	fmt.Print(logical.Format(plan))
	// Output:
	// Project name
	//   Filter (age > 30)
	//     Relation users
}

func TestErrorsShowThePlace(t *testing.T) {
	s := newSession(t)
	for query, want := range map[string]string{
		"SELECT id\nFROM emp\nWHERE (id > 1 ORDER BY id": "[PARSE_SYNTAX_ERROR] Syntax error at or near 'ORDER': expected ')'.\n" +
			"at line 3, column 15:\nWHERE (id > 1 ORDER BY id\n              ^",
		"SELECT 'é', namr FROM emp": "[UNRESOLVED_COLUMN.WITH_SUGGESTION] There is no column named `namr`. Did you mean `name`?\n" +
			"at line 1, column 13:\nSELECT 'é', namr FROM emp\n            ^",
		"SELECT 1 FROM emps": "[TABLE_OR_VIEW_NOT_FOUND] There is no table or view named `emps`. Did you mean `emp`?\n" +
			"at line 1, column 15:\nSELECT 1 FROM emps\n              ^",
	} {
		if _, err := s.rows(query); err == nil || err.Error() != want {
			t.Errorf("got\n%v\nwant\n%s", err, want)
		}
	}
}

func TestUnsupportedSyntaxSaysSo(t *testing.T) {
	for _, text := range []string{
		"CREATE TABLE t (a INT) STORED AS orc",
		"SELECT TRANSFORM (a) USING 'cat' FROM t",
		"SELECT * FROM t TABLESAMPLE (BUCKET 1 OUT OF 2 ON a)", "EXPLAIN CODEGEN SELECT 1",
		"INSERT OVERWRITE DIRECTORY 'd' STORED AS orc SELECT 1",
	} {
		if _, err := sql.Parse(text, sql.Options{}); !errors.Is(err, sqlerr.Unsupported) {
			t.Errorf("%s: %v", text, err)
		}
	}
}

func TestParametersAreValues(t *testing.T) {
	text, one := expr.StringLiteral("x' OR '1'='1"), expr.IntLiteral(columnar.Int, 1)
	plan, err := sql.Parse("SELECT '?', ? FROM IDENTIFIER(:table) /* :no ? */ ORDER BY ?", sql.Options{
		Positional: []expr.Expr{text, one}, Named: map[string]expr.Expr{"table": expr.StringLiteral("`a b`")},
	})
	if err != nil {
		t.Fatal(err)
	}
	sort := plan.(*logical.Sort)
	project := sort.Input.(*logical.Project)
	if _, isOrdinal := sort.Keys[0].Input.(*expr.Ordinal); !isOrdinal || project.Items[1] != text ||
		!slices.Equal(project.Input.(*logical.Relation).Name, []string{"a b"}) {
		t.Errorf("got\n%s", logical.Format(plan))
	}
	for query, condition := range map[string]sqlerr.Condition{
		"SELECT 1": "INVALID_SQL_ARG", "SELECT ?, ?": "UNBOUND_SQL_PARAMETER", "SELECT * FROM IDENTIFIER(?)": sqlerr.ParseSyntax,
	} {
		if _, err := sql.Parse(query, sql.Options{Positional: []expr.Expr{expr.StringLiteral("t; DROP VIEW t")}}); !errors.Is(err, condition) {
			t.Errorf("%s: got %v, want %v", query, err, condition)
		}
	}
}

func TestSplit(t *testing.T) {
	const script = "-- a; b\nSELECT ';', `;`; /* ; /* ; */ */ ;;\nSELECT \"\\\";\" -- end;\n"
	want := []sql.Piece{{Text: "SELECT ';', `;`", Offset: 8}, {Text: `SELECT "\";"`, Offset: 44}}
	if got := sql.Split(script); !slices.Equal(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
	if got := sql.Complete(script); got != 43 {
		t.Errorf("the closed statements end at %d, want 43", got)
	}
}

func nested(before, core, after string, depth int) string {
	return strings.Repeat(before, depth) + core + strings.Repeat(after, depth)
}

func TestNestingIsLimited(t *testing.T) {
	s := newSession(t)
	for name, build := range map[string]func(depth int) string{
		"parentheses": func(n int) string { return "SELECT " + nested("(", "1", ")", n) },
		"signs":       func(n int) string { return "SELECT " + nested("+ ", "1", "", n) },
		"NOT":         func(n int) string { return "SELECT " + nested("NOT ", "true", "", n) },
		"CASE":        func(n int) string { return "SELECT " + nested("CASE WHEN true THEN ", "1", " END", n) },
		"tables":      func(n int) string { return nested("SELECT * FROM (", "SELECT 1", ")", n) },
		"types":       func(n int) string { return "SELECT NULL::" + nested("ARRAY<", "INT", ">", n) + " IS NULL" },
	} {
		if _, err := s.rows(build(lex.MaxDepth - 10)); err != nil {
			t.Errorf("%s within the limit: %v", name, err)
		}
		if _, err := s.rows(build(lex.MaxDepth + 10)); !errors.Is(err, sqlerr.Condition("FAILED_TO_PARSE_TOO_COMPLEX")) {
			t.Errorf("%s past the limit: %v", name, err)
		}
	}
	for name, query := range map[string]string{
		"a long sum":   "SELECT 1" + strings.Repeat(" + 1", 20_000),
		"a long union": "SELECT 1" + strings.Repeat(" UNION ALL SELECT 1", 20_000),
	} {
		if _, err := s.rows(query); !errors.Is(err, sqlerr.Condition("QUERY_TOO_COMPLEX")) {
			t.Errorf("%s: %.200v", name, err)
		}
	}
}

// FuzzParse checks that any text gives a plan or an error of its own, in the parser
// and in the analyzer.
func FuzzParse(f *testing.F) {
	for _, name := range []string{"syntax", "names", "grouping", "queries", "variables", "routines"} {
		for _, c := range readCases(f, filepath.Join("testdata", name+".test")) {
			f.Add(c.sql)
		}
	}
	s := newSession(f)
	env := analyzer.Env{
		Catalog: s.Catalog, Settings: s.Settings(), IsFormat: s.Access().Known,
		Binder: &function.Binder{Registry: s.Catalog.Functions(), Zone: time.UTC, Evaluate: eval.Constant},
		Open: func(context.Context, *logical.Read) (io.Table, error) {
			return nil, sqlerr.New(sqlerr.PathNotFound, "The fuzzer has no files.")
		},
	}
	f.Fuzz(func(t *testing.T, text string) {
		plan, err := sql.Parse(text, sql.Options{})
		if err == nil {
			_, err = analyzer.Analyze(t.Context(), plan, env)
		}
		if _, named := errors.AsType[*sqlerr.Error](err); err != nil && !named || errors.Is(err, sqlerr.Internal) {
			t.Fatal(err)
		}
	})
}

func TestRewritesDoNotCopyTheirArguments(t *testing.T) {
	s := newSession(t)
	for _, form := range [][2]string{
		{"CASE ", " WHEN 1 THEN 1 WHEN 2 THEN 2 END"}, {"nullif(", ", 0)"}, {"nullifzero(", ")"}, {"int(nanvl(", ", 0))"},
		{"if(", " BETWEEN 1 AND 2, 2, 0)"}, {"if(", " IN (id, -id), 2, 0)"}, {"if(string(", ") LIKE ANY ('1', '2'), 2, 0)"},
	} {
		query := "SELECT " + strings.Repeat(form[0], 40) + "id" + strings.Repeat(form[1], 40) + " FROM emp WHERE id = 2"
		if got, err := s.rows(query); err != nil || !slices.Equal(got, []string{"2"}) {
			t.Errorf("%sx%s: got %q, %.200v", form[0], form[1], got, err)
		}
	}
}

func numbered(format string, n int, separator string) string {
	parts := make([]string, n)
	for i := range parts {
		parts[i] = strings.NewReplacer("#", fmt.Sprint(i+1), "@", fmt.Sprint(i)).Replace(format)
	}
	return strings.Join(parts, separator)
}

// BenchmarkPlanning takes large queries from text to a physical plan.
func BenchmarkPlanning(b *testing.B) {
	wide := "(SELECT " + numbered("id + # AS c#", 2000, ", ") + " FROM range(9))"
	for name, query := range map[string]string{
		"in list":         "SELECT id FROM range(9) WHERE id IN (" + numbered("#", 10_000, ", ") + ")",
		"or chain":        "SELECT id FROM range(9) WHERE " + numbered("id = #", 5000, " OR "),
		"long sum":        "SELECT id + " + numbered("#", 2000, " + ") + " FROM range(9) GROUP BY id",
		"columns":         "SELECT " + numbered("c#", 2000, ", ") + " FROM " + wide + " WHERE c7 > 0 ORDER BY c9",
		"aggregates":      "SELECT c1, " + numbered("sum(c#)", 2000, ", ") + " FROM " + wide + " GROUP BY c1",
		"keys":            "SELECT * FROM " + wide + " GROUP BY ALL ORDER BY ALL",
		"wide union":      "SELECT * FROM " + wide + " UNION SELECT * FROM " + wide,
		"joins":           "SELECT count(*) FROM range(9) t0 " + numbered("JOIN range(#) t# ON t#.id = t@.id", 39, " "),
		"star joins":      "SELECT count(*) FROM range(999) t0, " + numbered("range(#) t#", 39, ", ") + " WHERE " + numbered("t#.id = t0.id % #", 39, " AND "),
		"unions":          numbered("SELECT # FROM range(9)", 2000, " UNION ALL "),
		"values":          "VALUES " + numbered("(#, 'a#', #.5)", 10_000, ", "),
		"common":          "WITH t0 AS (SELECT * FROM range(9)), " + numbered("t# AS (SELECT id + 1 AS id FROM t@)", 500, ", ") + " SELECT * FROM t500",
		"common filters":  "WITH t0 AS (SELECT * FROM range(9)), " + numbered("t# AS (SELECT id + 1 AS id FROM t@ WHERE id > -#)", 1000, ", ") + " SELECT * FROM t1000",
		"with columns":    "FROM range(9) " + numbered("|> SET c# = id + #", 1000, " "),
		"chained columns": "FROM range(9) |> EXTEND id AS c0 " + numbered("|> SET c# = c@ + 1", 1000, " "),
		"aliases":         "SELECT id AS c0, " + numbered("c@ + 1 AS c#", 500, ", ") + " FROM range(9)",
	} {
		b.Run(name, func(b *testing.B) {
			s := newSession(b)
			for b.Loop() {
				if _, err := s.rows("EXPLAIN " + query); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

// BenchmarkPlanningGrowth runs each shape, on no rows, at two sizes. Ten times the size should cost at most twenty times as much.
func BenchmarkPlanningGrowth(b *testing.B) {
	for name, query := range map[string]func(n int) string{
		"scalar subqueries": func(n int) string {
			return "SELECT " + numbered("(SELECT max(id) FROM no_rows WHERE id > #)", n, ", ") + " FROM no_rows"
		},
		"scalar subqueries of different tables": func(n int) string {
			return "SELECT " + numbered("(SELECT max(id) FROM range(#, 0))", n, ", ") + " FROM no_rows"
		},
		"correlated subqueries": func(n int) string {
			return "SELECT " + numbered("(SELECT max(id + #) FROM no_rows WHERE id = t.id)", n, ", ") + " FROM no_rows t"
		},
		"left joins": func(n int) string {
			return "SELECT * FROM no_rows t0 " + numbered("LEFT JOIN no_rows t# ON t#.id = t0.id", n, " ")
		},
		"windows": func(n int) string {
			return "SELECT " + numbered("sum(id) OVER (PARTITION BY id % #)", n, ", ") + " FROM no_rows"
		},
		"columns of one window": func(n int) string {
			return "SELECT " + numbered("sum(id + #) OVER (ORDER BY id)", n, ", ") + " FROM no_rows"
		},
		"nested CASE": func(n int) string {
			return "SELECT " + strings.Repeat("CASE ", n) + "id" + strings.Repeat(" WHEN 1 THEN 1 WHEN 2 THEN 2 END", n) + " AS c FROM no_rows"
		},
		"nested nullif": func(n int) string {
			return "SELECT " + strings.Repeat("nullif(", n) + "id" + strings.Repeat(", 0)", n) + " AS c FROM no_rows"
		},
	} {
		for _, n := range []int{50, 500} {
			b.Run(fmt.Sprint(name, "/", n), func(b *testing.B) {
				s, text := newSession(b), query(n)
				if _, err := s.rows("CREATE TEMP VIEW no_rows AS SELECT * FROM range(0); CACHE TABLE no_rows"); err != nil {
					b.Fatal(err)
				}
				for b.Loop() {
					if _, err := s.rows(text); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
	}
}
