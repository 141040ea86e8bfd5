package backendtest

import (
	"database/sql"
	"errors"
	"fmt"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/frame"
	"github.com/glintdf/glint/sqlerr"
)

var col = expr.Col

func staff(s *frame.Session) *frame.DataFrame {
	return s.SQL(`VALUES (1, 'Ada', 'eng', 120, NULL), (2, 'Bo', 'eng', 100, 1), (3, 'Cy', 'ops', NULL, 1), (4, 'Di', NULL, 80, 3)`).
		ToDF("id", "name", "dept", "pay", "boss")
}

// Summary spells a frame as its column names, then its rows.
func Summary(t *testing.T, df *frame.DataFrame) string {
	t.Helper()
	schema, err := df.Schema(t.Context())
	must(t, err)
	var rows [][]any
	must(t, df.Collect(t.Context(), &rows))
	var names []string
	for _, column := range schema {
		names = append(names, column.Name)
	}
	return strings.ReplaceAll(strings.Join(names, ",")+" "+fmt.Sprint(rows), "<nil>", "-")
}

func (suite Suite) transformations(t *testing.T) {
	s := suite.session(t)
	df := staff(s)
	first := df.Limit(1)
	depts := s.FromColumns("dept", []string{"eng", "law"}, "floor", []int{3, 9})
	odd := s.FromColumns("order date", []int{1}, "a-b", []int{2}, "a.b", []int{3}, "sum(x)", []int{4})
	bosses := df.Filter("id < 3")
	nested := s.SQL("SELECT named_struct('tags', array(5, 6), 'm', map('k', 7)) AS s")

	for want, df := range map[string]*frame.DataFrame{
		"name,twice [[Ada 240]]":                         first.Select("NAME", "pay * 2 AS twice").ToDF("name", "twice"),
		"order date,a-b,a.b,sum(x),a.b [[1 2 3 4 3]]":    odd.Select("order date", "a-b", "a.b", "sum(x)", col("`a.b`")),
		"id,name,dept,pay,boss,x [[1 Ada eng 120 - hi]]": first.Select("*", expr.Lit("hi").As("x")),
		"id,who,pay,new [[1 Ada 121 pay]]": first.WithColumn("pay", col("pay").Add(1)).WithColumn("new", "pay").
			WithColumnRenamed("name", "who").Drop("dept", col("boss"), "absent"),
		"id [[2] [4]]":          df.Filter(col("name").In([]string{"Bo", "Di"})).Select("id"),
		"id []":                 df.Filter(col("name").In()).Filter("true").Select("id"),
		"c [[120.0]]":           first.Select(col("pay").Cast("decimal(4,1)").As("c")),
		"n [[ADA]]":             first.Select(expr.Upper(expr.SQL("name || ''")).As("n")),
		"a,b,c [[6 7 [50 61]]]": nested.Select(col("s.tags").Get(1), col("s").Get("m").Get("k"), expr.Transform("s.tags", func(x, i expr.Column) expr.Column { return x.Mul(10).Add(i) })).ToDF("a", "b", "c"),
		"tags,n [[5 1] [6 1]]":  nested.Select("s.tags", "1 AS n").Explode("tags"),

		"dept,id,floor [[eng 1 3] [law - 9]]":           first.Select("id", "dept").FullJoin(depts, "dept").OrderBy("dept"),
		"name,name [[Bo Ada] [Cy Ada] [Di Cy]]":         df.As("e").Join(df.As("b"), col("e.boss").Eq(col("b.id"))).Select("e.name", "b.name").OrderBy("e.name"),
		"id [[1] [2] [3] [4]]":                          df.Join(df, "id").Select("id").OrderBy("id"),
		"n [[8]]":                                       df.CrossJoin(depts).Agg(expr.Count("*").As("n")),
		"floor,id [[3 1] [3 2]]":                        bosses.Join(depts, bosses.Col("dept").Eq(depts.Col("dept"))).Select("floor", bosses.Col("id")).OrderBy("id"),
		"dept,floor,id [[eng 3 -] [law 9 -] [eng - 1]]": depts.UnionByNameAllowMissing(first.Select("id", "dept")),
		"dept,floor [[eng 3] [law 9] [eng 1]]":          depts.UnionByName(first.Select("id AS floor", "dept")),

		"dept,count [[- 1] [eng 2] [ops 1]]":                                    df.GroupBy("dept").Count().OrderBy("dept"),
		"odd,max(pay) [[0 100] [1 120]]":                                        df.GroupBy(col("id").Mod(2).As("odd")).Agg(expr.Max("pay")).OrderBy("odd"),
		"k,count [[7 4]]":                                                       df.GroupBy(expr.Lit(7).As("k")).Count(),
		"dept,p [[- 300] [- 80] [eng 220] [ops -]]":                             df.Rollup("dept").Agg(expr.Sum("pay").As("p")).OrderBy("dept", col("p").Desc()),
		"dept,boss,count [[- - 1] [- 1 1] [eng - 1] [eng 1 1]]":                 df.Filter("id = 2").Cube("dept", "boss").Count().OrderBy("dept", "boss"),
		"boss,eng,ops [[- 120 -] [1 100 -]]":                                    df.DropNull("dept").GroupBy("boss").Pivot("dept").Agg(expr.Sum("pay")).OrderBy("boss"),
		"name,k,v [[Ada id 1] [Ada pay 120]]":                                   first.Unpivot([]string{"name"}, []string{"id", "pay"}, "k", "v"),
		"dept [[-] [eng] [ops]]":                                                df.DropDuplicates("dept").Select("dept").OrderBy("dept"),
		"dept,pay [[ops 0] [? 80]]":                                             df.FillNull(0).FillNull("?", "dept").Select("dept", "pay").Offset(2),
		"id [[2]]":                                                              df.DropNull().Select("id"),
		"summary,pay [[count 3] [mean 100.0] [stddev 20.0] [min 80] [max 120]]": df.Describe("pay"),
		"near [[1] [3] [5] [7]]":                                                df.Select(expr.Sum("id").Over(expr.OrderBy("id").Range(-1, 0)).As("near")).OrderBy("near"),
		"rest [[4] [7] [9] [10]]":                                               df.Select(expr.Sum("id").Over(expr.OrderBy("id").Rows(0, expr.Unbounded)).As("rest")).OrderBy("rest"),

		"a,b [[1 x' OR 1=1]]": s.SQL("SELECT ? a, ? b", 1, "x' OR 1=1"),
		"c [[[2 3]]]":         s.SQL("SELECT :list c", sql.Named("list", []int{2, 3})),
	} {
		t.Run(want, func(t *testing.T) {
			t.Parallel()
			if got := Summary(t, df); got != want {
				t.Errorf("got %s", got)
			}
		})
	}
}

