package cookbook_test

import (
	"fmt"
	"slices"
	"strings"

	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/frame"
)

func Example_makingAFrame() {
	show(frame.FromColumns("bed", []string{"roses", "herbs"}, "plants", []int{14, 31}).WithColumn("watered", true))
	// Output:
	// bed,plants,watered
	// roses,14,true
	// herbs,31,true
}

func Example_aFirstLook() {
	names, err := trees.Columns(ctx)
	check(err)
	rows, err := trees.Count(ctx)
	check(err)
	fmt.Println(rows, strings.Join(names, " "))
	// Output:
	// 6 id species park planted height girth healthy tags
}

func Example_summary() {
	show(trees.Summary("height", "girth").Select("column", "count", "min", "25%", "50%", "75%", "max").WithColumns(expr.Round(expr.ColsMatching("%|min|max").Cast("double"), 3)))
	// Output:
	// column,count,min,25%,50%,75%,max
	// height,5,6.5,12.0,14.75,21.5,27.25
	// girth,5,0.5,0.8,1.1,1.5,2.4
}

func Example_sortingAndSlicing() {
	show(trees.OrderBy(col("height").Desc()).Offset(1).Limit(2).Select("id", "height"))
	// Output:
	// id,height
	// 1,21.5
	// 6,14.75
}

func Example_oneValue() {
	var tallest string
	check(trees.Agg(expr.MaxBy("park", "height")).Value(ctx, &tallest))
	fmt.Println(tallest)
	// Output:
	// Riverside
}

func Example_settingValues() {
	show(trees.WithColumn("height", expr.When(col("healthy"), col("height")).Otherwise(-1)).Select("id", "height"))
	// Output:
	// id,height
	// 1,21.5
	// 2,12.0
	// 3,-1.0
	// 4,6.5
	// 5,-1.0
	// 6,14.75
}

func Example_droppingRows() {
	show(trees.KeepNonNull(2, "height", "girth").DropDuplicates("species").Select("species").OrderBy("species"))
	// Output:
	// species
	// Field Maple
	// Red Oak
	// Silver Birch
}

func Example_meansOfColumns() {
	show(trees.Agg(expr.Round(expr.Avg(expr.NumericCols().Except("id")), 2)))
	// Output:
	// height,girth
	// 16.4,1.26
}

func Example_aFunctionForEachGroup() {
	type tree struct {
		Park  string
		Girth *float64
	}
	type survey struct {
		Park       string `glint:"park"`
		Unmeasured int    `glint:"unmeasured"`
	}
	count := func(group []tree) []survey {
		park := group[0].Park
		return []survey{{park, len(slices.DeleteFunc(group, func(t tree) bool { return t.Girth != nil }))}}
	}
	show(trees.GroupBy("park").MapGroups(count).OrderBy("park"))
	// Output:
	// park,unmeasured
	// Hilltop,0
	// Northside,0
	// Riverside,1
}
