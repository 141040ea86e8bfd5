// Package chart draws data frames as bar, line and scatter charts, histograms, box plots and heat maps, in SVG or PNG.
//
//	err := chart.Bar(totals, "city", "units").Title("Units by city").Save(ctx, "units.svg")
//
// A chart that ends a notebook's cell is shown. Like a frame, a chart is immutable and runs its query each time it is
// drawn. Values that are null, NaN or infinite are left out.
package chart

import (
	"github.com/glintdf/glint/frame"
	"github.com/glintdf/glint/sqlerr"
)

// A Chart is a query and a way to draw its rows.
type Chart struct {
	df     *frame.DataFrame
	fill   func(drawing) error
	origin *sqlerr.Origin

	title, xLabel, yLabel string
	width, height         int // pixels
	by                    string
}

func newChart(df *frame.DataFrame, fill func(drawing) error) *Chart {
	return &Chart{df: df, fill: fill, origin: sqlerr.Caller(2), width: 700, height: 420}
}

// Bar draws a group of bars for each row, in the frame's order: one bar for each value column, above the row's label.
func Bar(df *frame.DataFrame, label string, values ...string) *Chart {
	return newChart(df, func(d drawing) error { return d.bars(label, values) })
}

// Line draws a line for each y column, through the rows in order of x, which holds numbers, dates or timestamps.
func Line(df *frame.DataFrame, x string, y ...string) *Chart {
	return newChart(df, func(d drawing) error { return d.points(x, y, addLine) })
}

// Scatter draws a dot for each row and y column. X holds numbers, dates or timestamps.
func Scatter(df *frame.DataFrame, x string, y ...string) *Chart {
	return newChart(df, func(d drawing) error { return d.points(x, y, addDots) })
}

// Histogram counts a column's numbers in bins of equal width. The engine does the counting, so the frame may be of
// any size.
func Histogram(df *frame.DataFrame, column string, bins int) *Chart {
	return newChart(df, func(d drawing) error { return d.histogram(column, bins) })
}

// Box draws a box for each column, from its first quartile to its third, with a line at the median. Whiskers reach the
// furthest values within one and a half boxes of it, and a dot marks the least or the greatest if that lies beyond. The
// frame may be of any size.
func Box(df *frame.DataFrame, columns ...string) *Chart {
	return newChart(df, func(d drawing) error { return d.boxes(columns) })
}

// Heatmap draws a grid with a row for each of the frame's and a column for each value column, darker where the value is
// greater. It suits the results of Crosstab, CorrMatrix and Pivot. Without values, it takes every column but the label.
func Heatmap(df *frame.DataFrame, label string, values ...string) *Chart {
	return newChart(df, func(d drawing) error { return d.heatmap(label, values) })
}

func (c *Chart) with(change func(*Chart)) *Chart {
	changed := *c
	change(&changed)
	return &changed
}

// Title returns the chart with a heading.
func (c *Chart) Title(title string) *Chart { return c.with(func(c *Chart) { c.title = title }) }

// XLabel names the horizontal axis, in place of its column.
func (c *Chart) XLabel(label string) *Chart { return c.with(func(c *Chart) { c.xLabel = label }) }

// YLabel names the vertical axis.
func (c *Chart) YLabel(label string) *Chart { return c.with(func(c *Chart) { c.yLabel = label }) }

// Size gives the chart's width and height in pixels, each from 100 to 5,000.
func (c *Chart) Size(width, height int) *Chart {
	return c.with(func(c *Chart) { c.width, c.height = width, height })
}

// By draws a chart's one value column as a series, or a box, for each value of another column:
//
//	chart.Line(readings, "time", "celsius").By("station")
func (c *Chart) By(column string) *Chart { return c.with(func(c *Chart) { c.by = column }) }
