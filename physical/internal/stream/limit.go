package stream

import (
	"fmt"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/physical/exec"
)

// A Limit emits rows From to To-1 of its input's order, and then stops the input.
type Limit struct {
	exec.Unary
	From, To int64
}

func (l *Limit) String() string { return fmt.Sprintf("Limit rows %d..%d", l.From, l.To) }

// Run limits the input.
func (l *Limit) Run(t *exec.Task, sink exec.Sink) error {
	if l.From == l.To {
		return nil
	}
	stop := &exec.Stop{By: l}
	var seen int64
	return stop.Filter(t.Input(l.Input, func(w *exec.Worker, batch *columnar.Batch) error {
		if err := w.AwaitTurn(); err != nil {
			return err
		}
		from, to := max(0, l.From-seen), min(int64(batch.Len), l.To-seen)
		if seen += int64(batch.Len); from < to {
			if err := sink(w, batch.Slice(w.Arena, int(from), int(to))); err != nil {
				return err
			}
		}
		if seen >= l.To {
			return stop
		}
		return nil
	}))
}
