package cookbook_test

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/frame"
)

// The steps of docs/guide.md. A test holds that page's code and output to these.
func Example() {
	out, err := os.MkdirTemp("", "guide")
	check(err)
	defer func() { check(os.RemoveAll(out)) }()

	trees := frame.ReadCSV("testdata/trees.csv")
	err = trees.Show(ctx, frame.ShowRows(3))
	check(err)

	tall := trees.
		Filter(expr.Col("height").Gt(10)).
		WithColumn("year", expr.Year("planted")).
		Select("species", "park", "year", "height")
	err = tall.Show(ctx)
	check(err)

	clean := trees.
		FillNull(map[string]any{"girth": 0}).
		DropNull("height").
		Replace(map[string]string{"Northside": "North"}, "park").
		WithColumns(expr.Lower(expr.ColsOfType("string")))
	err = clean.Select("species", "park", "girth").Show(ctx)
	check(err)

	byPark := trees.
		Join(frame.ReadCSV("testdata/parks.csv"), "park").
		GroupBy("park", "hectares").
		Agg(expr.Count("*").As("trees"), expr.Max("height").As("tallest")).
		OrderBy(expr.Col("trees").Desc())
	err = byPark.Show(ctx)
	check(err)

	daily := frame.ReadCSV("testdata/river.csv").
		Filter("gauge = 'weir'").
		Resample("time", "1 day").
		Agg(expr.Count("level").As("readings"), expr.Avg("level").As("mean"))
	err = daily.WithColumn("mean", expr.Col("mean").Interpolate(expr.OrderBy("time"))).Show(ctx)
	check(err)

	var rows []struct {
		Park    string
		Trees   int
		Tallest *float64
	}
	err = byPark.Collect(ctx, &rows)
	fmt.Println(rows[0].Park, rows[0].Trees, *rows[0].Tallest)
	check(err)

	err = trees.CreateOrReplaceTempView(ctx, "trees")
	check(err)
	err = frame.SQL("SELECT id, planted FROM trees WHERE species = ? ORDER BY planted", "Red Oak").Show(ctx)
	check(err)

	folder := filepath.Join(out, "trees")
	err = trees.Write().Mode(frame.Overwrite).PartitionBy("park").Parquet(ctx, folder)
	check(err)
	count, err := frame.ReadParquet(folder).Filter("park = 'Riverside'").Count(ctx)
	fmt.Println(count)
	check(err)
	// Output:
	// +----+--------------+-----------+------------+--------+-------+---------+------------------+
	// | id | species      | park      | planted    | height | girth | healthy | tags             |
	// +----+--------------+-----------+------------+--------+-------+---------+------------------+
	// |  1 | Red Oak      | Northside | 1988-04-12 |   21.5 |   2.4 | true    | shade;acorns     |
	// |  2 | Silver Birch | Northside | 2009-10-03 |   12.0 |   0.8 | true    | bark             |
	// |  3 | Red Oak      | Riverside | 1961-03-27 |  27.25 |  NULL | false   | shade;old;acorns |
	// +----+--------------+-----------+------------+--------+-------+---------+------------------+
	// showing the first 3 rows
	// +--------------+-----------+------+--------+
	// | species      | park      | year | height |
	// +--------------+-----------+------+--------+
	// | Red Oak      | Northside | 1988 |   21.5 |
	// | Silver Birch | Northside | 2009 |   12.0 |
	// | Red Oak      | Riverside | 1961 |  27.25 |
	// | Red Oak      | Northside | 2003 |  14.75 |
	// +--------------+-----------+------+--------+
	// +--------------+-----------+-------+
	// | species      | park      | girth |
	// +--------------+-----------+-------+
	// | red oak      | north     |   2.4 |
	// | silver birch | north     |   0.8 |
	// | red oak      | riverside |   0.0 |
	// | field maple  | riverside |   0.5 |
	// | red oak      | north     |   1.5 |
	// +--------------+-----------+-------+
	// +-----------+----------+-------+---------+
	// | park      | hectares | trees | tallest |
	// +-----------+----------+-------+---------+
	// | Northside |     12.5 |     3 |    21.5 |
	// | Riverside |     30.0 |     2 |   27.25 |
	// +-----------+----------+-------+---------+
	// +---------------------+----------+------+
	// | time                | readings | mean |
	// +---------------------+----------+------+
	// | 2025-03-28 00:00:00 |        2 |  1.5 |
	// | 2025-03-29 00:00:00 |        0 |  2.0 |
	// | 2025-03-30 00:00:00 |        1 |  2.5 |
	// +---------------------+----------+------+
	// Northside 3 21.5
	// +----+------------+
	// | id | planted    |
	// +----+------------+
	// |  3 | 1961-03-27 |
	// |  1 | 1988-04-12 |
	// |  6 | 2003-04-30 |
	// +----+------------+
	// 2
}
