package chart

import (
	"bytes"
	"cmp"
	"context"
	"os"
	"path/filepath"
	"strings"

	"github.com/glintdf/glint/internal/texttable"
	"github.com/glintdf/glint/sqlerr"
	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgimg"
	"gonum.org/v1/plot/vg/vgsvg"
)

const (
	leastPixels, mostPixels = 100, 5_000
	pixel                   = vg.Inch / vgimg.DefaultDPI
	titleCells              = 80
)

// Draw runs the query and returns the chart as an SVG document.
func (c *Chart) Draw(ctx context.Context) (svg string, err error) {
	document, err := c.render(ctx, func(width, height vg.Length) vg.CanvasWriterTo { return vgsvg.New(width, height) })
	// Most readers lack the font that the text was measured in, and Arial has the same widths.
	const family = `style="font-family:Liberation Sans`
	return strings.ReplaceAll(string(document), family, family+",Arial,sans-serif"), err
}

// DrawPNG runs the query and returns the chart as a PNG image.
func (c *Chart) DrawPNG(ctx context.Context) ([]byte, error) {
	return c.render(ctx, func(width, height vg.Length) vg.CanvasWriterTo {
		return vgimg.PngCanvas{Canvas: vgimg.New(width, height)}
	})
}

func (c *Chart) render(ctx context.Context, newCanvas func(width, height vg.Length) vg.CanvasWriterTo) (_ []byte, err error) {
	defer sqlerr.Recover(&err)
	if min(c.width, c.height) < leastPixels || max(c.width, c.height) > mostPixels {
		return nil, sqlerr.At(c.origin, sqlerr.New(sqlerr.InvalidParameter,
			"A chart's sides are %d to %d pixels long, not %d and %d.", leastPixels, mostPixels, c.width, c.height))
	}
	p := newPlot()
	if err := c.fill(drawing{Plot: p, Chart: c, ctx: ctx}); err != nil {
		return nil, sqlerr.At(c.origin, err)
	}
	p.Title.Text = texttable.Label(c.title, titleCells)
	p.X.Label.Text = cmp.Or(texttable.Label(c.xLabel, titleCells), p.X.Label.Text)
	p.Y.Label.Text = cmp.Or(texttable.Label(c.yLabel, titleCells), p.Y.Label.Text)

	const margin = 8
	canvas := newCanvas(vg.Length(c.width)*pixel, vg.Length(c.height)*pixel)
	p.Draw(draw.Crop(draw.New(canvas), margin, -margin, margin, -margin))
	var encoded bytes.Buffer
	_, err = canvas.WriteTo(&encoded)
	return encoded.Bytes(), err
}

func newPlot() *plot.Plot {
	p := plot.New()
	p.Legend.Top, p.Legend.Padding = true, 3
	p.X.Tick.Marker, p.Y.Tick.Marker = plot.TickerFunc(numberTicks), plot.TickerFunc(numberTicks)
	sans := font.Font{Typeface: "Liberation", Variant: "Sans"}
	for style, size := range map[*draw.TextStyle]vg.Length{
		&p.Title.TextStyle: 13, &p.Legend.TextStyle: 10,
		&p.X.Label.TextStyle: 11, &p.Y.Label.TextStyle: 11, &p.X.Tick.Label: 9, &p.Y.Tick.Label: 9,
	} {
		style.Font = font.From(sans, size)
	}
	return p
}

// Save draws the chart into a file whose name ends in .svg or .png, replacing any that is there.
func (c *Chart) Save(ctx context.Context, path string) (err error) {
	var content []byte
	switch strings.ToLower(filepath.Ext(path)) {
	case ".svg":
		var svg string
		svg, err = c.Draw(ctx)
		content = []byte(svg)
	case ".png":
		content, err = c.DrawPNG(ctx)
	default:
		err = sqlerr.At(sqlerr.Caller(1), sqlerr.New(sqlerr.InvalidParameter, "A chart's file ends in .svg or .png, unlike %q.", path))
	}
	if err != nil {
		return err
	}
	if err := os.WriteFile(path, content, 0o666); err != nil {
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
