package window_test

import (
	"math"
	"slices"
	"testing"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/columnar/rowkey"
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/internal/vectortest"
	"github.com/glintdf/glint/physical/exec"
	"github.com/glintdf/glint/physical/internal/exectest"
	"github.com/glintdf/glint/physical/internal/window"
)

// A series has a value for each row, or NaN for a null.
type series []float64

// newSeries has gaps both shorter and longer than a cursor looks back.
func newSeries(g vectortest.Generator, n int) (s series) {
	for len(s) < n {
		s = append(s, slices.Repeat(series{math.NaN()}, vectortest.Pick(g, 1, 2, 3, 300, 3000))...)
		for range g.IntN(2000) {
			s = append(s, g.Float64())
		}
	}
	return s[:n]
}

func (s series) vector() *columnar.Vector {
	v := columnar.Of(nil, columnar.Double, slices.Clone(s))
	for i, x := range s {
		if math.IsNaN(x) {
			v.SetNull(nil, i)
		}
	}
	return v
}

// nearest returns the first value from a row on, in a direction.
func (s series) nearest(row, step int) float64 {
	for ; row >= 0 && row < len(s); row += step {
		if !math.IsNaN(s[row]) {
			return s[row]
		}
	}
	return math.NaN()
}

func (s series) present() series { return slices.DeleteFunc(slices.Clone(s), math.IsNaN) }

func (s series) median() float64 {
	if len(s) == 0 {
		return math.NaN()
	}
	slices.Sort(s)
	return (s[(len(s)-1)/2] + s[len(s)/2]) / 2
}

func (s series) variance() float64 {
	var sum, squares float64
	for _, x := range s {
		sum, squares = sum+x, squares+x*x
	}
	n := float64(len(s))
	return squares/n - sum*sum/(n*n)
}

// Workers share a partition of several morsels, so each skips the rows of the others.
func TestOneLongPartitionMatchesTheDefinitions(t *testing.T) {
	const n, width = 70_000, 100
	for seed := range 4 {
		g := vectortest.New(seed)
		settings, values := exectest.Settings(g, false), newSeries(g, n)
		ids := columnar.Of(nil, columnar.Int, new(columnar.Arena).Sequence(0, n))
		table := &columnar.Batch{Columns: []*columnar.Vector{ids, values.vector()}, Len: n}
		here := window.Bound{Kind: expr.CurrentRow}
		got, _ := exectest.Collect(t, settings, &window.Window{
			Unary:   exec.Unary{Input: exectest.NewSource(g, table, settings)},
			OrderBy: rowkey.Ascending(0),
			Calls: []window.Call{
				{Name: "lag", Type: columnar.Double, Args: []int{1}, N: 1, IgnoreNulls: true},
				{Name: "lead", Type: columnar.Double, Args: []int{1}, N: 1, IgnoreNulls: true},
				aggregateCall(t, "median", table, 1, window.Frame{Start: window.Bound{Kind: expr.Preceding, Rows: width}, End: here}),
				aggregateCall(t, "var_pop", table, 1, window.Frame{End: here}),
			},
		})
		for row := 0; row < n; row += 1 + g.IntN(300) {
			want := series{
				values.nearest(row-1, -1), values.nearest(row+1, +1),
				values[max(0, row-width) : row+1].present().median(), values[:row+1].present().variance(),
			}
			for i, column := range got.Columns {
				if column.IsNull(row) != math.IsNaN(want[i]) || math.Abs(columnar.At[float64](column, row)-want[i]) > 1e-9 {
					t.Fatalf("seed %d, row %d, call %d: got %s, want %v", seed, row, i, vectortest.Texts(column.Scalar(row)), want[i])
				}
			}
		}
	}
}
