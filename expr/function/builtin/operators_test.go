package builtin

import (
	"errors"
	"math/big"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/expr/function"
	"github.com/glintdf/glint/expr/function/internal/loop"
	"github.com/glintdf/glint/internal/vectortest"
	"github.com/glintdf/glint/physical/eval"
	"github.com/glintdf/glint/sqlerr"
)

func newBinder() *function.Binder {
	zone, _ := time.LoadLocation("America/New_York")
	return &function.Binder{Registry: Registry(), Zone: zone, Evaluate: eval.Constant}
}

// A sample is random columns and the attributes that stand for them.
type sample struct {
	attributes []*expr.Attribute
	columns    []*columnar.Vector
	rows       int
}

func newSample(r *rand.Rand, rows int, types ...*columnar.Type) sample {
	s := sample{rows: rows}
	for _, t := range types {
		s.attributes = append(s.attributes, expr.NewAttribute("c", t))
		s.columns = append(s.columns, vectortest.Vector(r, t, rows))
	}
	return s
}

func (s sample) args() []expr.Expr { return expr.List(s.attributes) }

func (s sample) eval(e expr.Expr, from, to int) (*columnar.Vector, error) {
	program, err := eval.Compile([]expr.Expr{e}, s.attributes)
	if err != nil {
		return nil, err
	}
	batch := (&columnar.Batch{Columns: s.columns, Len: s.rows}).Slice(nil, from, to)
	a := columnar.BorrowArena()
	defer a.Return()
	results, err := program.NewEvaluator().Eval(a, batch)
	if err != nil {
		return nil, err
	}
	return results[0].Clone(), nil
}

func (s sample) call(t *testing.T, name string, args ...expr.Expr) *columnar.Vector {
	t.Helper()
	e, err := newBinder().Call(name, args...)
	if err != nil {
		t.Fatal(err)
	}
	result, err := s.eval(e, 0, s.rows)
	if err != nil {
		t.Fatalf("%s over %v: %v", name, expr.Types(args), err)
	}
	return result
}

func exactType(r *rand.Rand) *columnar.Type {
	if r.IntN(3) == 0 {
		return []*columnar.Type{columnar.TinyInt, columnar.SmallInt, columnar.Int, columnar.BigInt}[r.IntN(4)]
	}
	precision := 1 + r.IntN(38)
	return columnar.Decimal(precision, r.IntN(precision+1))
}

// exact returns a row as a fraction, or nil for null.
func exact(v *columnar.Vector, row int) *big.Rat {
	if v.IsNull(row) {
		return nil
	}
	value, _ := new(big.Rat).SetString(loop.Int128At(v, row).Text(v.Type.Scale))
	return value
}

func truncated(x *big.Rat) *big.Rat { return new(big.Rat).SetInt(new(big.Int).Quo(x.Num(), x.Denom())) }

// stored rounds x half up to a type, or returns nil if it does not fit.
func stored(x *big.Rat, t *columnar.Type) *big.Rat {
	if x == nil {
		return nil
	}
	x, _ = new(big.Rat).SetString(x.FloatString(t.Scale))
	limit := new(big.Rat).SetInt(new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(t.Precision-t.Scale)), nil))
	size := new(big.Rat).Abs(x)
	if t.IsInteger() {
		if limit.SetUint64(1 << (8*t.Width() - 1)); x.Sign() < 0 {
			size.Sub(size, big.NewRat(1, 1))
		}
	}
	if size.Cmp(limit) >= 0 {
		return nil
	}
	return x
}

func sameNumber(a, b *big.Rat) bool { return a == b || a != nil && b != nil && a.Cmp(b) == 0 }

func TestExactArithmeticAgreesWithFractions(t *testing.T) {
	dividing := func(f func(z, x, y *big.Rat) *big.Rat) func(z, x, y *big.Rat) *big.Rat {
		return func(z, x, y *big.Rat) *big.Rat {
			if y.Sign() == 0 {
				return nil
			}
			return f(z, x, y)
		}
	}
	models := map[string]func(z, x, y *big.Rat) *big.Rat{
		"try_add": (*big.Rat).Add, "try_subtract": (*big.Rat).Sub, "try_multiply": (*big.Rat).Mul,
		"try_divide": dividing((*big.Rat).Quo),
		"try_mod":    dividing(func(z, x, y *big.Rat) *big.Rat { return z.Sub(x, z.Mul(y, truncated(z.Quo(x, y)))) }),
	}
	r := rand.New(rand.NewPCG(1, 2))
	for range 150 {
		s := newSample(r, 1+r.IntN(300), exactType(r), exactType(r))
		for name, model := range models {
			got := s.call(t, name, s.args()...)
			for row := 0; row < s.rows && !got.Type.IsFloating(); row++ {
				var want *big.Rat
				x, y := exact(s.columns[0], row), exact(s.columns[1], row)
				if x != nil && y != nil {
					want = stored(model(new(big.Rat), x, y), got.Type)
				}
				if !sameNumber(exact(got, row), want) {
					t.Fatalf("%s(%v, %v) over %v = %v, want %v", name, x, y, expr.Types(s.attributes), exact(got, row), want)
				}
			}
		}
	}
}

