package frame_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"strings"
	"time"

	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/frame"
	"github.com/glintdf/glint/sqlerr"
)

var ctx = context.Background()

var sales = frame.FromColumns(
	"city", []string{"Lyon", "Kobe", "Lyon", "Kobe"},
	"item", []string{"tea", "tea", "rice", "rice"},
	"units", []int{3, 5, 1, 2})

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func Example() {
	check(sales.
		Filter(expr.Col("units").Gt(1)).
		GroupBy("city").
		Agg(expr.Sum("units").As("units")).
		OrderBy(expr.Col("units").Desc()).
		Show(ctx))
	// Output:
	// +------+-------+
	// | city | units |
	// +------+-------+
	// | Kobe |     7 |
	// | Lyon |     3 |
	// +------+-------+
}

func ExampleNewSession() {
	session, err := frame.NewSession(frame.MemoryLimit(512<<20), frame.TimeZone("Asia/Tokyo"))
	check(err)
	defer session.Close()

	check(session.SQL("SELECT timestamp_seconds(0) AS epoch").Show(ctx))
	// Output:
	// +---------------------+
	// | epoch               |
	// +---------------------+
	// | 1970-01-01 09:00:00 |
	// +---------------------+
}

func ExampleDataFrame_Show() {
	check(sales.Show(ctx, frame.ShowRows(1), frame.ShowCellWidth(3), frame.ShowLineWidth(0)))
	// Output:
	// +-----+-----+-----+
	// | ci… | it… | un… |
	// +-----+-----+-----+
	// | Ly… | tea |   3 |
	// +-----+-----+-----+
	// showing the first row
}

func ExampleSession_SQL() {
	check(sales.CreateOrReplaceTempView(ctx, "sales"))
	check(frame.Default().SQL("SELECT item, units FROM sales WHERE city = ?", "Lyon").Show(ctx))
	// Output:
	// +------+-------+
	// | item | units |
	// +------+-------+
	// | tea  |     3 |
	// | rice |     1 |
	// +------+-------+
}

func ExampleReader() {
	text := strings.NewReader("id;price\n1;2.50\n")
	check(frame.Read().Option("sep", ";").Schema("id int, price decimal(5,2)").Stream("csv", text).Filter("price > 2").Select("id").Show(ctx))
	// Output:
	// +----+
	// | id |
	// +----+
	// |  1 |
	// +----+
}

func ExampleWriter() {
	check(sales.Limit(2).Write().Stream(ctx, "json", os.Stdout))
	// Output:
	// {"city":"Lyon","item":"tea","units":3}
	// {"city":"Kobe","item":"tea","units":5}
}

func ExampleFromStructs() {
	type reading struct {
		Day   time.Time `glint:"day,date"`
		Level *float64  `json:"level"`
	}
	day := time.Date(2026, 3, 1, 0, 0, 0, 0, time.UTC)
	check(frame.FromStructs([]reading{{day, new(1.5)}, {day.AddDate(0, 0, 1), nil}}).Show(ctx))
	// Output:
	// +------------+-------+
	// | day        | level |
	// +------------+-------+
	// | 2026-03-01 |   1.5 |
	// | 2026-03-02 |  NULL |
	// +------------+-------+
}

func ExampleDataFrame_Select() {
	check(sales.Select("city", expr.Upper("item").As("item"), "units * 2 AS twice").Limit(1).Show(ctx))
	// Output:
	// +------+------+-------+
	// | city | item | twice |
	// +------+------+-------+
	// | Lyon | TEA  |     6 |
	// +------+------+-------+
}

func ExampleDataFrame_Join() {
	prices := frame.FromColumns("item", []string{"rice"}, "price", []int{4})
	check(sales.Join(prices, "item").OrderBy("city").Show(ctx))
	// Output:
	// +------+------+-------+-------+
	// | item | city | units | price |
	// +------+------+-------+-------+
	// | rice | Kobe |     2 |     4 |
	// | rice | Lyon |     1 |     4 |
	// +------+------+-------+-------+
}

func ExampleGroupedData_Pivot() {
	check(sales.GroupBy("city").Pivot("item", "tea", "rice").Agg(expr.Sum("units")).OrderBy("city").Show(ctx))
	// Output:
	// +------+-----+------+
	// | city | tea | rice |
	// +------+-----+------+
	// | Kobe |   5 |    2 |
	// | Lyon |   3 |    1 |
	// +------+-----+------+
}

func ExampleDataFrame_Collect() {
	var rows []struct {
		City  string
		Units int
	}
	check(sales.Filter("item = 'tea'").Collect(ctx, &rows))
	fmt.Println(rows)

	var units []int
	check(sales.Select("units").Collect(ctx, &units))
	fmt.Println(units)
	// Output:
	// [{Lyon 3} {Kobe 5}]
	// [3 5 1 2]
}

func ExampleRows() {
	for row, err := range frame.Rows[struct{ City, Item string }](ctx, sales.Filter("units < 3")) {
		check(err)
		fmt.Println(row.City, row.Item)
	}
	// Output:
	// Lyon rice
	// Kobe rice
}

func ExampleDataFrame_Cursor() {
	var city string
	cursor, err := sales.Select("city").Limit(2).Cursor(ctx, &city)
	check(err)
	defer cursor.Close()
	for cursor.Next() {
		fmt.Println(city)
	}
	check(cursor.Err())
	// Output:
	// Lyon
	// Kobe
}

func ExampleDataFrame_Records() {
	reader, err := sales.Select("units").Records(ctx)
	check(err)
	defer reader.Release()
	for reader.Next() {
		fmt.Println(reader.Record().Column(0))
	}
	check(reader.Err())
	// Output:
	// [3 5 1 2]
}

func ExampleDataFrame_Schema() {
	schema, err := sales.Schema(ctx)
	check(err)
	fmt.Println(schema)

	_, err = sales.Select("unit").Schema(ctx)
	fmt.Println(errors.Is(err, sqlerr.UnresolvedColumn))
	// Output:
	// city string, item string, units bigint
	// true
}

func ExampleSession_RegisterFunc() {
	check(frame.Default().RegisterFunc("stars", func(n int) string { return strings.Repeat("*", n) }))
	check(sales.Select(expr.Func("stars", "units").As("chart")).Limit(2).Show(ctx))
	// Output:
	// +-------+
	// | chart |
	// +-------+
	// | ***   |
	// | ***** |
	// +-------+
}

func ExampleSession_RegisterAggregate() {
	type sums struct{ Count, Inverses float64 }
	check(frame.Default().RegisterAggregate("harmonic_mean", frame.Aggregate{
		Add:    func(s *sums, x float64) { s.Count, s.Inverses = s.Count+1, s.Inverses+1/x },
		Merge:  func(s *sums, other sums) { s.Count, s.Inverses = s.Count+other.Count, s.Inverses+other.Inverses },
		Result: func(s sums) float64 { return s.Count / s.Inverses },
	}))
	check(frame.SQL("SELECT harmonic_mean(x) AS mean FROM VALUES 1, 4, 4 AS t(x)").Show(ctx))
	// Output:
	// +------+
	// | mean |
	// +------+
	// |  2.0 |
	// +------+
}

func ExampleDataFrame_Cache() {
	evens := frame.SQL("SELECT id FROM range(10) WHERE id % 2 = 0").Cache()
	n, err := evens.Count(ctx) // computes the rows and keeps them
	check(err)
	var largest []int64
	check(evens.Agg(expr.Max("id")).Collect(ctx, &largest)) // reads the kept rows
	check(evens.Unpersist())
	fmt.Println(n, largest)
	// Output: 5 [8]
}
