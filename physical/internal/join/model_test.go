package join_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/expr/function"
	"github.com/glintdf/glint/expr/function/builtin"
	"github.com/glintdf/glint/internal/config"
	"github.com/glintdf/glint/internal/memory"
	"github.com/glintdf/glint/internal/vectortest"
	"github.com/glintdf/glint/logical"
	"github.com/glintdf/glint/physical/eval"
	"github.com/glintdf/glint/physical/exec"
	"github.com/glintdf/glint/physical/internal/exectest"
	"github.com/glintdf/glint/physical/internal/join"
)

// Each side has two keys, a number for the residual condition, and a payload.
const (
	number = 2
	width  = 4
)

// A problem is a join of two tables, whose residual condition is left.number < right.number.
type problem struct {
	*join.Node
	left, right *columnar.Batch
}

func newProblem(t *testing.T, g vectortest.Generator, settings *config.Settings, strategy join.Strategy, joinType logical.JoinType) problem {
	t.Helper()
	// Both sides draw on one table, so that keys match.
	types := slices.Concat([]*columnar.Type{vectortest.Pick(g, columnar.Int, g.Types(1, true)[0])}, g.Types(1, true), []*columnar.Type{columnar.Int}, g.Types(1, false))
	stock, keys := g.Table(types, 150), []int{0, 1}[:1+g.IntN(2)]
	if strategy == join.BroadcastNestedLoop || strategy == join.Cartesian {
		keys = nil
	}
	side := func() (*columnar.Batch, join.Side) {
		rows := make([]int32, vectortest.Pick(g, 0, 1, 20, 90, 90))
		if config.BatchRows.Get(settings) == 1 {
			rows = make([]int32, 260) // enough batches for the build side to be kept as records
		}
		for i := range rows {
			rows[i] = g.Int32N(int32(stock.Len))
		}
		table := stock.Select(nil, rows).Clone()
		table.Columns[number] = vectortest.Vector(g.Rand, columnar.Int, len(rows)).Clone()
		return table, join.Side{Input: exectest.NewSource(g, table, settings), Keys: keys}
	}
	p := problem{Node: &join.Node{Type: joinType, Strategy: strategy, BuildLeft: g.IntN(2) == 0, Output: []int{0, 1, 2, 3}}}
	p.left, p.Left = side()
	p.right, p.Right = side()
	for range keys {
		p.NullSafe = append(p.NullSafe, g.IntN(3) == 0)
	}
	switch joinType {
	case logical.SemiJoin, logical.AntiJoin:
	case logical.MarkJoin:
		p.Output = append(p.Output, 2*width)
	default:
		p.Output = append(p.Output, 4, 5, 6, 7)
	}
	if g.IntN(2) == 0 {
		p.Residual = compileResidual(t, slices.Concat(types, types))
		if strategy != join.SortMerge && g.IntN(3) > 0 {
			p.Left.Bounds, p.Right.Bounds = []join.Bound{{Column: number, Lesser: true}}, []join.Bound{{Column: number}}
		}
	}
	return p
}

func compileResidual(t *testing.T, types []*columnar.Type) *eval.Program {
	t.Helper()
	var columns []*expr.Attribute
	for _, columnType := range types {
		columns = append(columns, expr.NewAttribute("c", columnType))
	}
	less, err := (&function.Binder{Registry: builtin.Registry()}).Call("<", columns[number], columns[width+number])
	if err != nil {
		t.Fatal(err)
	}
	program, err := eval.CompileCondition(less, columns)
	if err != nil {
		t.Fatal(err)
	}
	return program
}

func (p problem) matches(i, j int) bool {
	for k, column := range p.Left.Keys {
		if l := p.left.Columns[column]; columnar.Compare(l, i, p.right.Columns[column], j) != 0 || l.IsNull(i) && !p.NullSafe[k] {
			return false
		}
	}
	l, r := p.left.Columns[number], p.right.Columns[number]
	return p.Residual == nil || !l.IsNull(i) && !r.IsNull(j) && l.Int64(i) < r.Int64(j)
}

// expected tries every pair of rows. It also reports whether a left row has several matches.
func (p problem) expected() (rows []string, several bool) {
	left, right, nulls := vectortest.Rows(p.left), vectortest.Rows(p.right), strings.Repeat("|NULL", width)[1:]
	is := func(types ...logical.JoinType) bool { return slices.Contains(types, p.Type) }
	taken := make([]bool, len(right))
	for i, l := range left {
		count := 0
		for j, r := range right {
			if p.matches(i, j) {
				if count, taken[j] = count+1, true; !is(logical.SemiJoin, logical.AntiJoin, logical.MarkJoin) {
					rows = append(rows, l+"|"+r)
				}
			}
		}
		switch several = several || count > 1; {
		case is(logical.MarkJoin):
			rows = append(rows, fmt.Sprint(l, "|", count > 0))
		case is(logical.SemiJoin) && count > 0, is(logical.AntiJoin) && count == 0:
			rows = append(rows, l)
		case is(logical.LeftJoin, logical.SingleJoin, logical.FullJoin) && count == 0:
			rows = append(rows, l+"|"+nulls)
		}
	}
	for j, r := range right {
		if !taken[j] && is(logical.RightJoin, logical.FullJoin) {
			rows = append(rows, nulls+"|"+r)
		}
	}
	return rows, several
}

func TestEveryStrategyMatchesTheModel(t *testing.T) {
	seed, switches := 0, map[string]bool{}
	for _, strategy := range []join.Strategy{join.BroadcastHash, join.ShuffledHash, join.SortMerge, join.BroadcastNestedLoop, join.Cartesian} {
		for _, joinType := range []logical.JoinType{
			logical.InnerJoin, logical.LeftJoin, logical.RightJoin, logical.FullJoin,
			logical.SemiJoin, logical.AntiJoin, logical.MarkJoin, logical.SingleJoin,
		} {
			for range 20 {
				seed++
				t.Run(fmt.Sprint(strategy, joinType, seed), func(t *testing.T) {
					g, spill := vectortest.New(seed), seed%2 == 0
					settings := exectest.Settings(g, spill)
					if seed%10 == 1 {
						settings = settings.MustWith(config.BatchRows.Key(), "1")
					}
					p := newProblem(t, g, settings, strategy, joinType)
					want, several := p.expected()
					if several && joinType == logical.SingleJoin {
						checkTooManyRows(t, settings, p.Node)
						return
					}
					got, metrics := exectest.Collect(t, settings, p.Node)
					vectortest.CheckSameRows(t, vectortest.Rows(got), want)
					if !spill && (len(metrics.Notes) > 0 || metrics.SpilledBytes > 0) {
						t.Errorf("with ample memory: %s", metrics)
					}
					for _, note := range metrics.Notes {
						switches[note] = true
					}
				})
			}
		}
	}
	for _, note := range []string{"switched to a shuffled hash join", "switched to a Cartesian product", "split a partition again"} {
		if !switches[note] {
			t.Errorf("no run %s", note)
		}
	}
}

func checkTooManyRows(t *testing.T, settings *config.Settings, node exec.Node) {
	t.Helper()
	err := exec.NewQuery(t.Context(), settings, new(memory.Pool)).Run(func(task *exec.Task) error {
		return task.Input(node, func(*exec.Worker, *columnar.Batch) error { return nil })
	})
	if err == nil || !strings.Contains(err.Error(), "SCALAR_SUBQUERY_TOO_MANY_ROWS") {
		t.Fatalf("a second match gave %v", err)
	}
}