// here returns a frame with the line that made it.
func here(df *frame.DataFrame) (*frame.DataFrame, string) {
	_, file, line, _ := runtime.Caller(1)
	return df, fmt.Sprintf("%s:%d", file, line)
}

func (suite Suite) errorsNameTheCallAtFault(t *testing.T) {
	s := suite.session(t)
	df := staff(s)
	const invalid sqlerr.Condition = "INVALID_PARAMETER_VALUE"
	locatedRemotely := []sqlerr.Condition{invalid, sqlerr.UnresolvedColumn, sqlerr.UnresolvedRoutine, sqlerr.TableNotFound, sqlerr.ParseSyntax}
	expect := func(condition sqlerr.Condition, mentions string) func(*frame.DataFrame, string) {
		return func(df *frame.DataFrame, line string) {
			t.Helper()
			err := df.Limit(9).Run(t.Context())
			named := suite.Remote && !slices.Contains(locatedRemotely, condition) || regexp.MustCompile(regexp.QuoteMeta(line)+`\b`).MatchString(fmt.Sprint(err))
			if !errors.Is(err, condition) || !named || !strings.Contains(err.Error(), mentions) {
				t.Errorf("want %s about %q at %s, got %v", condition, mentions, line, err)
			}
		}
	}
	expect(sqlerr.UnresolvedColumn, "`name`")(here(df.Select("nane")))
	expect(sqlerr.UnresolvedColumn, "`name`")(here(df.Select("upper(nane)")))
	expect(sqlerr.UnresolvedColumn, "`pay`")(here(df.Filter("py > 1")))
	expect(sqlerr.UnresolvedColumn, "`pay`")(here(df.Filter(expr.SQL("py > 1"))))
	expect(sqlerr.UnresolvedColumn, "`pay`")(here(df.Agg(expr.Sum("py"))))
	expect(sqlerr.UnresolvedColumn, "`dept`")(here(df.GroupBy("dpt").Count()))
	expect(sqlerr.UnresolvedColumn, "`dept`")(here(df.OrderBy("dpt")))
	expect("UNRESOLVED_USING_COLUMN_FOR_JOIN", "`dept`")(here(df.Join(df, "dpt")))
	expect("AMBIGUOUS_COLUMN_REFERENCE", "id")(here(df.Join(df, df.Col("id").Eq(df.Col("id")))))
	expect("MISSING_AGGREGATION", "name")(here(df.GroupBy("dept").Agg(col("name"))))
	expect(sqlerr.DatatypeMismatch, "")(here(df.Filter(col("pay"))))
	expect(sqlerr.DivideByZero, "")(here(df.Select(col("pay").Div(col("id").Sub(1)))))
	expect(sqlerr.DivideByZero, "")(here(df.Select("pay / (id - 1)")))
	expect(sqlerr.CastInvalidInput, "Ada")(here(df.Select(col("name").Cast("int"))))
	expect(sqlerr.ParseSyntax, "^")(here(df.Filter("pay >")))
	expect("UNSUPPORTED_DATATYPE", "")(here(df.Select(col("name").Cast("integr"))))
	expect(sqlerr.UnresolvedRoutine, either(suite, "`upper`", "`uper`"))(here(df.Select(expr.Func("uper", "name"))))
	expect(sqlerr.TableNotFound, "nowhere")(here(s.Table("nowhere")))
	expect(sqlerr.PathNotFound, "absent.parquet")(here(s.ReadParquet("absent.parquet")))
	expect("NUM_COLUMNS_MISMATCH", "")(here(df.Union(df.Drop("id"))))
	expect("ENCODER_NOT_FOUND", "chan int")(here(df.Filter(col("id").Eq(make(chan int)))))
	expect(invalid, "CrossJoin")(here(df.Join(df)))
	expect(invalid, "nil")(here(df.Union(nil)))
	expect(invalid, "sessions")(here(df.Union(staff(suite.session(t)))))
	expect(invalid, "-1")(here(df.Limit(-1)))
	expect(invalid, "When")(here(df.Select(col("id").Otherwise(1))))
	expect(invalid, "zero Column")(here(df.Select(expr.Column{})))
	expect(either(suite, "UNSUPPORTED_EXPR_FOR_OPERATOR", sqlerr.Unsupported), either(suite, "order", "DESC"))(here(df.Select(col("id").Desc())))
	expect(invalid, "slice of structs")(here(s.FromStructs([]int{1})))
	expect(invalid, "2 rows")(here(s.FromColumns("a", []int{1}, "b", []int{1, 2})))
}

