// Package shared has the operators that compute rows once and read them again:
// common table expressions, recursive ones too.
package shared

import (
	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/physical/exec"
	"github.com/glintdf/glint/shuffle"
	"github.com/glintdf/glint/sqlerr"
)

// A Ref emits some columns of the rows that its Let or Recursion has stored.
type Ref struct {
	exec.Leaf
	Source    *exec.Stored
	Positions []int
	exec.Label
}

// Run emits the rows.
func (r *Ref) Run(t *exec.Task, sink exec.Sink) error {
	return r.Source.Run(t, func(w *exec.Worker, batch *columnar.Batch) error {
		return sink(w, batch.Pick(w.Arena, r.Positions))
	})
}

// A Let stores the rows of Definition, then runs Body.
type Let struct {
	Definition, Body exec.Node
	Stored           *exec.Stored
	exec.Label
}

// Children returns the definition and the body.
func (l *Let) Children() []exec.Node { return []exec.Node{l.Definition, l.Body} }

// Types returns the body's types.
func (l *Let) Types() []*columnar.Type { return l.Body.Types() }

// Run emits the rows of the body.
func (l *Let) Run(t *exec.Task, sink exec.Sink) (err error) {
	buffer, err := t.Buffer(l.Definition)
	defer exec.CloseInto(&err, buffer)
	if err != nil {
		return err
	}
	l.Stored.Rows = buffer.All()
	return t.Input(l.Body, sink)
}

// A Recursion emits Anchor, and then Step over the rows of the round before,
// until a round has none.
type Recursion struct {
	Anchor, Step exec.Node
	Stored       *exec.Stored
	MaxRounds    int
	exec.Label
}

// Children returns the anchor and the step.
func (r *Recursion) Children() []exec.Node { return []exec.Node{r.Anchor, r.Step} }

// Types returns the types of both.
func (r *Recursion) Types() []*columnar.Type { return r.Anchor.Types() }

// Run emits round after round.
func (r *Recursion) Run(t *exec.Task, sink exec.Sink) (err error) {
	var last *shuffle.Shuffle
	defer func() { exec.CloseInto(&err, last) }()
	if last, err = t.Buffer(r.Anchor); err != nil {
		return err
	}
	for round := 1; last.All().Rows > 0; round++ {
		if round > r.MaxRounds {
			return sqlerr.New("RECURSION_LEVEL_LIMIT_EXCEEDED", "The recursion has not ended after %d rounds. Raise the limit with MAX RECURSION LEVEL.", r.MaxRounds)
		}
		r.Stored.Rows = last.All()
		if err := r.Stored.Run(t, sink); err != nil {
			return err
		}
		next, err := t.Buffer(r.Step)
		exec.CloseInto(&err, last)
		if last = next; err != nil {
			return err
		}
	}
	return nil
}
