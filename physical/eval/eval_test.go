package eval_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/expr/kernel"
	"github.com/glintdf/glint/internal/vectortest"
	"github.com/glintdf/glint/physical/eval"
)

var (
	x, y    = expr.NewAttribute("x", columnar.BigInt), expr.NewAttribute("y", columnar.BigInt)
	columns = []*expr.Attribute{x, y}

	errZero = errors.New("division by zero")
)

// A value is a bigint of the row-by-row model; nil is null. Booleans are 0 and 1.
type value *int64

func of(n int64) value { return &n }

func truth(b bool) value { return of(int64(columnar.Bit(b))) }

// A term is an expression with its model.
type term struct {
	expr.Expr
	model func(row []value) (value, error)
}

func call(name string, t *columnar.Type, k *kernel.Scalar, args ...expr.Expr) *expr.Call {
	return &expr.Call{Name: name, DataType: t, Kernel: k, Args: args}
}

func binary(name string, t *columnar.Type, nulls kernel.NullPolicy, f func(a, b int64) (int64, error), left, right term) term {
	k := &kernel.Scalar{Nulls: nulls, Run: func(c *kernel.Call) *columnar.Vector {
		numbers, flags := make([]int64, c.Len), make([]bool, c.Len)
		for i := range c.Len {
			var err error
			if numbers[i], err = f(c.Args[0].Int64(i), c.Args[1].Int64(i)); err != nil {
				c.Fail(i, err)
			}
			flags[i] = numbers[i] != 0
		}
		if t == columnar.Boolean {
			return columnar.Of(c.Arena, t, flags)
		}
		return columnar.Of(c.Arena, t, numbers)
	}}
	return term{call(name, t, k, left.Expr, right.Expr), func(row []value) (value, error) {
		a, errA := left.model(row)
		b, errB := right.model(row)
		if err := errors.Join(errA, errB); err != nil || a == nil || b == nil {
			return nil, err
		}
		n, err := f(*a, *b)
		return &n, err
	}}
}

func divide(a, b int64) (int64, error) {
	if b == 0 {
		return 0, errZero
	}
	return a / b, nil
}

type generator struct{ vectortest.Generator }

func (g generator) number(depth int) term {
	switch choice := g.IntN(7); {
	case depth == 0 && choice < 2:
		n := g.Int64N(5)
		return term{expr.IntLiteral(columnar.BigInt, n), func([]value) (value, error) { return of(n), nil }}
	case depth == 0:
		i := g.IntN(len(columns))
		return term{columns[i], func(row []value) (value, error) { return row[i], nil }}
	case choice < 2:
		add := func(a, b int64) (int64, error) { return a + b, nil }
		return binary("add", columnar.BigInt, kernel.MaskNulls, add, g.number(g.IntN(depth)), g.number(depth-1))
	case choice < 3:
		nulls := vectortest.Pick(g.Generator, kernel.MaskNulls, kernel.SkipNulls)
		return binary("divide", columnar.BigInt, nulls, divide, g.number(depth-1), g.number(g.IntN(depth)))
	case choice < 5:
		first, second := g.number(depth-1), g.number(depth-1)
		return term{&expr.FirstNonNull{Args: []expr.Expr{first.Expr, second.Expr}}, func(row []value) (value, error) {
			if v, err := first.model(row); v != nil || err != nil {
				return v, err
			}
			return second.model(row)
		}}
	default:
		guard, then, otherwise := g.condition(depth-1), g.number(depth-1), g.number(g.IntN(depth))
		return term{&expr.Case{Args: []expr.Expr{guard.Expr, then.Expr, otherwise.Expr}}, func(row []value) (value, error) {
			v, err := guard.model(row)
			if err != nil {
				return nil, err
			}
			if v != nil && *v == 1 {
				return then.model(row)
			}
			return otherwise.model(row)
		}}
	}
}

func (g generator) condition(depth int) term {
	if depth == 0 || g.IntN(2) == 0 {
		less := func(a, b int64) (int64, error) { return *truth(a < b), nil }
		return binary("less", columnar.Boolean, kernel.MaskNulls, less, g.number(depth), g.number(0))
	}
	// Only the first operand can fail: a filter skips the second after a null, where a value does not.
	or, first, second := g.IntN(2) == 0, g.condition(depth-1), g.condition(0)
	return term{&expr.Junction{Or: or, Terms: []expr.Expr{first.Expr, second.Expr}}, func(row []value) (value, error) {
		a, err := first.model(row)
		b, _ := second.model(row)
		switch decisive := *truth(or); {
		case a != nil && *a == decisive || b != nil && *b == decisive:
			return of(decisive), err
		case a == nil || b == nil:
			return nil, err
		default:
			return truth(!or), err
		}
	}}
}

