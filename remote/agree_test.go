package remote_test

import (
	"database/sql"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/columnar/decimal"
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/frame"
	"github.com/glintdf/glint/frame/backendtest"
	"github.com/glintdf/glint/internal/vectortest"
	"github.com/glintdf/glint/remote"
	"github.com/glintdf/glint/sqlerr"
)

var col = expr.Col

type program = func(*frame.Session) *frame.DataFrame

// agree requires each program to give the same columns and rows on Spark as on the engine.
func (url spark) agree(t *testing.T, programs map[string]program, options ...frame.Option) {
	local, err := frame.NewSession(options...)
	must(t, err)
	t.Cleanup(func() { must(t, local.Close()) })
	cluster := url.session(t, options...)
	for name, build := range programs {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			if got, want := shown(t, build(cluster)), shown(t, build(local)); got != want {
				t.Errorf("Spark gave\n%s\nand the engine\n%s", got, want)
			}
		})
	}
}

// shown spells a frame's names, types and rows.
func shown(t *testing.T, df *frame.DataFrame) string {
	t.Helper()
	schema, err := df.Schema(t.Context())
	must(t, err)
	var out strings.Builder
	must(t, df.Show(t.Context(), frame.ShowTo(&out), frame.ShowRows(0), frame.ShowCellWidth(0), frame.ShowLineWidth(0)))
	return fmt.Sprintln(schema) + out.String()
}

func file(t *testing.T, name, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	must(t, os.WriteFile(path, []byte(content), 0o600))
	return path
}

