package exchange_test

import (
	"fmt"
	"testing"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/columnar/rowkey"
	"github.com/glintdf/glint/internal/vectortest"
	"github.com/glintdf/glint/physical/exec"
	"github.com/glintdf/glint/physical/internal/exchange"
	"github.com/glintdf/glint/physical/internal/exectest"
)

// ascents counts the stretches in which rows are in order.
func ascents(rows *columnar.Batch, order []rowkey.Order) int {
	count := 1
	for i := 1; i < rows.Len; i++ {
		count += columnar.Bit(vectortest.Compare(order, rows, i-1, rows, i) > 0)
	}
	return count
}

func TestRepartitionKeepsTheRowsAndSortsEachPartition(t *testing.T) {
	for seed := range 60 {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			g := vectortest.New(seed)
			settings, table := exectest.Settings(g, seed%2 == 0), g.Table(g.Types(2, true), vectortest.Pick(g, 0, 500, 500))
			node := &exchange.Repartition{
				Unary: exec.Unary{Input: exectest.NewSource(g, table, settings)}, Settings: settings,
				Partitions: vectortest.Pick(g, 1, 4, 250, 1<<30), Order: g.Order(0),
			}
			most := node.Partitions
			switch seed % 3 {
			case 0:
				node.Keys = []int{1}
			case 1:
				node.Ranges, most = node.Order, 1 // sorted ranges make one sorted whole
			}
			got, _ := exectest.Collect(t, settings, node)
			vectortest.CheckSameRows(t, vectortest.Rows(got), vectortest.Rows(table))
			if count := ascents(got, node.Order); count > most {
				t.Fatalf("%s gave %d sorted stretches", node, count)
			}
		})
	}
}
