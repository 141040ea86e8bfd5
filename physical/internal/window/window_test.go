package window_test

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/columnar/rowkey"
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/expr/function"
	"github.com/glintdf/glint/expr/function/builtin"
	"github.com/glintdf/glint/internal/config"
	"github.com/glintdf/glint/internal/vectortest"
	"github.com/glintdf/glint/physical/exec"
	"github.com/glintdf/glint/physical/internal/exectest"
	"github.com/glintdf/glint/physical/internal/window"
)

// The columns of every input.
const (
	id = iota
	group
	key
	keyBefore // the key 3 earlier in the order
	keyAfter
	anything
	fallback
	amount
	share
	flag
	eighths // doubles whose sums are exact in any order
	huge    // whose sums often overflow
)

func newInput(g vectortest.Generator, n int, descending bool) *columnar.Batch {
	value := g.Types(1, true)[0]
	table := g.Table([]*columnar.Type{
		columnar.Int, g.Types(1, true)[0], columnar.Int, columnar.Int, columnar.Int, value, value, columnar.Int, columnar.Int, columnar.Boolean,
		columnar.Double, columnar.BigInt,
	}, n)
	keys, spread, step := make([]int32, n), vectortest.Pick[int32](g, 2, 30, 1000), int32(3-6*columnar.Bit(descending))
	before, after, shares := make([]int32, n), make([]int32, n), make([]float64, n)
	for i := range keys {
		keys[i], shares[i] = g.Int32N(spread), g.Float64()
		before[i], after[i] = keys[i]-step, keys[i]+step
	}
	table.Columns[id] = columnar.Of(nil, columnar.Int, new(columnar.Arena).Sequence(0, n))
	table.Columns[share] = columnar.Of(nil, columnar.Double, shares).Masked(nil, table.Columns[share].Valid)
	for i := range n {
		columnar.Values[float64](table.Columns[eighths])[i] = vectortest.Pick(g, float64(g.IntN(99))/8, -2)
		columnar.Values[int64](table.Columns[huge])[i] = g.Int64N(math.MaxInt64 / 16)
	}
	for i, values := range [][]int32{keys, before, after} {
		table.Columns[key+i] = columnar.Of(nil, columnar.Int, values).Masked(nil, table.Columns[key].Valid)
	}
	return table
}

func randomFrame(g vectortest.Generator, isRange bool) window.Frame {
	bound := func(kinds ...expr.BoundKind) window.Bound {
		b := window.Bound{Kind: vectortest.Pick(g, kinds...), Rows: vectortest.Pick[int64](g, 0, 1, 5, 150, math.MaxInt64), Column: keyAfter}
		if b.Kind == expr.Preceding {
			b.Column = keyBefore
		} else if b.Kind != expr.Following {
			b.Rows = 0
		}
		return b
	}
	return window.Frame{
		Range: isRange,
		Start: bound(expr.UnboundedPreceding, expr.Preceding, expr.CurrentRow, expr.Following),
		End:   bound(expr.Preceding, expr.CurrentRow, expr.Following, expr.UnboundedFollowing),
	}
}

func aggregateCall(t *testing.T, name string, table *columnar.Batch, column int, frame window.Frame) window.Call {
	t.Helper()
	bound, err := (&function.Binder{Registry: builtin.Registry()}).Call(name, expr.NewAttribute("x", table.Columns[column].Type))
	if err != nil {
		t.Fatal(err)
	}
	return window.Call{Name: name, Type: bound.Type(), Args: []int{column}, Aggregate: bound.(*expr.Aggregate).Kernel, Frame: frame}
}

// randomCalls avoids, unless the order is total, the calls that depend on the order of peers.
func randomCalls(t *testing.T, g vectortest.Generator, table *columnar.Batch, total bool) []window.Call {
	t.Helper()
	frame, value := func() window.Frame { return randomFrame(g, !total) }, table.Columns[anything].Type
	calls := []window.Call{
		{Name: "rank", Type: columnar.Int},
		{Name: "dense_rank", Type: columnar.Int},
		{Name: "percent_rank", Type: columnar.Double},
		{Name: "cume_dist", Type: columnar.Double},
		aggregateCall(t, "sum", table, amount, frame()),
		aggregateCall(t, "count", table, anything, frame()),
		aggregateCall(t, "sum", table, eighths, frame()),
		aggregateCall(t, "median", table, eighths, frame()),
		aggregateCall(t, "try_sum", table, huge, frame()),
	}
	calls[5+g.IntN(2)].Filter = []int{flag}
	if !total {
		return calls
	}
	running := window.Frame{End: window.Bound{Kind: expr.CurrentRow}}
	return append(calls,
		window.Call{Name: "row_number", Type: columnar.Int},
		window.Call{Name: "ntile", Type: columnar.Int, N: 1 + g.Int64N(9)},
		window.Call{Name: "lag", Type: value, Args: []int{anything, fallback}, N: g.Int64N(7) - 3, IgnoreNulls: g.IntN(2) == 0},
		window.Call{Name: "lead", Type: value, Args: []int{anything}, N: g.Int64N(90), IgnoreNulls: g.IntN(2) == 0},
		window.Call{Name: "nth_value", Type: value, Args: []int{anything}, N: 1 + g.Int64N(4), IgnoreNulls: g.IntN(2) == 0, Frame: frame()},
		aggregateCall(t, vectortest.Pick(g, "first", "last", "max"), table, anything, frame()),
		aggregateCall(t, "sum", table, share, running),
	)
}

