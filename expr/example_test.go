package expr_test

import (
	"context"
	"fmt"
	"log"

	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/frame"
)

func show(df *frame.DataFrame) {
	if err := df.Show(context.Background()); err != nil {
		log.Fatal(err)
	}
}

func ExampleCol() {
	fmt.Println(expr.Col("price").Mul(expr.Col("units")).Gt(100).And(expr.Col("city").Eq("Lyon")))
	// Output:
	// (((price * units) > 100) AND (city = 'Lyon'))
}

func ExampleWhen() {
	size := expr.When(expr.Col("n").Lt(2), "small").Otherwise("large")
	show(frame.FromColumns("n", []int{1, 5}).Select(size.As("size")))
	// Output:
	// +-------+
	// | size  |
	// +-------+
	// | small |
	// | large |
	// +-------+
}

func ExampleWindow() {
	lastTwo := expr.PartitionBy("city").OrderBy("day").Rows(-1, 0)
	sales := frame.SQL("VALUES ('Lyon', 1, 10), ('Lyon', 2, 20), ('Lyon', 3, 40)").ToDF("city", "day", "units")
	show(sales.Select("day", expr.Sum("units").Over(lastTwo).As("recent")).OrderBy("day"))
	// Output:
	// +-----+--------+
	// | day | recent |
	// +-----+--------+
	// |   1 |     10 |
	// |   2 |     30 |
	// |   3 |     60 |
	// +-----+--------+
}

func ExampleTransform() {
	double := func(x expr.Column) expr.Column { return x.Mul(2) }
	show(frame.FromColumns("list", [][]int{{1, 2}}).Select(expr.Transform("list", double).As("doubled")))
	// Output:
	// +---------+
	// | doubled |
	// +---------+
	// | [2, 4]  |
	// +---------+
}

func ExampleSQL() {
	show(frame.Range(1, 5).Agg(expr.SQL("sum(id) FILTER (WHERE id % 2 = 0)").As("evens")))
	// Output:
	// +-------+
	// | evens |
	// +-------+
	// |     6 |
	// +-------+
}
