package frame_test

import (
	"fmt"
	"testing"

	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/frame"
)

// BenchmarkPlanningGrowth runs chains of calls, on no rows, at two sizes. Ten times the size should cost at most twenty times as much.
func BenchmarkPlanningGrowth(b *testing.B) {
	name := func(i int) string { return fmt.Sprint("c", i) }
	for shape, value := range map[string]func(i int) expr.Column{
		"new columns":     func(i int) expr.Column { return expr.Col("id").Add(i) },
		"chained columns": func(i int) expr.Column { return expr.Col(name(i - 1)).Add(1) },
		"window columns":  func(i int) expr.Column { return expr.Sum(expr.Col("id").Add(i)).Over(expr.OrderBy("id")) },
	} {
		for _, n := range []int{100, 1000} {
			b.Run(fmt.Sprint(shape, "/", n), func(b *testing.B) {
				for b.Loop() {
					df := frame.Range(0, 0).WithColumn(name(0), expr.Col("id"))
					for i := 1; i <= n; i++ {
						df = df.WithColumn(name(i), value(i))
					}
					if err := df.Collect(b.Context(), new([]map[string]any)); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
	}
}