// batch returns small numbers and nulls in every form. A dictionary has an entry, 0, that no row need have.
func (g generator) batch() (*columnar.Batch, [][]value) {
	n := 1 + g.IntN(40)
	batch := &columnar.Batch{Len: n}
	for range columns {
		entries := columnar.NewBuilder(columnar.BigInt)
		for i := range int64(6) {
			columnar.Append(entries, i)
		}
		entries.AppendNull()
		codes, least := make([]int32, n), g.Int32N(2)
		for i := range codes {
			codes[i] = least + g.Int32N(7-least)
		}
		v := columnar.NewDictionary(nil, entries.Finish(), codes)
		batch.Columns = append(batch.Columns, vectortest.Pick(g.Generator, v, v.Flatten(nil), v.Repeat(nil, 0, n)))
	}
	if g.IntN(2) == 0 {
		batch = batch.Select(nil, (*columnar.Arena)(nil).Sequence(g.IntN(n), n))
	}
	rows := make([][]value, batch.Len)
	for _, v := range batch.Dense(nil).Columns {
		for i := range rows {
			rows[i] = append(rows[i], valueAt(v, i))
		}
	}
	return batch, rows
}

func valueAt(v *columnar.Vector, i int) value {
	switch {
	case v.IsNull(i):
		return nil
	case v.Type == columnar.Boolean:
		return truth(columnar.At[bool](v, i))
	default:
		return of(v.Int64(i))
	}
}

func same(a, b value) bool { return a == nil && b == nil || a != nil && b != nil && *a == *b }

func evaluator(t *testing.T, list ...expr.Expr) *eval.Evaluator {
	t.Helper()
	program, err := eval.Compile(list, columns)
	if err != nil {
		t.Fatal(err)
	}
	return program.NewEvaluator()
}

func selector(t *testing.T, condition expr.Expr) *eval.Evaluator {
	t.Helper()
	program, err := eval.CompileCondition(condition, columns)
	if err != nil {
		t.Fatal(err)
	}
	return program.NewEvaluator()
}

// Values and failures must be those of one row at a time, so a branch never fails on a row that its guard excluded.
func TestAgainstRowByRow(t *testing.T) {
	a, failures := new(columnar.Arena), 0
	for seed := range 2000 {
		g := generator{vectortest.New(seed)}
		e, isCondition := g.number(g.IntN(4)), seed%2 == 0
		if isCondition {
			e = g.condition(g.IntN(4))
		}
		values := evaluator(t, e.Expr)
		for range 3 {
			batch, rows := g.batch()
			var want []value
			var wantRows []int32
			var wantErr error
			for i, row := range rows {
				v, err := e.model(row)
				want, wantErr = append(want, v), errors.Join(wantErr, err)
				if same(v, truth(true)) {
					wantRows = append(wantRows, int32(i))
				}
			}
			var got []value
			err := values.Each(a, batch, func(results *columnar.Batch) error {
				for i := range results.Len {
					got = append(got, valueAt(results.Columns[0], i))
				}
				return nil
			})
			failures += columnar.Bit(wantErr != nil)
			if errors.Is(err, errZero) != (wantErr != nil) || err == nil && !slices.EqualFunc(got, want, same) {
				t.Fatalf("seed %d: %s differs on %q: error %v, want %v", seed, e.Expr, vectortest.Rows(batch), err, wantErr)
			}
			if isCondition && wantErr == nil {
				if got, err := selector(t, e.Expr).Select(a, batch); err != nil || !slices.Equal(got, wantRows) {
					t.Fatalf("seed %d: %s selects %v, want %v; error %v", seed, e.Expr, got, wantRows, err)
				}
			}
		}
	}
	if failures < 100 {
		t.Errorf("only %d cases fail, so guards are hardly tested", failures)
	}
}

// counted returns a call of the identity that adds to *rows the rows that it sees.
func counted(rows *int, arg expr.Expr) *expr.Call {
	return call("counted", columnar.BigInt, &kernel.Scalar{Run: func(c *kernel.Call) *columnar.Vector {
		*rows += c.Len
		return c.Args[0]
	}}, arg)
}

func numbers(n int) *columnar.Vector {
	b := columnar.NewBuilder(columnar.BigInt)
	for i := range int64(n) {
		columnar.Append(b, i)
	}
	return b.Finish()
}

func TestWorkIsShared(t *testing.T) {
	const n, batches = 100, 3
	for name, c := range map[string]struct {
		column   *columnar.Vector
		wantRows int
	}{
		"a repeated subexpression, once for each row": {numbers(n), batches * n},
		"a constant, once for each batch":             {numbers(1).Repeat(nil, 0, n), batches},
		"a frozen dictionary, once for each entry":    {columnar.NewDictionary(nil, numbers(7), make([]int32, n)), 7},
	} {
		var rows int
		e := evaluator(t, counted(&rows, x), counted(&rows, x))
		for range batches {
			if _, err := e.Eval(new(columnar.Arena), &columnar.Batch{Columns: []*columnar.Vector{c.column}, Len: n}); err != nil {
				t.Fatal(err)
			}
		}
		if rows != c.wantRows {
			t.Errorf("%s: the kernel saw %d rows, want %d", name, rows, c.wantRows)
		}
	}
}

const paddedBytes = 16 << 10

