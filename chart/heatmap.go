package chart

import (
	"image/color"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/glintdf/glint/internal/texttable"
	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

func (d drawing) heatmap(label string, columns []string) error {
	if len(columns) == 0 {
		all, err := d.df.Columns(d.ctx)
		if err != nil {
			return err
		}
		columns = slices.DeleteFunc(all, func(name string) bool { return strings.EqualFold(name, label) || strings.EqualFold(name, d.by) })
	}
	t, err := d.labelled(label, columns, maxLabels)
	if err != nil || len(t.rows) == 0 {
		return err
	}
	slices.Reverse(t.rows) // The first goes on top.
	g := grid{table: t, least: math.Inf(1), greatest: math.Inf(-1), text: d.Y.Tick.Label}
	labels := make([]string, len(t.rows))
	for i, r := range t.rows {
		labels[i] = texttable.Label(r.X, labelCells)
		for _, value := range r.Y {
			if isFinite(value) {
				g.least, g.greatest = min(g.least, value), max(g.greatest, value)
			}
		}
	}
	d.Add(g)
	d.labelX(t.series)
	d.NominalY(labels...)
	d.Y.Min, d.Y.Max = -0.5, float64(len(labels))-0.5
	d.X.Label.Text, d.Y.Label.Text = texttable.Label(d.by, 2*labelCells), texttable.Label(label, 2*labelCells)
	if g.least <= g.greatest {
		d.X.Label.Text += "   (lightest " + shortNumber(g.least) + ", darkest " + shortNumber(g.greatest) + ")"
	}
	return nil
}

func shortNumber(value float64) string {
	if math.Abs(value) >= 100 && math.Abs(value) < 1e7 {
		return strconv.FormatFloat(value, 'f', 0, 64)
	}
	return strconv.FormatFloat(value, 'g', 3, 64)
}

// A grid draws a table's cells, with their values where those fit.
type grid struct {
	table[string]
	least, greatest float64
	text            draw.TextStyle
}

// Plot implements plot.Plotter.
func (g grid) Plot(c draw.Canvas, p *plot.Plot) {
	toX, toY := p.Transforms(&c)
	for i, r := range g.rows {
		for j, value := range r.Y {
			if isFinite(value) {
				x, y := float64(j), float64(i)
				g.drawCell(c, value, vg.Rectangle{Min: vg.Point{X: toX(x - 0.5), Y: toY(y - 0.5)}, Max: vg.Point{X: toX(x + 0.5), Y: toY(y + 0.5)}})
			}
		}
	}
}

func (g grid) drawCell(c draw.Canvas, value float64, cell vg.Rectangle) {
	darkness := 0.5
	if g.greatest > g.least {
		darkness = (value/2 - g.least/2) / (g.greatest/2 - g.least/2)
	}
	blend := func(light, dark float64) uint8 { return uint8(light + (dark-light)*darkness) }
	c.SetColor(color.RGBA{blend(232, 5), blend(241, 60), blend(250, 120), 255})
	c.Fill(cell.Path())

	style, text := g.text, shortNumber(value)
	style.XAlign, style.YAlign = draw.XCenter, draw.YCenter
	if darkness > 0.5 {
		style.Color = color.White
	}
	if size := cell.Size(); style.Width(text) < size.X && style.Height(text) < size.Y {
		c.FillText(style, cell.Min.Add(size.Scale(0.5)), text)
	}
}