func (url spark) programsAgree(t *testing.T) {
	orders := filepath.Join(t.TempDir(), "orders")
	must(t, frame.Range(0, 500).Select("id % 4 AS user_id", "id * 0.5D AS amount").Write().Parquet(t.Context(), orders))
	users := file(t, "users.jsonl", `{"user_id": 1, "country": "Peru"}`+"\n"+`{"user_id": 2, "country": "Fiji"}`+"\n"+`{"user_id": 3, "country": "Peru"}`)
	const odd = "a`b.c ${x} ' --"
	url.agree(t, map[string]program{
		"quickstart": func(s *frame.Session) *frame.DataFrame {
			return s.ReadParquet(orders).
				Filter(expr.Col("amount").Gt(100)).
				Join(s.ReadJSON(users), "user_id").
				GroupBy("country").
				Agg(expr.Sum("amount").As("total"), expr.Count("*").As("orders")).
				OrderBy(expr.Col("total").Desc()).
				Limit(10)
		},
		"odd names": func(s *frame.Session) *frame.DataFrame {
			return s.FromColumns(odd, []*int{new(1), nil, nil}).FillNull(2, odd).DropNull(odd).DropDuplicates(odd).Select(odd).
				WithColumn("text", odd+`\'); DROP TABLE t`).WithColumnRenamed(odd, odd+"2").OrderBy(col("`a``b.c ${x} ' --2`"))
		},
		"special syntax": func(s *frame.Session) *frame.DataFrame {
			return s.Range(1, 3).Select("extract(YEAR FROM DATE '2024-02-29') a", "timestampadd(MONTH, id, TIMESTAMP '2024-01-31 00:00') b",
				"trim(LEADING 'x' FROM 'xxyx') c", "trim('x' FROM 'xxyx') d", "position('b' IN 'abc') e", "'a_' LIKE 'a!_' ESCAPE '!' f", "7 DIV id g",
				"- -id h", "~id << 1 i", "struct(id AS k, 'v' AS `a b`) j", "CASE id WHEN 1 THEN 'one' END k", "try_cast('x' AS int) l", "(id, 2) IN ((1L, 2)) m",
				"aggregate(array(1, 2), 0L, (s, x) -> s + x * id) n", "CAST(NULL AS struct<`a b`: array<int>>) o", "year(current_date) > 2000 p",
				expr.SQL("if(id IN (SELECT 2), 1, 0) q"), expr.SQL("(SELECT max(id) FROM range(9)) AS r -- a comment"))
		},
		"aggregates' clauses": func(s *frame.Session) *frame.DataFrame {
			return s.Range(0, 6).Agg(expr.Func("listagg", col("id").Cast("string")).WithinGroup(col("id").Desc()).As("a"),
				expr.Sum("id").Where(col("id").Gt(3)).As("b"), expr.First(expr.When(col("id").Eq(4), 9)).IgnoreNulls().As("c"))
		},
		"columns of frames": func(s *frame.Session) *frame.DataFrame {
			a, b := s.Range(0, 4).WithColumn("list", expr.Array("id")), s.Range(2, 9).WithColumn("n", 5)
			id := a.Col("id")
			return a.LeftJoin(b, id.Eq(b.Col("id")).And(id.Between(0, 2).Or(id.In(7, 8)))).OrderBy(id.Desc()).Select(
				id.Cast("string").As("s"), a.Col("list").Get(0).As("e"), expr.When(b.Col("id").IsNull(), -1).Otherwise(id.Neg()).As("w"),
				expr.Max(b.Col("n")).Over(expr.Window{}).As("m")).OrderBy("s")
		},
		"constant keys": func(s *frame.Session) *frame.DataFrame {
			return s.Range(0, 3).OrderBy(expr.Lit(int32(5)), col("id").Desc()).GroupBy(expr.Lit(int32(9))).Count()
		},
		"pivot values": func(s *frame.Session) *frame.DataFrame {
			return s.Range(0, 9).WithColumn("k", col("id").Mod(3)).GroupBy().Pivot("k", 2, 0, nil).Agg(expr.Sum("id"))
		},
		"files in SQL": func(s *frame.Session) *frame.DataFrame {
			return s.SQL("SELECT * FROM json.`"+users+"` u WHERE user_id > :least ORDER BY 1", sql.Named("least", 1))
		},
		"parameters": func(s *frame.Session) *frame.DataFrame {
			return s.SQL("SELECT hour(?) h, TIMESTAMP '2024-06-01 12:00' t, ? nan, ? / 3 d, ? + 1 n, ? m", time.Unix(0, 0), math.NaN(),
				decimal.Number{Unscaled: decimal.FromInt64(5), Scale: 2}, nil, map[string][]*int{"k": {new(1), nil}})
		},
		"typed parameters": func(s *frame.Session) *frame.DataFrame {
			return s.SQL("SELECT :date a, :none b, CAST(NULL AS struct<x:date>) c, 1 -:minus d, IDENTIFIER(:f) FROM range(2) LIMIT :n",
				sql.Named("date", (*int)(nil)), sql.Named("none", []string{}), sql.Named("minus", -1.5), sql.Named("f", "id"), sql.Named("n", 9))
		},
		"made-up names": func(s *frame.Session) *frame.DataFrame {
			a := s.SQL("WITH t AS (SELECT 1 n, 'a b' s) SELECT * FROM t").Join(s.ReadJSON(users), expr.SQL("n = user_id"))
			return a.Select(a.Col("n").Add(1.5), "split(s, ' ')", "like(s, country)", "concat(n, s)", "(n, s)")
		},
		"total of no rows": func(s *frame.Session) *frame.DataFrame {
			df := s.Range(0, 5).Filter("id > 9").WithColumn("k", "x")
			return df.Cube(df.Col("id"), col("k").IsNull().As("e")).Agg(expr.Count("*"), expr.Sum("id").As("s"),
				expr.SQL("grouping_id() g"), expr.SQL("grouping(id) h"), expr.SQL("coalesce(id, -1) + size(collect_list(k)) c")).Limit(3)
		},
		"totals": func(s *frame.Session) *frame.DataFrame {
			df := s.Range(0, 5).Select("id", "nullif(id % 2, 1) AS k")
			return df.Rollup("k", "k").Agg(expr.Sum("id").As("s"), expr.SQL("grouping_id() g")).OrderBy("g", "s")
		},
		"types behind a pivot": func(s *frame.Session) *frame.DataFrame {
			return s.Range(0, 4).WithColumn("k", expr.SQL("-id % 2")).GroupBy().Pivot("k").Agg(expr.Sum("id")).Select("abs(`-1`)")
		},
		"functions that agree": func(s *frame.Session) *frame.DataFrame {
			return s.SQL("VALUES (3, 'a,b'), (1, 'c'), (2, 'c')").ToDF("n", "s").Filter(expr.SQL("n IN (SELECT 1 UNION SELECT 2 UNION SELECT 3)")).
				Agg(expr.SQL("mode(n)"), expr.SQL("array_distinct(sort_array(collect_list(s))) a"), expr.SQL("format_string('%s', max(pmod(n, -2))) f"),
					expr.SQL("regexp_replace(min(s), ',+', '') r"))
		},
	}, frame.TimeZone("Asia/Tokyo"))
}

// comesFromSpark reports whether a remote session can send and fetch values of a type.
func comesFromSpark(t *columnar.Type) bool {
	return !t.IsNanoTimestamp() && !slices.Contains([]columnar.Kind{columnar.KindTime, columnar.KindVariant, columnar.KindCalendarInterval}, t.Kind)
}

