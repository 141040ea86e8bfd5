package rowkey_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/columnar/rowkey"
	"github.com/glintdf/glint/internal/vectortest"
)

func eachTable(t *testing.T, check func(t *testing.T, table *columnar.Batch, order []rowkey.Order, keys rowkey.Keys)) {
	for seed := range 150 {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			g := vectortest.New(seed)
			table, order := g.Table(g.Types(3, true), vectortest.Pick(g, 1, 2, 20, 300, 3000)), g.Order(0, 1, 2)[:1+g.IntN(3)]
			check(t, table, order, rowkey.Of(nil, table, order))
		})
	}
}

func TestSortIsStableAndReportsTies(t *testing.T) {
	eachTable(t, func(t *testing.T, table *columnar.Batch, order []rowkey.Order, keys rowkey.Keys) {
		want := vectortest.SortedRows(table, order)
		rows, ties := keys.SortWithTies(new(columnar.Arena))
		if !slices.Equal(rows, want) {
			t.Fatalf("sorted to %v, want %v", rows, want)
		}
		for i, got := range ties {
			equal := 0
			for i > 0 && equal < len(order) && vectortest.Compare(order[:equal+1], table, int(rows[i-1]), table, int(rows[i])) == 0 {
				equal++
			}
			if int(got) != equal {
				t.Fatalf("position %d ties on %d terms, want %d", i, got, equal)
			}
		}
	})
}

// Strings that differ only late, in length or by zero bytes trouble a sort that takes a word at a time.
func TestSortOfStringsWithSharedPrefixes(t *testing.T) {
	g, texts := vectortest.New(1), columnar.NewBuilder(columnar.String)
	for range 5000 {
		texts.AppendText(strings.Repeat(vectortest.Pick(g, "a", "\x00"), g.IntN(24)) + vectortest.Pick(g, "", "\x00", "b", "\xff"))
	}
	flat := texts.Finish()
	nested := columnar.NewStruct(nil, columnar.Struct(columnar.Field{Type: columnar.String}), flat.Len, []*columnar.Vector{flat})
	table := &columnar.Batch{Columns: []*columnar.Vector{flat, nested}, Len: flat.Len}
	for _, order := range [][]rowkey.Order{{{Column: 0}}, {{Column: 0, Descending: true}}, {{Column: 1}}} {
		if !slices.Equal(rowkey.Of(nil, table, order).Sort(new(columnar.Arena)), vectortest.SortedRows(table, order)) {
			t.Errorf("wrong order for %s", rowkey.Format(order))
		}
	}
}

func TestComparisonsAgreeWithTheModel(t *testing.T) {
	eachTable(t, func(t *testing.T, table *columnar.Batch, order []rowkey.Order, keys rowkey.Keys) {
		bound, a := table.Len/2, new(columnar.Arena)
		before, summaries := keys.Before(a, keys, int32(bound)), keys.Summaries(a)
		slices.Sort(before)
		for row := range table.Len {
			want := vectortest.Compare(order, table, row, table, bound)
			_, isBefore := slices.BinarySearch(before, int32(row))
			if got := keys.Compare(row, keys, bound); got != want || isBefore != (want < 0) || summaries[row] < summaries[bound] && want >= 0 {
				t.Fatalf("row %d against %d: Compare %d, Before %t, summaries %x and %x; want %d",
					row, bound, got, isBefore, summaries[row], summaries[bound], want)
			}
		}
	})
}

func TestAreSortedAgreesWithTheModel(t *testing.T) {
	eachTable(t, func(t *testing.T, table *columnar.Batch, order []rowkey.Order, _ rowkey.Keys) {
		// Rows in order of only the leading terms leave the answer to the later ones.
		for terms := range len(order) + 1 {
			rows := table.Select(nil, vectortest.SortedRows(table, order[:terms])).Dense(nil)
			want := slices.IsSorted(vectortest.SortedRows(rows, order))
			if got := rowkey.Of(nil, rows, order).AreSorted(new(columnar.Arena)); got != want {
				t.Fatalf("in order of %d terms: got %t", terms, got)
			}
		}
	})
}
