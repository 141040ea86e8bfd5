package stream

import (
	"fmt"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/physical/exec"
)

// Values emits rows that the plan holds.
type Values struct {
	exec.Leaf
	Rows *columnar.Batch
}

func (v *Values) String() string { return fmt.Sprintf("Values %d rows", v.Rows.Len) }

// Run emits the rows.
func (v *Values) Run(t *exec.Task, sink exec.Sink) error {
	n, step := v.Rows.Len, t.MorselRows(int64(v.Rows.Len))
	return t.Parallel((n+step-1)/step, func(w *exec.Worker, i int) error {
		return t.EmitBatch(w, v.Rows.Slice(w.Arena, i*step, min(n, (i+1)*step)), sink)
	})
}

// A Union emits its inputs one after another.
type Union struct{ Inputs []exec.Node }

// Children returns the inputs.
func (u *Union) Children() []exec.Node { return u.Inputs }

// Types returns the types that every input has.
func (u *Union) Types() []*columnar.Type { return u.Inputs[0].Types() }

func (u *Union) String() string { return "Union" }

// Run runs each input.
func (u *Union) Run(t *exec.Task, sink exec.Sink) error {
	for _, input := range u.Inputs {
		if err := t.Input(input, sink); err != nil {
			return err
		}
	}
	return nil
}