// A model computes a call for one row of a sorted partition, straight from the definitions.
type model struct {
	rows  *columnar.Batch
	order []rowkey.Order
}

func (m model) where(test func(j int) bool) (rows []int32) {
	for j := range m.rows.Len {
		if test(j) {
			rows = append(rows, int32(j))
		}
	}
	return rows
}

// side returns whether row j is before, at or after a bound of row i.
func (m model) side(j, i int, b window.Bound, isRange bool) int {
	switch {
	case b.Kind == expr.UnboundedPreceding:
		return 1
	case b.Kind == expr.UnboundedFollowing:
		return -1
	case !isRange && b.Kind == expr.Preceding:
		return j - i + int(min(b.Rows, 1e9))
	case !isRange:
		return j - i - int(min(b.Rows, 1e9))
	case b.Kind == expr.CurrentRow:
		return vectortest.Compare(m.order, m.rows, j, m.rows, i)
	default:
		return vectortest.Compare(m.order, m.rows, j, &columnar.Batch{Columns: []*columnar.Vector{key: m.rows.Columns[b.Column]}}, i)
	}
}

func (m model) value(t *testing.T, call window.Call, i int) *columnar.Vector {
	t.Helper()
	n, f := m.rows.Len, call.Frame
	before := m.where(func(j int) bool { return vectortest.Compare(m.order, m.rows, j, m.rows, i) < 0 })
	counts := func(j int) bool { return !call.IgnoreNulls || !m.rows.Columns[call.Args[0]].IsNull(j) }
	inFrame := func(j int) bool {
		return m.side(j, i, f.Start, f.Range) >= 0 && m.side(j, i, f.End, f.Range) <= 0 && counts(j)
	}
	nth := func(rows []int32, n int64) *columnar.Vector {
		if n <= int64(len(rows)) {
			return m.rows.Columns[call.Args[0]].Scalar(int(rows[n-1]))
		} else if len(call.Args) > 1 {
			return m.rows.Columns[call.Args[1]].Scalar(i)
		}
		return columnar.NullScalar(call.Type)
	}
	integer := func(x int) *columnar.Vector { return columnar.IntScalar(columnar.Int, int64(x)) }
	switch call.Name {
	case "row_number":
		return integer(i + 1)
	case "rank":
		return integer(len(before) + 1)
	case "dense_rank":
		return integer(len(slices.CompactFunc(before, func(x, y int32) bool { return vectortest.Compare(m.order, m.rows, int(x), m.rows, int(y)) == 0 })) + 1)
	case "percent_rank":
		return columnar.Scalar(columnar.Double, float64(len(before))/float64(max(1, n-1)))
	case "cume_dist":
		upTo := m.where(func(j int) bool { return vectortest.Compare(m.order, m.rows, j, m.rows, i) <= 0 })
		return columnar.Scalar(columnar.Double, float64(len(upTo))/float64(n))
	case "ntile":
		dealt := make([]int, n)
		for j := range dealt {
			dealt[j] = j%int(call.N) + 1
		}
		slices.Sort(dealt)
		return integer(dealt[i])
	case "lag", "lead":
		if call.N == 0 {
			return nth([]int32{int32(i)}, 1)
		}
		if (call.Name == "lead") == (call.N > 0) {
			return nth(m.where(func(j int) bool { return j > i && counts(j) }), max(call.N, -call.N))
		}
		earlier := m.where(func(j int) bool { return j < i && counts(j) })
		slices.Reverse(earlier)
		return nth(earlier, max(call.N, -call.N))
	case "nth_value":
		return nth(m.where(inFrame), call.N)
	}
	rows := m.where(func(j int) bool {
		return inFrame(j) && (call.Filter == nil || !m.rows.Columns[flag].IsNull(j) && columnar.At[bool](m.rows.Columns[flag], j))
	})
	values := m.rows.Columns[call.Args[0]].Take(nil, rows)
	if call.Args[0] == share {
		return sumInOrder(values)
	}
	return aggregateOnce(t, call, values)
}

func sumInOrder(values *columnar.Vector) *columnar.Vector {
	var sum, count float64
	for j, x := range columnar.Values[float64](values) {
		if !values.IsNull(j) {
			sum, count = sum+x, count+1
		}
	}
	if count == 0 {
		return columnar.NullScalar(columnar.Double)
	}
	return columnar.Scalar(columnar.Double, sum)
}

