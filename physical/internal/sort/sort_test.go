package sort_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/columnar/rowkey"
	"github.com/glintdf/glint/internal/config"
	"github.com/glintdf/glint/internal/vectortest"
	"github.com/glintdf/glint/physical/exec"
	"github.com/glintdf/glint/physical/internal/exectest"
	"github.com/glintdf/glint/physical/internal/sort"
)

func TestSortMatchesTheModel(t *testing.T) {
	for seed := range 80 {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			g, spill := vectortest.New(seed), seed%2 == 1
			settings, order := exectest.Settings(g, spill), g.Order(1, 0)[:1+g.IntN(2)]
			table := g.Table(append(g.Types(2, true), g.Types(1, false)...), vectortest.Pick(g, 0, 1, 50, 2000))
			got, metrics := exectest.Collect(t, settings, &sort.Sort{Unary: exec.Unary{Input: exectest.NewSource(g, table, settings)}, Order: order})
			vectortest.CheckSorted(t, got, order)
			vectortest.CheckSameRows(t, vectortest.Rows(got), vectortest.Rows(table))
			if table.Len == 2000 && (metrics.SpilledBytes > 0) != spill {
				t.Fatalf("spilled %d bytes", metrics.SpilledBytes)
			}
		})
	}
}

// The ranges chosen from the first rows suit only the random input.
func TestSortOfManyRowsInAnyOrder(t *testing.T) {
	const n = 500_000
	g := vectortest.New(1)
	for name, key := range map[string]func(i int64) int64{
		"random":     func(int64) int64 { return g.Int64() },
		"ascending":  func(i int64) int64 { return i },
		"descending": func(i int64) int64 { return -i / 3 },
		"constant":   func(i int64) int64 { return min(i, n/4) },
	} {
		keys := make([]int64, n)
		for i := range keys {
			keys[i] = key(int64(i))
		}
		settings := config.Defaults().MustWith(config.Threads.Key(), "2", config.MemoryLimit.Key(), vectortest.Pick(g, "3m", "1g"))
		source := exectest.NewSource(g, &columnar.Batch{Columns: []*columnar.Vector{columnar.Of(nil, columnar.BigInt, keys)}, Len: n}, settings)
		got, _ := exectest.Collect(t, settings, &sort.Sort{Unary: exec.Unary{Input: source}, Order: rowkey.Ascending(0)})
		if slices.Sort(keys); !slices.Equal(columnar.Values[int64](got.Columns[0]), keys) {
			t.Errorf("%s input is not sorted", name)
		}
	}
}

func TestInputInOrderIsNotSortedAgain(t *testing.T) {
	for seed := range 60 {
		g, spill := vectortest.New(seed), seed%2 == 1
		settings, order := exectest.Settings(g, spill).MustWith(config.BatchRows.Key(), "8"), g.Order(1, 0)
		table := g.Table(append(g.Types(2, true), g.Types(1, false)...), 400)
		sorted := table.Select(nil, vectortest.SortedRows(table, order)).Dense(nil)
		source := exectest.NewSource(g, table, settings)
		source.Batches = nil
		for _, i := range g.Perm(table.Len / 8) {
			source.Batches = append(source.Batches, sorted.Slice(nil, 8*i, 8*i+8))
		}
		// A last morsel that is in order itself, and may overlap the others.
		overlaps := seed%3 == 0
		if overlaps {
			source.Batches = append(source.Batches, sorted.Select(nil, []int32{0, int32(table.Len - 1)}))
		}
		got, metrics := exectest.Collect(t, settings, &sort.Sort{Unary: exec.Unary{Input: source}, Order: order})
		vectortest.CheckSorted(t, got, order)
		var want []string
		for _, batch := range source.Batches {
			want = append(want, vectortest.Rows(batch)...)
		}
		vectortest.CheckSameRows(t, vectortest.Rows(got), want)
		if !overlaps && !slices.Contains(metrics.Notes, "input in order") {
			t.Errorf("seed %d: %s", seed, metrics)
		}
	}
}

func TestTopKMatchesTheModel(t *testing.T) {
	for seed := range 100 {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			g := vectortest.New(seed)
			settings, order, n := exectest.Settings(g, seed%3 == 0), g.Order(1, 0), vectortest.Pick(g, 0, 1, 10, 300, 5000)
			table := g.Table(append(g.Types(2, true), g.Types(1, false)...), 1000)
			want := table.Select(nil, vectortest.SortedRows(table, order)[:min(n, table.Len)]).Dense(nil)
			node := &sort.TopK{Unary: exec.Unary{Input: exectest.NewSource(g, table, settings)}, Order: order, N: int64(n)}
			got, metrics := exectest.Collect(t, settings, node)
			if got.Len != want.Len || seed%3 != 0 && metrics.SpilledBytes > 0 {
				t.Fatalf("got %d rows, want %d; spilled %d bytes", got.Len, want.Len, metrics.SpilledBytes)
			}
			for i := range got.Len {
				if vectortest.Compare(order, got, i, want, i) != 0 {
					t.Fatalf("row %d is %s, want the key of %s", i, vectortest.Rows(got)[i], vectortest.Rows(want)[i])
				}
			}
		})
	}
}
