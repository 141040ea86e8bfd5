package shuffle_test

import (
	"strings"
	"testing"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/internal/vectortest"
	"github.com/glintdf/glint/shuffle"
)

func TestRangesOfKeysWithALongCommonPrefix(t *testing.T) {
	for seed := range 40 {
		g := vectortest.New(seed)
		keys, prefix := columnar.NewBuilder(columnar.String), strings.Repeat("x", 2000)
		distinct := vectortest.Pick(g, 1, 3, 26)
		for range 200 {
			keys.AppendText(prefix[:vectortest.Pick(g, 2000, 2000, 2000, 1000)] + string(rune('a'+g.IntN(distinct))))
		}
		table, order := &columnar.Batch{Columns: []*columnar.Vector{keys.Finish()}, Len: 200}, g.Order(0)
		sample := shuffle.NewSample([]*columnar.Type{columnar.String}, order)
		sample.MostBytes = 100_000
		for from := 0; from < table.Len; from += 10 {
			sample.Add(table.Slice(nil, from, from+10), 1)
		}
		if sample.Size() > 2*sample.MostBytes {
			t.Fatalf("seed %d: the sample takes %d bytes", seed, sample.Size())
		}
		ranges := sample.Partitioner(nil, 8, true)
		ids, rows := ranges.Partition(nil, table), vectortest.SortedRows(table, order)
		sizes := map[int32]int{}
		for i := 1; i < len(rows); i++ {
			before, id := ids[rows[i-1]], ids[rows[i]]
			equal := vectortest.Compare(order, table, int(rows[i-1]), table, int(rows[i])) == 0
			if id < before || equal && id != before || !equal && id == before && ranges.IsConstant(int(id)) {
				t.Fatalf("seed %d: neighbours are in partitions %d and %d", seed, before, id)
			}
			if sizes[id]++; sizes[id] > table.Len*2/3 && !ranges.IsConstant(int(id)) {
				t.Fatalf("seed %d: one range has most of the rows", seed)
			}
		}
	}
}
