package eval_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/expr/kernel"
)

// halved returns a call that adds to *rows the rows that it sees.
func halved(rows *int, infallible bool) *expr.Call {
	return call("halved", columnar.BigInt, &kernel.Scalar{Infallible: infallible, Run: func(c *kernel.Call) *columnar.Vector {
		*rows += c.Len
		result, out := kernel.Result[int64](c)
		for i, value := range kernel.Values[int64](c, 0) {
			out[i] = value / 2
		}
		return result
	}}, x)
}

func TestIntegersInANarrowRangeAreComputedOnceEach(t *testing.T) {
	const batches, batchRows = 50, 500
	for name, c := range map[string]struct {
		least, width, drift int64
		infallible, shared  bool
	}{
		"a fixed range":            {least: -20, width: 50, infallible: true, shared: true},
		"the greatest integers":    {least: math.MaxInt64 - 49, width: 50, infallible: true, shared: true},
		"the least integers":       {least: math.MinInt64, width: 50, infallible: true, shared: true},
		"a range that drifts":      {width: 50, drift: 7, infallible: true},
		"a range that runs away":   {width: 50, drift: 1 << 56, infallible: true},
		"a function that may fail": {width: 50},
	} {
		var computed int
		r, e := rand.New(rand.NewPCG(1, 2)), evaluator(t, halved(&computed, c.infallible))
		for b := range int64(batches) {
			values := make([]int64, batchRows)
			for i := range values {
				values[i] = c.least + b*c.drift + r.Int64N(c.width)
			}
			column := columnar.Of(nil, columnar.BigInt, values)
			column.SetNull(nil, r.IntN(batchRows))
			batch := &columnar.Batch{Columns: []*columnar.Vector{column, nil}, Len: batchRows}
			if b%2 == 1 {
				batch = batch.Select(nil, (*columnar.Arena)(nil).Sequence(100, batchRows))
			}
			results, err := e.Eval(new(columnar.Arena), batch)
			if err != nil {
				t.Fatal(err)
			}
			for i, input := 0, batch.Column(nil, 0); i < batch.Len; i++ {
				want := valueAt(input, i)
				if want != nil {
					want = of(*want / 2)
				}
				if !same(valueAt(results[0], i), want) {
					t.Fatalf("%s: row %d of batch %d is wrong", name, i, b)
				}
			}
		}
		if c.shared && computed > 3*batchRows || !c.infallible && computed < batches*batchRows/2 {
			t.Errorf("%s: the kernel saw %d rows", name, computed)
		}
	}
}
