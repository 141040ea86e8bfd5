package backendtest

import (
	"errors"
	"strings"
	"testing"

	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/frame"
	"github.com/glintdf/glint/sqlerr"
)

// An answer is a frame and the rows that it must give, as JSON without quotes.
type answer struct {
	df   *frame.DataFrame
	want string
}

func checkAnswers(t *testing.T, answers map[string]answer) {
	for name, a := range answers {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			var rows []string
			must(t, a.df.Select(expr.SQL("to_json(struct(*), map('ignoreNullFields', 'false'))")).Collect(t.Context(), &rows))
			if got := strings.ReplaceAll(strings.Join(rows, " "), `"`, ""); got != a.want {
				t.Errorf("got  %s\nwant %s", got, a.want)
			}
		})
	}
}

func checkFails(t *testing.T, df *frame.DataFrame, condition sqlerr.Condition) {
	t.Helper()
	if err := df.Run(t.Context()); !errors.Is(err, condition) {
		t.Errorf("got %v, want %s", err, condition)
	}
}

func (suite Suite) namesWithDots(t *testing.T) {
	s := suite.session(t)
	users := s.SQL(`VALUES (1, named_struct('email', 'a@x', 'home', named_struct('zip', CAST(NULL AS int), 'city', 'Lyon'))), (2, NULL) t(id, user)`)
	ada := users.Filter("id = 1").Select("user")
	orders := s.SQL("SELECT array(named_struct('sku', 'a', 'card', 4), named_struct('sku', 'b', 'card', 5)) AS items, named_struct('tags', array(5, 6)) AS s")
	iris := s.FromColumns("Sepal.Length", []float64{5, 7}, "Sp. Atk", []int{1, 2}, "Sepal", []int{0, 0})

	checkAnswers(t, map[string]answer{
		"WithColumn replaces a field": {users.WithColumn("user.email", "REDACTED").Drop("user.home"), "{id:1,user:{email:REDACTED}} {id:2,user:null}"},
		"WithColumn adds a field":     {ada.WithColumn("USER.home.floor", 3), "{user:{email:a@x,home:{zip:null,city:Lyon,floor:3}}}"},
		"backticks make a column":     {ada.Drop("user.home").WithColumn("`user.age`", 3), "{user:{email:a@x},user.age:3}"},
		"Drop a Column":               {ada.Drop(col("user.email"), "user.home.zip", "user.absent"), "{user:{home:{city:Lyon}}}"},
		"Drop through a frame's name": {users.As("u").Drop("u.id", "u.user.home").Limit(1), "{user:{email:a@x}}"},
		"Drop within an array":        {orders.Drop("items.card", "s"), "{items:[{sku:a},{sku:b}]}"},
		"rename":                      {ada.WithColumnRenamed("user.email", "mail").WithColumnRenamed("user.home.zip", "user.home.code"), "{user:{mail:a@x,home:{code:null,city:Lyon}}}"},
		"FillNull":                    {ada.FillNull(69, "user.home.zip").Select("user.home"), "{home:{zip:69,city:Lyon}}"},
		"DropNull":                    {users.DropNull("user.email").Select("id"), "{id:1}"},
		"Explode":                     {orders.Explode("s.tags").Select("s"), "{s:{tags:5}} {s:{tags:6}}"},
		"WithField and DropFields":    {ada.Select(col("user").WithField("n", col("user.email")).DropFields("home", "email").As("u")), "{u:{n:a@x}}"},

		"a column's own dots, aggregated": {iris.Agg(expr.Avg("Sepal.Length").As("a"), expr.Max("Sp. Atk").As("m")), "{a:6.0,m:2}"},
		"a column's own dots, grouped":    {iris.GroupBy("Sepal.Length").Count().OrderBy(col("Sepal.Length").Desc()), "{Sepal.Length:7.0,count:1} {Sepal.Length:5.0,count:1}"},
		"a column's own dots, edited":     {iris.WithColumn("Sepal.Length", iris.Col("Sepal.Length").Add(1)).Drop("Sp. Atk").Limit(1), "{Sepal.Length:6.0,Sepal:0}"},
	})

	both := users.WithColumn("`user.email`", "x")
	checkFails(t, both.Select("user.email"), sqlerr.AmbiguousReference)
	checkFails(t, both.Drop("user.email"), sqlerr.AmbiguousReference)
	checkFails(t, users.Drop("user.hone.zip"), "FIELD_NOT_FOUND")
	checkFails(t, s.SQL("SELECT map('email', 'a@x') AS user").Drop("user.email"), "INVALID_EXTRACT_BASE_FIELD_TYPE")
}

func (suite Suite) fillNullFillsOrFails(t *testing.T) {
	df := suite.session(t).SQL("SELECT CAST(NULL AS int) n, double('NaN') x, CAST(NULL AS string) s, CAST(NULL AS date) d, CAST(NULL AS decimal(4,1)) m")
	checkAnswers(t, map[string]answer{
		"by column":    {df.FillNull(map[string]any{"n": 1, "x": 0.5, "S": "none", "m": 2.5}), "{n:1,x:0.5,S:none,d:null,m:2.5}"},
		"by typed map": {df.FillNull(map[string]int{"x": 2}).Select("n", "x"), "{n:null,x:2.0}"},
		"cast":         {df.FillNull("2024-02-29", "d", "s").Select("d", "s"), "{d:2024-02-29,s:2024-02-29}"},
		"whole double": {df.FillNull(3.0), "{n:3,x:3.0,s:null,d:null,m:3.0}"},
	})
	checkFails(t, df.FillNull(0.5), sqlerr.DatatypeMismatch)
	checkFails(t, df.FillNull(0.25, "m"), sqlerr.DatatypeMismatch)
	checkFails(t, df.FillNull("none", "n"), "CAST_INVALID_INPUT")
	checkFails(t, df.FillNull(map[string]any{"absent": 1}), sqlerr.UnresolvedColumn)
}

func (suite Suite) aStringReachesNoOtherData(t *testing.T) {
	s := suite.session(t)
	must(t, s.SQL("SELECT 'hunter2' AS word").CreateTempView(t.Context(), "secrets"))
	df := s.Range(0, 1)
	for _, text := range []string{
		"(SELECT word FROM secrets)", "id IN (SELECT length(word) FROM secrets)", "EXISTS (SELECT * FROM secrets)",
		"transform(array(1), x -> (SELECT word FROM secrets))", "count(*) FILTER (WHERE EXISTS (FROM secrets SELECT 1))",
	} {
		checkFails(t, df.Select(text), "UNSUPPORTED_SUBQUERY_EXPRESSION_CATEGORY")
		checkFails(t, df.Filter(text), "UNSUPPORTED_SUBQUERY_EXPRESSION_CATEGORY")
	}
	checkAnswers(t, map[string]answer{"trusted": {df.Select(expr.SQL("(SELECT word FROM secrets) AS w")), "{w:hunter2}"}})
}
