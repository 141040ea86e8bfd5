package vectortest

import (
	"slices"
	"testing"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/columnar/rowkey"
)

// Order returns an ordering by the given columns, in random directions.
func (g Generator) Order(columns ...int) []rowkey.Order {
	order := make([]rowkey.Order, len(columns))
	for i, column := range columns {
		order[i] = rowkey.Order{Column: column, Descending: g.IntN(2) == 0, NullsFirst: g.IntN(2) == 0}
	}
	return order
}

// Compare is the plain model of an ordering, between rows of batches that have no selection.
func Compare(order []rowkey.Order, x *columnar.Batch, i int, y *columnar.Batch, j int) int {
	for _, term := range order {
		v, w := x.Columns[term.Column], y.Columns[term.Column]
		reversed := term.Descending
		if v.IsNull(i) || w.IsNull(j) {
			reversed = !term.NullsFirst
		}
		if c := columnar.Compare(v, i, w, j); c != 0 {
			return c * (1 - 2*columnar.Bit(reversed))
		}
	}
	return 0
}

// SortedRows is the plain model of a stable sort.
func SortedRows(table *columnar.Batch, order []rowkey.Order) []int32 {
	rows := (*columnar.Arena)(nil).Sequence(0, table.Len)
	slices.SortStableFunc(rows, func(i, j int32) int { return Compare(order, table, int(i), table, int(j)) })
	return rows
}

// CheckSorted fails the test unless a table is in order.
func CheckSorted(t testing.TB, table *columnar.Batch, order []rowkey.Order) {
	t.Helper()
	for i := 1; i < table.Len; i++ {
		if Compare(order, table, i-1, table, i) > 0 {
			t.Fatalf("row %d is out of order %s: %q", i, rowkey.Format(order), Rows(table.Slice(nil, i-1, i+1)))
		}
	}
}

// CheckSameRows fails the test unless two lists have the same rows, in any order.
func CheckSameRows(t testing.TB, got, want []string) {
	t.Helper()
	got, want = slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(want))
	for i := range min(len(got), len(want)) {
		if got[i] != want[i] {
			t.Fatalf("got %d rows, want %d; the first to differ is %q, want %q", len(got), len(want), got[i], want[i])
		}
	}
	if len(got) != len(want) {
		t.Fatalf("got %d rows, want %d", len(got), len(want))
	}
}
