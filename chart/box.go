package chart

import (
	"image/color"
	"math"
	"slices"

	"github.com/glintdf/glint/expr"
	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// A box has the figures of one series. Low and High are the ends of its whiskers.
type box struct {
	Name           string
	Least, Low     float64
	Quartiles      [3]float64
	High, Greatest float64
}

// measureBoxes has the engine find the figures of each series that has a value.
func (d drawing) measureBoxes(columns []string) (boxes []box, err error) {
	series := make([]expr.Column, len(columns))
	for i, column := range columns {
		name := expr.Lit(column)
		if d.by != "" {
			name = d.group()
		}
		series[i] = expr.Struct(name.As("name"), number(d.column(column)).As("x"))
	}
	x, quartiles := expr.Col("x"), expr.Col("quartiles")
	values := d.df.Select(expr.Inline(expr.Array(series))).Filter(x.Between(-math.MaxFloat64, math.MaxFloat64))
	middles := values.GroupBy("name").Agg(expr.Percentile(x, []float64{0.25, 0.5, 0.75}).As("quartiles"))
	reach := quartiles.Get(2).Sub(quartiles.Get(0)).Mul(1.5)
	err = values.Join(middles, "name").GroupBy("name", quartiles).Agg(
		expr.Min(x).As("least"),
		expr.Min(x).Where(x.Ge(quartiles.Get(0).Sub(reach))).As("low"),
		expr.Max(x).Where(x.Le(quartiles.Get(2).Add(reach))).As("high"),
		expr.Max(x).As("greatest"),
	).Collect(d.ctx, &boxes)
	return boxes, err
}

func (d drawing) boxes(columns []string) error {
	if _, err := d.types(columns, 0); err != nil {
		return err
	}
	names, err := d.seriesNames(columns, maxLabels)
	if err != nil {
		return err
	}
	boxes, err := d.measureBoxes(columns)
	if d.axes(d.by, columns...); err != nil || len(boxes) == 0 {
		return err
	}
	for _, b := range boxes {
		d.Add(boxMark{box: b, at: float64(slices.Index(names, b.Name)), halfWidth: min(d.slot(len(names))*0.3, 30)})
	}
	d.labelX(names)
	return nil
}

// A boxMark draws a box. The library's own needs every value, where the engine gives only the figures.
type boxMark struct {
	box
	at        float64
	halfWidth vg.Length
}

// DataRange implements plot.DataRanger.
func (b boxMark) DataRange() (xMin, xMax, yMin, yMax float64) { return b.at, b.at, b.Least, b.Greatest }

// Plot implements plot.Plotter.
func (b boxMark) Plot(c draw.Canvas, p *plot.Plot) {
	toX, toY := p.Transforms(&c)
	x := toX(b.at)
	left, right := x-b.halfWidth, x+b.halfWidth
	bottom, median, top := toY(b.Quartiles[0]), toY(b.Quartiles[1]), toY(b.Quartiles[2])
	stroke := draw.LineStyle{Color: color.Black, Width: 1}
	c.StrokeLine2(stroke, x, toY(b.Low), x, toY(b.High))
	c.FillPolygon(palette[4], []vg.Point{{X: left, Y: bottom}, {X: right, Y: bottom}, {X: right, Y: top}, {X: left, Y: top}})
	c.StrokeLine2(stroke, left, median, right, median)
	for _, extreme := range []float64{b.Least, b.Greatest} {
		if extreme < b.Low || extreme > b.High {
			c.DrawGlyphNoClip(draw.GlyphStyle{Color: color.Black, Radius: 2, Shape: draw.CircleGlyph{}}, vg.Point{X: x, Y: toY(extreme)})
		}
	}
}
