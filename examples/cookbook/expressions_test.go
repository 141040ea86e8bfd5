package cookbook_test

import (
	"regexp"

	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/frame"
)

func Example_computeColumns() {
	show(trees.Select("id", expr.Round(col("height").Div(col("girth")), 1).As("slenderness"), expr.Year("planted").As("year")))
	// Output:
	// id,slenderness,year
	// 1,9.0,1988
	// 2,15.0,2009
	// 3,,1961
	// 4,13.0,2015
	// 5,,1999
	// 6,9.8,2003
}

func Example_filterRows() {
	show(trees.Filter(col("height").Between(10, 25).And(col("park").In("Northside", "Hilltop"))).Select("id", "height"))
	// Output:
	// id,height
	// 1,21.5
	// 2,12.0
	// 6,14.75
}

func Example_conditions() {
	size := expr.When(col("height").Gt(20), "tall").When(col("height").Gt(10), "medium").Otherwise("other")
	show(trees.Select("id", size.As("size")))
	// Output:
	// id,size
	// 1,tall
	// 2,medium
	// 3,tall
	// 4,other
	// 5,other
	// 6,medium
}

func Example_manyColumnsAtOnce() {
	show(trees.Select("id", expr.ColsOfType("double").Mul(100).Suffix("_cm")).Limit(3))
	// Output:
	// id,height_cm,girth_cm
	// 1,2150.0,240.0
	// 2,1200.0,80.0
	// 3,2725.0,
}

func Example_allColumnsButSome() {
	show(trees.Select(expr.AllCols().Except("tags", expr.ColsMatching("^(p|he)"))).Limit(2))
	// Output:
	// id,species,girth
	// 1,Red Oak,2.4
	// 2,Silver Birch,0.8
}

func Example_acrossColumns() {
	show(trees.Select("id", expr.Coalesce(expr.Cols("height", "girth").Together()).As("known")))
	// Output:
	// id,known
	// 1,21.5
	// 2,12.0
	// 3,27.25
	// 4,6.5
	// 5,1.1
	// 6,14.75
}

func Example_casting() {
	show(trees.Select(col("height").Cast("int"), col("healthy").Cast("int"), col("species").TryCast("int")).Limit(2))
	// Output:
	// height,healthy,species
	// 21,1,
	// 12,1,
}

func Example_text() {
	show(trees.Filter(col("species").Contains("Birch")).Select(
		expr.Upper("park").As("park"),
		expr.RegexpExtract("species", `(\w+)$`, 1).As("genus"),
		expr.Length("species").As("letters"),
	))
	// Output:
	// park,genus,letters
	// NORTHSIDE,Birch,12
	// HILLTOP,Birch,12
}

func Example_lists() {
	tags := expr.Split("tags", ";")
	loud := expr.Transform(tags, func(tag expr.Column) expr.Column { return expr.Upper(tag) })
	show(trees.Select(expr.Size(tags).As("n"), expr.ArrayContains(tags, "old").As("old"), expr.ArrayJoin(loud, "+").As("loud")).Limit(3))
	// Output:
	// n,old,loud
	// 2,false,SHADE+ACORNS
	// 1,false,BARK
	// 3,true,SHADE+OLD+ACORNS
}

func Example_aRowForEachElement() {
	show(trees.WithColumn("tags", expr.Split("tags", ";")).Explode("tags").ValueCounts("tags"))
	// Output:
	// tags,count
	// shade,3
	// acorns,2
	// bark,2
	// old,2
	// hedge,1
}

func Example_structs() {
	sized := trees.Select("id", expr.Struct("height", "girth").As("size"))
	show(sized.WithColumn("size.unit", "m").Drop("size.girth").Unnest("size").Limit(2))
	// Output:
	// id,height,unit
	// 1,21.5,m
	// 2,12.0,m
}

func Example_missingValues() {
	typical := expr.Median("girth").Over(expr.Window{})
	show(trees.FillNull(map[string]any{"height": 0}).Select("id", "height", expr.Coalesce("girth", typical).As("girth")))
	// Output:
	// id,height,girth
	// 1,21.5,2.4
	// 2,12.0,0.8
	// 3,27.25,1.1
	// 4,6.5,0.5
	// 5,0.0,1.1
	// 6,14.75,1.5
}

func Example_aggregates() {
	show(trees.GroupBy("species").InOrder().Agg(
		expr.Count("*").As("trees"),
		expr.Max(expr.ColsOfType("double")).Prefix("max_"),
		expr.Sum("height").Where(col("healthy")).As("healthy_height"),
	))
	// Output:
	// species,trees,max_height,max_girth,healthy_height
	// Red Oak,3,27.25,2.4,36.25
	// Silver Birch,2,12.0,1.1,12.0
	// Field Maple,1,6.5,0.5,6.5
}

func Example_windows() {
	park := expr.PartitionBy("park")
	show(trees.DropNull("height").Select(
		"id",
		expr.Rank().Over(park.OrderBy(col("height").Desc())).As("rank"),
		expr.Round(col("height").Div(expr.Sum("height").Over(park)), 2).As("share"),
	).OrderBy("id"))
	// Output:
	// id,rank,share
	// 1,1,0.45
	// 2,3,0.25
	// 3,1,0.81
	// 4,2,0.19
	// 6,2,0.31
}

func Example_topOfEachGroup() {
	show(trees.OrderBy("planted").GroupBy("species").Head(1).Select("species", "planted"))
	// Output:
	// species,planted
	// Red Oak,1961-03-27
	// Silver Birch,1999-03-08
	// Field Maple,2015-11-19
}

func Example_aGoFunction() {
	initials := func(name string) string { return regexp.MustCompile(`[^A-Z]`).ReplaceAllString(name, "") }
	show(trees.Select(frame.Apply(initials, "species").As("initials")).Limit(2))
	// Output:
	// initials
	// RO
	// SB
}
