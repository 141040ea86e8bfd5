package join_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/internal/config"
	"github.com/glintdf/glint/internal/vectortest"
	"github.com/glintdf/glint/logical"
	"github.com/glintdf/glint/physical/exec"
	"github.com/glintdf/glint/physical/internal/exectest"
	"github.com/glintdf/glint/physical/internal/join"
)

// newAsOfProblem orders rows by the number column, which is of any type unless distances are needed.
func newAsOfProblem(g vectortest.Generator, settings *config.Settings, asOf *join.AsOf) problem {
	types := slices.Concat([]*columnar.Type{vectortest.Pick(g, columnar.Int, g.Types(1, true)[0])}, g.Types(2, true), g.Types(1, false))
	if asOf.Direction == logical.Nearest {
		types[number] = vectortest.Pick(g, columnar.TinyInt, columnar.Int)
	}
	// Few keys and values make ties, and keys with many rows.
	stock, keys := g.Table(types, 100), []int{0, 1}[:g.IntN(3)]
	distinct := []int32{1 + g.Int32N(5), 1 + g.Int32N(2), vectortest.Pick[int32](g, 3, 20, 100), 100}
	table := func() *columnar.Batch {
		out := &columnar.Batch{Len: vectortest.Pick(g, 0, 1, 5, 150, 150, 300)}
		for c, column := range stock.Columns {
			rows := make([]int32, out.Len)
			for i := range rows {
				rows[i] = g.Int32N(distinct[c])
			}
			out.Columns = append(out.Columns, column.Take(nil, rows).Clone())
		}
		return out
	}
	p := problem{left: table(), right: table(), Node: &join.Node{
		Type: vectortest.Pick(g, logical.InnerJoin, logical.LeftJoin), AsOf: asOf, Output: []int{0, 1, 2, 3, 4, 5, 6, 7},
	}}
	p.Left = join.Side{Input: exectest.NewSource(g, p.left, settings), Keys: keys, Bounds: []join.Bound{{Column: number}}}
	numbered := &join.Numbered{Unary: exec.Unary{Input: exectest.NewSource(g, p.right, settings)}, Column: number}
	p.Right = join.Side{Input: numbered, Keys: keys, Bounds: []join.Bound{{Column: number, Lesser: true}}}
	for range keys {
		p.NullSafe = append(p.NullSafe, g.IntN(3) == 0)
	}
	return p
}

// asOfMatch tries every right row for a left one, and returns the best or -1.
func (p problem) asOfMatch(i int) int {
	l, r := p.left.Columns[number], p.right.Columns[number]
	behind, ahead := -1, -1
	for j := range p.right.Len {
		side := columnar.Compare(r, j, l, i)
		if !p.matches(i, j) || l.IsNull(i) || r.IsNull(j) || side == 0 && p.AsOf.Strict {
			continue
		}
		if side <= 0 && (behind < 0 || columnar.Compare(r, j, r, behind) >= 0) {
			behind = j
		}
		if side >= 0 && (ahead < 0 || columnar.Compare(r, j, r, ahead) < 0) {
			ahead = j
		}
	}
	switch {
	case p.AsOf.Direction == logical.Backward:
		return behind
	case p.AsOf.Direction == logical.Forward, behind < 0, ahead >= 0 && r.Int64(ahead)-l.Int64(i) < l.Int64(i)-r.Int64(behind):
		return ahead
	default:
		return behind
	}
}

func TestAsOfMatchesTheModel(t *testing.T) {
	merges := 0
	for seed := range 300 {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			g, spill := vectortest.New(seed), seed%2 == 0
			settings := exectest.Settings(g, spill)
			if seed%10 == 1 {
				settings = settings.MustWith(config.BatchRows.Key(), "1")
			}
			asOf := &join.AsOf{Direction: logical.AsOfDirection(g.IntN(3)), Strict: g.IntN(2) == 0, Label: func() string { return "AsOfJoin" }}
			p := newAsOfProblem(g, settings, asOf)
			var want []string
			right := vectortest.Rows(p.right)
			for i, left := range vectortest.Rows(p.left) {
				if j := p.asOfMatch(i); j >= 0 {
					want = append(want, left+"|"+right[j])
				} else if p.Type == logical.LeftJoin {
					want = append(want, left+strings.Repeat("|NULL", width))
				}
			}
			got, metrics := exectest.Collect(t, settings, p.Node)
			vectortest.CheckSameRows(t, vectortest.Rows(got), want)
			if len(metrics.Notes) > 0 {
				merges++
			} else if !slices.Equal(vectortest.Rows(got), want) {
				t.Error("the left rows lost their order")
			}
		})
	}
	if merges < 30 {
		t.Errorf("only %d runs merged sorted sides", merges)
	}
}

// Keys with many rows each are sorted, and searched for the inequality.
func TestKeyAndRangeMatchesTheModel(t *testing.T) {
	for seed := range 120 {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			g := vectortest.New(seed)
			settings := exectest.Settings(g, seed%2 == 0)
			p := newAsOfProblem(g, settings, &join.AsOf{Direction: logical.Nearest})
			p.AsOf, p.Right.Input, p.BuildLeft = nil, p.Right.Input.(*join.Numbered).Input, g.IntN(2) == 0
			p.Type = vectortest.Pick(g, logical.InnerJoin, logical.LeftJoin, logical.FullJoin, logical.SemiJoin, logical.AntiJoin)
			if p.Type == logical.SemiJoin || p.Type == logical.AntiJoin {
				p.Output = p.Output[:width]
			}
			p.Residual = compileResidual(t, slices.Concat(p.Left.Input.Types(), p.Right.Input.Types()))
			p.Left.Bounds[0].Lesser, p.Right.Bounds[0].Lesser = true, false
			want, _ := p.expected()
			got, _ := exectest.Collect(t, settings, p.Node)
			vectortest.CheckSameRows(t, vectortest.Rows(got), want)
		})
	}
}
