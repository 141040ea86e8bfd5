// Package chart draws data frames as bar, line, scatter and histogram charts, in SVG.
//
//	err := chart.Bar(totals, "city", "units").Title("Units by city").Save(ctx, "units.svg")
//
// A chart that ends a notebook's cell is shown. Like a frame, a chart is immutable and runs its query each time it is
// drawn. Values that are null, NaN or infinite are left out.
package chart

import (
	"bytes"
	"context"
	"os"
	"path/filepath"
	"strings"

	"github.com/glintdf/glint/frame"
	"github.com/glintdf/glint/internal/texttable"
	"github.com/glintdf/glint/sqlerr"
	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgsvg"
)

const width, height = 520, 320 // points

// A Chart is a query and a way to draw its rows.
type Chart struct {
	title  string
	df     *frame.DataFrame
	fill   func(drawing) error
	origin *sqlerr.Origin
}

func newChart(df *frame.DataFrame, fill func(drawing) error) *Chart {
	return &Chart{df: df, fill: fill, origin: sqlerr.Caller(2)}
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

// Title returns the chart with a heading.
func (c *Chart) Title(title string) *Chart {
	titled := *c
	titled.title = title
	return &titled
}

// Draw runs the query and returns the chart as an SVG document.
func (c *Chart) Draw(ctx context.Context) (svg string, err error) {
	defer sqlerr.Recover(&err)
	p := plot.New()
	p.Title.Text = texttable.Label(c.title, 80)
	p.Legend.Top, p.Legend.Padding = true, 3
	p.X.Tick.Marker, p.Y.Tick.Marker = plot.TickerFunc(numberTicks), plot.TickerFunc(numberTicks)
	sans := font.Font{Typeface: "Liberation", Variant: "Sans"}
	for style, size := range map[*draw.TextStyle]vg.Length{
		&p.Title.TextStyle: 13, &p.Legend.TextStyle: 10,
		&p.X.Label.TextStyle: 11, &p.Y.Label.TextStyle: 11, &p.X.Tick.Label: 9, &p.Y.Tick.Label: 9,
	} {
		style.Font = font.From(sans, size)
	}
	if err := c.fill(drawing{p, ctx, c.df, c.origin}); err != nil {
		return "", sqlerr.At(c.origin, err)
	}
	const margin = 8
	canvas := vgsvg.New(width, height)
	p.Draw(draw.Crop(draw.New(canvas), margin, -margin, margin, -margin))
	var document bytes.Buffer
	_, err = canvas.WriteTo(&document)
	// Most readers lack the font that the text was measured in, and Arial has the same widths.
	const family = `style="font-family:Liberation Sans`
	return strings.ReplaceAll(document.String(), family, family+",Arial,sans-serif"), err
}

// Save draws the chart into a file whose name ends in .svg, replacing any that is there.
func (c *Chart) Save(ctx context.Context, path string) error {
	if !strings.EqualFold(filepath.Ext(path), ".svg") {
		return sqlerr.At(sqlerr.Caller(1), sqlerr.New(sqlerr.InvalidParameter, "A chart is saved as SVG, so %q must end in .svg.", path))
	}
	svg, err := c.Draw(ctx)
	if err != nil {
		return err
	}
	if err := os.WriteFile(path, []byte(svg), 0o666); err != nil {
		return sqlerr.New(sqlerr.WriteFailed, "Cannot save the chart: %w.", err)
	}
	return nil
}

// SimpleRender is how a gophernotes notebook shows a chart that ends a cell: as an image, or else its error.
func (c *Chart) SimpleRender() map[string]any {
	svg, err := c.Draw(context.Background())
	if err != nil {
		return map[string]any{"text/plain": err.Error()}
	}
	return map[string]any{"text/plain": strings.TrimSpace("chart " + c.title), "image/svg+xml": svg}
}
