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