func TestExactCastsAgreeWithFractions(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	for range 1000 {
		s, to := newSample(r, 1+r.IntN(50), exactType(r)), exactType(r)
		got := s.call(t, "try_cast", s.attributes[0], expr.Null(to))
		for row := range s.rows {
			x := exact(s.columns[0], row)
			if x != nil && to.IsInteger() {
				x = truncated(x)
			}
			if want := stored(x, to); !sameNumber(exact(got, row), want) {
				t.Fatalf("%v as %s from %s = %v, want %v", x, to, s.columns[0].Type, exact(got, row), want)
			}
		}
	}
}

func TestComparisonsAgreeWithCompare(t *testing.T) {
	holds := map[string][]int{"=": {0}, "<=>": {0}, "!=": {-1, 1}, "<": {-1}, "<=": {-1, 0}, ">": {1}, ">=": {0, 1}}
	r := rand.New(rand.NewPCG(5, 6))
	for range 400 {
		typ := vectortest.Type(r, r.IntN(2))
		if !typ.IsOrderable() {
			continue
		}
		s := newSample(r, 1+r.IntN(300), typ, typ)
		x, y := s.columns[0], s.columns[1]
		for name, orders := range holds {
			got := s.call(t, name, s.args()...)
			for row := range s.rows {
				wantNull := name != "<=>" && (x.IsNull(row) || y.IsNull(row))
				if got.IsNull(row) != wantNull || !wantNull && columnar.At[bool](got, row) != slices.Contains(orders, columnar.Compare(x, row, y, row)) {
					t.Fatalf("%s %s %s is wrong for %s", vectortest.Texts(x)[row], name, vectortest.Texts(y)[row], typ)
				}
			}
		}
		items, tests := []expr.Expr{s.attributes[0]}, []expr.Expr{}
		for range 2 + r.IntN(12) {
			item := &expr.Literal{Value: s.columns[r.IntN(2)].Scalar(r.IntN(s.rows))}
			equal, _ := newBinder().Call("=", s.attributes[0], item)
			items, tests = append(items, item), append(tests, equal)
		}
		if got, want := vectortest.Texts(s.call(t, "in", items...)), vectortest.Texts(s.call(t, "or", tests...)); !slices.Equal(got, want) {
			t.Fatalf("in(%s) over %v = %v, want %v", expr.Format(items), vectortest.Texts(x), got, want)
		}
	}
}

// TestBatchesAgreeWithSingleRows calls functions with whatever arguments they accept. It finds panics, and faults in
// the handling of nulls, constants and dictionaries.
func TestBatchesAgreeWithSingleRows(t *testing.T) {
	families := []string{"arithmetic", "predicate", "conditional", "conversion", "math", "bitwise", "datetime"}
	r := rand.New(rand.NewPCG(7, 8))
	for _, family := range Families {
		for _, f := range family.Funcs {
			for attempt := 0; attempt < 100 && f.Doc != "" && slices.Contains(families, family.Name); attempt++ {
				types := make([]*columnar.Type, max(len(f.Params)-r.IntN(2), 0))
				for i := range types {
					types[i] = vectortest.Type(r, r.IntN(8)/7)
				}
				s := newSample(r, 1+r.IntN(6), types...)
				if e, err := newBinder().Call(f.Name, s.args()...); err == nil && !expr.IsVolatile(e) {
					checkRowByRow(t, s, e)
				}
			}
		}
	}
}

func checkRowByRow(t *testing.T, s sample, e expr.Expr) {
	defer func() {
		if cause := recover(); cause != nil {
			t.Errorf("%s over %v panics: %v", e, expr.Types(s.attributes), cause)
		}
	}()
	var want []string
	var wantErr error
	for row := range s.rows {
		if v, err := s.eval(e, row, row+1); err != nil {
			wantErr = err
		} else {
			want = append(want, vectortest.Texts(v)...)
		}
	}
	switch got, err := s.eval(e, 0, s.rows); {
	case (err == nil) != (wantErr == nil) || errors.Is(err, sqlerr.Internal) || err != nil && !expr.CanFail(e):
		t.Errorf("%s over %v fails with %v; row by row, with %v", e, expr.Types(s.attributes), err, wantErr)
	case err == nil && (!got.Type.Equal(e.Type()) || !slices.Equal(vectortest.Texts(got), want)):
		t.Errorf("%s over %v = %s %v; row by row, %v", e, expr.Types(s.attributes), got.Type, vectortest.Texts(got), want)
	}
}