func (url spark) constantsKeepTheirValues(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	constants := []expr.Column{
		expr.Lit(math.Copysign(0, -1)), expr.Lit(int64(math.MinInt64)), expr.Lit("\x00\n\\u0041 \\% ''${spark.app.name}"), expr.Lit([]string{}),
		expr.Lit(time.Date(2024, 11, 3, 6, 30, 0, 0, time.UTC)).Cast("bigint"), expr.SQL("TIMESTAMP '2024-01-31 00:00' + make_interval(0, 1, 0, 1, 0, 0, 1.5)"),
	}
	for range 60 {
		typ := vectortest.Type(r, 2)
		if !typ.Contains(func(t *columnar.Type) bool { return !comesFromSpark(t) }) {
			constants = append(constants, expr.Wrap(&expr.Literal{Value: vectortest.Vector(r, typ, 1).Scalar(0)}))
		}
	}
	for i, c := range constants {
		constants[i] = c.As(fmt.Sprint("c", i))
	}
	url.agree(t, map[string]program{"all": func(s *frame.Session) *frame.DataFrame { return s.Range(0, 1).Select(constants) }}, frame.TimeZone("America/New_York"))
}

func (url spark) filesReadAlike(t *testing.T) {
	programs := map[string]program{}
	for name, content := range map[string]string{
		"quotes.csv":    "a,b\n\"x \"\"y\"\", \\z\",1\n\"two\nlines\",2\n",
		"semicolon.csv": "zip;day\n" + strings.Repeat("75001;2024-02-29\n", 1200) + "01001;2024-03-01\n",
		"empty.csv":     "a,b\n\"\",1\nx,\n",
		"spaced.csv":    "\na,b\nx,1\n,\ny,2\n",
		"late.csv":      "n,m\n" + strings.Repeat("1,1\n", 1200) + "D45,2.5\n",
		"headless.csv":  "1,2.5\n3,4\n",
		"names.csv":     "a,,a,b\nx,1,2,3\n",
		"pretty.json":   "{\n\"a\": \"} {\\\"\",\n\"e\": {}\n}\n",
		"order.json":    `{"z":1,"s":{"y":1,"x":2},"a":"30"}` + "\n" + `{"m":[1.5]}`,
		"array.json":    "[\n" + strings.Repeat("{\"z\": 1,\n\"a\": {\"b\": 2}\n},\n", 400) + "{}]",
	} {
		path := file(t, name, content)
		programs[name] = func(s *frame.Session) *frame.DataFrame { return s.Read().Load(filepath.Ext(name)[1:], path) }
	}
	merged := t.TempDir()
	must(t, frame.SQL("SELECT 1 a").Write().Parquet(t.Context(), filepath.Join(merged, "1.parquet")))
	must(t, frame.SQL("SELECT 2 a, 3 b").Write().Parquet(t.Context(), filepath.Join(merged, "2.parquet")))
	must(t, frame.SQL("SELECT 3 a").Write().Parquet(t.Context(), filepath.Join(merged, "deep", "3.parquet")))
	months := filepath.Join(t.TempDir(), "months")
	must(t, frame.SQL("VALUES (1, '01', 5), (2, '12', 6)").ToDF("a", "month", "day").Write().PartitionBy("month", "day").Parquet(t.Context(), months))
	programs["partitions"] = func(s *frame.Session) *frame.DataFrame { return s.ReadParquet(months).OrderBy("a") }
	programs["partitions under a glob"] = func(s *frame.Session) *frame.DataFrame {
		return s.SQL("SELECT * FROM parquet.`" + months + "/*/*/*.parquet` ORDER BY a")
	}
	twins := filepath.Join(t.TempDir(), "twins")
	must(t, frame.SQL("VALUES (1, '1.0', '1e3'), (2, '1.00', '5')").ToDF("a", "p", "q").Write().PartitionBy("p", "q").Parquet(t.Context(), twins))
	programs["partitions in SQL"] = func(s *frame.Session) *frame.DataFrame {
		return s.SQL("SELECT * FROM parquet.`" + twins + "` ORDER BY a")
	}
	programs["depth in SQL"] = func(s *frame.Session) *frame.DataFrame {
		return s.SQL("SELECT * FROM parquet.`" + merged + "` ORDER BY a")
	}
	programs["merged"] = func(s *frame.Session) *frame.DataFrame { return s.ReadParquet(merged).OrderBy("a") }

	s := url.session(t)
	const row = `SELECT ' a "b"\n\\' s, TIMESTAMP '2024-02-29 01:02:03.456789' t, CAST(NULL AS int) n, X'61' b`
	for _, format := range []string{"csv", "json"} {
		path := filepath.Join(t.TempDir(), "out")
		must(t, s.SQL(row).Write().Save(t.Context(), format, path))
		if got, want := shown(t, frame.Read().Schema("s string, t timestamp, n int, b binary").Load(format, path)), shown(t, frame.SQL(row)); got != want {
			t.Errorf("Spark wrote %s as\n%s", format, got)
		}
	}
	expectError(t, s.ReadJSON(file(t, "cut.json", `{"a":1}`+"\n"+`{"a":`)).Run(t.Context()), sqlerr.MalformedRecord, "")
	expectError(t, s.ReadCSV(file(t, "dates.csv", "d,n\n31/12/2024,1\n")).Run(t.Context()), remote.Refused, "`d`")
	expectError(t, s.ReadCSV(file(t, "na.csv", "n,m\n"+strings.Repeat("1,1\n", 1200)+"NA,2\n")).Run(t.Context()), remote.Refused, "marks for null")
	expectError(t, s.ReadCSV(file(t, "ends.csv", "n,m\n"+strings.Repeat("1,1\n", 1200)+",\n")).Run(t.Context()), remote.Refused, "only separators")
	expectError(t, s.ReadCSV(file(t, "title.csv", "Sales\nx,y\n1,2\n3,4\n")).Run(t.Context()), remote.Refused, "above its header")
	expectError(t, s.ReadJSON(file(t, "a.json", "[\n{\"a\": 1}, {\"a\": 2}\n]"), file(t, "b.json", "{}\n{}")).Run(t.Context()), remote.Refused, "more than one")
	expectError(t, s.Read().Option("multiLine", true).JSON(file(t, "two.json", "{\"a\": 1}\n{\"a\": 2}")).Run(t.Context()), remote.Refused, "more than one")
	url.agree(t, programs)
}

