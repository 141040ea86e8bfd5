package chart

import (
	"context"
	"math"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/frame"
	"github.com/glintdf/glint/sqlerr"
	"gonum.org/v1/plot"
)

// More marks than these cannot be told apart, and make a page slow.
const maxBars, maxPoints, maxBins = 200, 50_000, 1000

// A drawing is one run of a chart's query into a plot.
type drawing struct {
	*plot.Plot
	ctx    context.Context
	df     *frame.DataFrame
	origin *sqlerr.Origin
}

// column has errors about a name point to the program's call.
func (d drawing) column(name string) expr.Column { return expr.Wrap(expr.ParseName(name, d.origin)) }

// types checks that the columns from the first numeric one on hold numbers.
func (d drawing) types(names []string, firstNumeric int) ([]*columnar.Type, error) {
	if len(names) == firstNumeric {
		return nil, sqlerr.New(sqlerr.InvalidParameter, "A chart needs a column of values.")
	}
	columns := make([]expr.Column, len(names))
	for i, name := range names {
		columns[i] = d.column(name)
	}
	schema, err := d.df.Select(columns).Schema(d.ctx)
	if err != nil {
		return nil, err
	}
	for _, f := range schema[firstNumeric:] {
		if !f.Type.IsNumeric() {
			return nil, sqlerr.New(sqlerr.DatatypeMismatch, "A chart's values are numbers, but `%s` is a %s.", f.Name, f.Type)
		}
	}
	return schema.Types(), nil
}

// A row is what goes along the x axis, and a value for each series, NaN where there is none.
type row[X any] struct {
	X X
	Y []float64
}

func collect[X any](d drawing, x expr.Column, series []string, most int) (rows []row[X], err error) {
	values := make([]any, len(series))
	for i, name := range series {
		values[i] = number(d.column(name))
	}
	if err := d.df.Select(x.As("x"), expr.Array(values...).As("y")).Limit(most+1).Collect(d.ctx, &rows); err != nil {
		return nil, err
	}
	if len(rows) > most {
		return nil, sqlerr.New(sqlerr.InvalidParameter, "This chart shows at most %d rows. Aggregate, Sample or Limit the frame first.", most)
	}
	return rows, nil
}

func number(c expr.Column) expr.Column { return expr.Coalesce(c.Cast(columnar.Double), math.NaN()) }

func isFinite(x float64) bool { return math.Abs(x) <= math.MaxFloat64 }

// countBins returns the least value, the width of a bin, and each bin's count. The last bin includes its upper end.
func (d drawing) countBins(name string, bins int) (least, width float64, counts []float64, err error) {
	x := expr.Col("x")
	values := d.df.Select(number(d.column(name)).As("x")).Filter(x.Between(-math.MaxFloat64, math.MaxFloat64))
	var ranges []struct{ Least, Greatest *float64 }
	err = values.Agg(expr.Min(x).As("least"), expr.Max(x).As("greatest")).Collect(d.ctx, &ranges)
	if err != nil || ranges[0].Least == nil {
		return 0, 1, make([]float64, bins), err
	}
	least, width = *ranges[0].Least, *ranges[0].Greatest/float64(bins)-*ranges[0].Least/float64(bins)
	if width == 0 {
		least, width, bins = least-0.5, 1, 1
	}
	var groups []struct{ Bin, Count int }
	bin := expr.Greatest(0, expr.Least(expr.Floor(x.Sub(least).Div(width)), bins-1))
	err = values.GroupBy(bin.As("bin")).Count().Collect(d.ctx, &groups)
	counts = make([]float64, bins)
	for _, g := range groups {
		counts[g.Bin] = float64(g.Count)
	}
	return least, width, counts, err
}
