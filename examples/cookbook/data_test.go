package cookbook_test

import (
	"context"
	"log"
	"os"

	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/frame"
)

var (
	ctx = context.Background()
	col = expr.Col

	trees = frame.ReadCSV("testdata/trees.csv")
	parks = frame.ReadCSV("testdata/parks.csv")
	river = frame.Read().Schema("gauge string, time timestamp_ntz, level double").CSV("testdata/river.csv")
)

// show prints a frame as CSV, which Polars and pandas can print too.
func show(df *frame.DataFrame) {
	check(df.Write().Option("timestampNTZFormat", "yyyy-MM-dd HH:mm").Stream(ctx, "csv", os.Stdout))
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
