package udf

import (
	"cmp"
	"fmt"
	"reflect"
	"time"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/expr/function"
	"github.com/glintdf/glint/expr/kernel"
	"github.com/glintdf/glint/internal/govalue"
	"github.com/glintdf/glint/sqlerr"
)

// An aggregate is three functions over a state type S. States move between workers and to disk as a column of S.
type aggregate struct {
	add, merge, result *goFunc
	addRows            addLoop
	state              reflect.Type
	stateEncoder       *govalue.Encoder
	stateDecoder       *govalue.Decoder
	resultEncoder      *govalue.Encoder
	growing            bool
}

// Aggregate declares the aggregate of add, a func(*S, A, B, ...); merge, a func(*S, S); and result, a func(S) R.
func Aggregate(name string, add, merge, result any) (*function.Func, error) {
	g, err := inspectAggregate(name, add, merge, result)
	if err != nil {
		return nil, err
	}
	if lost := govalue.OmittedField(g.state); lost != "" {
		return nil, sqlerr.New("INVALID_UDF_IMPLEMENTATION",
			"The state of `%s` would lose its field %s when it moves between threads or to disk; export it.", name, lost)
	}
	if g.stateEncoder, err = govalue.NewEncoder(g.state); err != nil {
		return nil, err
	}
	if g.stateDecoder, err = govalue.NewDecoder(g.stateEncoder.Type, g.state, time.UTC); err != nil {
		return nil, err
	}
	if g.resultEncoder, err = govalue.NewEncoder(g.result.out[0]); err != nil {
		return nil, err
	}
	g.growing = g.stateEncoder.Type.Contains(func(t *columnar.Type) bool {
		return t.Storage() == columnar.StoreView || t.Storage() == columnar.StoreList
	})
	variant := fmt.Sprint("go#", expr.NewID())
	return declare(name, g.add.in[1:], func(s *function.Site, args *arguments) expr.Expr {
		k := &kernel.Aggregate{
			State: []*columnar.Type{g.stateEncoder.Type}, SeesNulls: true, Growing: g.growing,
			New: func() kernel.Accumulator {
				return &accumulator{aggregate: g, args: args, states: reflect.New(reflect.SliceOf(g.state)).Elem()}
			},
		}
		return s.Aggregate(g.resultEncoder.Type, k, variant, s.Args...)
	}), nil
}

func inspectAggregate(name string, add, merge, result any) (*aggregate, error) {
	const addShape, mergeShape, resultShape = "func(*S, A, ...) to add", "func(*S, S) to merge", "func(S) R for the result"
	addFunc, addErr := inspect(name, add, 0, addShape)
	mergeFunc, mergeErr := inspect(name, merge, 0, mergeShape)
	resultFunc, resultErr := inspect(name, result, 1, resultShape)
	if err := cmp.Or(addErr, mergeErr, resultErr); err != nil {
		return nil, err
	}
	if len(addFunc.in) == 0 || addFunc.in[0].Kind() != reflect.Pointer {
		return nil, misshapen(name, add, addShape)
	}
	state := addFunc.in[0].Elem()
	if len(mergeFunc.in) != 2 || mergeFunc.in[0] != addFunc.in[0] || mergeFunc.in[1] != state {
		return nil, misshapen(name, merge, mergeShape)
	}
	if len(resultFunc.in) != 1 || resultFunc.in[0] != state {
		return nil, misshapen(name, result, resultShape)
	}
	g := &aggregate{add: addFunc, merge: mergeFunc, result: resultFunc, state: state}
	if g.addRows = directAdd(addFunc); g.addRows == nil {
		g.addRows = g.addByReflection
	}
	return g, nil
}

// addByReflection is the addLoop for any types.
func (g *aggregate) addByReflection(states reflect.Value, groups, rows []int32, columns []reflect.Value) error {
	args := make([]reflect.Value, 1+len(columns))
	for i, row := range rows {
		args[0] = states.Index(int(groups[row])).Addr()
		for j, column := range columns {
			args[1+j] = column.Index(i)
		}
		if _, err := g.add.invoke(args...); err != nil {
			return err
		}
	}
	return nil
}

type accumulator struct {
	*aggregate
	args   *arguments
	states reflect.Value // an addressable []S
	// What growing states point to is measured now and then. In between, they are taken to keep all they are fed.
	measured, fed int64
}

func (c *accumulator) Resize(n int) {
	if n == 0 {
		c.states.SetZero()
		c.measured, c.fed = 0, 0
		return
	}
	c.states.Grow(max(0, n-c.states.Len()))
	c.states.SetLen(n)
}

func (c *accumulator) Update(a *columnar.Arena, groups []int32, vectors []*columnar.Vector) error {
	rows, columns, err := c.args.decode(a, len(groups), vectors)
	if err != nil {
		return c.add.converting(err)
	}
	if err := c.add.guard(func() error { return c.addRows(c.states, groups, rows, columns) }); err != nil {
		return err
	}
	return c.account(a, vectors)
}

func (c *accumulator) Merge(a *columnar.Arena, groups []int32, state []*columnar.Vector) error {
	others := govalue.MakeSlice(c.state, len(groups))
	if err := c.stateDecoder.Decode(a, state[0], others); err != nil {
		return c.merge.converting(err)
	}
	for i, group := range groups {
		if _, err := c.merge.call(c.states.Index(int(group)).Addr(), others.Index(i)); err != nil {
			return err
		}
	}
	return c.account(a, state)
}

// account measures the states again once the estimate has doubled, which keeps the cost linear in the input.
func (c *accumulator) account(a *columnar.Arena, input []*columnar.Vector) error {
	const groupsAtOnce, leastWorthMeasuring = 256, 1 << 20
	if !c.growing {
		return nil
	}
	for _, v := range input {
		c.fed += v.Flatten(a).Size()
	}
	if c.fed < max(c.Size()/2, leastWorthMeasuring) {
		return nil
	}
	c.measured, c.fed = 0, 0
	for from := 0; from < c.states.Len(); from += groupsAtOnce {
		v, err := c.stateEncoder.Encode(nil, c.states.Slice(from, min(from+groupsAtOnce, c.states.Len())))
		if err != nil {
			return c.add.converting(err)
		}
		c.measured += 2 * v.Size() // Go's slices and maps keep spare room.
	}
	return nil
}

func (c *accumulator) State(a *columnar.Arena, from, to int) []*columnar.Vector {
	v, err := c.stateEncoder.Encode(a, c.states.Slice(from, to))
	if err != nil {
		panic(c.add.converting(err)) // State cannot fail; the query recovers this as its error.
	}
	return []*columnar.Vector{v}
}

func (c *accumulator) Result(a *columnar.Arena, from, to int) (*columnar.Vector, error) {
	out := govalue.MakeSlice(c.result.out[0], to-from)
	for i := range to - from {
		results, err := c.result.call(c.states.Index(from + i))
		if err != nil {
			return nil, err
		}
		out.Index(i).Set(results[0])
	}
	v, err := c.resultEncoder.Encode(a, out)
	return v, c.result.converting(err)
}

func (c *accumulator) Size() int64 {
	return int64(c.states.Cap())*int64(c.state.Size()) + c.measured + c.fed
}
