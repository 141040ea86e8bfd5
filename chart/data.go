package chart

import (
	"context"
	"math"
	"slices"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/sqlerr"
	"gonum.org/v1/plot"
)

// More marks than these cannot be told apart, and make a page slow.
const maxLabels, maxPoints, maxBins = 200, 50_000, 1000

// A drawing is one run of a chart's query into a plot.
type drawing struct {
	*plot.Plot
	*Chart
	ctx context.Context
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

// A table is the values of some series along an axis.
type table[X any] struct {
	series []string
	rows   []row[X]
}

// A row is what goes along the axis, and a value for each series, NaN where there is none.
type row[X any] struct {
	X     X
	Y     []float64
	Group string
}

// collect returns a series for each column or, under By, for each group. Every row then has a value in only one.
func collect[X any](d drawing, x expr.Column, columns []string, mostRows, mostGroups int) (t table[X], err error) {
	if t.series, err = d.seriesNames(columns, mostGroups); err != nil {
		return t, err
	}
	values := make([]expr.Column, len(columns))
	for i, name := range columns {
		values[i] = number(d.column(name))
	}
	selected := d.df.Select(x.As("x"), expr.Array(values).As("y"), d.group().As("group"))
	if err := selected.Limit(mostRows+1).Collect(d.ctx, &t.rows); err != nil {
		return t, err
	}
	if len(t.rows) > mostRows {
		return t, tooMany(mostRows, "rows")
	}
	for i, r := range t.rows {
		if d.by == "" {
			break
		}
		t.rows[i].Y = slices.Repeat([]float64{math.NaN()}, len(t.series))
		if s := slices.Index(t.series, r.Group); s >= 0 {
			t.rows[i].Y[s] = r.Y[0]
		}
	}
	return t, nil
}

func tooMany(most int, what string) error {
	return sqlerr.New(sqlerr.InvalidParameter, "This chart shows at most %d %s. Aggregate, Sample or Limit the frame first.", most, what)
}

// group is the label of a row's series under By.
func (d drawing) group() expr.Column {
	if d.by == "" {
		return expr.Lit("")
	}
	return label(d.column(d.by))
}

func label(c expr.Column) expr.Column {
	return expr.Coalesce(c.Cast(columnar.String), expr.Lit("NULL"))
}

// seriesNames returns the columns or, under By, the groups in the order of their values.
func (d drawing) seriesNames(columns []string, mostGroups int) (names []string, err error) {
	if d.by == "" {
		return columns, nil
	}
	if len(columns) != 1 {
		return nil, sqlerr.New(sqlerr.InvalidParameter, "By splits one column of values, not %d.", len(columns))
	}
	groups := d.df.Select(d.column(d.by).As("key")).Distinct().OrderBy("key").Limit(mostGroups + 1)
	if err := groups.Select(label(expr.Col("key"))).Collect(d.ctx, &names); err != nil {
		return nil, err
	}
	if len(names) > mostGroups {
		return nil, tooMany(mostGroups, "values of `"+d.by+"`")
	}
	return names, nil
}

// labelled is collect for an axis of labels. Under By, the rows that share one are merged.
func (d drawing) labelled(name string, columns []string, mostGroups int) (table[string], error) {
	if _, err := d.types(append([]string{name}, columns...), 1); err != nil {
		return table[string]{}, err
	}
	if d.by == "" {
		return collect[string](d, label(d.column(name)), columns, maxLabels, mostGroups)
	}
	t, err := collect[string](d, label(d.column(name)), columns, maxLabels*mostGroups, mostGroups)
	if err != nil {
		return t, err
	}
	var merged []row[string]
	places, taken := map[string]int{}, map[[2]string]bool{}
	for _, r := range t.rows {
		cell := [2]string{r.X, r.Group}
		if taken[cell] {
			return t, sqlerr.New(sqlerr.InvalidParameter, "There are two rows for %q and %q. Aggregate the frame first.", r.X, r.Group)
		}
		taken[cell] = true
		place, known := places[r.X]
		if !known {
			places[r.X] = len(merged)
			merged = append(merged, r)
		} else if s := slices.Index(t.series, r.Group); s >= 0 {
			merged[place].Y[s] = r.Y[s]
		}
	}
	if t.rows = merged; len(merged) > maxLabels {
		return t, tooMany(maxLabels, "labels")
	}
	return t, nil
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