func (suite Suite) framesAreImmutableAndShareable(t *testing.T) {
	rows := []struct{ N int }{{1}, {2}, {3}}
	df := suite.session(t).FromStructs(rows)
	rows[0].N = 100
	var wait sync.WaitGroup
	for i := range 8 {
		wait.Go(func() {
			var got []int
			if err := df.WithColumn("n", col("n").Mul(i)).Agg(expr.Sum("n")).Collect(t.Context(), &got); err != nil || got[0] != 6*i {
				t.Errorf("times %d: got %v, %v", i, got, err)
			}
		})
	}
	wait.Wait()
}

func (suite Suite) viewsAndStatements(t *testing.T) {
	s, ctx := suite.session(t), t.Context()
	must(t, staff(s).CreateTempView(ctx, "staff"))
	if err := staff(s).CreateTempView(ctx, "STAFF"); !errors.Is(err, sqlerr.TempViewAlreadyExists) {
		t.Errorf("got %v", err)
	}
	must(t, s.Table("staff").Filter("id > 3").CreateOrReplaceTempView(ctx, "staff"))
	create := s.SQL("CREATE TEMP VIEW names AS SELECT name FROM staff")
	must(t, errors.Join(create.Run(ctx), create.Run(ctx)))
	if got := Summary(t, s.Table("names")); got != "name [[Di]]" {
		t.Errorf("got %s", got)
	}
}
