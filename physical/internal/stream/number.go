package stream

import (
	"slices"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/physical/exec"
)

// rowInMorselBits leaves room for a morsel that a join has multiplied, and for a hundred million morsels.
const rowInMorselBits = 36

// A Number adds a last column of positive integers that grow with the order of the rows, though with gaps. No worker waits for another.
type Number struct{ exec.Unary }

func (*Number) String() string { return "Number" }

// Types returns those of the input, and BIGINT.
func (n *Number) Types() []*columnar.Type {
	return append(slices.Clip(n.Input.Types()), columnar.BigInt)
}

// Run implements exec.Node.
func (n *Number) Run(t *exec.Task, sink exec.Sink) error {
	nextNumbers := exec.NewLocals(t, func() *int64 { return new(int64) })
	return t.Relay(n.Input, func(w *exec.Worker, batch *columnar.Batch) error {
		a, next := w.Arena, nextNumbers.Get(w)
		first := max(*next, w.MorselSerial()<<rowInMorselBits)
		*next = first + int64(batch.Len)
		numbers := columnar.Alloc[int64](a, batch.Len)
		for row := range numbers {
			numbers[row] = first + int64(row)
		}
		numbered := a.Batch(len(batch.Columns)+1, batch.Len)
		copy(numbered.Columns, batch.Dense(a).Columns)
		numbered.Columns[len(batch.Columns)] = columnar.Of(a, columnar.BigInt, numbers)
		return sink(w, numbered)
	})
}
