package nested_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/expr/function"
	"github.com/glintdf/glint/expr/function/builtin"
	"github.com/glintdf/glint/internal/vectortest"
	"github.com/glintdf/glint/physical/eval"
)

// disguised returns random rows in a random form, with offsets that need not start at 0.
func disguised(r *rand.Rand, t *columnar.Type, n int) *columnar.Vector {
	v := vectortest.Vector(r, t, n+5).Flatten(nil).Slice(nil, 3, n+3)
	switch r.IntN(4) {
	case 0:
		return v.Repeat(nil, r.IntN(n), n)
	case 1:
		codes := make([]int32, n)
		for i := range codes {
			codes[i] = r.Int32N(int32(n))
		}
		return columnar.NewDictionary(nil, v, codes)
	default:
		return v
	}
}

// The SQL tests hold single rows equal to Spark. This holds that a row's result
// depends neither on its neighbours nor on the form of its vectors.
func TestBatchesAgreeWithSingleRows(t *testing.T) {
	const rows = 70
	binder := function.Binder{Registry: builtin.Registry(), Evaluate: eval.Constant}
	r := rand.New(rand.NewPCG(1, 2))
	for range 20 {
		elem := vectortest.Type(r, 2)
		if !elem.IsOrderable() || elem.Kind == columnar.KindVoid {
			continue
		}
		input := expr.NewAttributes(columnar.Schema{{Type: columnar.Array(elem)}, {Type: columnar.Array(elem)}, {Type: elem}})
		a, b, x, two := input[0], input[1], input[2], expr.IntLiteral(columnar.Int, 2)
		call := func(name string, args ...expr.Expr) expr.Expr {
			e, err := binder.Call(name, args...)
			if err != nil {
				t.Fatal(err)
			}
			return e
		}
		lambda := func(body func(y, z expr.Expr) expr.Expr, first *columnar.Type) expr.Expr {
			y, z := expr.NewAttribute("y", first), expr.NewAttribute("z", elem)
			return &expr.Lambda{Params: []*expr.Attribute{y, z}, Body: body(y, z)}
		}
		keys := call("array_distinct", call("array_compact", a))
		m := call("map_from_arrays", keys, call("reverse", keys))
		calls := []expr.Expr{
			call("size", a), call("get", a, two), call("slice", a, two, two), call("array_contains", a, x), call("array_position", a, x),
			call("array_remove", a, x), call("array_max", a), call("sort_array", a), call("array_insert", a, two, x),
			call("array_repeat", x, two), call("array_union", a, b), call("array_intersect", a, b), call("array_except", a, b),
			call("arrays_overlap", a, b), call("arrays_zip", a, b), call("flatten", call("array", a, b)), call("hash", a, x),
			call("map_values", m), call("element_at", m, x),
			call("zip_with", a, b, lambda(func(y, z expr.Expr) expr.Expr { return call("coalesce", y, z, x) }, elem)),
			call("map_filter", m, lambda(func(y, _ expr.Expr) expr.Expr { return call("array_contains", b, y) }, elem)),
			call("aggregate", a, b, lambda(func(y, z expr.Expr) expr.Expr { return call("array_prepend", y, z) }, b.Type())),
		}
		program, err := eval.Compile(calls, input)
		if err != nil {
			t.Fatal(err)
		}
		evaluate := func(batch *columnar.Batch) []*columnar.Vector {
			results, err := program.NewEvaluator().Eval(new(columnar.Arena), batch)
			if err != nil {
				t.Fatal(err)
			}
			return results
		}
		batch := &columnar.Batch{Len: rows}
		for _, column := range input {
			batch.Columns = append(batch.Columns, disguised(r, column.Type(), rows))
		}
		together := evaluate(batch)
		for row := range rows {
			for i, alone := range evaluate(batch.Slice(nil, row, row+1).Clone()) {
				if got, want := vectortest.Texts(together[i].Slice(nil, row, row+1)), vectortest.Texts(alone); !slices.Equal(got, want) {
					t.Fatalf("%s of %s: got %s in a batch, but %s alone", calls[i], elem, got, want)
				}
			}
		}
	}
}