func aggregateOnce(t *testing.T, call window.Call, values *columnar.Vector) *columnar.Vector {
	t.Helper()
	a, accumulator := columnar.BorrowArena(), call.Aggregate.New()
	defer a.Return()
	accumulator.Resize(1)
	if values.Len > 0 {
		if err := call.Aggregate.Feed(a, accumulator, make([]int32, values.Len), []*columnar.Vector{values}, nil); err != nil {
			t.Fatal(err)
		}
	}
	result, err := accumulator.Result(a, 0, 1)
	if err != nil {
		t.Fatal(err)
	}
	return result.Clone()
}

func expected(t *testing.T, node *window.Window, table *columnar.Batch) (rows []string) {
	t.Helper()
	byGroup := rowkey.Ascending(node.PartitionBy...)
	sorted := table.Select(nil, vectortest.SortedRows(table, append(byGroup, node.OrderBy...))).Dense(nil)
	for from, to := 0, 0; from < sorted.Len; from = to {
		for to < sorted.Len && vectortest.Compare(byGroup, sorted, from, sorted, to) == 0 {
			to++
		}
		m := model{sorted.Slice(nil, from, to), node.OrderBy}
		for i := range m.rows.Len {
			row := &columnar.Batch{Columns: []*columnar.Vector{m.rows.Columns[id].Scalar(i)}, Len: 1}
			for _, call := range node.Calls {
				row.Columns = append(row.Columns, m.value(t, call, i))
			}
			rows = append(rows, vectortest.Rows(row)...)
		}
	}
	return rows
}

func randomWindow(g vectortest.Generator, settings *config.Settings, total bool) (*window.Window, *columnar.Batch) {
	node := &window.Window{Passed: 1, PartitionBy: []int{group}[:min(1, g.IntN(3))], OrderBy: g.Order(key, id)[:1+columnar.Bit(total)]}
	table := newInput(g, vectortest.Pick(g, 0, 1, 30, 30, 200, 300), node.OrderBy[0].Descending)
	node.Unary = exec.Unary{Input: exectest.NewSource(g, table, settings)}
	return node, table
}

func TestWindowMatchesTheModel(t *testing.T) {
	for seed := range 100 {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			g, total, spill := vectortest.New(seed), seed%2 == 0, seed%4 < 2
			settings := exectest.Settings(g, spill)
			node, table := randomWindow(g, settings, total)
			node.Calls = randomCalls(t, g, table, total)
			got, metrics := exectest.Collect(t, settings, node)
			vectortest.CheckSameRows(t, vectortest.Rows(got), expected(t, node, table))
			paged := slices.Contains(metrics.Notes, "paged a large partition")
			mustPage := table.Len > 0 && len(node.PartitionBy) > 0 && config.SpillThreshold.Get(settings) == 1
			if mustPage && !paged || paged && !spill {
				t.Fatalf("notes are %q", metrics.Notes)
			}
		})
	}
}

func TestTopKeepsEveryRowThatRanksHighEnough(t *testing.T) {
	dropped := 0
	for seed := range 60 {
		g, name := vectortest.New(seed), []string{"row_number", "rank", "dense_rank"}[seed%3]
		settings := exectest.Settings(g, seed%4 == 0)
		node, table := randomWindow(g, settings, name == "row_number")
		node.Calls, node.Top = []window.Call{{Name: name, Type: columnar.Int}}, 1+g.Int64N(5)
		ranksLow := func(row string) bool {
			rank, _ := strconv.ParseInt(strings.Split(row, "|")[1], 10, 64)
			return rank > node.Top
		}
		got, _ := exectest.Collect(t, settings, node)
		dropped += table.Len - got.Len
		vectortest.CheckSameRows(t, slices.DeleteFunc(vectortest.Rows(got), ranksLow), slices.DeleteFunc(expected(t, node, table), ranksLow))
	}
	if dropped == 0 {
		t.Error("no row was dropped early")
	}
}

// The frames here cover 10^11 rows in all, of one partition that is larger than the limit.
func TestWideFramesOverAPartitionLargerThanMemory(t *testing.T) {
	const n = 500_000
	settings := config.Defaults().MustWith(config.MemoryLimit.Key(), "2m", config.Threads.Key(), "2")
	table := &columnar.Batch{Columns: []*columnar.Vector{columnar.Of(nil, columnar.Int, new(columnar.Arena).Sequence(0, n))}, Len: n}
	rest := window.Frame{Start: window.Bound{Kind: expr.CurrentRow}, End: window.Bound{Kind: expr.UnboundedFollowing}}
	got, metrics := exectest.Collect(t, settings, &window.Window{
		Unary: exec.Unary{Input: exectest.NewSource(vectortest.New(1), table, settings)}, Passed: 1,
		OrderBy: rowkey.Ascending(0), Calls: []window.Call{aggregateCall(t, "sum", table, 0, rest)},
	})
	if got.Len != n || metrics.SpilledBytes == 0 {
		t.Fatalf("got %d rows, spilled %d bytes", got.Len, metrics.SpilledBytes)
	}
	for i, sum := range columnar.Values[int64](got.Columns[1]) {
		if want := int64(n-i) * int64(n+i-1) / 2; sum != want {
			t.Fatalf("row %d sums to %d, want %d", i, sum, want)
		}
	}
}
