package vectortest

import (
	"math/rand/v2"

	"github.com/glintdf/glint/columnar"
)

// A Generator makes the inputs of operators from one seeded source.
type Generator struct{ *rand.Rand }

// New returns the generator of a seed.
func New(seed int) Generator { return Generator{rand.New(rand.NewPCG(uint64(seed), 0))} }

// Pick returns one of the choices.
func Pick[T any](g Generator, choices ...T) T { return choices[g.IntN(len(choices))] }

// Types returns n types, or with orderable n that have no map.
func (g Generator) Types(n int, orderable bool) (types []*columnar.Type) {
	for len(types) < n {
		if t := Pick(g, columnar.String, Type(g.Rand, 0), Type(g.Rand, 0), Type(g.Rand, 2)); !orderable || t.IsOrderable() {
			types = append(types, t)
		}
	}
	return types
}

// Table returns n rows as frozen, flat columns.
func (g Generator) Table(types []*columnar.Type, n int) *columnar.Batch {
	table := &columnar.Batch{Len: n}
	for _, t := range types {
		table.Columns = append(table.Columns, Vector(g.Rand, t, n).Clone())
	}
	return table
}

// Batches cuts a table into batches of at most the given rows, in random forms and some with a selection.
func (g Generator) Batches(table *columnar.Batch, mostRows int) []*columnar.Batch {
	var batches []*columnar.Batch
	var to int
	for from := 0; from < table.Len; from = to {
		to = min(table.Len, from+1+g.IntN(mostRows))
		rows := (*columnar.Arena)(nil).Sequence(from, to)
		if g.IntN(4) == 0 {
			batches = append(batches, table.Select(nil, rows))
			continue
		}
		batch := table.Slice(nil, from, to)
		for i, column := range table.Columns {
			if g.IntN(3) == 0 {
				batch.Columns[i] = columnar.NewDictionary(nil, column, rows)
			} else if len(rows) == 1 {
				batch.Columns[i] = column.Repeat(nil, from, 1)
			}
		}
		batches = append(batches, batch)
	}
	return batches
}