// bulky is a call of the identity by way of a long string for each row.
func bulky(arg expr.Expr) expr.Expr {
	padded := call("pad", columnar.String, &kernel.Scalar{Run: func(c *kernel.Call) *columnar.Vector {
		out, padding := c.TextResult(), strings.Repeat(" ", paddedBytes)
		for i := range c.Len {
			out.Set(i, fmt.Sprint(c.Args[0].Int64(i), padding))
		}
		return out.Vector()
	}}, arg)
	return call("parse", columnar.BigInt, &kernel.Scalar{Run: func(c *kernel.Call) *columnar.Vector {
		out, values := kernel.Result[int64](c)
		for i := range values {
			if _, err := fmt.Sscan(c.Args[0].Text(i), &values[i]); err != nil {
				c.Fail(i, err)
			}
		}
		return out
	}}, padded)
}

func TestLargeIntermediateValuesStayWithinTheBudget(t *testing.T) {
	const n = 1000
	counter := call("counter", columnar.BigInt, &kernel.Scalar{Volatile: true, New: func() kernel.Func {
		var next int64
		return func(c *kernel.Call) *columnar.Vector {
			out, values := kernel.Result[int64](c)
			for i := range values {
				values[i], next = next, next+1
			}
			return out
		}
	}})
	element := expr.NewAttribute("element", columnar.BigInt)
	// nth applies a lambda to all of 0 to n-1 for each row, and returns the result for the row's own number.
	nth := call("nth", columnar.BigInt, &kernel.Scalar{Run: func(c *kernel.Call) *columnar.Vector {
		out, values := kernel.Result[int64](c)
		for i := range values {
			values[i] = c.Lambdas[0](columnar.Filled(c.Arena, n, int32(i)), numbers(n)).Int64(int(c.Args[0].Int64(i)))
		}
		return out
	}}, x, &expr.Lambda{Params: []*expr.Attribute{element}, Body: bulky(element)})

	flat := &columnar.Batch{Columns: []*columnar.Vector{numbers(n), nil}, Len: n}
	coded := &columnar.Batch{Columns: []*columnar.Vector{columnar.NewDictionary(nil, numbers(n), (*columnar.Arena)(nil).Sequence(0, n))}, Len: n}
	for name, c := range map[string]struct {
		e     expr.Expr
		batch *columnar.Batch
	}{
		"rows":                      {bulky(x), flat},
		"a dictionary's entries":    {bulky(x), coded},
		"a volatile call, run once": {bulky(counter), flat},
		"one row's elements":        {nth, &columnar.Batch{Columns: []*columnar.Vector{numbers(3)}, Len: 3}},
	} {
		a := new(columnar.Arena)
		a.SetBudget(columnar.Budget{BatchBytes: 256 << 10, ValueBytes: 1 << 30})
		var got []int64
		err := evaluator(t, c.e).Each(a, c.batch, func(results *columnar.Batch) error {
			got = append(got, results.Columns[0].Int64s(a)...)
			return nil
		})
		if err != nil || !slices.Equal(got, numbers(c.batch.Len).Int64s(nil)) {
			t.Errorf("%s: got %v, error %v", name, got, err)
		}
		isOdd := call("odd", columnar.Boolean, kernel.Unary(func(out []bool, values []int64) {
			for i, v := range values {
				out[i] = v%2 == 1
			}
		}), c.e)
		rows, err := selector(t, isOdd).Select(a, c.batch)
		if err != nil || len(rows) != c.batch.Len/2 || !slices.IsSorted(rows) || slices.ContainsFunc(rows, func(row int32) bool { return row%2 == 0 }) {
			t.Errorf("%s: selected %v, error %v", name, rows, err)
		}
		if a.Size() > n*paddedBytes/5 {
			t.Errorf("%s: the arena holds %d bytes", name, a.Size())
		}
	}
}

func TestFusedRangesSelectTheSameRows(t *testing.T) {
	operators := map[string]func(a, b int64) bool{
		"=": func(a, b int64) bool { return a == b }, "<": func(a, b int64) bool { return a < b }, "<=": func(a, b int64) bool { return a <= b },
		">": func(a, b int64) bool { return a > b }, ">=": func(a, b int64) bool { return a >= b },
	}
	// The kernel of each comparison fails, so the test also shows that both were replaced.
	unfused := &kernel.Scalar{Run: func(c *kernel.Call) *columnar.Vector { c.Err = errors.New("not fused"); return nil }}
	lo, hi := expr.IntLiteral(columnar.BigInt, 3), expr.IntLiteral(columnar.BigInt, 6)
	for first, passesFirst := range operators {
		for second, passesSecond := range operators {
			condition := expr.Conjunction(call(first, columnar.Boolean, unfused, x, lo), call(second, columnar.Boolean, unfused, hi, x))
			var want []int32
			for i := range int64(10) {
				if passesFirst(i, 3) && passesSecond(6, i) {
					want = append(want, int32(i))
				}
			}
			got, err := selector(t, condition).Select(new(columnar.Arena), &columnar.Batch{Columns: []*columnar.Vector{numbers(10)}, Len: 10})
			if err != nil || !slices.Equal(got, want) {
				t.Errorf("%s selects %v, want %v; error %v", condition, got, want, err)
			}
		}
	}
}
