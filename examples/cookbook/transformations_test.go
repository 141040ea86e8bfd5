package cookbook_test

import (
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/frame"
)

func Example_joins() {
	show(trees.Select("id", "park").FullJoin(parks, "park").Select("park", "id", "opened").OrderBy("park", "id"))
	// Output:
	// park,id,opened
	// Hilltop,5,
	// Northside,1,1932
	// Northside,2,1932
	// Northside,6,1932
	// Old Quarry,,2011
	// Riverside,3,1957
	// Riverside,4,1957
}

func Example_rowsWithoutAMatch() {
	show(parks.AntiJoin(trees, "park"))
	// Output:
	// park,hectares,opened
	// Old Quarry,4.0,2011
}

func Example_valuesOfAnotherFrame() {
	large := parks.Filter("hectares > 20").Select("park")
	show(trees.Filter(col("park").In(large)).Select("id").OrderBy("id"))
	// Output:
	// id
	// 3
	// 4
}

func Example_joinOnAnInequality() {
	later := parks.Select("park AS newer", "opened")
	show(trees.Join(later, expr.Year("planted").Lt(col("opened"))).Select("id", "newer").OrderBy("id"))
	// Output:
	// id,newer
	// 1,Old Quarry
	// 2,Old Quarry
	// 3,Old Quarry
	// 5,Old Quarry
	// 6,Old Quarry
}

func Example_stacking() {
	planned := frame.FromMaps([]map[string]any{{"park": "Canal Walk", "budget": 90}})
	show(parks.Select("park", "opened").UnionByNameAllowMissing(planned))
	// Output:
	// park,opened,budget
	// Northside,1932,
	// Riverside,1957,
	// Old Quarry,2011,
	// Canal Walk,,90
}

func Example_pivot() {
	show(trees.GroupBy("park").Pivot("species").Agg(expr.Max("height")).OrderBy("park"))
	// Output:
	// park,Field Maple,Red Oak,Silver Birch
	// Hilltop,,,
	// Northside,,21.5,12.0
	// Riverside,6.5,27.25,
}

func Example_unpivot() {
	show(trees.Limit(2).Unpivot([]string{"id"}, []string{"girth", "height"}, "measure", "metres").OrderBy("id", "measure"))
	// Output:
	// id,measure,metres
	// 1,girth,2.4
	// 1,height,21.5
	// 2,girth,0.8
	// 2,height,12.0
}

func Example_replacingValues() {
	show(parks.Replace(map[string]string{"Northside": "North", "Riverside": "River"}, "park").Select("park"))
	// Output:
	// park
	// North
	// River
	// Old Quarry
}

func Example_bins() {
	show(trees.Select(
		"id",
		col("height").Cut([]float64{12, 20}).As("range"),
		col("height").CutQuantiles([]float64{0.5}, "low", "high").As("half"),
	).OrderBy("id"))
	// Output:
	// id,range,half
	// 1,"(20, inf]",high
	// 2,"(-inf, 12]",low
	// 3,"(20, inf]",high
	// 4,"(-inf, 12]",low
	// 5,,
	// 6,"(12, 20]",low
}

func Example_crosstab() {
	show(trees.Crosstab("park", "species"))
	// Output:
	// park,Field Maple,Red Oak,Silver Birch
	// Hilltop,0,0,1
	// Northside,0,2,1
	// Riverside,1,1,0
}

func Example_correlations() {
	show(trees.CorrMatrix("id", "height", "girth").WithColumns(expr.Round(expr.NumericCols(), 3)))
	// Output:
	// column,id,height,girth
	// id,1.0,-0.33,-0.357
	// height,-0.33,1.0,0.975
	// girth,-0.357,0.975,1.0
}
