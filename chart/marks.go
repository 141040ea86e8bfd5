package chart

import (
	"cmp"
	"image/color"
	"math"
	"slices"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/internal/texttable"
	"github.com/glintdf/glint/sqlerr"
	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

const labelCells = 24

// palette is Okabe and Ito's, which readers with color blindness can tell apart.
var palette = []color.RGBA{
	{0, 114, 178, 255}, {230, 159, 0, 255}, {0, 158, 115, 255}, {213, 94, 0, 255}, {86, 180, 233, 255}, {204, 121, 167, 255},
	{240, 228, 66, 255}, {0, 0, 0, 255},
}

// axes names the axes and rules the background.
func (d drawing) axes(x string, series ...string) {
	d.X.Label.Text = texttable.Label(x, 2*labelCells)
	if len(series) == 1 {
		d.Y.Label.Text = texttable.Label(series[0], 2*labelCells)
	}
	d.Add(&plotter.Grid{Horizontal: draw.LineStyle{Color: color.Gray{Y: 225}, Width: 0.5}})
}

// legend names several series, in room that it adds above the marks.
func (d drawing) legend(series []string, marks []plot.Thumbnailer) {
	const shareOfEntry = 0.06
	if len(series) == 1 && d.by == "" {
		return
	}
	for i, name := range series {
		d.Legend.Add(texttable.Label(name, labelCells), marks[i])
	}
	if d.Y.Max > d.Y.Min {
		d.Y.Max += (d.Y.Max - d.Y.Min) * shareOfEntry * float64(len(series))
	}
}

// slot is about how wide each of n labels along the horizontal axis can be.
func (d drawing) slot(n int) vg.Length { return vg.Length(d.width) * pixel * 0.8 / vg.Length(n) }

// labelX puts labels at 0, 1 and so on along the horizontal axis, upright if they would overlap.
func (d drawing) labelX(names []string) {
	labels := make([]string, len(names))
	for i, name := range names {
		labels[i] = texttable.Label(name, labelCells)
		if style := &d.X.Tick.Label; style.Width(labels[i]) > d.slot(len(names)) {
			style.Rotation, style.XAlign, style.YAlign = math.Pi/2, draw.XRight, draw.YCenter
		}
	}
	d.NominalX(labels...)
	d.X.Min, d.X.Max = -0.5, float64(len(names))-0.5
}

func (d drawing) bars(label string, columns []string) error {
	t, err := d.labelled(label, columns, len(palette))
	rows, series := t.rows, t.series
	if d.axes(label, columns...); err != nil || len(rows) == 0 {
		return err
	}
	thickness := min(d.slot(len(rows))*0.8/vg.Length(len(series)), 60)
	var marks []plot.Thumbnailer
	for s := range series {
		heights := make(plotter.Values, len(rows))
		for i, r := range rows {
			if isFinite(r.Y[s]) {
				heights[i] = r.Y[s]
			}
		}
		bars, err := plotter.NewBarChart(heights, thickness)
		if err != nil {
			return err
		}
		bars.Color, bars.LineStyle.Width = palette[s%len(palette)], 0
		bars.Offset = thickness * vg.Length(2*s+1-len(series)) / 2
		d.Add(bars)
		marks = append(marks, bars)
	}
	labels := make([]string, len(rows))
	for i, r := range rows {
		labels[i] = r.X
	}
	d.labelX(labels)
	d.legend(series, marks)
	return nil
}

// A marker draws one series of points.
type marker func(p *plot.Plot, points plotter.XYs, c color.Color) plot.Thumbnailer

func addLine(p *plot.Plot, points plotter.XYs, c color.Color) plot.Thumbnailer {
	slices.SortStableFunc(points, func(a, b plotter.XY) int { return cmp.Compare(a.X, b.X) })
	line := &plotter.Line{XYs: points, LineStyle: draw.LineStyle{Color: c, Width: 1.5}}
	p.Add(line)
	return line
}

func addDots(p *plot.Plot, points plotter.XYs, c color.Color) plot.Thumbnailer {
	dots := &plotter.Scatter{XYs: points, GlyphStyle: draw.GlyphStyle{Color: c, Radius: 2, Shape: draw.CircleGlyph{}}}
	p.Add(dots)
	return dots
}

func (d drawing) points(x string, columns []string, mark marker) error {
	types, err := d.types(append([]string{x}, columns...), 1)
	if err != nil {
		return err
	}
	position := d.column(x)
	switch {
	case types[0].IsDatetime(): // as seconds on the session's wall clock
		epoch := expr.Lit("1970-01-01").Cast(columnar.TimestampNTZ)
		position = expr.TimestampDiff("MICROSECOND", epoch, position.Cast(columnar.TimestampNTZ)).Div(1e6)
		d.X.Tick.Marker = plot.TickerFunc(timeTicks)
	case !types[0].IsNumeric():
		return sqlerr.New(sqlerr.DatatypeMismatch, "The x axis takes numbers, dates or timestamps, but `%s` is a %s.", x, types[0])
	}
	t, err := collect[float64](d, number(position), columns, maxPoints, len(palette))
	if err != nil {
		return err
	}
	rows, series := t.rows, t.series
	d.axes(x, columns...)
	var marks []plot.Thumbnailer
	for s := range series {
		var points plotter.XYs
		for _, r := range rows {
			if isFinite(r.X) && isFinite(r.Y[s]) {
				points = append(points, plotter.XY{X: r.X, Y: r.Y[s]})
			}
		}
		marks = append(marks, mark(d.Plot, points, palette[s%len(palette)]))
	}
	d.legend(series, marks)
	return nil
}

func (d drawing) histogram(column string, bins int) error {
	if bins < 1 || bins > maxBins {
		return sqlerr.New(sqlerr.InvalidParameter, "A histogram has 1 to %d bins, not %d.", maxBins, bins)
	}
	if d.by != "" {
		return sqlerr.New(sqlerr.InvalidParameter, "A histogram has one series, so it takes no By. Box compares groups.")
	}
	if _, err := d.types([]string{column}, 0); err != nil {
		return err
	}
	least, step, counts, err := d.countBins(column, bins)
	if err != nil {
		return err
	}
	bars := &plotter.Histogram{Width: step, FillColor: palette[0], LineStyle: draw.LineStyle{Color: color.White, Width: vg.Length(min(0.5, 20/float64(bins)))}}
	for i, count := range counts {
		bars.Bins = append(bars.Bins, plotter.HistogramBin{Min: least + float64(i)*step, Max: least + float64(i+1)*step, Weight: count})
	}
	d.axes(column, "rows")
	d.Add(bars)
	return nil
}