func (url spark) sessionFeatures(t *testing.T) {
	s, ctx := url.session(t), t.Context()
	expect := func(df *frame.DataFrame, want string) {
		t.Helper()
		if got := backendtest.Summary(t, df); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
	zone := s.SQL("SELECT current_timezone() z")
	must(t, s.Exec(ctx, "SET TIME ZONE 'Europe/Paris'"))
	expect(zone, "z [[Europe/Paris]]")
	must(t, s.Exec(ctx, "RESET"))
	expect(zone, "z [[UTC]]")
	expectError(t, s.Exec(ctx, "SET spark.sql.parser.escapedStringLiterals=true"), remote.Refused, "escapedStringLiterals")
	expectError(t, s.Exec(ctx, "SET spark.sql.adaptive.enabled=perhaps"), sqlerr.InvalidSetting, "perhaps")

	must(t, s.Exec(ctx, "CREATE TEMP VIEW prices USING csv OPTIONS (path '"+file(t, "p.csv", "item;price\ntea;3\n")+"')"))
	expect(s.Table("prices"), "item,price [[tea 3]]")
	expect(s.SQL("SHOW VIEWS").Select("viewName"), "viewName [[prices]]")
	expect(s.SQL("SELECT 'a' COLLATE UTF8_LCASE = 'A' AS same"), "same [[true]]")
	expect(s.SQL("SELECT -1 n, parse_json('1') v").Select("abs(n) AS n"), "n [[1]]")
	var wide []string
	if err := s.SQL("SELECT repeat('x', 6000000)").Collect(ctx, &wide); err != nil || len(wide[0]) != 6_000_000 {
		t.Errorf("a batch above gRPC's default limit: %v", err)
	}
	expectError(t, s.SQL("SELECT parse_json('1') v").Run(ctx), sqlerr.Condition("UNSUPPORTED_DATATYPE"), "`v`")

	rows := s.SQL("VALUES (1, 'x'), (2, 'y')").ToDF("n", "k")
	must(t, rows.Write().Mode(frame.Overwrite).PartitionBy("k").SaveAsTable(ctx, "glint_rows"))
	must(t, rows.Filter("n = 2").Write().InsertInto(ctx, "glint_rows"))
	must(t, s.Exec(ctx, "INSERT INTO glint_rows VALUES (?, 'z')", 3))
	expect(s.Table("glint_rows").OrderBy("n"), "n,k [[1 x] [2 y] [2 y] [3 z]]")
	must(t, s.Exec(ctx, "DROP TABLE glint_rows"))

	cached := s.Range(0, 9).Filter("id > 4").Cache()
	for _, isCached := range []bool{true, false} {
		plan, err := cached.Explain(ctx)
		if err != nil || strings.Contains(plan, "InMemoryRelation") != isCached {
			t.Errorf("got %s, %v", plan, err)
		}
		must(t, cached.Unpersist())
	}
	if plan, err := cached.ExplainAnalyze(ctx); err != nil || !strings.Contains(plan, "Filter numOutputRows=4") {
		t.Errorf("got %s, %v", plan, err)
	}
}
