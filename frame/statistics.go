package frame

import (
	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/logical"
	"github.com/glintdf/glint/sqlerr"
)

// Describe gives the count, mean, standard deviation, minimum and maximum of the named columns, or of all that hold
// numbers or strings. Summary gives more.
func (df *DataFrame) Describe(columns ...string) *DataFrame {
	s := df.step()
	return s.frame(&logical.Describe{Columns: s.names(columns), Input: df.plan})
}

// Summary gives a row for each of the named columns, or for each of all:
//
//	column, type, count, nulls, distinct, mean, stddev, min, 25%, 50%, 75%, max
//
// The quartiles are exact, and like the mean are also given for dates and timestamps. Since the columns' types differ,
// the figures from the mean on are text. One that a type does not have is null.
func (df *DataFrame) Summary(columns ...string) *DataFrame {
	s := df.step()
	return s.macro("Summary", df.plan, s.names(columns), func(call logical.MacroCall) (logical.Plan, error) {
		chosen, err := s.typedColumns(call, anyType)
		rows := make([]expr.Column, len(chosen))
		for i, c := range chosen {
			rows[i] = summaryOf(c)
		}
		return s.aggregateIntoRows(call.Input, rows), err
	})
}

// aggregateIntoRows computes structs of aggregates in one pass, and gives each as a row.
func (s *step) aggregateIntoRows(input logical.Plan, rows []expr.Column) logical.Plan {
	name := scratchName()
	aggregated := groupNode(input, nil, nil, []expr.Expr{expr.Func("array", rows).As(name).Expr()})
	return &logical.Project{Items: []expr.Expr{s.call("inline", s.exactly(name))}, Input: aggregated}
}

func summaryOf(c typedColumn) expr.Column {
	none := expr.Lit(nil)
	distinct, least, most := none, none, none
	if c.typ.IsOrderable() {
		distinct = expr.CountDistinct(c.value)
	}
	if !c.typ.IsNested() {
		least, most = expr.Min(c.value), expr.Max(c.value)
	}
	mean, deviation, quartiles := none, none, []expr.Column{none, none, none}
	if number, back, ok := asNumber(c); ok {
		mean = back(expr.Avg(number))
		for i := range quartiles {
			quartiles[i] = back(expr.Percentile(number, []float64{0.25, 0.5, 0.75}).Get(i))
		}
	}
	if c.typ.IsNumeric() {
		deviation = expr.StddevSamp(c.value)
	}
	text := func(name string, value expr.Column) expr.Column { return value.Cast(columnar.String).As(name) }
	return expr.Struct(
		expr.Lit(c.name).As("column"), expr.Lit(c.typ.String()).As("type"),
		expr.Count(c.value).As("count"), expr.CountIf(c.value.IsNull()).As("nulls"), distinct.Cast(columnar.BigInt).As("distinct"),
		text("mean", mean), text("stddev", deviation), text("min", least),
		text("25%", quartiles[0]), text("50%", quartiles[1]), text("75%", quartiles[2]), text("max", most),
	)
}

// asNumber returns a column in a form that can be averaged, and the way back.
func asNumber(c typedColumn) (number expr.Column, back func(expr.Column) expr.Column, ok bool) {
	whole := func(x expr.Column) expr.Column { return expr.Round(x).Cast(columnar.BigInt) }
	switch {
	case c.typ.IsNumeric():
		return c.value, func(x expr.Column) expr.Column { return x }, true
	case c.typ.IsInstant():
		return expr.UnixMicros(c.value), func(x expr.Column) expr.Column { return expr.TimestampMicros(whole(x)) }, true
	case c.typ.IsDatetime():
		return clockMicros(c.value), func(x expr.Column) expr.Column { return fromClockMicros(whole(x)).Cast(c.typ) }, true
	}
	return number, nil, false
}

// ValueCounts counts the rows that have each combination of the columns' values, the most frequent first.
func (df *DataFrame) ValueCounts(columns ...expr.ColumnOrName) *DataFrame {
	s := df.step()
	return s.expanding("ValueCounts", df.plan, s.columns(columns), func(input logical.Plan, keys []expr.Expr) logical.Plan {
		count := countRows().Expr()
		order := []*expr.SortKey{{Input: expr.Unaliased(count), Descending: true}}
		for _, key := range keys {
			order = append(order, expr.Ascending(expr.Unaliased(key)))
		}
		return &logical.Sort{Keys: order, Input: groupNode(input, keys, nil, []expr.Expr{count})}
	})
}

// Crosstab counts the rows that have each pair of values. It gives a row for each value of one column, in order, and a column
// for each value of the other.
func (df *DataFrame) Crosstab(rows, columns expr.ColumnOrName) *DataFrame {
	s := df.step()
	pivot := &logical.Pivot{
		Keys: []expr.Expr{s.column(rows)}, Column: s.column(columns), Aggregates: []expr.Expr{countRows().Expr()}, Input: df.plan, Origin: s.origin,
	}
	return s.macro("Crosstab", pivot, nil, func(call logical.MacroCall) (logical.Plan, error) {
		input, cells := s.byPosition(call)
		items := []expr.Expr{cells[0].As(call.Schema[0].Name).Expr()}
		for i, count := range cells[1:] {
			items = append(items, expr.Coalesce(count, 0).As(call.Schema[i+1].Name).Expr())
		}
		return &logical.Project{Items: items, Input: &logical.Sort{Keys: []*expr.SortKey{expr.Ascending(cells[0].Expr())}, Input: input}}, nil
	})
}

// CorrMatrix gives Pearson's correlation of each pair of the named columns, or of the numeric ones. Each has a row, whose
// first cell is its name, and a column. A pair is taken over the rows that have both values, and is null if one of them never varies.
func (df *DataFrame) CorrMatrix(columns ...string) *DataFrame {
	s := df.step()
	return s.macro("CorrMatrix", df.plan, s.names(columns), func(call logical.MacroCall) (logical.Plan, error) {
		chosen, err := s.typedColumns(call, (*columnar.Type).IsNumeric)
		if err == nil && len(chosen) == 0 {
			err = sqlerr.New(sqlerr.InvalidParameter, "CorrMatrix needs a numeric column.")
		}
		rows := make([]expr.Column, len(chosen))
		for i, row := range chosen {
			cells := []expr.Column{expr.Lit(row.name).As("column")}
			for j, column := range chosen {
				// Both halves of the matrix name a pair in one order, so that it is computed once.
				cell := correlation(chosen[min(i, j)].value, chosen[max(i, j)].value)
				if i == j {
					variance := expr.VarPop(row.value)
					cell = expr.TryDivide(variance, variance)
				}
				cells = append(cells, cell.As(column.name))
			}
			rows[i] = expr.Struct(cells)
		}
		return s.aggregateIntoRows(call.Input, rows), err
	})
}

// correlation is corr, but null where that fails on a constant column.
func correlation(x, y expr.Column) expr.Column {
	return expr.TryDivide(expr.RegrSxy(y, x), expr.Sqrt(expr.RegrSxx(y, x).Mul(expr.RegrSyy(y, x))))
}
